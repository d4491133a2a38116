import made
import numpy as np
import pytest

import sightwalk as sw
from sightwalk.core.analyses import analysis_for
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.geometry.sections import cut
from sightwalk.core.building.interpretation.drawings.markup import find_frames
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.building.rooms import RoomChange, RoomChanges
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.study.state import Study

PLACES = np.array([(1, 1, 0), (2.5, 3.2, 0), (5, 2, 0), (7.5, 0.4, 0)], float)
PANE = made.box(8.1, 8.11, 1, 3, 0.9, 2.2)


def room(roof=True):
    """8 × 4 m, with a hole from y = 1 to 3 in the wall from x = 8 to 8.2."""
    floor, west, _, *rest = made.shell(8, 4, roof=roof)
    pieces = (0, 1, 0, 3), (3, 4, 0, 3), (1, 3, 0, 0.9), (1, 3, 2.2, 3)
    return [floor, west, *rest, *(made.box(8, 8.2, *each) for each in pieces)]


def through(faces, low=1, high=3):
    """The degrees from each place that pass through a gap in each of the planes x = `faces`."""
    ahead = np.array(faces)[:, None] - PLACES[:, 0]
    top, bottom = (np.arctan2(y - PLACES[:, 1], ahead) for y in (high, low))
    return np.degrees(top.min(axis=0) - bottom.max(axis=0))


def view(building, places=PLACES, **settings):
    return sw.measure(building, places, "view_out", **settings)["view_out"]


@pytest.mark.parametrize(
    ("solids", "glass"),
    [
        (room(), [PANE]),
        (room(), []),
        (room(roof=False), [PANE]),
        (room(roof=False), [PANE, made.box(-0.2, 8.2, -0.2, 4.2, 3, 3.02)]),
        ([*room(), made.box(8.2, 10, -2, 6, 2.8, 3)], [PANE]),
        ([*room(), made.box(10, 10.3, -30, 30, 0, 9)], [PANE]),
        (room(), [PANE, made.box(4, 4.02, 0, 4, 0, 3)]),
    ],
    ids=["window", "opening", "no roof", "glass roof", "eaves", "neighbour", "inner glass"],
)
def test_the_view_out_is_the_angle_of_the_window(solids, glass):
    building = made.building(solids, 25, (3e5, 5e6), glass)
    assert view(building, made.moved(PLACES, 25, (3e5, 5e6))) == pytest.approx(through([8, 8.2]))


def test_glass_to_another_room_is_no_view_out():
    hall = made.building(made.shell(8, 4), glass=[made.box(4, 4.02, 0, 4, 0, 3)])
    assert not sw.map_of(hall, "view_out", spacing=0.5).layers["view_out"].any()


def test_a_courtyard_is_outdoors_and_matches_brute_force():
    roofs = (0, 12, 0, 3), (0, 12, 7, 10), (0, 4, 3, 7), (8, 12, 3, 7)
    solids = [*made.shell(12, 10, roof=False), *(made.box(*each, 3, 3.2) for each in roofs)]
    solids += [
        made.box(3.8, 4, 3, 5.5, 0, 3),
        made.box(9, 9.5, 2, 6, 0, 3),
        made.box(4, 8, 7, 7.2, 0, 3),
    ]
    court = made.building(solids, glass=[made.box(8, 8.02, 3, 7, 0, 3)])
    places = np.array([(1, 1, 0), (2, 6, 0), (11, 4, 0), (6, 1, 0), (10.5, 8, 0), (6, 5, 0)], float)
    triangles, turns = np.concatenate(solids), np.radians(np.arange(0.05, 360, 0.1))
    walls = cut(triangles, np.ones(len(triangles), bool), 1.6) @ (1, 1j)
    for (x, y, _), found in zip(places, view(court, places), strict=True):
        a, b = (walls - (x + 1j * y)).T[..., None] * np.exp(-1j * turns)
        with np.errstate(all="ignore"):
            far = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        far = np.where((a.imag * b.imag < 0) & (far > 0), far, np.inf).min(axis=0)
        spots = x + 1j * y + np.linspace(0, 1, 200)[:, None] * far * np.exp(1j * turns)
        depth = 2 - np.maximum(abs(spots.real - 6), abs(spots.imag - 5)).min(axis=0)
        assert 360 * (depth > 0.3).mean() - 0.2 <= found <= 360 * (depth > 0.1).mean() + 0.2


def test_a_drawn_window_is_a_line_and_the_limits_of_sight_apply():
    walls = [(8, 1, 8, 0), (8, 0, 0, 0), (0, 0, 0, 4), (0, 4, 8, 4), (8, 4, 8, 3)]
    layers = {"Walls": walls, "Windows": [(8, 1, 8, 3)]}
    parts = (Part(n, lines=np.reshape(own, (-1, 2, 2)) * 1.0, layer=n) for n, own in layers.items())
    plan = Building(Scene("Plan", tuple(parts)), ImportSettings(scale=1.0))
    assert view(plan) == pytest.approx(through([8]))
    assert view(plan, [(5, 2)], field_of_view=20) == pytest.approx(20)
    assert not view(plan, [(5, 2)], field_of_view=90, facing=180)
    assert not view(plan, [(5, 2)], sight_range=2)
    has_view = sw.measure(plan, PLACES, "has_view_out", least_view=20)["has_view_out"]
    assert has_view.tolist() == (through([8]) > 20).tolist()


def test_a_drawing_s_court_is_outdoors_once_it_is_named_so():
    walls = [
        (0, 0, 12, 0),
        (12, 0, 12, 4),
        (12, 4, 0, 4),
        (0, 4, 0, 0),
        (8, 0, 8, 1.5),
        (8, 2.5, 8, 4),
    ]
    plan = Building(scene_from_segments(walls))
    named = Study().having(RoomChanges((RoomChange("Courtyard 2", ((10, 2),), 0, "rename"),)))
    assert not view(plan).any()
    found = analysis_for("view_out").measure(plan, named, PLACES[:3], None)["view_out"]
    assert found == pytest.approx(through([8], 1.5, 2.5)[:3])


def test_a_sash_between_a_window_s_lines_is_glass():
    glass = np.array([[(0, 0), (2, 0)], [(0, 0.3), (2, 0.3)]], float)
    lines = np.array([[(0.05, 0.1), (1.95, 0.1)], [(0, 0.4), (2, 0.4)], [(0, 0.1), (5, 0.1)]])
    assert find_frames(lines, glass).tolist() == [True, False, False]
