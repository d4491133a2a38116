"""Compiles kernels with numba, doing as little as it can, and keeps their code on disk."""

import gc
import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    dispatcher: Any = _Dispatcher(function, targetoptions=_OPTIONS | options)
    with suppress(RuntimeError):  # neither the install folder nor the home is writable
        cache = dispatcher._cache = FunctionCache(function)
        stem = Path(cache.cache_path, cache._impl.filename_base)
        cache._cache_file = _CodeFiles(stem, cache._impl.locator.get_source_stamp())
    return dispatcher


class _Dispatcher(CPUDispatcher):
    """Other kernels call a copy with no wrapper for Python, which is often half of the code."""

    @cached_property
    def _callee(self) -> CPUDispatcher:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Callee(self.py_func, targetoptions=options)

    @property
    def _numba_type_(self) -> Any:
        return numba.types.Dispatcher(self._callee)

    def compile(self, sig: Any) -> Any:
        """Collecting garbage all the while would take a tenth of the time."""
        with global_compiler_lock:
            thresholds = gc.get_threshold()
            gc.set_threshold(500_000)
            try:
                return super().compile(sig)
            finally:
                gc.set_threshold(*thresholds)

    # CPython maps its stack in small pieces, and would take and free one 100,000 times in numba's
    # deep calls. A frame this large gets one piece, with room for them all.
    compile.__code__ = compile.__code__.replace(co_stacksize=2**16)


class _Callee(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile it again for each constant that it is called with."""
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _CodeFiles:
    """A file for each signature and processor.

    numba numbers its files in an index, so processes that compile at once can swap their code.
    """

    def __init__(self, stem: Path, source: object) -> None:
        self._stem, self._stamp = stem, repr((numba.__version__, source)).encode() + b"\n"

    def load(self, key: object) -> Any:
        try:
            stamp, _, code = self._path(key).read_bytes().partition(b"\n")
            return pickle.loads(code) if stamp + b"\n" == self._stamp else None
        except (OSError, EOFError, pickle.UnpicklingError, ImportError, AttributeError):
            return None  # missing, cut short, or it names a class that has moved

    def save(self, key: object, code: object) -> None:
        part = self._stem.with_name(f"{uuid4().hex}.part")
        with suppress(OSError):  # a full disk costs the next compilation, and not this result
            try:
                part.write_bytes(self._stamp + dumps(code))
                part.replace(self._path(key))
            finally:
                part.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.nbc")
