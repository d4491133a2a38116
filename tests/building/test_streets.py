"""Urban plans map their streets, and floor plans that look like them do not."""

from dataclasses import replace

import made
import numpy as np
import pytest
import shapely
from pytest import approx

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.scenes import scene_from_geometry
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.isovist import sight_of


def blocks(columns=3, rows=2, width=14.0, depth=10.0, street=6.0):
    corners = np.array([*np.ndindex(columns, rows)]) * (width + street, depth + street)
    return [shapely.box(x, y, x + width, y + depth) for x, y in corners]


def street_area(shapes):
    whole = shapely.union_all(shapes)
    return (whole.convex_hull - whole.buffer(0.2)).area


def plan(shapes, **settings):
    return Building(scene_from_geometry(shapes), ImportSettings(**settings))


def massing(shapes, foot=0.0):
    heights = np.random.default_rng(0).uniform(7, 24, len(shapes))
    rings = (shapely.get_coordinates(each)[:-1] for each in shapes)
    return [made.prism(ring, foot, top) for ring, top in zip(rings, heights, strict=True)]


@pytest.mark.parametrize("degrees", [0, 31])
def test_streets_are_mapped_and_not_blocks_parcels_or_courts(degrees):
    inner = [shapely.box(4, 3, 10, 7), shapely.LineString([(27, 0), (27, 10)])]
    turned = shapely.transform(
        blocks() + inner, lambda xy: made.moved(np.c_[xy, 0 * xy[:, 0]], degrees, (5e5, 2e6))[:, :2]
    )
    town = plan(turned)
    assert town.regions == approx([street_area(blocks())], rel=0.02)
    assert not town.doubts and "urban plan" in town.notes[-1]


def test_a_boundary_round_the_blocks_bounds_the_streets():
    shapes = blocks(2, 2, 20, 18)
    town = plan([*shapes, shapely.box(-5, -5, 51, 47)])
    assert town.regions == approx([55.6 * 51.6 - 4 * 20.4 * 18.4], rel=0.02)


@pytest.mark.parametrize("ground", [[], [made.box(-8, 62, -8, 34, -0.5, 0)]], ids=["bare", "site"])
def test_a_massing_model_maps_its_streets(ground):
    town = made.building(massing(blocks()) + ground)
    assert town.regions == approx([street_area(blocks())], rel=0.02)
    assert town.elevations == approx([0]) and not town.doubts
    assert sight_of(town).rays((1, 13, 0))[0, 0] >= 53


@pytest.mark.parametrize("unit", [1.0, 0.001])
def test_the_unit_of_a_town_is_found(unit):
    shapes = blocks(3, 3, 24, 18, 9)
    lines = scene_from_geometry(shapes).parts[0].lines
    for part in (Part("0", lines=lines / unit), Part("0", np.concatenate(massing(shapes)) / unit)):
        town = Building(Scene("Town", (part,)))
        assert (town.metres_per_unit, town.up) == (unit, "z")
        assert not town.reading.doubts


def layered(stated, **layers):
    lines = {name: scene_from_geometry(own).parts[0].lines for name, own in layers.items()}
    parts = tuple(Part(name, lines=own, layer=name) for name, own in lines.items())
    return Building(Scene("Plan", parts, stated))


def test_a_stated_unit_that_makes_no_town_is_overruled():
    assert layered(0.001, x=blocks()).regions == approx([street_area(blocks())], rel=0.02)


@pytest.mark.parametrize("stated", [1.0, None])
def test_roads_between_a_layer_of_blocks_are_no_walls(stated):
    roads = shapely.linestrings([[(0, 13), (54, 13)], [(17, 0), (17, 26)], [(37, 0), (37, 26)]])
    town = layered(stated, Roofs=blocks(), x=roads)
    assert town.regions == approx([street_area(blocks())], rel=0.02)


@pytest.mark.parametrize(
    "walls", [[each.buffer(0.1).exterior for each in blocks()], [shapely.box(-3, -3, 57, 29)]]
)
def test_walls_along_or_round_the_outlines_stay_walls(walls):
    partitions = [shapely.LineString([(x, -3), (x, 9)]) for x in (5, 9, 25, 29, 45, 49)]
    building = layered(1.0, x=blocks(), Walls=walls + partitions)
    assert not [note for note in building.notes if "blocks" in note]


FLOOR_PLANS = {
    "rooms that share walls": blocks(3, 2, 8, 7, 0),
    "rooms a wall apart": blocks(3, 2, 8, 7, 0.2),
    "huts": blocks(3, 3, 4, 4, 3),
    "a hall of columns": [*blocks(5, 3, 0.6, 0.6, 5), shapely.box(-4, -4, 28, 16)],
    "columns alone": blocks(5, 3, 0.6, 0.6, 5),
    "a gallery of boxes": [*blocks(2, 2, 7, 7, 4), shapely.box(-4, -4, 22, 22)],
    "thick walls": [each - each.buffer(-0.3) for each in blocks(2, 2)],
    "plans side by side": blocks(2, 2) + [
        shapely.LineString([(x + 7, y), (x + 7, y + 9)]) for x in (0, 20) for y in (0, 16)
    ],
}  # fmt: skip


@pytest.mark.parametrize("kind", FLOOR_PLANS)
def test_a_floor_plan_is_not_urban(kind):
    building = plan(FLOOR_PLANS[kind])
    assert not [note for note in building.notes if "urban" in note]
    assert not building.known_doubts


@pytest.mark.parametrize(("count", "is_urban"), [(2, False), (3, True)])
def test_a_few_outlines_raise_a_doubt_with_the_other_reading(count, is_urban):
    first = plan(blocks(count, 1))
    ((other,),) = [doubt.alternatives for doubt in first.doubts if doubt.kind == "streets"]
    second = Building(first.scene, other.settings)
    assert "streets" not in [doubt.kind for doubt in second.doubts]
    streets, rooms = (first, second) if is_urban else (second, first)
    assert streets.regions == approx([5.6 * 10] * (count - 1), rel=0.03)
    assert rooms.regions == approx([13.6 * 9.6] * count, rel=0.03)


def test_streets_need_blocks():
    with pytest.raises(InputError, match="no streets to map"):
        _ = plan(blocks(1, 1), streets=True).regions


def test_a_limit_opens_a_town_too_large_to_map_whole():
    town = plan(blocks(20, 20, 40, 40, 10))
    with pytest.raises(InputError, match="past the limit"):
        _ = town.regions
    part = Building(town.scene, replace(town.settings, within=(40, 0, 50, 30)))
    assert part.regions == approx([9.6 * 30], rel=0.01)
    assert sight_of(part).rays((45, 10, 0))[0, [0, 90]] == approx([5, 980])
