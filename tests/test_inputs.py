"""No output replaces an input, and drafts leave nothing behind."""

import json
import os
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import made
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from sightwalk.app.cli import buildings, main
from sightwalk.core.batch import run_batch
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_table
from sightwalk.core.export.file_sets import write_together
from sightwalk.core.files import atomic_write, check_apart
from sightwalk.core.formats import read_points, read_scene
from sightwalk.core.maze import open_maze, save_maze, turn_maze
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.state import Study

PLAN = "x1,y1,x2,y2\n0,0,4,0\n4,0,4,4\n4,4,0,4\n0,4,0,0\n"
TABLE = {"x": np.ones(1)}
KILLED = """
import os, sys, pathlib
from sightwalk.core.export.file_sets import write_together
write_together([(pathlib.Path(sys.argv[1]), lambda draft: (draft.touch(), os._exit(1)))])
"""


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def link(name, target, make=os.symlink):
    try:
        make(target, name)
    except OSError:
        pytest.skip("this account or disk makes no links")
    if not Path(name).exists():
        pytest.skip("this system's links lead nowhere")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sub").mkdir()
    made.write_obj(tmp_path / "rooms.obj", made.two_rooms())
    Path("plan.csv").write_text(PLAN)
    Path("points.csv").write_text("x,y\n1,1\n3,1\n3,3\n")
    Path("people.csv").write_text("attempt,error_percent\n1,50\n2,30\n3,10\n")
    Image.fromarray(np.pad(np.full((60, 60), 254, np.uint8), 4)).save("lab.png")
    Path("lab.yaml").write_text("image: map.png\nresolution: 0.05\n")
    save_maze("maze.txt", turn_maze("LR"))


@pytest.mark.parametrize(
    "line",
    [
        "map plan.csv -o plan.csv",
        "map plan.csv -o a.png -o sub/../plan.csv",
        "walk rooms.obj --route points.csv -o points.csv",
        "isovists rooms.obj --points points.csv -o ./points.csv",
        "graph plan.csv -o plan.csv",
        "landmarks plan.csv -o plan.csv",
        "compare rooms.obj plan.csv -o plan.csv",
        "correlate plan.csv --correlations plan.csv",
        "correlate rooms.obj --observed points.csv -o points.csv",
        "correlate rooms.obj --zones points.csv --statistics points.csv",
        "map lab.yaml -o lab.png",
        "walk lab.png --sheet lab.png",
        "fit people.csv -o people.csv",
        "maze maze.txt --save-maze maze.txt",
    ],
)
def test_a_command_refuses_to_replace_its_input_before_any_work(line, monkeypatch):
    monkeypatch.delattr(buildings, "read_building")
    before, result = contents(), run(line)
    assert result.exit_code == 1 and "the input" in result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "map plan.csv -o a.csv -o sub/../a.csv",
        "walk plan.csv -o a.png --sheet a.png",
        "correlate plan.csv -o a.csv --correlations a.csv",
        "maze -o a.csv --per-run a.csv",
    ],
)
def test_an_output_is_named_once(line):
    assert "a.csv is named twice" in run(line).stderr.replace(".png", ".csv")


@pytest.mark.parametrize("make", [os.symlink, os.link])
@pytest.mark.parametrize("name", ["out.csv", "out.csv.json"])
def test_links_do_not_lead_an_export_or_its_record_to_an_input(name, make):
    link(name, "plan.csv", make)
    before = contents()
    assert "the input plan.csv" in run("walk plan.csv --steps 2 -o out.csv").stderr
    read_scene("plan.csv")
    with pytest.raises(InputError, match=r"the input plan\.csv"):
        export_table("out.csv", TABLE)
    assert contents() == before


