"""A sound file is not called damaged when the fault is Sightwalk's or the computer's."""

import base64
import json
import sys

import DracoPy
import ezdxf
import mapbox_earcut
import numpy as np
import pytest

from sightwalk.core.batch import processes, run_batch
from sightwalk.core.errors import InputError, ProgramError
from sightwalk.core.formats import dxf, read_scene, skp
from sightwalk.core.formats.isolated import read_isolated

READER = """
import errno
from sightwalk.core.formats.scene import Scene
def parse(path):
    {}
"""


def raising(error):
    def fail(*arguments):
        raise error

    return fail


@pytest.mark.parametrize(
    ("code", "kind", "message"),
    [
        ("raise OSError('DLL load failed')", ProgramError, "DLL load failed"),
        ("import os; os._exit(3)", ProgramError, "could not start"),
        (READER.format("import no_such_library"), ProgramError, "no_such_library"),
        (READER.format("return misspelt"), ProgramError, "misspelt"),
        (READER.format("return Scene(object(), ())"), ProgramError, "TypeError"),
        (READER.format("raise OSError(errno.ENOSPC, 'Full')"), InputError, "disk is full"),
        (READER.format("raise MemoryError"), InputError, "computer's memory"),
        (READER.format("raise KeyError(7)"), InputError, "KeyError: 7.*may be Sightwalk's"),
    ],
    ids=["library", "start", "import", "name", "saving", "disk", "memory", "either"],
)
def test_a_reader_in_its_own_process_names_the_true_cause(
    tmp_path, monkeypatch, code, kind, message
):
    (tmp_path / "faulty_reader.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(kind, match=message):
        read_isolated("faulty_reader", tmp_path / "model")


def test_arrays_that_the_triangulation_refuses_are_our_fault(tmp_path, monkeypatch):
    corners = (2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)
    path = tmp_path / "corner.obj"
    path.write_text("".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 6\n")
    assert len(read_scene(path).parts[0].triangles) == 4
    monkeypatch.setattr(mapbox_earcut, "triangulate_float64", raising(TypeError("wrong dtype")))
    with pytest.raises(ProgramError, match="wrong dtype"):
        read_scene(path)


def test_a_missing_sketchup_library_is_neither_damage_nor_a_silent_fallback(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openskp._core", None)
    monkeypatch.setattr(skp.gc, "disable", lambda: None)
    with pytest.raises(ImportError, match="openskp"):
        skp.parse(tmp_path / "house.skp")


def test_a_fault_in_flattening_a_drawing_is_not_called_damage(tmp_path, monkeypatch):
    ezdxf.new().saveas(path := tmp_path / "plan.dxf")
    monkeypatch.setattr(dxf.Flattener, "model", raising(ImportError("no library")))
    with pytest.raises(ImportError):
        read_scene(path)
    monkeypatch.setattr(dxf.Flattener, "model", raising(TypeError("wrong dtype")))
    with pytest.raises(InputError, match=r"wrong dtype.*may be Sightwalk's"):
        read_scene(path)


def draco_file(path, data):
    primitive = {
        "attributes": {"POSITION": 0},
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}},
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": uri, "byteLength": len(data)}],
    }
    path.write_text(json.dumps(tree))
    return path


def test_a_draco_mesh_is_called_damaged_only_when_it_is(tmp_path, monkeypatch):
    data, path = DracoPy.encode(np.eye(3), np.array([[0, 1, 2]])), tmp_path / "model.gltf"
    assert len(read_scene(draco_file(path, data)).parts[0].triangles) == 1
    for cut in range(len(data)):
        with pytest.raises(InputError, match="damaged"):
            read_scene(draco_file(path, data[:cut]))
    monkeypatch.setattr(DracoPy, "decode", raising(MemoryError))
    with pytest.raises(MemoryError):
        read_scene(draco_file(path, data))


def test_a_batch_worker_that_cannot_start_blames_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "_SERVE", "import no_such_library")
    (run,) = run_batch("maze", ["LL"], tmp_path, settings={"runs": 4}).runs
    assert run.status == "failed" and "could not start" in run.message
