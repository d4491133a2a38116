import csv
import json
import struct
import sys

import made
import numpy as np
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.batch import cluster, inputs, processes, run_batch, running, worker
from sightwalk.core.batch.parameters import grid_of
from sightwalk.core.errors import InputError


def invoke(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def model(tmp_path):
    return made.write_obj(tmp_path / "=maison é.obj", made.two_rooms())


@pytest.fixture
def in_process(monkeypatch):
    """Spares the start of a worker, which takes longer than these runs."""

    class Here(processes.Process):
        def __init__(self):
            super().__init__()
            self.perform = worker.Desk().perform

    monkeypatch.setattr(running, "Process", Here)
    monkeypatch.setattr(worker, "set_threads", lambda count: None)


@pytest.mark.parametrize(
    ("analysis", "flags"),
    [
        ("map", "--spacing 1 --visitors 4 --forget 0.05 --seed 3"),
        ("isovists", "--spacing 1 --range 3"),
        ("graph", "--spacing 1 --storey 0 --role none=glass"),
        ("walk", "--steps 20 --seed 2"),
        ("maze", "--runs 24 --preset fast --default-sigma 2"),
    ],
)
def test_results_equal_the_single_command(in_process, model, tmp_path, analysis, flags):
    words = analysis, *([] if analysis == "maze" else [model]), *flags.split()
    assert invoke("batch", *words, "-o", tmp_path / "out").exit_code == 0
    (row,) = rows(tmp_path / "out/summary.csv")
    (output,) = (tmp_path / "out/runs").glob("*.csv")
    assert output.read_text() == invoke(*words).stdout
    layer = {"isovists": "area", "graph": "connectivity", "maze": "error_percent"}
    name = layer.get(analysis, "surprise")
    mean = np.mean([float(each[name]) for each in rows(output) if each[name]])
    assert float(row[f"{name}_mean"]) == pytest.approx(mean)


def test_a_sweep_reads_once_and_resumes_only_what_is_unchanged(
    in_process, model, tmp_path, monkeypatch
):
    reads, open_scene = [], worker.open_scene
    monkeypatch.setattr(worker, "open_scene", lambda path: reads.append(path) or open_scene(path))

    def sweep(steps=5, **more):
        settings, vary = {"steps": steps}, {"seed": "0..2"}
        done = run_batch("walk", model, tmp_path, settings=settings, vary=vary, **more)
        assert not done.failed
        return [run.resumed for run in done.runs]

    def interrupt(run):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(on_run=interrupt)
    assert [row["status"] for row in rows(tmp_path / "summary.csv")] == ["ok", "waiting", "waiting"]
    assert sweep() == [True, False, False]
    assert len(reads) == 2
    next(tmp_path.glob("runs/*seed=1*.csv")).write_text("spoilt")
    assert sweep() == [True, False, True]
    assert not any(sweep(again=True) + sweep(steps=6))
    made.write_obj(model, made.two_rooms(door=1))
    assert not any(sweep())
    model.with_suffix(".mtl").write_text("newmtl glass\n")
    assert not any(sweep())
    monkeypatch.setattr("sightwalk.core.batch.folder.version", lambda name: "99")
    assert not any(sweep())


def test_bad_files_and_equal_stems(in_process, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b").mkdir()
    made.write_obj(tmp_path / "b" / model.name, made.shell(3, 3))
    (tmp_path / "bad.obj").write_text("")
    for _ in range(2):  # the second time, the folder also holds the batch's own CSV files
        result = invoke("batch", "isovists", ".", "**/*", "gone.dxf", "--spacing", 1, "-o", ".")
        assert result.exit_code == 1
        summary = rows(tmp_path / "summary.csv")
        assert [row["status"] for row in summary] == ["ok", "failed", "ok", "failed"]
    assert summary[0]["file"] == "'" + model.name
    assert "is empty" in summary[1]["message"]
    assert float(summary[2]["area_mean"]) == pytest.approx(9, rel=0.15)
    assert len(list(tmp_path.glob("runs/*.csv"))) == 2
    assert "could overwrite" in invoke("batch", "map", "summary.csv", "-o", ".").output


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--vary forgt=0,1", "Did you mean forget?"),
        ("--vary forget=0,-1", "between"),
        ("--vary seed=0.5", "whole number"),
        ("--vary seed=4..0", "not a range"),
        ("--vary seed", "no values"),
        ("--vary seed=one", "must be a number"),
        ("--vary seed=0..999999999", "up to 100,000"),
        ("--vary seed=1 --seed 2", "twice"),
        ("--format xyz", "cannot write xyz"),
        ("*.nothing", "Found no model"),
    ],
)
def test_bad_requests_are_refused_before_any_work(model, tmp_path, flags, words):
    result = invoke("batch", "map", model, *flags.split(), "-o", tmp_path / "out")
    assert result.exit_code == 1 and words in result.output
    assert not (tmp_path / "out").exists()


