"""An export of an edited building cannot pass for the design in the file."""

import json
from pathlib import Path

import ezdxf
import made
import numpy as np
import pytest
import study_maker
from click.testing import CliRunner
from matplotlib.colors import to_rgb

from sightwalk.app.cli import main
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.design_pairs import option_from, pair_of
from sightwalk.core.evidence.samples import Evidence
from sightwalk.core.export import FigureSettings, export_map, export_sheet, export_walk
from sightwalk.core.export.designs import export_comparison, export_landmarks
from sightwalk.core.export.evidence import export_scatter
from sightwalk.core.export.movie.walk_film import WalkFilm
from sightwalk.core.export.provenance import CAUTION
from sightwalk.core.isovist import SightSettings
from sightwalk.core.study import save_study
from sightwalk.core.study.designs import Option
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.observations import ScatterAxes
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, walk_surprise
from sightwalk.core.surprise.comparison import compare_designs
from sightwalk.core.surprise.landmarks import rank_places

REMARK = "Edited design: 1 what-if edit"
STEPS = np.array([[1.0, 2, 0], [2, 2, 0], [3, 2, 0]])


@pytest.fixture(scope="module")
def edited():
    return Building(made.scene(made.two_rooms()), None, Edits((Edit("wall", (6, 3), (6, 4)),)))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells_of(building):
    grid = building.grid(1.0)
    return CellMap(grid, {"surprise": grid.points[:, 0], "area": grid.points[:, 1]})


def is_lettered(name):
    return f">{REMARK}</text>" in Path(name).read_text("utf-8")


def record_of(name):
    return json.loads(Path(f"{name}.json").read_bytes())


@pytest.mark.parametrize("page", [FigureSettings(title="Mine"), FigureSettings(overlay=100)])
def test_a_map_says_so_whatever_its_page(edited, page):
    for building in (edited, edited.original):
        export_map("a.svg", building, cells_of(building), page=page)
        assert is_lettered("a.svg") == (building is edited)


def test_other_figures_say_so(edited):
    export_walk("walk.svg", edited, walk_surprise(edited, STEPS))
    export_sheet("sheet.svg", edited, STEPS, MemorySettings())
    sample = Evidence(edited, 1.0, [cells_of(edited)]).sample(ScatterAxes("area", "surprise"))
    export_scatter("scatter.svg", sample)
    assert all(map(is_lettered, ("walk.svg", "sheet.svg", "scatter.svg")))


@pytest.mark.parametrize("kind", ["csv.json", "npz", "geojson", "glb", "dae", "dxf"])
def test_data_and_geometry_say_so(edited, kind):
    for building in (edited.original, edited):
        export_map(f"a.{kind.removesuffix('.json')}", building, cells_of(building))
        if kind == "npz":
            with np.load("a.npz") as arrays:
                said = "".join(str(each) for each in arrays.values())
        elif kind == "dxf":
            said = [text.dxf.text for text in ezdxf.readfile("a.dxf").modelspace().query("TEXT")]
        else:
            said = Path(f"a.{kind}").read_text("latin-1")
        assert (REMARK in said) == (building is edited)


def test_landmarks_and_comparisons_say_so(edited):
    cells = cells_of(edited)
    export_landmarks("a.csv", edited, cells, rank_places(cells, "surprise"))
    assert record_of("a.csv")["edited"] == REMARK
    save_study("b.sightwalk", edited)
    second = option_from(Study(), "b.sightwalk")
    export_comparison(
        "a.csv", compare_designs(*pair_of(edited.original, Option(), second), cells_of)
    )
    a, b = record_of("a.csv")["options"]["designs"]
    assert b["name"] == "b.sightwalk, edited"
    assert (len(a["edits"]["steps"]), len(b["edits"]["steps"])) == (0, 1)


def test_a_movie_says_so(edited):
    for building in (edited, edited.original):
        film = WalkFilm(building, walk_surprise(building, STEPS), MapStyle(), SightSettings())
        heading = next(iter(film.frames([0.0], 1.0)))[:90, :650, :3]
        is_mark = np.abs(heading - np.multiply(to_rgb(CAUTION), 255)).max(axis=-1) < 20
        assert is_mark.any() == (building is edited)


def test_a_table_on_standard_output_comes_with_a_note():
    save_study("a.sightwalk", study_maker.rooms_study())
    assert REMARK in CliRunner().invoke(main, ["walk", "a.sightwalk"]).stderr
