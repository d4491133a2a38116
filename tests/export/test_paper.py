"""Figures for print, measured on the files themselves."""

import json
import math
import shlex
from dataclasses import replace
from pathlib import Path

import made
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, CellMap, ImportSettings, scene_from_segments
from sightwalk.core.building.cell_lookup import indices_at
from sightwalk.core.building.doubt import Doubt
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.samples import Evidence
from sightwalk.core.export import FigureSettings, export_map, recording
from sightwalk.core.export.colours import blended
from sightwalk.core.export.framing import Framing
from sightwalk.core.export.furniture import furniture_of
from sightwalk.core.export.preview import preview
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.study import save_study
from sightwalk.core.study.looks import SHADES, Pins
from sightwalk.core.study.observations import ScatterAxes
from sightwalk.core.study.state import Study

BOX = np.array([(0, 0), (8, 0), (8, 4), (0, 4)], float)
WALLS = np.array([*zip(BOX, np.roll(BOX, 1, axis=0), strict=True), [(4, 0), (4, 3)]])
PIXELS_PER_MM = 4


def rooms(turn=0.0):
    """8 by 4 m, with a wall of one line across most of the middle."""
    c, s = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    return Building(scene_from_segments(WALLS @ [[c, s], [-s, c]]), ImportSettings(scale=1.0))


def flat_map(building):
    grid = building.grid(0.5)
    return CellMap(grid, {"surprise": grid.points[:, 0], "area": grid.points[:, 1]})


def printed(path):
    document = pypdfium2.PdfDocument(Path(path).read_bytes())
    return np.array(document[0].render(PIXELS_PER_MM * 25.4 / 72).to_pil().convert("RGB"), int)


def millimetres(path):
    box = PdfReader(path).pages[0].mediabox
    return [float(side) * 25.4 / 72 for side in (box.width, box.height)]


def words(path):
    return PdfReader(path).pages[0].extract_text()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("turn", "choices", "ratio", "paper"),
    [
        (0, {"paper": "A4", "plan_scale": 100, "orientation": "portrait"}, 100, [210, 297]),
        (-27.3, {"paper": "A3", "square": True}, 25, [420, 297]),
        (0, {"plan_scale": "1:40"}, 40, None),
    ],
)
def test_a_length_on_the_pdf_is_true_to_the_scale_that_it_states(turn, choices, ratio, paper):
    building = rooms(turn)
    with recording(groups=[Doubt("unit", "Is the unit right?")]):
        sw.export("a.pdf", flat_map(building), building, dpi=60, **choices)
    assert f"1:{ratio} at" in words("a.pdf") and "Is the unit right?" in words("a.pdf")
    assert not paper or millimetres("a.pdf") == pytest.approx(paper, abs=0.01)
    pixels = printed("a.pdf")
    is_ink = pixels.max(axis=2) < 200
    is_ink[: 22 * PIXELS_PER_MM] = is_ink[-38 * PIXELS_PER_MM :] = False  # title and legend
    for axis, metres in enumerate((8, 4)):
        walls = np.flatnonzero(is_ink.sum(axis=axis) > 3500 / ratio * PIXELS_PER_MM)
        assert np.ptp(walls) / PIXELS_PER_MM == pytest.approx(1000 * metres / ratio, abs=0.6)
    assert (pixels[..., 0] - pixels[..., 2] > 15).sum() > 0.8 * 32e6 * (PIXELS_PER_MM / ratio) ** 2


def test_a_scale_that_does_not_fit_names_what_would():
    building = rooms()
    with pytest.raises(InputError, match=r"not fit A4\. Choose 1:50, or A2 paper"):
        sw.export("a.pdf", flat_map(building), building, paper="A4", plan_scale=20)
    assert not Path("a.pdf").exists()


@pytest.mark.parametrize("turn", [0, 33])
def test_blending_is_smooth_in_a_room_and_stops_at_its_walls(turn):
    building, way = rooms(turn), np.exp(1j * math.radians(turn))
    grid = building.grid(0.5)
    own = grid.points[:, :2] @ [1, 1j] / way
    cells = CellMap(grid, {"side": 1.0 * (own.real > 4), "along": own.real})

    def shares(layer, span, *places):
        raster, points = blended(building, cells, layer, 0, span), np.array(places) * way
        return indices_at(building, raster, 0, points.real, points.imag).diagonal() / (SHADES - 1)

    assert shares("side", (0, 1), 3.98 + 1j, 4.02 + 1j, 3.98 + 2j, 4.02 + 2j).tolist() == [0, 1] * 2
    xs = np.linspace(1, 3, 41)
    assert 8 * shares("along", (0, 8), *xs + 2j) == pytest.approx(xs, abs=0.1)  # cells are 0.25 off


