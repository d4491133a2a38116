"""Visibility graphs against brute force: every line against every wall, and SciPy's search."""

import made
import numpy as np
import pytest
from graph_oracle import ROOM, drawn, seen_in_plan
from scipy.sparse.csgraph import shortest_path

from sightwalk.core.building import Role
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility import (
    GRAPH_MEASURES,
    MAX_POINTS,
    GraphSettings,
    Origin,
    depth_map,
    depth_measures,
    graph_map,
    graph_measures,
    visibility_graph,
)
from sightwalk.core.work import Cancelled, Watcher, set_threads, thread_count, watching


def seen_in_space(building, points, margin):
    eyes = points + np.array([0, 0, building.settings.eye_height + 1e-5])
    seen, along = ~np.eye(len(eyes), dtype=bool), eyes[None] - eyes[:, None]
    for triangle in building.mesh.triangles[building.mesh.roles == Role.SOLID]:
        a, b, c = triangle[:, None] - eyes
        sides = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=2)
        with np.errstate(all="ignore"):
            mix = along @ sides / (a * sides[:, :, 0]).sum(axis=1)[:, None, None]
            total = mix.sum(axis=2)
            seen &= ~((mix.min(axis=2) >= margin * total) & (total > 1) & np.isfinite(total))
    return seen


def plain_measures(seen, radius):
    steps, rows = shortest_path(seen, unweighted=True), []
    for own, depths in zip(seen, steps, strict=True):
        depths = depths[(depths > 0) & (depths <= (radius or len(seen)))]
        n, k = own.sum(), len(depths) + 1
        row = dict.fromkeys(GRAPH_MEASURES, np.nan) | {"connectivity": n, "node_count": k}
        row["control"] = (1 / seen[own].sum(axis=1)).sum()
        if n:
            shares = np.unique(depths, return_counts=True)[1] / (k - 1)
            row["mean_depth"], row["entropy"] = depths.mean(), -(shares * np.log2(shares)).sum()
            row["controllability"] = n / seen[own].any(axis=0).sum()
        if n > 1:
            row["clustering"] = seen[own][:, own].sum() / (n * (n - 1))
        if n < k - 1:
            diamond = 2 * (k * (np.log2((k + 2) / 3) - 1) + 1) / ((k - 1) * (k - 2))
            row["integration"] = diamond * (k - 2) / (2 * (depths.mean() - 1))
        rows.append(row)
    return {name: np.array([row[name] for row in rows]) for name in GRAPH_MEASURES}


def check(walls, points, radius=0):
    building, seen = drawn(walls), seen_in_plan(walls, points)
    np.testing.assert_array_equal(visibility_graph(building, points).matrix(), seen)
    found = graph_measures(building, points, GraphSettings(radius))
    for name, values in plain_measures(seen, radius).items():
        np.testing.assert_allclose(found[name], values, atol=1e-12, err_msg=name)


