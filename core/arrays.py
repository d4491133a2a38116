"""What array code shares: names for its types, the decorator of its kernels, and ranks."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, overload

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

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


class _Cache(FunctionCache):
    """A full disk, or what another version left, costs a compilation and not the result."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (ImportError, AttributeError):  # numba reads an index before it checks its date
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except (OSError, ImportError, AttributeError):
            with suppress(OSError):
                self.flush()  # the index may now name an older version's code


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile with numba, free of the GIL and cached on disk.

    numba's cache misses edits to a kernel that is called from another file, so kernels that call
    each other share a file.
    """

    def compile_it(function: Any) -> Any:
        compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # neither the install folder nor the home is writable
            compiled._cache = _Cache(function)
        return compiled

    return compile_it if function is None else compile_it(function)


def ranks_of(values: Array) -> Array:
    """From 1, and ties share their mean rank. SciPy's takes longer to import than a map to draw."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]
