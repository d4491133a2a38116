"""Two threads that index one shapely geometry corrupt the heap, so none is kept indexed."""

import gc
import types

import made
import numpy as np
import pytest
import shapely

import sightwalk as sw
from sightwalk.core.building.edits import edit_shapes


def shapes_in(*roots):
    seen, waiting = set(), list(roots)
    while waiting:
        if id(each := waiting.pop()) in seen or isinstance(each, type | types.ModuleType):
            continue
        seen.add(id(each))
        if isinstance(each, shapely.Geometry):
            yield each
        elif isinstance(each, np.ndarray):
            waiting += list(each.flat) if each.dtype == object else []
        elif not isinstance(each, types.FunctionType):
            waiting += gc.get_referents(each)


def town():
    return [shapely.box(x, y, x + 14, y + 10) for x in (0, 20, 40) for y in (0, 16)]


def house():
    return made.scene(made.two_rooms())


def stairs():
    return made.scene(made.straight_stair())


@pytest.mark.parametrize("source", [town, house, stairs])
def test_work_on_a_building_leaves_no_index_in_its_shapes(source, tmp_path):
    building = sw.open_building(source()) if source is town else sw.Building(source())
    plan = building.plan(0)
    for point in (4, 1.85), (4, 3), (14, 5):
        edit_shapes.doorway_at(plan, point, 0)
        edit_shapes.opening_at(plan, point, 0.3, 0)
    building.stand([(-3, -3)])
    edited = building.edited(sw.Edit("wall", (1, 12 if source is town else 3), (2, 3.5)))
    for each in building, edited:
        mapped = sw.map_of(each, "area", spacing=1)
        sw.room_table(each)
        sw.export(tmp_path / "map.svg", mapped, each, "area")
    shapes = list(shapes_in(building, edited))
    assert any(shape is plan.floor for shape in shapes)
    assert not [shape for shape in shapes if shapely.is_prepared(shape)]
