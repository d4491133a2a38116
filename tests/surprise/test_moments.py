"""Walking a route many times, the moments that hold, and the words for them."""

import math

import made
import numpy as np
import pytest
import shapely

from sightwalk.core.errors import InputError
from sightwalk.core.export import export_walk
from sightwalk.core.surprise import MemorySettings, steps_along, walk_surprise
from sightwalk.core.surprise.changes import view_change
from sightwalk.core.surprise.moments import _surviving
from sightwalk.core.surprise.repeats import SWAY, Footsteps, Repeats, walk_again

AROUND, HEIGHT = MemorySettings(), MemorySettings(view="volume")


@pytest.fixture(scope="module")
def hall():
    """A passage 1.5 m wide and 2.6 m high leads east, at x = 10, into a hall of 8 × 8 × 8 m."""
    sides = [made.box(0, 10, 0, 3.25, 0, 8), made.box(0, 10, 4.75, 8, 0, 8)]
    return made.building([*made.shell(18, 8, 8), *sides, made.box(0, 10, 3.25, 4.75, 2.6, 8)])


def walk(building, stride=0.6, **more):
    return walk_surprise(building, steps_along([(1, 4, 0), (16, 4, 0)], stride), **more)


def change(building, memory, start, end):
    points = np.array([(*start, 0), (*end, 0)], float)
    heading = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    return view_change(building, memory, points, np.full(2, heading))


def test_the_single_walk_keeps_its_columns_and_the_band_is_seeded(hall):
    single, again = walk(hall), walk(hall, repeats=8)
    np.testing.assert_equal({name: again[name] for name in list(again)[: len(single)]}, single)
    np.testing.assert_equal(again, walk(hall, repeats=8))
    assert (again["surprise_high"] != walk(hall, repeats=8, seed=1)["surprise_high"]).any()
    repeats = walk_again(Footsteps.of(hall, single), AROUND, 8, 0)
    plain = [walk_surprise(hall, points)["imb"] for points in repeats.points]
    assert again["imb_high"] == pytest.approx(np.percentile(plain, 90, axis=0))
    assert np.ptp(repeats.metres[:, 5]) == pytest.approx(0.6 * 7 / 8)
    assert SWAY / 2 < np.abs(repeats.points[..., 1] - 4).max() <= SWAY


@pytest.mark.parametrize("stride", [0.6, 2.5])
def test_no_repeat_strays_through_a_wall(stride):
    rooms = made.building(made.two_rooms())
    steps = steps_along([(3.7, 3.7, 0), (3.7, 1.85, 0), (4.3, 1.85, 0), (4.3, 3.7, 0)], stride)
    way = Footsteps.of(rooms, walk_surprise(rooms, steps))
    points = walk_again(way, AROUND, 16, 0).points[..., :2]
    moves = shapely.linestrings(np.stack(np.broadcast_arrays(steps[:, :2], points), axis=2))
    wall = shapely.box(3.95, 0, 4.05, 4) - shapely.box(3, 1.5, 5, 2.2)
    assert shapely.length(moves).max() > 0.2
    assert shapely.distance(moves, wall).min() > 0.1


def test_a_steady_peak_outranks_a_greater_one_that_few_repeats_meet():
    metres = 0.5 * (np.arange(60) + np.linspace(0, 1, 10, endpoint=False)[:, None])
    values = 2.0 * (np.abs(metres - 5) < 0.3) + 1.0 * (np.abs(metres - 25) < 0.3)
    values[0, 30] = 50
    found = _surviving(Repeats(metres, metres, {"surprise": values}), "surprise", 1.0)
    assert [at for at, _ in found] == pytest.approx([5, 25], abs=0.15)
    assert [peaks.mean() for _, peaks in found] == [2, 1]


def test_the_top_moment_holds_at_another_stride(hall):
    a, b = (walk(hall, stride, repeats=32).moments[0] for stride in (0.5, 0.6))
    assert a.metres == pytest.approx(b.metres, abs=0.5)
    assert a.surprise == pytest.approx(b.surprise, rel=0.2)
    assert a.point == pytest.approx([1 + a.metres, 4, 0], abs=1e-6)


def test_the_words_give_the_areas_and_the_side_and_the_picture_faces_it(hall):
    # From the passage, the hall shows as a wedge through its mouth.
    wedge = 15 + 8 * (1.5 + 1.5 * 16 / 8) / 2
    entering = change(hall, AROUND, (2, 4), (14, 4))
    assert list(entering.facts.values()) == pytest.approx([wedge, 79], rel=0.06)
    was, now = (round(each) for each in entering.facts.values())
    assert entering.words.startswith(f"The view opens from {was} to {now} m², ")
    leaving = change(hall, AROUND, (9.5, 4), (2, 4))
    assert leaving.words.startswith("The view shrinks") and "behind you" in leaving.words
    assert leaving.pose.place[0] == 9.5 and math.cos(leaving.pose.heading) > 0.5
    assert change(hall, AROUND, (1, 4), (1.1, 4)).words.startswith("The view changes little")


@pytest.mark.parametrize(("start", "end", "side"), [(0.5, 4, "left"), (7.5, 4, "right")])
def test_a_passage_comes_into_view_on_its_own_side(hall, start, end, side):
    found = change(hall, AROUND, (10.5, start), (10.5, end))
    assert found.words.endswith(f"m² comes into view, on your {side}.")
    assert found.pose.heading == pytest.approx(math.pi, abs=0.15)


def test_only_the_view_with_height_tells_of_ceilings_and_sky(hall):
    found = change(hall, HEIGHT, (8, 4), (13, 4))
    assert found.words.startswith("The ceiling rises from 2.6 to 8 m") and found.pose.pitch > 0
    assert change(hall, HEIGHT, (13, 4), (8, 4)).words.startswith("The ceiling drops from 8 to 2.6")
    assert "ceiling" not in change(hall, AROUND, (8, 4), (13, 4)).words
    court = made.building([*made.shell(12, 4, roof=False), made.box(0, 6, 0, 4, 3, 3.2)])
    assert change(court, HEIGHT, (4, 2), (8, 2)).words == "A ceiling at 3 m gives way to open sky."


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [[(14, 4, 0)], [(14, 4, 0)] * 3])
def test_standing_still_has_no_moment(hall, points):
    again = walk_surprise(hall, points, repeats=2)
    assert again.moments == () and not len(again.moments_table()["words"])


@pytest.mark.parametrize("repeats", [1, -3, 2.5, 10**6])
def test_a_senseless_number_of_repeats_is_refused(hall, repeats):
    with pytest.raises(InputError, match="repeated 2 to"):
        walk(hall, repeats=repeats)


def test_a_figure_tells_the_moments(hall, tmp_path):
    export_walk(path := tmp_path / "walk.svg", hall, again := walk(hall, repeats=4))
    text = path.read_text("utf-8")
    assert " ".join(again.moments[0].change.words.split()[:3]) in text
    assert "80% of 4 like it" in text and "Overall surprise" in text
