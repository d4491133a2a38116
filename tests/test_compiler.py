import importlib.util
import sys

import numpy as np
import pytest
import shapely
from numba.core.dispatcher import Dispatcher

import sightwalk
from sightwalk.core import warm_up

SOURCE = """
from sightwalk.core.arrays import kernel

@kernel
def times(value, factor):
    return value * factor

@kernel
def total(values):
    return times(values[0], {}) + times(values[1], 3)
"""


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the kernels as a new process would."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(factor=None):
        if factor is not None:
            (tmp_path / "sums.py").write_text(SOURCE.format(factor))
        spec = importlib.util.spec_from_file_location("sums", tmp_path / "sums.py")
        monkeypatch.setitem(sys.modules, "sums", importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules["sums"])
        return sys.modules["sums"]

    return load


def test_code_is_kept_for_each_signature_until_the_source_changes(fresh):
    first = fresh(2)
    assert first.total(np.array([1, 10])) == 32
    assert first.total(np.array([0.5, 1])) == 4
    assert first.times(2, 3) == 6  # a kernel that others call can be called from Python too
    second = fresh()
    assert (second.total(np.array([0.5, 1])), second.total(np.array([1, 10]))) == (4, 32)
    assert not second.total.stats.cache_misses
    assert fresh(200).total(np.array([1, 10])) == 230


def test_code_that_was_cut_short_is_compiled_again(fresh, tmp_path):
    fresh(2).times(2, 3)
    (path,) = tmp_path.glob("__pycache__/*.nbc")
    path.write_bytes(path.read_bytes()[:500])
    assert fresh().times(2, 3) == 6


def test_warming_up_compiles_only_what_a_first_map_needs(tmp_path):
    def signatures():
        modules = [each for name, each in sys.modules.items() if name.startswith("sightwalk.core")]
        values = [value for module in modules for value in vars(module).values()]
        return {(v, s) for v in values if isinstance(v, Dispatcher) for s in v.signatures}

    mapped = sightwalk.map_of(sightwalk.open_building("sample:savoye"), visitors=2)
    sightwalk.export(tmp_path / "map.png", mapped, dpi=72)
    sightwalk.open_building(shapely.box(0, 0, 5, 5).exterior).grid(0.5)
    needed = signatures()
    for stage in warm_up.STAGES.values():
        stage()
    assert signatures() == needed


@pytest.mark.parametrize(
    ("has_run", "writes", "starts"), [(False, True, 1), (True, True, 0), (False, False, 0)]
)
def test_only_the_first_start_warms_up_before_anything_compiles(
    tmp_path, monkeypatch, has_run, writes, starts
):
    started, bytecode = [], tmp_path / "compiler.pyc"
    if has_run:
        bytecode.touch()
    monkeypatch.setattr(warm_up, "cache_from_source", lambda _: bytecode)
    monkeypatch.setattr(warm_up, "_start_processes", lambda: started.append(1))
    monkeypatch.setattr("numba.core.event.register", lambda *_: None)
    monkeypatch.setattr(sys, "dont_write_bytecode", not writes)
    warm_up.on_first_compilation.__wrapped__()
    assert len(started) == starts
