import math

import made
import numpy as np
import pytest
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from pytest import approx

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.embree import RayScene
from sightwalk.core.isovist.volume import VolumeSettings, volume_measures

FINE = VolumeSettings(2**16)
ROOM = made.shell(8, 4)


def look(building, place=(4, 2, 0), rays=FINE, **limits):
    table = volume_measures(building, place, SightSettings(**limits), rays)
    return {name: values.item() for name, values in table.items()}


def share(width, depth, distance):
    """Of all directions, for a rectangle seen squarely from over its middle."""
    sines = (side / math.hypot(side, 2 * distance) for side in (width, depth))
    return math.asin(math.prod(sines)) / math.pi


@pytest.mark.parametrize("offset", [(0, 0), (4_512_345.0, 5_834_567.0)])
def test_a_box(offset):
    box = made.building(ROOM, offset=offset)
    seen = look(box, (4 + offset[0], 2 + offset[1], 0))
    expected = {"volume": 96, "sky_share": 0, "floor_share": share(8, 4, 1.6)}
    assert seen == approx(expected, rel=2e-3)


def test_a_convex_room_has_one_volume_everywhere_with_the_usual_rays():
    places = np.random.default_rng(0).uniform((0.2, 0.2, 0), (7.8, 3.8, 0), (300, 3))
    volumes = volume_measures(made.building(ROOM), places)["volume"]
    assert volumes == approx(np.full(300, 96), rel=0.03)


@pytest.mark.parametrize("glazed", [False, True])
def test_a_skylight_open_or_glazed(glazed):
    spans = (0, 3, 0, 4), (5, 8, 0, 4), (3, 5, 0, 1.5), (3, 5, 2.5, 4)
    roof = [made.box(*span, 2.999, 3) for span in spans]
    glass = [made.box(3, 5, 1.5, 2.5, 2.999, 3)] * glazed
    seen = look(made.building(made.shell(8, 4, roof=False) + roof, glass=glass))
    assert seen["sky_share"] == approx(share(2, 1, 1.4), rel=0.01)
    beyond = 4 / 3 * math.pi * 8**3 * share(2, 1, 1.4) - 2 * 1.4 / 3
    assert seen["volume"] == approx(96 + beyond, rel=5e-3)


def test_with_no_horizon_a_ray_ends_at_the_walls_and_a_storey_above_the_roof():
    seen = look(Building(made.scene(ROOM), ImportSettings(1.0, "z", horizon=0)), (4, 2, 3.2))
    expected = {"volume": 8.4 * 4.4 * 3, "sky_share": 0.5, "floor_share": share(8.4, 4.4, 1.6)}
    assert seen == approx(expected, rel=2e-3)


def test_walls_on_nothing_have_a_laid_floor():
    seen = look(made.building(made.shell(8, 4, roof=False)[1:]))
    assert seen["floor_share"] == approx(share(8, 4, 1.6), rel=5e-3)
    assert seen["sky_share"] == approx(share(8, 4, 1.4), rel=5e-3)


def test_a_drawing_has_a_floor_and_a_ceiling():
    plan = Building(scene_from_segments([(0, 0, 8, 0), (8, 0, 8, 4), (8, 4, 0, 4), (0, 4, 0, 0)]))
    expected = {"volume": 96, "sky_share": 0, "floor_share": share(8, 4, 1.6)}
    assert look(plan) == approx(expected, rel=5e-3, abs=1e-3)


def test_the_mapped_ground_round_a_drawing_has_no_ceiling():
    walls = scene_from_segments([(0, 0, 8, 0), (8, 0, 8, 4), (8, 4, 0, 4), (0, 4, 0, 0)])
    plan = Building(walls, ImportSettings(outdoors=True))
    assert look(plan)["sky_share"] == approx(0, abs=1e-3)
    away = look(plan, (-3, 2, 0), field_of_view=180, facing=180)
    assert away["sky_share"] == approx(0.5, abs=1e-3)


def test_range_and_field_of_view():
    box = made.building(ROOM)
    assert look(box, sight_range=1) == approx(
        {"volume": 4 * math.pi / 3, "sky_share": 0, "floor_share": 0}
    )
    for facing, volume in [(0, 72), (180, 24)]:
        seen = look(box, (2, 2, 0), field_of_view=180, facing=facing)
        assert seen["volume"] == approx(volume, rel=2e-3)


def test_a_point_outside_is_refused():
    with pytest.raises(InputError, match="Point 2 lies outside"):
        volume_measures(made.building(ROOM), [(1, 1, 0), (200, 1, 0)])


def test_packets_meet_what_single_rays_meet():
    rng = np.random.default_rng(0)
    triangles = rng.uniform(-4, 4, (300, 1, 3)) + rng.normal(size=(300, 3, 3))
    eyes, fan = rng.uniform(-3, 3, (5, 3)), rng.normal(size=(3, 70))  # the last packet is not full
    single = EmbreeScene(robust=True)
    TriangleMesh(single, triangles.astype(np.float32))
    expected = single.run(np.float32(eyes.repeat(70, axis=0)), np.float32(np.tile(fan, 5).T.copy()))
    assert RayScene(triangles).cast(eyes, np.zeros(5), fan).ravel().tolist() == expected.tolist()
    assert (RayScene(triangles[:0]).cast(eyes, np.zeros(5), fan) == -1).all()
