"""A registered analysis reaches the window, saved studies, the commands and batches by itself."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import made
import numpy as np
import pytest
from pytest import approx

from sightwalk.app.window.results.maps import Maps
from sightwalk.core.analyses import ANALYSES, register
from sightwalk.core.errors import InputError
from sightwalk.core.study import open_study

# Commands take their flags from the registry as they load, so these run in a program of their own.
PROGRAM = """
import json, sys, toy_analysis
from click.testing import CliRunner
from sightwalk.app.cli import main
runs = [CliRunner().invoke(main, line.split(), catch_exceptions=False) for line in sys.argv[1:]]
print(json.dumps([run.stdout if run.exit_code == 0 else run.stderr for run in runs]))
"""


@pytest.fixture
def toy():
    import toy_analysis

    ANALYSES["toy"] = toy_analysis.TOY
    yield toy_analysis
    del ANALYSES["toy"]


def table(text):
    return np.genfromtxt(io.StringIO(text), delimiter=",", names=True)


def test_it_has_a_form_and_a_map_in_the_window_and_is_saved(toy, rooms, tmp_path):
    rooms.choose("layer", "Easting")
    rooms.wait()
    rooms.type("gain", "3")
    rooms.press("Map Building")
    rooms.wait()
    cells = rooms.workspace.shared(Maps).shown.cells
    assert cells.layers["easting"] == approx(3 * cells.grid.points[:, 0])
    rooms.choose_file("Save As", tmp_path / "toy.sightwalk")
    saved = open_study(tmp_path / "toy.sightwalk")
    (record,) = saved.maps
    assert (
        saved.study.get(toy.SlopeSettings).gain == record.settings.get(toy.SlopeSettings).gain == 3
    )
    assert record.layers["easting"] == approx(cells.layers["easting"])


def test_it_has_its_flags_in_every_command_and_in_a_batch(tmp_path):
    made.write_obj(tmp_path / "a.obj", made.two_rooms())
    made.write_obj(tmp_path / "b.obj", made.two_rooms(door=1))
    lines = [
        "map a.obj --layer easting --gain 2",
        "compare a.obj b.obj --layer easting --gain 2",
        "correlate a.obj --x easting --y area --gain 2 -o pairs.csv",
        "batch map a.obj --layer easting --vary gain=1,2 -o batch",
        "map a.obj --layer easting --gain 2 -o map.png -o map.csv",
    ]
    environment = os.environ | {"PYTHONPATH": str(Path(made.__file__).parent)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *lines],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        check=True,
    )
    mapped, compared, *_ = json.loads(done.stdout)
    cells = table(mapped)
    assert cells["easting"] == approx(2 * cells["x"])
    assert table(compared)["easting_b"] == approx(2 * table(compared)["x"])
    assert table((tmp_path / "pairs.csv").read_text())["easting"] == approx(cells["easting"])
    means = table((tmp_path / "batch" / "summary.csv").read_text())["easting_mean"]
    assert means == approx(cells["x"].mean() * np.array([1, 2]))
    assert json.loads((tmp_path / "map.csv.json").read_text())["settings"]["slope"] == {"gain": 2}
    assert (tmp_path / "map.png").stat().st_size > 10_000


def test_a_name_that_is_taken_is_refused(toy):
    with pytest.raises(InputError, match="easting, toy"):
        register(toy.TOY)
