"""What array code shares: names for its types, the decorator of its kernels, and ranks."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from sightwalk.core.compiler import compiled

Array = NDArray[Any]
Table = dict[str, Array]
"""Columns of equal length, in the order in which they are written."""

Function = TypeVar("Function", bound=Callable[..., Any])


class Results(dict[str, Array]):
    """A table with the groups of `settings` that made it, which its exports record."""

    def __init__(self, columns: Table, *settings: Any) -> None:
        super().__init__(columns)
        self.settings = settings


class Steps(np.ndarray):
    """A walk's points with their `settings`. A slice keeps them, and arithmetic drops them."""

    settings: tuple[Any, ...] = ()

    @staticmethod
    def of(points: Array, *settings: Any) -> "Steps":
        steps = points.view(Steps)
        steps.settings = settings
        return steps

    def __array_finalize__(self, source: Any) -> None:
        self.settings = settings_in(source)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def settings_in(result: object) -> tuple[Any, ...]:
    return getattr(result, "settings", ())


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile with numba, free of the GIL and cached on disk.

    numba's cache misses edits to a kernel that is called from another file, so kernels that call
    each other share a file.
    """
    return partial(compiled, options=options) if function is None else compiled(function, options)


def ranks_of(values: Array) -> Array:
    """From 1, and ties share their mean rank. SciPy's takes longer to import than a map to draw."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]
