"""Links against closed forms and brute force."""

import json
from dataclasses import replace

import made
import numpy as np
import pytest
from click.testing import CliRunner
from scipy.sparse.csgraph import shortest_path

from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.building.corrections import as_flags, carried_over
from sightwalk.core.building.edits import WALL, Edit
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility import (
    Origin,
    depth_map,
    graph_map,
    graph_measures,
    visibility_graph,
)
from sightwalk.core.study.file import open_study, save_study
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, MapSettings, arrival_map, random_tour, steps_along
from sightwalk.core.surprise.starts import Starts
from sightwalk.core.surprise.tours import room_tour

LIFT = ((2.25, 2.25, 0.0), (7.25, 3.25, 3.0))
SECOND = ((1.25, 1.25, 3.0), (1.25, 1.25, 6.0))


def floors(count=2):
    """Storeys of 10 × 6 m with no stair."""
    slabs = [made.box(0, 10, 0, 6, 3 * k - 0.2, 3 * k) for k in range(1, count)]
    return made.shell(10, 6, 3 * count) + slabs


def linked(solids, *links):
    return Building(made.scene(solids), ImportSettings(1, "z", links=links))


@pytest.fixture(scope="module")
def lifted():
    return linked(floors(), LIFT)


def test_a_link_makes_one_region(lifted):
    assert linked(floors()).regions == pytest.approx([9.6 * 5.6] * 2)
    assert lifted.regions == pytest.approx([2 * 9.6 * 5.6])
    assert not lifted.layout.sealed.any() and not lifted.doubts


def test_storeys_that_nothing_reaches_are_one_doubt_whose_links_join_them():
    building = linked(floors(4))
    (doubt,) = building.doubts
    assert doubt.kind == "unreached" and "3.00, 6.00, 9.00" in doubt.text
    joined = Building(building.scene, doubt.alternatives[0].settings)
    assert len(joined.regions) == 1 and not joined.doubts


@pytest.mark.parametrize("way", [1, -1])
def test_a_walk_steps_from_one_end_to_the_other(lifted, way):
    route = lifted.route([(6.25, 2.25, 0), (4.25, 3.25, 3)][::way])
    steps = steps_along(route, 0.3)[::way]
    assert len(steps) == int((4 + 3) / 0.3) + 1
    assert set(steps[:, 2]) == {0, 3}
    assert steps[:, 1] == pytest.approx(np.where(steps[:, 2], 3.25, 2.25))


def test_a_route_may_start_and_end_at_a_link(lifted):
    assert np.asarray(lifted.route(LIFT)) == pytest.approx(np.array(LIFT))


def test_a_link_on_one_storey_is_a_short_cut():
    hall = linked(made.shell(40, 4), ((3.05, 2.05, 0), (37.05, 2.05, 0)))
    steps = steps_along(hall.route([(5.05, 2.05), (35.05, 2.05)]), 0.45)
    assert len(steps) == int(4 / 0.45) + 1
    assert (np.abs(steps[:, 0] - 20) > 14).all()


def test_tours_and_visitors_take_links(lifted):
    assert set(random_tour(lifted, 300)[:, 2]) == {0, 3}
    assert (len(room_tour(lifted).waypoints), room_tour(lifted).unreached) == (2, 0)
    door = Entrances((LIFT[0],))
    cells = arrival_map(lifted, MapSettings(spacing=0.5, visitors=2), entrances=door)
    assert np.isfinite(cells.layers["surprise"][cells.grid.storey == 1]).all()
    above = linked(floors(), (LIFT[0], (2.25, 2.25, 3)))
    grid = above.grid(0.5)
    assert not any(grid.storey[Starts(grid, 0, door).of(visitor)] for visitor in range(30))


def test_walking_distance_and_step_depth_go_by_way_of_links():
    building, start = linked(floors(3), LIFT, SECOND), (8.25, 4.75, 0)
    cells = depth_map(building, 0.5, Origin((start,)))
    points, storey = cells.grid.points, cells.grid.storey
    exits = np.array([start, LIFT[1], SECOND[1]])
    before = np.cumsum([0, *np.linalg.norm(exits[:2] - [LIFT[0], SECOND[0]], axis=1)])
    onward = np.linalg.norm(points - exits[storey], axis=1)
    assert cells.layers["walking_distance"] == pytest.approx(before[storey] + onward, abs=0.02)
    assert (cells.layers["step_depth"] == storey + (onward > 1e-6)).all()


