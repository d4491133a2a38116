"""The view ahead and the view with height."""

import json
from dataclasses import replace

import made
import numpy as np
import plain_height
import plain_memory as plain
import pytest
import shapely
from pytest import approx

import sightwalk as sw
from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.surprise import MapSettings, MemorySettings, steps_along, walk_surprise
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.arrival import looks_along, outlooks, visit
from sightwalk.core.surprise.calibration import calibrate, shape_distances
from sightwalk.core.surprise.explain_words import facts_of
from sightwalk.core.surprise.explaining import explain_after_walk, recalls
from sightwalk.core.surprise.height import heights_at, rings_at
from sightwalk.core.surprise.remembered import remember_walk
from sightwalk.core.surprise.views import FACINGS, views_at

AHEAD, HEIGHT = MemorySettings(view="ahead"), MemorySettings(view="volume")
BOTH = pytest.mark.parametrize("memory", [AHEAD, HEIGHT], ids=["ahead", "volume"])


def row_of_rooms(*heights):
    """Each is 5 × 5 m, with doorways on y = 2.5. One with no height is a yard."""
    solids = [made.box(-0.2, 5 * len(heights) + 0.2, -0.2, 5.2, -0.2, 0)]
    for n, height in enumerate(heights):
        x, top = 5 * n, height or 2.6
        solids += [made.box(x, x + 5, y, y + 0.2, 0, top) for y in (-0.2, 5)]
        solids += [made.box(x, x + 5, -0.2, 5.2, top, top + 0.2)] if height else []
        for side, is_end in ((x, n == 0), (x + 4.9, n == len(heights) - 1)):
            parts = (0, 2, 0), (3, 5, 0), (2, 3, 0 if is_end else 2.1)
            solids += [made.box(side, side + 0.1, a, b, low, top) for a, b, low in parts]
    return made.building(solids)


@pytest.fixture(scope="module")
def house():
    return row_of_rooms(2.6, 6, None)


@pytest.fixture(scope="module")
def tour():
    corners = [(1.1, 0.9, 0), (4.2, 2.4, 0), (7.3, 2.7, 0), (8.2, 3.9, 0), (9.4, 2.3, 0)]
    return steps_along([*corners, (11.1, 2.6, 0), (14.1, 0.8, 0)], 0.6)


def test_a_tall_room_stands_out_with_height_and_not_without():
    steps = steps_along([(1.1, 2.5, 0), (39, 2.5, 0)], 0.6)
    room = steps[:, 0] // 5

    def peaks(building, memory):
        surprise = walk_surprise(building, steps, memory)["surprise"]
        return np.array([surprise[room == n].max() for n in range(8)])

    tall, level = row_of_rooms(*[2.6] * 5, 8, 2.6, 2.6), row_of_rooms(*[2.6] * 8)
    seen = peaks(tall, HEIGHT)
    assert seen[5] > 4 * max(seen[4], seen[6])
    assert peaks(tall, MemorySettings()) == approx(peaks(level, MemorySettings()), abs=1e-4)


@pytest.mark.parametrize("rule", [{}, {"forget": 0.05, "imb_best": 0.99, "imb_average": 0.1}])
def test_the_view_with_height_matches_plain_numpy(house, tour, rule):
    memory, (lengths, sky) = replace(HEIGHT, **rule), plain_height.cast(house, tour)
    (_, *imb), amb = plain.rules(memory)
    found = remember_walk(house, tour, memory)
    assert len(set(found.imb["case"])) > 1
    shapes, features = plain_height.shapes_of(lengths), plain_height.features_of(lengths, sky)
    assert found.views.features == approx(features, abs=1e-4)
    assert found.imb["surprise"] == approx(plain.walk(shapes, plain_height.Turns(), *imb), abs=1e-3)
    assert found.amb["surprise"] == approx(plain.walk(features, *amb), abs=1e-3)


def test_the_features_of_a_box_and_of_open_sky():
    point = np.array([[3, 1.5, 0]])
    table = walk_surprise(made.building(made.shell(8, 4, 3.5)), point, HEIGHT)
    found = [table[name][0] for name in ("area", "volume", "headroom", "sky_share")]
    assert found == approx([32, 112, 3.5, 0], rel=0.01)
    yard = made.building(made.shell(8, 4, 1.2, roof=False))
    facts = heights_at(yard, point)
    assert (facts["ceiling"][0], facts["sky_share"][0]) == (np.inf, approx(0.5))


def test_a_drawing_is_seen_as_a_model_with_a_flat_ceiling():
    corners = np.array([(0, 0), (8, 0), (8, 4), (0, 4), (0, 0)], float)
    walls = scene_from_segments(np.stack([corners[:-1], corners[1:]], axis=1))
    points = np.array([[3, 1.5, 0], [7.7, 0.3, 0]])
    lengths, sky = rings_at(Building(walls, ImportSettings()), points)
    assert lengths == approx(rings_at(made.building(made.shell(8, 4, 3)), points)[0], abs=1e-4)
    assert not sky.any()


def test_a_turned_or_mirrored_room_is_recalled_with_height():
    solids, point = made.two_rooms(), np.array([[1.3, 0.9, 0]])
    mirrored = [solid[:, ::-1] * (-1, 1, 1) for solid in solids]
    places = (
        (made.building(solids), point),
        (made.building(solids, 40), made.moved(point, 40)),
        (made.building(mirrored), point * (-1, 1, 1)),
    )
    shapes = np.concatenate([views_at(*place, HEIGHT).shapes for place in places])
    assert shape_distances(shapes, HEIGHT).max() < 0.1 * np.sqrt(-np.log(HEIGHT.imb_best))


