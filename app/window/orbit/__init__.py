"""The orbiting cutaway."""