@pytest.mark.parametrize(
    ("walls", "count", "radius"),
    [(0, 200, 0), (1, 600, 0), (8, 1, 0), (8, 2, 0), (8, 64, 1), (25, 530, 2), (150, 513, 0)],
)
def test_crossing_walls_and_scattered_points_with_duplicates(walls, count, radius):
    random = np.random.default_rng(walls + count)
    starts = random.uniform(1.5, 8.5, (walls, 1, 2))
    inner = starts + random.uniform(-1.5, 1.5, (walls, 2, 2))
    points = random.uniform(0.01, 9.99, (count, 2))
    points[: count // 20] = points[count - count // 20 :]
    check(np.concatenate([ROOM, inner]), points, radius)


@pytest.mark.parametrize("seed", range(4))
def test_lines_that_graze_corners_are_blocked(seed):
    random = np.random.default_rng(seed)
    starts = random.integers(1, 8, (20, 2))
    ends = starts + np.eye(2)[random.integers(0, 2, 20)] * random.integers(1, 3, (20, 1))
    check(
        np.concatenate([ROOM, np.stack([starts, ends], 1)]),
        np.mgrid[:10, :10].T.reshape(-1, 2) + 0.5,
    )


def test_a_long_winding_corridor():
    baffles = [[(x, 2 * (k % 2)), (x, 8 + 2 * (k % 2))] for k, x in enumerate(np.arange(1, 20) / 2)]
    check(np.concatenate([ROOM, baffles]), np.random.default_rng(0).uniform(0, 10, (400, 2)))


def test_points_on_walls_look_to_the_side_where_they_see_most():
    building = drawn(ROOM, [(2, 0), (2, 10)])
    points = [(2, 5), (2, 5), (10, 10), (6, 0), (5, 4), (1, 5)]
    found = graph_measures(building, points)
    assert found["connectivity"].tolist() == [4, 4, 4, 4, 4, 0]
    assert np.isnan(found["mean_depth"]).tolist() == [False] * 5 + [True]


def test_points_on_a_wall_at_several_heights_see_one_side():
    building = drawn(ROOM, [(1.3, 0), (3.3, 10)])
    on_wall = [(1.3 + 0.2 * y, y, 0.03 * y) for y in np.linspace(1, 9, 30)]
    seen = visibility_graph(building, [(0.5, 5, 0), (8, 5, 0.5), *on_wall]).matrix()
    assert not seen[0].any()
    assert seen[1, 2:].all()


@pytest.mark.parametrize("solids", [made.straight_stair, made.spiral_stair])
def test_storeys_are_joined_by_clear_lines_alone(solids):
    building = made.building(solids(), degrees=17, offset=(5e5, -3e6))
    points = building.grid(0.55).points
    seen = visibility_graph(building, points).matrix()
    assert (seen == seen.T).all()
    assert (seen >= seen_in_space(building, points, -1e-4)).all()
    assert (seen <= seen_in_space(building, points, 1e-4)).all()
    assert seen[points[:, 2] == 0][:, points[:, 2] > 2.9].mean() < 0.2
    assert (graph_measures(building, points)["node_count"] == len(points)).all()


def test_glass_stops_walking_but_not_sight():
    building = made.building(made.shell(8, 4), glass=[made.box(3.95, 4.05, 0, 4, 0, 3)])
    points = [(1, 1, 0), (3, 2, 0), (7, 1, 0), (6, 3, 0.2)]
    assert graph_measures(building, points)["connectivity"].tolist() == [3] * 4
    found = depth_measures(building, points, Origin(((1, 1, 0),)))
    assert found["step_depth"].tolist() == [0, 1, 1, 1]
    np.testing.assert_allclose(found["walking_distance"], [0, 5**0.5, np.nan, np.nan])


def test_depths_round_the_end_of_a_wall():
    walls = np.concatenate([ROOM, [[(5, 0), (5, 7)]]])
    points = np.random.default_rng(1).uniform(0.3, 9.7, (300, 2))
    points[:3] = (2, 2), (5.01, 1), (4.99, 1)
    found = depth_measures(drawn(walls), points, Origin(((2, 2, 0),)))
    steps = shortest_path(seen_in_plan(walls, points), unweighted=True, indices=0)
    np.testing.assert_array_equal(found["step_depth"], steps)
    straight, beyond = (np.linalg.norm(points - each, axis=1) for each in ((2, 2), (5, 7)))
    excess = found["walking_distance"] - np.where(steps <= 1, straight, 34**0.5 + beyond)
    assert excess.min() > -0.05
    assert excess.max() < 0.8  # a body keeps away from the wall's end
    assert excess[points[:, 0] < 4.5].max() < 1e-9


def test_a_walk_upstairs_is_as_long_as_its_route():
    building = made.building(made.straight_stair())
    found = depth_map(building, 0.5, Origin(((1, 4, 0),)))
    (above,) = found.grid.nearest_cells(np.array([(1.0, 4, 3)]))
    route = building.route(np.array([(1.0, 4, 0), (1, 4, 3)]))
    length = np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
    assert 0.8 * length < found.layers["walking_distance"][above] < length
    assert found.layers["step_depth"].min() == 0
    assert np.isfinite(found.layers["step_depth"]).all()


def test_threads_change_nothing_and_work_can_be_cancelled():
    building, before, maps = made.building(made.straight_stair()), thread_count(), []
    for count in (1, 3):
        set_threads(count)
        maps.append(graph_map(building, 0.2, names=GRAPH_MEASURES).layers)
    set_threads(before)
    np.testing.assert_equal(*maps)
    watcher = Watcher(lambda stage, done: "steps" in stage and watcher.cancel.set())
    with watching(watcher), pytest.raises(Cancelled):
        graph_map(building, 0.2)


def test_refusals_and_no_points():
    building = drawn(ROOM)
    assert all(len(each) == 0 for each in graph_measures(building, []).values())
    with pytest.raises(InputError, match="past the limit"):
        graph_measures(building, np.ones((MAX_POINTS + 1, 2)))
    with pytest.raises(InputError, match="Choose a spacing of"):
        graph_map(drawn(7 * ROOM), 0.05)
    with pytest.raises(InputError, match=r"Point 2 .* outside"):
        graph_measures(building, [(1, 1), (110, 1)])
    with pytest.raises(InputError, match="no measure"):
        graph_measures(building, [(1, 1)], names=["depth"])
    with pytest.raises(InputError, match="need an origin"):
        depth_map(building, 0.25, Origin())
