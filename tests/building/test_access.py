"""Which floor is marked as out of reach, and what follows from that."""

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.corrections import sealed_floor, sealed_regions
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.export.map_figure import map_figure
from sightwalk.core.export.plan_drawing import SEALED
from sightwalk.core.export.provenance import recording
from sightwalk.core.surprise import Entrances, MapSettings, arrival_map
from sightwalk.core.surprise.landmarks import rank_places

IN_THE_SMALLER = (6.5, 2, 0)


def semi(gap=0.0, sill=0.0):
    """Dwellings of 5 × 4 and 3 × 4 m with no ground. The smaller has a gap in its end wall."""
    solids = made.shell(8, 4)
    solids[2:3] = [made.box(8, 8.2, 0, 1.5, 0, 3), made.box(8, 8.2, 1.5 + gap, 4, 0, 3)]
    return [*solids, made.box(4.9, 5.1, 0, 4, 0, 3), made.box(8, 8.2, 1.5, 1.5 + gap, -0.1, sill)]


def raised(solids, height):
    return [np.add(solid, (0, 0, height)) for solid in solids]


@pytest.mark.parametrize("degrees", [0, 30])
@pytest.mark.parametrize(("gap", "sill", "count"), [(0.8, 0, 0), (0.3, 0, 1), (1.2, 0.8, 1)])
def test_a_front_door_is_a_way_in_but_not_a_slit_or_a_window(gap, sill, count, degrees):
    building = made.building(semi(gap, sill), degrees)
    assert len(building.regions) == 2
    assert len(sealed_regions(building)) == count
    assert building.plan(0).sealed.area == pytest.approx(11.6 * count, rel=0.1)


def test_a_door_counts_on_any_datum_and_over_a_basement_but_not_upstairs():
    def sealed(solids):
        return [round(z) for _, (_, _, z) in sealed_regions(made.building(solids))]

    assert sealed(raised(semi(0.8), 120)) == []
    assert sealed([*semi(0.8), *raised(made.shell(8, 4, roof=False), -3.2)]) == [0]
    assert sealed([*made.shell(8, 4, roof=False), *raised(semi(0.8), 3.2)]) == [3, 3]


def test_a_wall_across_the_front_door_seals_the_dwelling():
    open_door = made.building(semi(0.8))
    wall = Edits((Edit("wall", (8.1, 1), (8.1, 3), 0.2, 0.0),))
    assert len(sealed_regions(Building(open_door.scene, open_door.settings, wall))) == 1


def test_an_entrance_is_a_way_in():
    building = made.building(semi())
    assert sealed_floor(building, 0, [(2, 2, 0)]).area == pytest.approx(11.6, rel=0.05)
    assert sealed_floor(building, 0, [IN_THE_SMALLER]).is_empty
    assert not sealed_regions(building, [IN_THE_SMALLER])


def test_figures_hatch_only_what_no_entrance_leads_to():
    building, entrances = made.building(semi()), Entrances((IN_THE_SMALLER,))

    def is_hatched(cells):
        plan = map_figure(building, cells, "surprise", 0).plans[0]
        return SEALED in [text.get_text() for text in plan.texts]

    anywhere = arrival_map(building, MapSettings(visitors=2))
    assert is_hatched(anywhere)
    assert not is_hatched(arrival_map(building, MapSettings(visitors=2), entrances=entrances))
    with recording(groups=[entrances]):
        assert not is_hatched(anywhere)


def test_landmarks_are_ranked_only_where_there_is_a_way_in():
    def peaks(solids, facts=(), **more):
        grid = made.building(solids).grid(0.25)
        x, y, _ = grid.points.T
        values = sum(at * np.exp(-((x - at) ** 2) - (y - 2) ** 2) for at in (2, 6.5))
        found = rank_places(CellMap(grid, {"surprise": values}, dict(facts)), **more)
        return [each.point[0] for each in found.landmarks]

    both = pytest.approx([6.5, 2], abs=0.3)
    assert peaks(semi()) == pytest.approx([2], abs=0.3)
    assert peaks(semi(0.8)) == both
    assert peaks(semi(), {"entrances": 2}) == both
    assert peaks(semi(), entrances=Entrances((IN_THE_SMALLER,))) == both