def test_directions_blend_round_the_circle():
    building = rooms()
    grid = building.grid(0.5)
    cells = CellMap(grid, {"drift_angle": np.where(grid.points[:, 0] > 2, 350.0, 10.0)})
    shades = blended(building, cells, "drift_angle", 0, (0.0, 360.0)).cells
    assert np.abs(shades[shades >= 0] / (SHADES - 1) - 0.5).min() > 0.46


def test_north_is_drawn_only_where_it_is_known_and_turns_with_the_plan():
    building = rooms(30)
    stated = Building(replace(building.scene, north=10.0), building.settings)
    assert Framing.of(building, FigureSettings(square=True)).north is None
    assert Framing.of(stated, FigureSettings(square=True)).north == pytest.approx(40)
    assert Framing.of(stated, FigureSettings(north=-90)).north == 270
    for each in (building, stated):
        sw.export("a.svg", flat_map(each), each, dpi=30)
        assert (">N</text>" in Path("a.svg").read_text("utf-8")) == (each is stated)


def test_an_ifc_file_gives_its_north():
    ifcopenshell = pytest.importorskip("ifcopenshell")
    from sightwalk.core.formats.ifc import _north

    model = ifcopenshell.file(schema="IFC4")
    context = model.createIfcGeometricRepresentationContext()
    assert _north(model) is None
    context.TrueNorth = model.createIfcDirection((-1.0, 1.0))
    assert _north(model) == pytest.approx(-45)
    model.createIfcMapConversion(XAxisAbscissa=0.0, XAxisOrdinate=1.0)  # x points north
    assert _north(model) == pytest.approx(90)


def test_furniture_is_drawn_from_above_or_as_the_drawing_has_it():
    table = made.box(1, 3, 1, 2, 0.7, 0.75)
    (top,) = furniture_of(made.building([*made.shell(8, 4), table]), 0).tops
    assert top.bounds == pytest.approx((1, 1, 3, 2))
    layers = {"Walls": WALLS, "A-FURN": WALLS[:4] / 4 + 1, "A-FURN-TEXT": WALLS[:2] / 8 + 2}
    parts = tuple(Part(name, lines=lines, layer=name) for name, lines in layers.items())
    drawn = furniture_of(Building(Scene("plan", parts, 1.0), ImportSettings(scale=1.0)), 0).lines
    assert np.linalg.norm(np.diff(drawn, axis=1), axis=2).sum() == pytest.approx(6)


def test_the_command_shows_a_studys_pins_walks_and_links_as_real_text():
    building = rooms()
    study = Study(scene=building.scene).with_waypoints(((1.0, 1.0, 0.0), (7.0, 1.0, 0.0)))
    study = study.having(replace(building.settings, links=(((1, 3, 0), (7, 3, 0)),)))
    save_study("a.sightwalk", study.having(Pins(((2.0, 2.0, 0.0),))))
    save_study("bare.sightwalk", study)
    flags = shlex.split("--dpi 40 --paper a4 --plan-scale 1:50 --pins --walks -o a.pdf")
    assert CliRunner().invoke(main, ["isovists", "a.sightwalk", *flags]).exit_code == 0
    assert all(each in words("a.pdf") for each in ("Pin and its view", "Walk", "Link 1", "1:50"))
    assert "no pins" in CliRunner().invoke(main, ["isovists", "bare.sightwalk", *flags]).stderr


def test_the_preview_states_the_size_with_the_band_of_doubts():
    building, page = rooms(), FigureSettings(width=170, dpi=40)

    def write(path, page):
        with recording(groups=[Doubt("unit", "Is the unit right? " * 20)]):
            export_map(path, building, flat_map(building), page=page)

    write("a.pdf", page)
    assert preview(write, page, "pdf", 200)[1] == "{:.0f} × {:.0f} mm.".format(
        *millimetres("a.pdf")
    )


def test_a_chart_fits_the_paper_and_names_its_storey():
    plain = made.building(made.two_rooms())
    building = Building(replace(plain.scene, storey_names=((0.0, "Lobby"),)), plain.settings)
    sample = Evidence(building, 0.5, [flat_map(building)]).sample(
        ScatterAxes("area", "surprise"), 0
    )
    sw.export("a.pdf", sample, paper="Letter", orientation="landscape")
    assert millimetres("a.pdf") == pytest.approx([279.4, 215.9], abs=0.01)
    assert "Cells of Lobby" in words("a.pdf")
    assert json.loads(PdfReader("a.pdf").metadata.subject)["size_mm"] == [279.4, 215.9]
