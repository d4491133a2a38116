import csv
import io

import made
import numpy as np
import pytest
import shapely
from click.testing import CliRunner
from made_wings import DISTINCT, IDENTICAL, star
from plain_wayfinder import plain_metres

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building.floors.links import metres_along
from sightwalk.core.building.rooms import rooms_of
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding import Journey, Journeys, Signs, WayfindingSettings, watch_visitor

RING = shapely.box(0, 0, 24, 12) - shapely.box(2, 2, 22, 10)
ROUND_THE_CORNER = (1, 6), (8, 1)


@pytest.fixture(scope="module")
def identical():
    return star(IDENTICAL)


@pytest.fixture(scope="module")
def learned(identical):
    return sw.wayfind(identical, runs=600)


@pytest.fixture(scope="module")
def ring():
    return sw.open_building(RING)


def excess(result):
    return result.curve()["detour"] - 1


@pytest.mark.parametrize(
    "settings", [{}, {"memory": "none"}, {"default_sigma": 0.6, "signs": [(12, 11)], "seed": 3}]
)
def test_the_kernel_walks_as_plain_numpy_does(ring, identical, settings):
    signless = {name: value for name, value in settings.items() if name != "signs"}
    for result in (
        sw.wayfind(ring, (12, 11), (8, 1), runs=8, **settings),
        sw.wayfind(identical, runs=8, **signless),
    ):
        plain = [plain_metres(result.visitors, run) for run in range(8)]
        assert result.metres == pytest.approx(np.array(plain))


def test_memory_leaves_under_a_quarter_of_the_excess_walking(identical, learned):
    blank = sw.wayfind(identical, runs=600, memory="none")
    assert (blank.metres[:, 0] == learned.metres[:, 0]).all()
    assert excess(blank)[-1] == pytest.approx(excess(blank)[0], rel=0.2)
    assert excess(learned)[-1] < excess(blank)[-1] / 4
    assert (learned.metres >= learned.shortest[:, None] - 1e-6).all()


def test_identical_wings_are_harder_and_a_sign_at_the_worst_choice_helps(identical, learned):
    assert (
        excess(learned)[1:].mean() > 1.1 * excess(sw.wayfind(star(DISTINCT), runs=600))[1:].mean()
    )
    worst = learned.worst(1)
    assert max(abs(worst["x"][0]), abs(worst["y"][0])) < 4  # in the hall
    signed = sw.wayfind(identical, runs=600, signs=[[worst[axis][0] for axis in "xyz"]])
    assert excess(signed).mean() < 0.7 * excess(learned).mean()


def test_a_place_looks_like_the_same_place_in_the_other_wings(learned):
    alike = learned.look_alikes((21, 0, 0), 3)
    places = alike["x"] + 1j * alike["y"]
    assert sorted(np.rint(np.angle(places, deg=True) / 90) % 4) == [1, 2, 3]
    assert (abs(places) > 17).all() and (alike["likeness"] > 0.5).all()
    worst = learned.worst()
    assert (np.isfinite(worst["confused_x"]) == (worst["confused_with"] != "")).all()
    assert np.isfinite(worst["confused_x"]).any()


def test_the_curve_survives_a_turn_and_another_seed(learned):
    other = sw.wayfind(star(IDENTICAL, 37), runs=600, seed=1)
    assert other.curve()["detour"] == pytest.approx(learned.curve()["detour"], rel=0.12)


def test_a_recording_is_the_batch_and_crosses_no_wall(identical, learned):
    walls = shapely.multilinestrings(identical.section(1.6))
    for run in (0, 599):
        visitor = watch_visitor(identical, Study().having(WayfindingSettings(runs=1000)), run)
        for trip, metres, error in zip(
            visitor.attempts, learned.metres[run], learned.error_percent[run], strict=True
        ):
            line = shapely.LineString(trip.path[:, :2])
            assert (trip.metres, trip.error_percent) == pytest.approx((metres, error))
            assert line.length == pytest.approx(metres, rel=0.05) and not line.intersects(walls)
            assert np.allclose(trip.path[[0, -1]], [visitor.start, visitor.goal])