def test_ranges_include_their_end_exactly():
    _, grid = grid_of("map", {}, [("Forget", "0..0.3:0.1, 0.1")])
    assert [each["forget"] for each in grid] == [0, 0.1, 0.2, 0.3]


def test_companions_travel_with_a_model(tmp_path):
    (tmp_path / "a.gltf").write_text(json.dumps({"buffers": [{"uri": "a%20b.bin"}]}))
    (tmp_path / "a b.bin").write_bytes(b"1")
    assert list(inputs.contents(str(tmp_path / "a.gltf"))) == ["a.gltf", "a b.bin"]


@pytest.mark.parametrize(
    ("named", "picture", "source"),
    [
        ("map.pgm", "maps/lab.pgm", "maps/lab.yaml"),
        ("map.pgm", "maps/lab.pgm", "maps/lab.pgm"),
        ("/home/robot/map.pgm", "maps/map.pgm", "maps/lab.yaml"),
        ("../scan.pgm", "scan.pgm", "maps/lab.yaml"),
        ("{}/scan.pgm", "scan.pgm", "maps/lab.yaml"),
    ],
)
def test_a_picture_travels_under_whatever_name_it_is_found(tmp_path, named, picture, source):
    (tmp_path / "maps").mkdir()
    (tmp_path / picture).write_bytes(b"P5 40 40 255\n" + b"\xfe" * 1600)
    (tmp_path / "maps/lab.yaml").write_text(f"image: {named.format(tmp_path)}\nresolution: 0.1")
    files = inputs.contents(str(tmp_path / source))
    (tmp_path / picture).unlink()
    scene = worker._open(worker.Assignment("map", source, "", {}, "", (), files=files)).scene
    assert scene.metres_per_unit == 0.1 and len(scene.floor)


def test_materials_travel_when_named_in_a_code_page(tmp_path):
    (folder := tmp_path / "материалы").mkdir()
    (folder / "стекло.mtl").write_text("newmtl a\nd 0.2\n")
    text = "mtllib материалы\\стекло.mtl\r\no Наружная стена первого этажа\r\n"
    (tmp_path / "a.obj").write_bytes(text.encode("cp1251"))
    assert list(inputs.contents(str(tmp_path / "a.obj"))) == ["a.obj", "материалы/стекло.mtl"]


def test_a_glb_takes_its_outer_buffers_along(tmp_path):
    text = json.dumps({"asset": {"version": "2.0"}, "buffers": [{}, {"uri": "C:/x/b.bin"}]})
    header = b"glTF" + struct.pack("<3I", 2, 20 + len(text), len(text)) + b"JSON"
    (tmp_path / "a.glb").write_bytes(header + text.encode())
    (tmp_path / "b.bin").write_bytes(b"1")
    assert list(inputs.contents(str(tmp_path / "a.glb"))) == ["a.glb", "b.bin"]


def test_a_run_that_kills_its_worker_costs_no_other(tmp_path, monkeypatch):
    fatal = (
        "import os; from sightwalk.core.batch import worker as w; real = w._open; "
        "w._open = lambda job: os._exit(9) if job.source == 'LL' else real(job); w.serve()"
    )
    monkeypatch.setattr(processes, "_SERVE", fatal)
    monkeypatch.setattr(running, "thread_count", lambda: 1)
    done = run_batch("maze", ["LL", "LR"], tmp_path, settings={"runs": 4})
    assert [run.status for run in done.runs] == ["failed", "ok"]
    assert "worker stopped" in done.runs[0].message


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"sightwalk\[dask\]"):
        run_batch("maze", [], tmp_path, scheduler="unused")


def test_a_cluster_needs_no_shared_disk(model, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = invoke("walk", model, "--steps", 5).stdout

    def sent_and_removed(source):
        files = inputs.contents(source)
        model.unlink()
        return files

    monkeypatch.setattr(cluster, "contents", sent_and_removed)
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        options = {"settings": {"steps": 5}, "scheduler": local.scheduler_address}
        done = run_batch("walk", model, tmp_path / "out", vary={"seed": [0, 1]}, **options)
    assert not done.failed
    assert done.runs[0].outputs[0].read_text() == expected
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
        run_batch("walk", model, tmp_path / "out", **options)
