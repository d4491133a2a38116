"""The Compare view: two designs, their difference and a summary."""