def test_letter_case_counts_only_where_the_disk_minds_it(monkeypatch):
    read_scene("plan.csv")
    if Path("PLAN.csv").exists():
        with pytest.raises(InputError, match="the input"):
            export_table("PLAN.csv", TABLE)
    else:
        export_table("PLAN.csv", TABLE)
    assert Path("plan.csv").read_text() == PLAN
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(InputError, match="named twice"):
        check_apart([Path("new.csv"), Path("NEW.csv")])


def test_what_a_program_has_read_stays_protected_when_another_saves_it_anew():
    read_points("points.csv")
    Path("plan.csv").replace("points.csv")
    with pytest.raises(InputError, match="the input"):
        export_table(Path("points.csv").absolute(), TABLE)
    Path("points.csv").unlink()
    export_table("points.csv", TABLE)


def test_a_study_protects_its_source_and_what_that_refers_to():
    Path("sub/lab.yaml").write_text("image: ../lab.png\nresolution: 0.05\n")
    save_study("a.sightwalk", Study("sub/lab.yaml", made.scene(made.two_rooms())))
    assert "the input lab.png" in run("map a.sightwalk -o lab.png").stderr
    open_study("a.sightwalk")
    with pytest.raises(InputError, match="the input"), atomic_write("lab.png"):
        pass


def test_a_batch_keeps_an_input_that_its_summary_leads_to():
    Path("sub/.records").mkdir()
    link("sub/summary.csv", "plan.csv", os.link)
    with pytest.raises(InputError, match="the input"):
        run_batch("map", "plan.csv", "sub")
    assert Path("sub/summary.csv").read_text() == PLAN


def test_studies_mazes_and_earlier_outputs_are_saved_again():
    save_maze("maze.txt", open_maze("maze.txt").with_goals([(0, 0)]))
    save_study("a.sightwalk", Study("maze.txt", maze=open_maze("maze.txt")))
    run_batch("maze", ["a.sightwalk", "maze.txt"], "out", settings={"runs": 2})
    save_study("a.sightwalk", replace(open_study("a.sightwalk").study, maze=turn_maze("L")))
    save_maze("maze.txt", open_study("a.sightwalk").study.maze)
    assert np.array_equal(open_maze("maze.txt").passages, turn_maze("L").passages)
    for flags in ("--steps 2 -o a.csv", "--points a.csv", "--steps 3 -o a.csv"):
        assert not run(f"walk plan.csv {flags}").exit_code
    assert json.loads(Path("a.csv.json").read_bytes())["options"]["steps"] == 3


def test_a_maze_does_not_replace_a_table_with_its_extension():
    read_points(Path("points.csv").rename("points.txt"))
    with pytest.raises(InputError, match="the input"):
        save_maze("points.txt", turn_maze("L"))


def test_drafts_are_made_in_a_folder_that_is_as_open_as_any_new_one():
    """Python gives a folder of mode 700 an owner-only access list on Windows."""
    modes = []
    write_together([(Path("a.csv"), lambda draft: modes.append(draft.parent.stat().st_mode))])
    assert stat.S_IMODE(modes[0]) == stat.S_IMODE(Path("sub").stat().st_mode)


def test_a_killed_export_leaves_nothing_after_the_next():
    path = Path("sub/a.csv")
    for write in (lambda: write_together([(path, Path.touch)]), lambda: export_table(path, TABLE)):
        subprocess.run([sys.executable, "-c", KILLED, path], timeout=120)
        assert list(Path("sub").glob(".*"))
        write()
        assert not list(Path("sub").glob(".*"))


@pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
@pytest.mark.parametrize("unbuffered", ["1", ""])
@pytest.mark.parametrize("line", ["maze LR --runs 2", "info plan.csv --json"])
def test_output_cut_short_by_a_full_disk_is_an_error(line, unbuffered):
    code = (
        "import resource; from sightwalk.app.cli import main; "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (60, 60)); main({line.split()})"
    )
    with Path("out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-c", code],
            stdout=out,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            timeout=120,
        )
    assert done.returncode == 1
    assert done.stderr.endswith(b"The disk is full. Free some space and try again.\n")
