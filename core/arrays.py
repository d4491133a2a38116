"""Names for the arrays that the core passes around, and the decorator of its compiled kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Table = dict[str, Array]
"""Columns of equal length, in the order in which they are written."""

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile with numba, free of the GIL and cached on disk.

    numba's cache misses edits to a kernel that is called from another file, so kernels that call
    each other share a file.
    """
    compile_it = numba.njit(nogil=True, cache=True, error_model="numpy", **options)
    return compile_it if function is None else compile_it(function)