def test_the_graph_counts_the_ends_of_a_link_as_one_node():
    screens = [made.box(4, 4.1, 0, 4, 0, 9), made.box(6, 6.1, 2, 6, 0, 9)]
    shaft = (LIFT[1], (7.25, 3.25, 6.0))
    building = linked(floors(3) + screens, LIFT, SECOND, shaft)
    cells = graph_map(building, 0.5)
    points = cells.grid.points
    seen = visibility_graph(building, points).matrix()
    head = np.arange(len(points))
    for link in (LIFT, SECOND, shaft):
        a, b = (np.linalg.norm(points - end, axis=1).argmin() for end in link)
        head[head == head[b]] = head[a]
    kept, node = np.unique(head, return_inverse=True)
    member = np.eye(len(kept))[node]
    depths = shortest_path(member.T @ seen @ member > 0, unweighted=True)
    assert cells.layers["mean_depth"] == pytest.approx(depths.sum(axis=1)[node] / (len(kept) - 1))
    assert (cells.layers["connectivity"] == seen.sum(axis=1)).all()
    local = [
        graph_measures(each, points, names=("clustering", "node_count"))
        for each in (building, linked(floors(3) + screens))
    ]
    assert local[0]["clustering"] == pytest.approx(local[1]["clustering"])
    assert (local[0]["node_count"] == len(points) - 3).all()


def test_links_hold_under_edits(lifted):
    edited = lifted.edited(Edit(WALL, (5, 0), (5, 6), level=3.0))
    assert len(edited.regions) == 2
    assert edited.route([(1, 1, 0), (9, 1, 3)])[-1, 2] == 3
    with pytest.raises(InputError, match="edit cuts"):
        edited.route([(1, 1, 0), (1, 1, 3)])


def test_links_join_the_plans_of_a_sheet_at_any_scale():
    corners = np.array([(0, 0), (10, 0), (10, 6), (0, 6), (0, 0)])
    room = np.stack([corners[:-1], corners[1:]], axis=1)
    scene = scene_from_segments(np.concatenate([room, room + np.array([20, 0])]))
    plans = (("Ground floor", -1, -1, 11, 7), ("First floor", 19, -1, 31, 7))
    building = Building(scene, ImportSettings(1, plans=plans, links=(LIFT,)))
    assert len(building.regions) == 1
    assert len(steps_along(building.route([(6.25, 2.25, 0), (4.25, 3.25, 3)]), 0.3)) == 24
    cells = graph_map(building, 0.5).layers
    assert (cells["connectivity"] == 20 * 12 - 1).all()
    assert np.median(cells["mean_depth"]) == pytest.approx(1.5)
    frame = Building(scene, ImportSettings(2, plans=plans)).frame
    larger = carried_over(replace(building.settings, scale=2), building.frame, frame)
    assert Building(scene, larger).regions == pytest.approx([2 * 19.6 * 11.6], rel=0.01)


def test_a_link_maps_the_roof_that_it_leads_to():
    building = linked(made.shell(10, 6), ((2, 2, 0), (2, 2, 3.2)))
    assert building.elevations == pytest.approx([0, 3.2])
    assert len(building.regions) == 1


@pytest.mark.parametrize("end", [(30, 2, 3), (2, 2, 1.5)])
def test_an_end_off_the_floor_is_named(end):
    with pytest.raises(InputError, match=rf"Link 2 has an end at \({end[0]}\.00"):
        _ = linked(floors(), LIFT, ((2, 2, 0), end)).regions


@pytest.mark.parametrize("links", [LIFT, (((1, 2), (3, 4)),), ((LIFT[0], (0, 0, np.nan)),)])
def test_a_link_is_two_whole_places(links):
    with pytest.raises(InputError, match="two places"):
        ImportSettings(links=links)


def test_a_study_keeps_its_links(lifted, tmp_path):
    save_study(tmp_path / "lift.sightwalk", Study(scene=lifted.scene).having(lifted.settings))
    assert open_study(tmp_path / "lift.sightwalk").study.get(ImportSettings).links == (LIFT,)


def test_the_flag_repeats(tmp_path):
    path = made.write_obj(tmp_path / "floors.obj", floors(3))
    flags = as_flags(replace(ImportSettings(1, "z"), links=(LIFT, SECOND)))
    result = CliRunner().invoke(main, ["info", str(path), "--json", *flags])
    assert len(json.loads(result.stdout)["regions"]) == 1
    for text, cause in (("1,2,0", "two places"), ("1,2,0:50,2,3", "no floor")):
        result = CliRunner().invoke(main, ["info", str(path), "--link", text])
        assert result.exit_code and cause in result.output
