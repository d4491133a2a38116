"""Explanations are true to the numbers that they explain."""

import json

import made
import numpy as np
import pytest
import shapely

from sightwalk.core.errors import InputError
from sightwalk.core.memory import GROW, RECALL, AssociativeMemory
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    random_tour,
    walk_surprise,
)
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.explain_arrival import explain_arrival
from sightwalk.core.surprise.explain_words import facts_of, recall_words, text_of
from sightwalk.core.surprise.explaining import explain_after_walk, explain_step, recalls
from sightwalk.core.surprise.remembered import remember_walk
from sightwalk.core.surprise.starts import Entrances

SETTINGS = [
    MemorySettings(),
    MemorySettings(forget=0.05),
    MemorySettings(imb_best=0.99, imb_average=0.1),
]


@pytest.fixture(scope="module")
def rooms():
    return made.building(made.two_rooms())


@pytest.fixture(scope="module")
def tour(rooms):
    return random_tour(rooms, 40, seed=2)


def disparity(outline, shape):
    """Procrustes distance, trying every shift of an outline and of its mirror image."""
    outline = (outline - outline.mean()) / np.linalg.norm(outline - outline.mean())
    sides = outline, outline[::-1].conj()
    return 1 - max(abs(np.vdot(np.roll(s, k), shape)) for s in sides for k in range(360)) ** 2


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_step_is_explained_by_the_memory_just_before_it(rooms, tour, settings):
    walk, table = remember_walk(rooms, tour, settings), walk_surprise(rooms, tour, settings)
    fresh = AssociativeMemory(settings)
    for step in range(len(tour)):
        why = explain_step(rooms, walk, step)
        assert why.values == pytest.approx({name: table[name][step] for name in why.values})
        assert why.found.area == pytest.approx(shapely.Polygon(why.isovist).area, rel=1e-4)
        assert json.loads(json.dumps(facts_of(why), allow_nan=False))["step"] == step
        assert f"{table['surprise'][step]:.2f} nats" in text_of(why)
        assert (why.match is None) == (step == 0)
        if (match := why.match) and step % 3 == 0:
            units, centres = fresh.imb.units, fresh.imb.centres
            distances = np.array([disparity(why.isovist @ (1, 1j), each) for each in centres])
            fading = settings.forget * (step - 1 - units["used"])
            levels = -fading - (distances / units["radius"]) ** 2
            assert levels[match.unit] == pytest.approx(levels.max(), abs=1e-3)
            assert match.distance == pytest.approx(distances[match.unit], abs=1e-4)
            assert match.activation == pytest.approx(np.exp(levels.max()), abs=1e-3)
            assert match.shape == pytest.approx(centres[match.unit])
            overlap = np.vdot(match.aligned, match.shape)
            assert overlap == pytest.approx(np.sqrt(1 - match.distance), abs=1e-4)
            assert match.step == fresh.imb.history.tolist().index(match.unit)
            assert (match.point == tour[match.step]).all()
            linked = np.bincount(fresh.amb.history[fresh.imb.history == match.unit]).argmax()
            size, *rest = fresh.amb.centres[linked]
            assert match.expected == pytest.approx((np.exp(10 * size), *rest))
        fresh.imb.present(walk.views.shapes[step : step + 1])
        fresh.amb.present(walk.views.features[step : step + 1])
    assert (walk.memory.imb.centres == fresh.imb.centres).all()  # explaining changed nothing
    with pytest.raises(InputError, match="Choose 0 to 39"):
        explain_step(rooms, walk, 40)


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_cell_after_a_walk_has_the_map_s_value_and_lights_its_unit(rooms, tour, settings):
    walk, cells = remember_walk(rooms, tour, settings), after_walk_map(rooms, tour, memory=settings)
    found = recalls(rooms, walk, cells.grid.spacing)
    for cell in range(0, len(cells.grid.points), 9):
        why = explain_after_walk(rooms, walk, cells.grid.points[cell])
        assert why.values["surprise"] == pytest.approx(cells.layers["after_surprise"][cell])
        assert found.unit[cell] == (-1 if why.imb["case"] == GROW else why.match.unit)
        assert found.exact[cell] == (why.imb["case"] == RECALL)


def test_twin_rooms_are_confused():
    twins = made.building([*made.shell(8, 4), made.box(3.95, 4.05, 0, 3, 0, made.STOREY)])
    walk = remember_walk(twins, [twins.place(1, 1, 0)])
    found = recalls(twins, walk, 0.25)
    lit = found.grid.points[found.cells(0)[0], :2]
    for place in ((1, 1), (7, 1)):
        assert np.linalg.norm(lit - place, axis=1).min() < 0.25
    assert f"{len(lit) / 16:.2f} m²" in recall_words(found, walk, 0)


def test_a_faded_memory_is_named_as_the_cause(rooms):
    points = [rooms.place(*each, 0) for each in [(1, 1), *[(4, 1.85)] * 20, (1, 1)]]
    walk = remember_walk(rooms, points, MemorySettings(forget=0.05))
    assert "has faded" in text_of(explain_step(rooms, walk, 21))


@pytest.mark.parametrize("memory", SETTINGS[:2])
@pytest.mark.parametrize("places", [(), ((1.0, 1.0, 0.0),)])
def test_an_arrival_is_explained_by_the_visitor_closest_to_the_mean(rooms, memory, places):
    settings = MapSettings(visitors=12, seed=3), memory, WalkSettings(), Entrances(places)
    cells = arrival_map(rooms, *settings)
    direct = 0
    for cell in range(0, len(cells.grid.points), 23):
        why = explain_arrival(rooms, cells, cell, *settings, layer="imb")
        crowd = why.crowd
        assert crowd.mean == cells.layers["imb"][cell]
        if not crowd.nearby:
            direct += 1
            assert crowd.values.mean() == pytest.approx(crowd.mean, abs=1e-4)
            assert (why.point == cells.grid.points[cell]).all()
        gaps = np.abs(crowd.values - crowd.mean)
        assert abs(why.values["imb"] - crowd.mean) == pytest.approx(gaps.min(), abs=1e-4)
        walked = walk_surprise(rooms, [*why.way, why.point], memory)
        assert walked["surprise"][-1] == pytest.approx(why.values["surprise"])
        assert np.linalg.norm(np.diff(why.way, axis=0), axis=1).max(initial=0) < 1
    assert direct > 5


@pytest.mark.parametrize("settings", [MapSettings(1.0, 8), MapSettings(0.25, 1)])
def test_coarse_cells_and_cells_where_nobody_looked(rooms, settings):
    cells = arrival_map(rooms, settings)
    found = [explain_arrival(rooms, cells, cell, settings) for cell in range(0, 24, 3)]
    for cell, why in zip(range(0, 24, 3), found, strict=True):
        assert np.linalg.norm(why.point - cells.grid.points[cell]) < 1.5
        assert f"is {cells.layers['surprise'][cell]:.2f}" in text_of(why)
    assert any("nobody looked" in text_of(why) for why in found) == (settings.visitors == 1)