def test_the_traces_that_answer_give_the_chances(identical):
    visitor = sw.wayfind(identical, runs=2, curiosity=0).watch(1)
    at, stop = next(e for e in enumerate(visitor.attempts[2].stops) if e[1].kind == "choice")
    odds = []
    for option in range(len(stop.exits)):
        traces = visitor.traces(2, at, option)
        pro, con = (traces["activation"][traces["action"] == a].sum() for a in ("take", "pass"))
        odds.append(((pro + 0.05) / (con + 0.05)) ** 2)
    assert stop.chances == pytest.approx(np.array(odds) / sum(odds)) and np.ptp(odds) > 1


def test_it_glances_into_offices_and_meets_their_doors_in_turn(identical):
    result = sw.wayfind(identical, (0, 0), (21, 3), runs=4, attempts=1)
    trips = [result.watch(run).attempts[0] for run in range(4)]
    stops = [stop for trip in trips for stop in trip.stops]
    assert sum(stop.kind == "dead end" for stop in stops) > 10
    assert max(len(stop.exits) for stop in stops) <= 4
    searching = np.vstack([trip.path[: trip.stops[-1].step, :2] for trip in trips])
    near, far = np.sort(np.abs(searching), axis=1).T
    assert near[far > 6].max() < 2.2  # the offices reach to 4.9 m


def test_a_goal_in_sight_is_walked_to_straight(identical):
    for building in (identical, sw.open_building(shapely.box(-4, -4, 4, 4))):
        result = sw.wayfind(building, (-3, -2), (3, 2), runs=3)
        assert result.metres == pytest.approx(np.hypot(6, 4), abs=0.15)
        assert not len(result.worst()["x"]) and not result.error_percent.any()


def test_it_finds_a_shorter_way_than_the_first_that_worked(ring):
    result = sw.wayfind(ring, *ROUND_THE_CORNER, runs=300)
    long_way = result.metres[:, 0] > 3 * result.shortest
    assert long_way.sum() > 50 and not result.error_percent[long_way, 0].all()
    assert (result.metres[long_way, -1] < 1.2 * result.shortest[0]).mean() > 0.5


def test_a_sign_steers_only_those_who_see_it(ring):
    plain = sw.wayfind(ring, *ROUND_THE_CORNER, runs=50, attempts=1)
    seen = sw.wayfind(ring, *ROUND_THE_CORNER, runs=50, attempts=1, signs=[(1, 7)])
    assert excess(plain)[0] > 1 and excess(seen)[0] < 0.1
    far = sw.wayfind(ring, *ROUND_THE_CORNER, runs=50, attempts=1, signs=[(23, 6)])
    assert ((far.metres < 15) == (plain.metres < 15)).all()


def test_a_sign_in_the_wrong_wing_turns_visitors_back(identical):
    signs = [(-5, 0), (0, 5), (0, -5)]
    result = sw.wayfind(identical, (0, 0), (21, 3), runs=20, attempts=1, signs=signs)
    assert min(result.watch(run).attempts[0].path[:, 0].min() for run in range(20)) > -6
    assert result.metres[:, 0] == pytest.approx(
        [plain_metres(result.visitors, r)[0] for r in range(20)]
    )


def test_the_layers_add_up_to_the_tables(identical, learned):
    layers = sw.map_of(identical, "footfall_first", runs=600, spacing=0.5).layers
    walked = [layers[name].sum() * 0.25 / 100 for name in ("footfall_first", "footfall_practised")]
    assert walked == pytest.approx(learned.curve()["metres"][[0, -1]])
    assert layers["wrong_turns_practised"].mean() < layers["wrong_turns_first"].mean() / 4
    rooms, needed = learned.by_room(), layers["attempts_needed"]
    assert set(needed[np.isfinite(needed)]) == set(rooms["attempts_needed"])
    assert rooms["visitors"].sum() == 600
    assert np.ptp(np.sort(rooms["visitors"])[-25:]) <= 1  # the hall and the offices take turns
    lost = learned.worst(1000)["metres_lost"].sum()
    assert lost == pytest.approx((learned.metres - learned.shortest[:, None]).mean(), rel=0.1)


def test_storing_by_surprise_changes_the_traces_and_not_their_mean(ring):
    result = sw.wayfind(ring, *ROUND_THE_CORNER, runs=1, by_surprise=True)
    utility = result.visitors.errand(result.visitors.goals[0]).utility
    assert utility.mean() == pytest.approx(0.5) and np.ptp(utility) > 0.5
    assert result.metres[0] == pytest.approx(plain_metres(result.visitors, 0))


