"""What a drawing's lines stand for, and its unit."""

from sightwalk.core.building.interpretation.drawings.sorting import sort_drawing

__all__ = ["sort_drawing"]
