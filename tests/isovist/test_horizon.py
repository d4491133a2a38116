from dataclasses import replace

import made
import numpy as np
import pytest
import shapely
from isovist_oracle import box, cast, directions, hull_of, ring, soup
from pytest import approx
from scipy.stats import spearmanr

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part
from sightwalk.core.isovist import ALL_MEASURES, Section, SightSettings, sight_of, triangulation
from sightwalk.core.isovist.horizon import Horizon
from sightwalk.core.isovist.volume import VolumeSettings, volume_measures
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import arrival_map

SITE = box(-5, -5, 15, 15)


def lengths(walls, horizon, eye, angles):
    """The rule itself: the first hit, or the farther of the horizon and the envelope's far side."""
    leaves = np.zeros(len(angles))
    for side in ring(horizon.envelope):
        leaves = np.fmax(leaves, np.nan_to_num(cast(side[None], eye, angles)[0], posinf=0))
    return np.minimum(cast(walls, eye, angles)[0], np.maximum(leaves, horizon.reach))


@pytest.mark.parametrize("limits", [(None, 360), (3.5, 360), (None, 100), (1.5, 250)], ids=str)
@pytest.mark.parametrize("kind", ["crossing", "lattice"])
@pytest.mark.parametrize("seed", range(6))
def test_isovists_match_brute_force_from_inside_and_outside(seed, kind, limits):
    random = np.random.default_rng(seed)
    walls = soup(kind, random)
    horizon = Horizon(random.uniform(1, 4), hull_of(walls[:4])[::-1])
    section, eyes = Section(walls, SITE, horizon), random.uniform(-1, 10, (4, 2))
    (reach, width), rays = limits, section.rays(eyes)
    found = section.measures(eyes, ALL_MEASURES, SightSettings(reach, width, 30))
    angles = np.radians(30 + width * (np.arange(20_000) + 0.5 - 10_000) / 20_000)
    for row, eye in enumerate(eyes):
        degrees = np.radians(np.arange(360))
        assert rays[row] == approx(lengths(walls, horizon, eye, degrees), abs=2e-5)
        radials = np.minimum(lengths(walls, horizon, eye, angles), reach or np.inf)
        ends = np.vstack([*walls, horizon.envelope]) - eye  # even rays can miss a thin wedge
        past = (np.arctan2(ends[:, 1], ends[:, 0])[:, None] + (-1e-7, 1e-7)).ravel()
        every = np.r_[angles, past[(past - angles[0]) % (2 * np.pi) < np.ptp(angles)]]
        far = np.minimum(lengths(walls, horizon, eye, every), reach or np.inf)
        corners = np.vstack([directions(every) * far[:, None], (0, 0)])
        area = np.radians(width) * np.mean(radials**2) / 2
        expected = {
            "area": area,
            "mean_radial": radials.mean(),
            "min_radial": radials.min(),
            "max_radial": far.max(),
            "convexity": area / shapely.linestrings(corners).convex_hull.area,
        }
        assert {name: found[name][row] for name in expected} == approx(expected, rel=4e-3)


@pytest.mark.parametrize("seed", range(6))
def test_viewpoints_on_walls_corners_and_the_envelope_see_something_sound(seed):
    walls = soup("lattice", np.random.default_rng(seed))
    section = Section(walls, SITE, Horizon(2.0, hull_of(walls[:4])[::-1]))
    eyes = np.mgrid[-1:8:0.5, -1:8:0.5].reshape(2, -1).T
    found, rays = section.measures(eyes, ALL_MEASURES), section.rays(eyes)
    assert np.isfinite(list(found.values())).all()
    assert (rays >= 0).all() and (rays.max(axis=1) <= found["max_radial"] + 1e-5).all()
    assert np.pi * np.mean(rays**2, axis=1) == approx(found["area"], rel=0.15)


def test_a_closed_plan_keeps_its_values_even_on_its_outer_walls():
    room = box(0, 0, 30, 6)
    eyes = [(1, 1), (29, 3), (0, 0), (30, 2), (12, 6)]
    before = Section(ring(room), room).measures(eyes, ALL_MEASURES)
    after = Section(ring(room), room, Horizon(8.0, room)).measures(eyes, ALL_MEASURES)
    for name in ALL_MEASURES:
        assert after[name] == approx(before[name], abs=1e-5), name


