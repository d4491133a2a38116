"""The Evidence panel: a scatter plot, observations and rooms."""
