from pathlib import Path

import made
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.analyses import ANALYSES


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made.write_obj(tmp_path / "a.obj", made.two_rooms())
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize("key", ANALYSES)
def test_map_makes_the_layers_of_any_analysis(run, key):
    layers = ANALYSES[key].layers
    Path("t.csv").write_text("subject,t,x,y\nA,0,1,1\nA,2,3,2\n")
    flags = {"depth": "--from 1,1", "targets": "--target 1,1,1", "tracks": "--tracks t.csv"}
    needed = flags.get(key, "")
    done = run(f"map a.obj --spacing 1 --layer {layers[-1]} {needed}")
    header = done.stdout.splitlines()[0].split(",")
    assert header[:4] == ["x", "y", "z", "storey"] and set(header[4:]) == set(layers)


@pytest.mark.parametrize(
    "line",
    [
        "compare a.obj a.obj --layer volume --rays 64",
        "compare a.obj a.obj --layer integration --radius 2",
        "compare a.obj a.obj --layer after_imb --tour",
        "landmarks a.obj --layer after_imb --steps 9",
        "correlate a.obj --x area --y step_depth --from 1,1",
        "correlate a.obj --x area --y surprise --entrance 1,1 --stride 1 --visitors 4",
    ],
)
def test_each_command_takes_every_analysis_s_flags(run, line):
    done = run(f"{line} --spacing 1")
    assert done.exit_code == 0 and "no difference" not in done.stderr


def test_a_flag_changes_the_values_as_it_does_in_the_preset(run):
    def volumes(line):
        header, *rows = (row.split(",") for row in run(line).stdout.splitlines())
        return [row[header.index("volume")] for row in rows]

    few = volumes("map a.obj --spacing 1 --layer volume --rays 64")
    assert few == volumes("isovists a.obj --spacing 1 --3d --rays 64")
    assert few != volumes("map a.obj --spacing 1 --layer volume")


def test_a_flag_of_another_analysis_is_not_dropped_in_silence(run):
    assert "cannot be used together" in run("map a.obj --range 3").stderr
    assert (
        "--rays makes no difference to imb" in run("landmarks a.obj --layer imb --rays 64").stderr
    )
    assert 'no setting "rays"' in run("batch map a.obj --vary rays=64,128").stderr
    assert "Add --from" in run("map a.obj --layer step_depth").stderr