def test_a_point_off_the_site_is_still_refused():
    with pytest.raises(InputError, match=r"Point 2 .* lies outside"):
        Section([], SITE, Horizon(8.0, SITE)).rays([(1, 1), (16, 1)])


def test_a_fault_of_the_triangulation_is_not_blamed_on_the_walls(monkeypatch):
    def refuse(*_):
        raise RuntimeError("Incompatible format")

    monkeypatch.setattr(triangulation, "_triangulate", refuse)
    with pytest.raises(RuntimeError, match="Incompatible format"):
        Section([], SITE)


def pavilion(*site, horizon=8.0):
    """20 × 4 m, with glass for its east wall."""
    floor, west, east, *rest = made.shell(20, 4)
    scene = made.scene([floor, west, *rest, *site], glass=[east])
    return Building(scene, ImportSettings(1.0, "z", horizon=horizon))


LAWN, HEDGE = made.box(-15, 35, -15, 19, -0.3, -0.1), made.box(24, 25, -10, 14, -0.1, 0.6)


@pytest.mark.parametrize("site", [(), (LAWN,), (LAWN, HEDGE), (made.box(32, 32.2, -9, 9, 0, 9),)])
def test_sight_through_a_window_ends_at_the_horizon_or_the_glass(site):
    rays = sight_of(pavilion(*site)).rays([(19, 2, 0), (1, 2, 0)])
    assert rays[:, ::180] == approx(np.array([[8, 19], [19.2, 1]]))
    assert sight_of(pavilion(*site, horizon=3)).rays((19, 2, 0))[0, 0] == approx(3)


def test_a_lawn_changes_no_3d_isovist():
    places, rays = [(19, 2, 0), (15, 1, 0), (2, 2, 0)], VolumeSettings(2**14)
    bare, green = (volume_measures(pavilion(*site), places, volume=rays) for site in ((), (LAWN,)))
    for name, values in bare.items():
        assert green[name] == approx(values, rel=0.03), name


def test_outdoors_a_3d_isovist_is_a_ball_cut_by_the_ground():
    away = SightSettings(field_of_view=180, facing=225)
    seen = volume_measures(pavilion(LAWN), (-12, -12, -0.1), away, VolumeSettings(2**14))
    assert seen["volume"] == approx(np.pi * 9.6**2 * (3 * 8 - 9.6) / 3 / 2, rel=5e-3)


def test_a_far_wall_beyond_a_void_is_part_of_the_building():
    _, *walls = made.shell(30, 4)
    hall = made.building([made.box(-0.2, 22, -0.2, 4.2, -0.2, 0), *walls])
    assert sight_of(hall).measures((1, 2, 0))["area"] == approx([120])


def on_a_site(building, *solids):
    (x0, y0), (x1, y1) = building.bounds
    ground = building.mesh.triangles[..., 2].min() - 0.01
    lawn = made.box(x0 - 15, x1 + 15, y0 - 15, y1 + 15, ground - 0.1, ground)
    bench = made.box(x1 + 4, x1 + 4.5, y0, y1, ground, ground + 0.5)
    site = np.concatenate([lawn, bench]) / building.metres_per_unit
    site = site[..., [0, 2, 1]] * (1, 1, -1) if building.up == "y" else site
    scene = replace(building.scene, parts=(*building.scene.parts, Part("garden", site)))
    return Building(scene)


@pytest.mark.parametrize("source", ["sample:savoye", "savoye_obj"])
def test_a_site_leaves_the_map_as_it_was(source, request):
    if not source.startswith("sample"):
        (source,) = (request.getfixturevalue("shared") / "buildings" / source).glob("*.obj")
    bare = open_building(source)
    before, after = (arrival_map(each).table() for each in (bare, on_a_site(bare)))
    cells = [
        {tuple(np.round(place, 2)): value for *place, value in zip(*columns, strict=True)}
        for columns in ([t[k] for k in ("x", "y", "z", "surprise")] for t in (before, after))
    ]
    both = sorted(cells[0].keys() & cells[1].keys())
    assert len(both) > 0.97 * max(map(len, cells))
    assert spearmanr(*([each[place] for place in both] for each in cells)).statistic >= 0.95
    assert after["surprise"].mean() == approx(before["surprise"].mean(), rel=0.05)