def test_a_tower_out_of_sight_does_not_move_the_sky():
    yard, point = made.shell(8, 4, roof=False), np.array([[0.1, 2, 0]])
    tower = made.box(-2.2, -1.2, 1.5, 2.5, -0.2, 11)  # hidden by the wall beside the eye
    alone, beside = (rings_at(made.building(each), point)[0] for each in (yard, [*yard, tower]))
    assert beside == approx(alone, abs=1e-4)


def outlines_ahead(building, points, headings, angle=200):
    aside = np.angle(np.exp(1j * np.radians(np.arange(360) - np.c_[headings])), deg=True)
    return plain.outlines_of(sight_of(building).rays(points) * (abs(aside) <= angle / 2 + 1e-9))


@pytest.mark.parametrize("angle", [200, 120])
def test_the_view_ahead_matches_plain_numpy_at_recorded_headings(house, tour, angle):
    headings = np.random.default_rng(0).uniform(-720, 720, len(tour))
    memory = replace(AHEAD, view_angle=angle)
    outlines = outlines_ahead(house, tour, headings, angle)
    table = walk_surprise(house, tour, memory, headings)
    expected = plain.walk(plain.spectra_of(outlines), *plain.rules(memory)[0])
    assert table["imb"] == approx(expected, abs=1e-3)
    assert table["area"] == approx(shapely.area(shapely.polygons(outlines[..., None].view(float))))
    assert table["heading"] == approx(headings % 360)
    for wrong in (headings[1:], headings * np.nan):
        with pytest.raises(InputError, match="heading"):
            walk_surprise(house, tour, memory, wrong)


def test_what_is_behind_the_visitor_does_not_count_ahead():
    hall, steps = made.shell(20, 4), steps_along([(8, 2, 0), (18, 2, 0)], 0.6)
    bare, screened = made.building(hall), made.building([*hall, made.box(5, 5.2, 1, 3, 0, 3)])
    for memory, same in ((AHEAD, True), (MemorySettings(), False)):
        a, b = (walk_surprise(each, steps, memory)["surprise"] for each in (bare, screened))
        assert np.allclose(a, b, atol=1e-4) == same


def test_on_the_map_a_visitor_faces_along_each_stride(house):
    grid = house.grid(0.25)
    tree = grid.graph.tree(np.array([0]))
    found, looks = (
        visit(tree, outlooks(house, grid.points, AHEAD), AHEAD, 0.6),
        looks_along(tree, 0.6),
    )
    way = [len(looks.cells) - 1]
    while looks.previous[way[0]] >= 0:
        way.insert(0, looks.previous[way[0]])
    points = grid.points[looks.cells[way]]
    headings = np.angle(np.diff(points[:, :2], axis=0) @ (1, 1j), deg=True)
    walked = walk_surprise(house, points[1:], AHEAD, headings)
    rows = [found.cells.tolist().index(cell) for cell in looks.cells[way[2:]]]
    assert len(rows) > 15
    assert found.surprise[:, rows] == approx(np.array([walked["imb"], walked["amb"]])[:, 1:])


@BOTH
def test_a_cell_is_explained_by_looks_that_made_its_value(house, memory):
    mapped = sw.map_of(house, view=memory.view, visitors=6)
    cell = mapped.layers["surprise"].argmax()
    why = mapped.explain(*mapped.grid.points[cell, :2])
    assert why.crowd.values.mean() == approx(mapped.layers["surprise"][cell], abs=1e-4)
    assert abs(why.crowd.values - why.values["surprise"]).min() < 1e-4
    assert why.found.area == approx(shapely.Polygon(why.isovist).area, rel=0.1)
    assert ("Headroom" in str(why), "facing" in str(why)) == (memory == HEIGHT, memory == AHEAD)
    assert json.dumps(facts_of(why), allow_nan=False)


@BOTH
def test_after_a_walk_a_cell_is_one_more_step_whichever_way_it_faces(house, tour, memory):
    mapped = after_walk_map(house, tour, MapSettings(spacing=1), memory)
    walk, cell = remember_walk(house, tour, memory), mapped.layers["after_surprise"].argmax()
    point, ahead = mapped.grid.points[cell], memory == AHEAD
    values = [
        walk_surprise(house, [*tour, point], memory, ahead and [*walk.headings, facing])["surprise"]
        for facing in (FACINGS if ahead else [0])
    ]
    assert mapped.layers["after_surprise"][cell] == approx(np.mean(values, axis=0)[-1], abs=1e-4)
    why = explain_after_walk(house, walk, point)
    assert f"{mapped.layers['after_surprise'][cell]:.2f}" in str(why)
    assert (recalls(house, walk, 1).unit >= 0).any()


def test_calibration_takes_the_view_that_is_chosen(house, tour):
    tour = tour[::3]
    shapes = plain_height.shapes_of(plain_height.cast(house, tour)[0])
    sums = np.sum([plain_height.Turns().distances(shape, shapes) for shape in shapes], axis=1)
    found = calibrate(house, tour, HEIGHT)
    assert (found.view, found.imb_average) == (
        "volume",
        approx(np.median(sums) / sums.max(), abs=1e-3),
    )
