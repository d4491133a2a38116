"""Stairs that nearly land are joined, and those that miss by more raise a doubt."""

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import WALL, Edit

TURNS = [(0, (0, 0)), (45, (0.03, 0)), (112, (3e5, 20))]
HEAD = 5.5


def stair(top=0.2, gap=0.0, first=0.2, missing=None):
    """Two storeys of 10 × 6 m. The stair has a railed well, and ends `gap` short of the floor."""
    heights = np.linspace(first, 3 - top, 14)
    treads = [
        made.box(2 + 0.25 * k, 2.25 + 0.25 * k, 0, 1, z - 0.1, z)
        for k, z in enumerate(heights)
        if k not in (missing or ())
    ]
    slab = [made.box(0, 10, 1, 6, 2.8, 3), made.box(HEAD + gap, 10, 0, 1, 2.8, 3)]
    return [*made.shell(10, 6, 6), *treads, *slab, made.box(0, HEAD + gap, 1, 1.05, 3, 4)]


@pytest.mark.parametrize(("degrees", "offset"), TURNS)
@pytest.mark.parametrize(
    "fault",
    [{"top": 0.45}, {"gap": 0.55}, {"top": 0.38, "gap": 0.4}, {"first": 0.45}, {"missing": (6,)}],
)
def test_a_stair_that_nearly_lands_is_joined_with_a_note(fault, degrees, offset):
    building = made.building(stair(**fault), degrees, offset)
    assert len(building.regions) == 1
    assert any(note.endswith("is joined.") for note in building.notes)
    assert not building.doubts
    assert not building.grid(0.5).graph.components().any()
    route = building.route(made.moved([[1, 3, 0], [8, 3, 3]], degrees, offset))
    assert np.abs(np.diff(route[:, 2])).max() < 0.5


def test_a_stair_that_lands_needs_no_note_and_joining_can_be_turned_off():
    assert not made.building(stair()).notes
    plain = Building(made.scene(stair(top=0.45)), ImportSettings(1, "z", plain_floors=True))
    assert len(plain.regions) == 2


@pytest.mark.parametrize(("degrees", "offset"), TURNS)
@pytest.mark.parametrize("barrier", ["wall", "glass", "handrail"])
def test_no_stair_is_joined_through_a_barrier(barrier, degrees, offset):
    across = made.box(5.74, 5.76, 0, 1, *((3.85, 3.9) if barrier == "handrail" else (2.8, 6)))
    solids, glass = ([], [across]) if barrier == "glass" else ([across], [])
    building = made.building(stair(gap=0.45) + solids, degrees, offset, glass)
    assert len(building.regions) == 2
    assert not building.notes


def test_a_new_wall_parts_a_joined_stair():
    edited = made.building(stair(gap=0.45)).edited(Edit(WALL, (6, 0), (6, 1.1), level=3.0))
    assert len(edited.regions) == 2


def test_steps_are_not_joined_to_furniture():
    steps = [made.box(2 + 0.3 * k, 2.3 + 0.3 * k, 2, 3, 0, 0.2 * (k + 1)) for k in range(4)]
    cabinet = made.box(3.2, 5.2, 1.5, 3.5, 0, 1.2)
    seats = [made.box(7 + 0.5 * k, 7.5 + 0.5 * k, 2, 3, 0, 0.45 + 0.25 * k) for k in range(3)]
    building = made.building([*made.shell(10, 6, 4), *steps, cabinet, *seats])
    points = building.surface.points[building.layout.label == 0]
    assert points[:, 2].max() == pytest.approx(0.8)
    assert not points[points[:, 0] > 6, 2].any()
    assert not building.notes and not building.doubts


@pytest.mark.parametrize(
    ("solids", "near"),
    [
        (stair(gap=1.2), (5.4, 0.5, 2.8)),
        (stair(top=0.9), (5.4, 0.5, 2.1)),
        ([*stair(), made.box(0, HEAD, 0, 1, 2.8, 3)], (3.1, 0.5, 1.0)),
    ],
)
def test_a_stair_that_does_not_land_is_a_doubt_with_a_link(solids, near):
    building = made.building(solids)
    (doubt,) = building.doubts
    assert doubt.kind == "stair"
    assert doubt.place == pytest.approx(near, abs=0.3)
    linked = Building(building.scene, doubt.alternatives[0].settings)
    assert len(linked.regions) == 1
    assert not linked.doubts
