"""Drawings that other isovist tools misread, from the file to the isovist."""

import math

import ezdxf
import pytest
from ezdxf.math import Matrix44

from sightwalk.core.isovist import Section
from sightwalk.core.sources import open_building

ROOM = [(0, 0), (10, 0), (10, 6), (0, 6)]
OPEN_TO_THE_EAST = [(10, 0), (0, 0), (0, 6), (10, 6)]
WITH_A_BAY = 60 + 4.5 * math.pi


@pytest.fixture
def doc():
    return ezdxf.new(units=6)


@pytest.fixture
def model(doc):
    return doc.modelspace()


@pytest.fixture
def opened(doc, tmp_path):
    def save_and_open(fmt="asc"):
        path = tmp_path / "планы 图" / "étage 1.DXF"
        path.parent.mkdir(exist_ok=True)
        doc.saveas(path, fmt=fmt)
        return open_building(path)

    return save_and_open


def area(building, x=5.0, y=3.0):
    section = Section(building.section(building.settings.eye_height), building.hull)
    return section.measures([[x, y]])["area"][0]


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_a_bulge(model, opened, fmt):
    model.add_lwpolyline([(0, 0, 0), (10, 0, 1), (10, 6, 0), (0, 6, 0)], "xyb", close=True)
    assert area(opened(fmt)) == pytest.approx(WITH_A_BAY, rel=2e-4)


def test_a_spline(model, opened):
    model.add_lwpolyline(OPEN_TO_THE_EAST)
    model.add_open_spline([(10, 0), (16, 3), (10, 6)], degree=2)
    assert area(opened()) == pytest.approx(60 + 2 / 3 * 6 * 3, rel=2e-4)


def test_an_arc_with_a_negative_extrusion(model, opened):
    model.add_lwpolyline(OPEN_TO_THE_EAST)
    model.add_arc((-10, 3), 3, 90, 270, dxfattribs={"extrusion": (0, 0, -1)})
    assert area(opened()) == pytest.approx(WITH_A_BAY, rel=2e-4)


def test_a_base_point(doc, model, opened):
    model.add_lwpolyline(ROOM, close=True)
    doc.blocks.new("Piece", base_point=(100, 50)).add_line((100, 50), (100, 56))
    model.add_blockref("Piece", (7, 0))
    assert area(opened()) == pytest.approx(42)


def test_a_frozen_layer(doc, model, opened):
    model.add_lwpolyline(ROOM, close=True)
    doc.layers.add("Walls 2").freeze()
    model.add_line((7, 0), (7, 6), {"layer": "Walls 2"})
    assert area(opened()) == pytest.approx(60)


@pytest.mark.parametrize(("code", "metres"), [(1, 0.0254), (2, 0.3048), (4, 0.001), (5, 0.01)])
def test_units(doc, model, opened, code, metres):
    doc.units = code
    model.add_lwpolyline([(x / metres, y / metres) for x, y in ROOM], close=True)
    assert area(opened()) == pytest.approx(60)


def test_a_stray_line_7_km_away(model, opened):
    model.add_lwpolyline(ROOM, close=True)
    model.add_line((7000, 0), (7003, 1))
    building = opened()
    assert area(building) == pytest.approx(60)
    assert building.storeys[0].walkable_area == pytest.approx(60, rel=0.2)


def test_a_2_cm_gap_does_not_leak(model, opened):
    model.add_lwpolyline([(5.02, 0), *ROOM[1:], (0, 0), (5, 0)])
    model.add_line((-4, -4), (14, -4))
    left, bottom, right, top = opened().plan(0).floor.bounds
    assert (left, bottom, right, top) == pytest.approx((0, 0, 10, 6), abs=0.3)


def test_a_plan_moved_5000_km(model, opened):
    model.add_lwpolyline([(0, 0, 0), (10, 0, 1), (10, 6, 0), (0, 6, 0)], "xyb", close=True)
    model.add_circle((7, 2), 0.3)
    model.add_open_spline([(3, 0), (4, 2), (2, 4)], degree=2)
    points = [(5, 3), (1, 1), (11, 4)]
    near = opened()
    for entity in model:
        entity.transform(Matrix44.translate(5e6, 5e6, 0))
    far = opened()
    for x, y in points:
        assert area(far, x + 5e6, y + 5e6) == pytest.approx(area(near, x, y), rel=1e-4)
