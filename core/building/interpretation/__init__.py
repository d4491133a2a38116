"""What a file's parts mean: its unit, up axis and roles."""