def test_a_goal_is_out_of_reach_until_a_link_leads_there():
    walls = shapely.MultiPolygon([shapely.box(0, 0, 6, 4), shapely.box(6.4, 0, 12, 4)])
    with pytest.raises(sw.InputError, match=r"No doorway, ramp or stair leads from .* add a link"):
        sw.wayfind(sw.open_building(walls), (1, 2), (11, 2))
    linked = sw.open_building(walls, sw.ImportSettings(links=(((5, 2, 0), (8, 2, 0)),)))
    result = sw.wayfind(linked, (1, 2), (11, 2), runs=2)
    assert result.metres == pytest.approx(7, abs=0.3)
    assert result.watch().attempts[0].metres == pytest.approx(result.metres[0, 0])


def test_it_climbs_a_stair():
    building = made.building(made.straight_stair())
    ends = [room.centre for room in sorted(rooms_of(building), key=lambda room: room.storey)]
    start, goal = ends[0], ends[-1]
    result = sw.wayfind(building, start, goal, runs=1)
    route, path = building.route([start, goal]), result.watch().attempts[-1].path
    assert goal[2] - start[2] > 2 and np.abs(np.diff(path[:, 2])).max() < 0.4
    assert result.shortest[0] == pytest.approx(metres_along(route)[-1], rel=0.2)


def test_it_crosses_the_lawn_between_two_houses():
    floor, west, east, _, *rest = made.shell(8, 4)
    house = [floor, west, east, made.box(2, 8.2, -0.2, 0, 0, 3), made.box(-0.2, 1, -0.2, 0, 0, 3)]
    house += [made.box(1, 2, -0.2, 0, 2.1, 3), *rest]
    lawn, other = (
        made.box(-6, 26, -6, 10, -0.3, -0.1),
        [each + np.array([12, 0, 0]) for each in house],
    )
    building, ends = made.building([*house, *other, lawn]), [(6, 2), (18, 2)]
    result = sw.wayfind(building, *ends, runs=1)
    assert result.metres == pytest.approx(metres_along(building.route(ends))[-1], rel=0.2)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"start": (1, 6), "goal": (1, 6)}, "both at"),
        ({"goal": (90, 6)}, "The goal at .* from the mapped floor"),
        ({"start": "Attic"}, "no room called"),
        ({"start": (1,)}, "room's name"),
        ({"journeys": [(1, 2, 3)]}, "list of"),
        ({"start": (1, 6), "goal": (8, 1), "signs": [(90, 6)]}, "A sign at"),
    ],
)
def test_bad_ends_are_refused(ring, given, words):
    with pytest.raises(sw.InputError, match=words):
        sw.wayfind(ring, **given)


def test_the_command_takes_rooms_points_and_a_saved_study(identical, tmp_path):
    rooms, path = rooms_of(identical), tmp_path / "wings.sightwalk"
    goal = rooms[rooms.at((21, 3, 0))[0]]
    journeys = Journeys((Journey((), tuple(goal.centre.tolist())),))
    study = Study("wings", identical.scene).having(journeys).having(Signs(((0.0, 0.0, 0.0),)))
    sw.save_study(path, study)
    for flags, start in (([], None), (["--from", "-9,3", "--to", goal.name.upper()], (-9, 3))):
        worst = ["--worst", str(tmp_path / "worst.csv")]
        done = CliRunner().invoke(main, ["wayfind", str(path), "--runs", "30", *worst, *flags])
        rows = list(csv.DictReader(io.StringIO(done.stdout)))
        curve = sw.wayfind(identical, start, goal.name, runs=30, signs=[(0, 0)]).curve()
        assert list(rows[0])[:4] == ["attempt", "metres", "detour", "error_percent"]
        assert [float(row["metres"]) for row in rows] == pytest.approx(curve["metres"])
        assert "confused_with" in (tmp_path / "worst.csv").read_text()


def test_a_comparison_says_when_an_edit_takes_journeys_away():
    walls = [shapely.box(0, 0, 15, 4).exterior]
    walls += [shapely.LineString([(x, a), (x, b)]) for x in (5, 10) for a, b in ((0, 1), (2, 4))]
    row = sw.open_building(shapely.GeometryCollection(walls))
    shut = row.edited(sw.Edit("wall", (10, 0), (10, 4)))
    notes = sw.compare(row, shut, "footfall_first", runs=20).notes
    assert any("0 in A and 1 in B" in note for note in notes)
