"""A study: what is open, with its settings, edits and walks, and the file that keeps them."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """`open_study`, `save_study` and `StudyFile` load on first use, since `state` must be quick."""
    if name not in ("open_study", "save_study", "StudyFile"):
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.file"), name)
