"""Laying out a walk, and playing it."""
