from itertools import permutations

import ezdxf
import made
import numpy as np
import pytest

from sightwalk.core.building.floors import routes
from sightwalk.core.errors import InputError
from sightwalk.core.formats.paths import read_paths, read_viewpoints
from sightwalk.core.study.state import Walk
from sightwalk.core.study.walk_files import read_walks
from sightwalk.core.surprise.polylines import walk_course, walk_polyline
from sightwalk.core.surprise.tours import room_tour


def length(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


def test_a_star_costs_what_a_full_search_does():
    surface = made.building(made.block(3, 2, 2)).surface
    graph, router = surface.graph, routes._Router(surface)
    joined = np.flatnonzero(surface.pieces == np.bincount(surface.pieces).argmax())
    for origin, goal in np.random.default_rng(0).choice(joined, (12, 2)).tolist():
        search = graph.start, graph.target, graph.cost, surface.points, router._least_weight
        path, cost = routes._cheapest(*search, origin, goal, *router._scratch)
        assert (path[0], path[-1]) == (origin, goal)
        assert cost[-1] == pytest.approx(graph.tree(origin).cost[goal], rel=1e-4)


def test_only_the_legs_that_change_are_searched_again(monkeypatch):
    building, searches, search = made.building(made.two_rooms()), [], routes._cheapest
    monkeypatch.setattr(routes, "_cheapest", lambda *given: searches.append(1) or search(*given))
    places = [(1, 1, 0), (3, 3, 0), (5, 3, 0), (7, 1, 0), (7, 3, 0)]
    line, marks = walk_course(building, Walk("", tuple(places)))
    assert line[marks] == pytest.approx(np.array(places), abs=0.06)
    places[2] = (5, 1, 0)
    walk_polyline(building, Walk("", tuple(places)))
    assert len(searches) == 4 + 2


def test_an_exact_walk_runs_straight_and_a_routed_one_takes_the_door():
    building, ends = made.building(made.two_rooms()), ((1, 3.5, 0), (7, 3.5, 0))
    assert length(walk_polyline(building, Walk("", ends, exact=True))) == pytest.approx(6)
    assert walk_polyline(building, Walk("", ends))[:, 1].min() < 2.2


@pytest.mark.parametrize("degrees", [0, 31])
def test_the_tour_stops_once_in_every_room_of_every_storey(degrees):
    building = made.building(made.block(3, 2, 2), degrees)
    tour = room_tour(building)
    rooms = made.moved(tour.waypoints, -degrees) + np.array([0, 0, 1])
    assert sorted(map(tuple, rooms // (5, 5, 3))) == list(np.ndindex(3, 2, 2))
    assert tour.unreached == 0
    assert (np.diff(rooms[:, 2] // 3) != 0).sum() == 1


def test_the_tour_is_nearly_the_shortest():
    building = made.building(made.block(3, 2, 1))
    stops = room_tour(building).waypoints
    apart = [[length(building.route([a, b])) for b in stops] for a in stops]
    tours = [
        sum(apart[a][b] for a, b in zip((0, *rest), rest, strict=False))
        for rest in permutations(range(1, 6))
    ]
    assert tours[0] <= 1.1 * min(tours)


def test_furniture_makes_no_rooms_and_a_sealed_room_is_counted():
    desks = [made.box(x, x + 1.2, y, y + 0.6, 0, 0.75) for x in (1.2, 3.6) for y in (1.2, 4)]
    walls = [made.box(6, 6.1, 0, 5, 0, 3), made.box(10, 10.1, 0, 6, 0, 3)]
    tour = room_tour(made.building([*made.shell(14, 6), *desks, *walls]))
    assert [x > 6 for x, _, _ in tour.waypoints] == [False, True]
    assert tour.unreached == 1
    assert "1 more cannot be reached" in tour.summary


def drawing(path, unit, lines=(), points=()):
    document = ezdxf.new(units=unit)
    for layer, line in lines:
        document.modelspace().add_lwpolyline(line, dxfattribs={"layer": layer})
    for point in points:
        document.modelspace().add_point(point)
    document.saveas(path)
    return path


@pytest.mark.parametrize(
    ("unit", "model_states", "metres"), [(0, None, 3), (4, 1, 0.3), (4, 1e-3, 3)]
)
def test_a_drawing_is_in_the_model_s_unit_unless_it_has_its_own(
    tmp_path, unit, model_states, metres
):
    file = drawing(tmp_path / "a.DXF", unit, [("0", [(0, 0), (300, 0)])], [(300, 0)])
    [(name, line)] = read_paths(file, 0.01, model_states)
    assert (name, line[1, 0]) == ("a", pytest.approx(metres))
    assert read_viewpoints(file, 0.01, model_states)[0, 0] == pytest.approx(metres)


def test_paths_are_kept_as_given_only_where_a_person_could_walk_them(tmp_path):
    lines = [
        ("Walk A", [(1, 1), (3, 3)]),
        ("Walk B", [(1, 3), (7, 3)]),
        ("Walls", [(0, 0), (8, 0)]),
    ]
    building = made.building(made.two_rooms())
    clear, blocked = read_walks(drawing(tmp_path / "a.dxf", 6, lines), building)
    assert clear == Walk("Walk A", ((1, 1, 0), (3, 3, 0)), exact=True)
    assert (blocked.name, blocked.exact) == ("Walk B", False)
    with pytest.raises(InputError, match=r"a\.dxf, layer Walk A: Waypoint 1"):
        read_walks(drawing(tmp_path / "a.dxf", 7, lines), building)
    with pytest.raises(InputError, match="at most 50"):
        read_walks(drawing(tmp_path / "a.dxf", 6, lines[2:] * 51), building)
