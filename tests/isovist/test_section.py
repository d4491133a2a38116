import numpy as np
import pytest
import shapely
from isovist_oracle import box, cast, hull_of, isovist_polygon, ring, soup
from pytest import approx

from sightwalk.core import work
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import MEASURES, Section, noding, triangulation

DEGREES = np.radians(np.arange(360))
ROOM = box(0, 0, 10, 6)


@pytest.fixture(params=[(0, 0), (0.5, 0), (2.2, 30), (0, 5e6), (4.1, 5e6)], ids=str)
def look(request):
    """Measures from one viewpoint, with the whole plan turned and shifted."""
    angle, shift = request.param
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    def moved(points):
        return np.asarray(points, float) @ turn + shift

    def measures(extra_walls, eye, hull=ROOM):
        walls = np.concatenate([ring(hull), np.reshape(extra_walls, (-1, 2, 2))])
        section = Section(moved(walls), moved(hull))
        found = {name: column[0] for name, column in section.measures(moved([eye])).items()}
        rays = section.rays(moved([eye]))
        assert rays.min() >= 0 and rays.max() <= found["max_radial"] + 1e-5
        return found

    return measures


def test_a_rectangular_room_has_its_closed_forms(look):
    expected = [60, 32, 4 * np.pi * 60 / 32**2, 0.8, 0, np.hypot(3, 2), 1, np.hypot(8, 5)]
    assert look([], (2, 1)) == approx(dict(zip(MEASURES, expected, strict=True)), abs=1e-6)


def test_an_empty_section_ends_at_the_hull_which_is_not_wall():
    section = Section(np.empty((0, 2, 2)), ROOM)
    assert section.measures([(2, 1)])["occlusivity"] == approx([32])
    assert section.rays([(2, 1)])[0, ::90] == approx([8, 5, 2, 1])
    assert not section.isovist((2, 1)).is_wall.any()


@pytest.mark.parametrize("eye", [(5, 3), (2.5, 1.5), (0, 0), (10, 6), (4, 0), (10, 1)])
def test_a_room_is_seen_whole_from_its_diagonals_walls_and_corners(look, eye):
    found = look([], eye)
    assert (found["area"], found["perimeter"], found["occlusivity"]) == approx(
        (60, 32, 0), abs=1e-5
    )


def test_a_viewpoint_on_a_thick_wall_looks_into_the_larger_room(look):
    found = look([[(3, 0), (3, 6)], [(3.2, 0), (3.2, 6)]], (3.2, 2))
    assert (found["area"], found["min_radial"]) == approx((6.8 * 6, 0), abs=1e-5)


def test_a_pillar_hides_one_quadrant_from_its_corner(look):
    assert look(ring(box(4, 2, 5, 3)), (5, 3))["area"] == approx(60 - 15, abs=1e-4)


def test_a_wall_hides_nothing_from_its_tip(look):
    assert look([[(4, 0), (5, 3)]], (5, 3))["area"] == approx(60, abs=1e-4)


def test_a_crossing_of_walls_shows_the_largest_quadrant(look):
    found = look([[(3, 0), (3, 6)], [(0, 2), (10, 2)]], (3, 2))
    assert (found["area"], found["perimeter"]) == approx((28, 22), abs=1e-5)


def test_nothing_is_seen_between_two_corners_in_line(look):
    found = look([[(2, 0), (2, 3)], [(4, 3), (4, 6)]], (1, 3))
    assert found["area"] == approx(18, abs=1e-6)
    assert found["perimeter"] == approx(20, abs=1e-6)
    assert found["max_radial"] == approx(np.hypot(3, 3), abs=1e-6)


def test_a_wall_seen_edge_on_is_wall_and_stops_the_ray():
    section = Section(np.concatenate([ring(ROOM), ring(box(4, 0, 6, 2.3))]), ROOM)
    assert section.measures([(1, 2.3)])["occlusivity"] == approx([4])
    assert section.rays([(1, 2.3)])[0, 0] == approx(3)


@pytest.mark.parametrize(
    ("walls", "perimeter", "occlusivity"),
    [
        ([[(4, 3), (6, 3)]], 44, 8),
        ([[(4, 3), (6, 3)], [(5, 3), (5, 6)]], 34, 4),
        (ring(box(4, 0, 6, 3)), 32, 4),
    ],
)
def test_a_wall_seen_edge_on_counts_however_the_plan_is_turned(look, walls, perimeter, occlusivity):
    found = look(walls, (1, 3))
    assert (found["perimeter"], found["occlusivity"]) == approx((perimeter, occlusivity), abs=1e-5)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-9, 1e-8, 4e-8])
def test_doubled_walls_and_hairline_cracks_act_as_one_wall(look, gap):
    walls = [[(4, 0), (4, 3)], [(4, 3 + gap), (4, 6 - gap)], [(4 + gap, 1), (4 - gap, 2.5)]]
    found = look([*walls, walls[0], [(2, 2), (2, 2)]], (1, 1.7))
    assert (found["area"], found["perimeter"]) == approx((24, 20), abs=1e-5)


def test_a_real_gap_is_seen_through(look):
    found = look([[(4, 0), (4, 3)], [(4, 3.0001), (4, 6)]], (1, 3))
    assert found["max_radial"] == approx(9)


def test_the_tip_of_a_sharp_hull_sees_all_of_it(look):
    assert look([], (0, 0), hull=[(0, 0), (50, 1), (50, 2)])["area"] == approx(25, abs=1e-4)


@pytest.mark.parametrize("kind", ["crossing", "lattice"])
@pytest.mark.parametrize("seed", range(15))
def test_soups_match_brute_force(kind, seed):
    random = np.random.default_rng(seed)
    walls, eyes = soup(kind, random), random.uniform((0, 0), (10, 6), (8, 2))
    section = Section(walls, ROOM)
    found, rays = section.measures(eyes), section.rays(eyes)
    for row, eye in enumerate(eyes):
        truth = shapely.Polygon(isovist_polygon(walls, ROOM, eye))
        corners = shapely.get_coordinates(truth)
        expected = {
            "area": truth.area,
            "perimeter": truth.length,
            "drift": truth.centroid.distance(shapely.Point(eye)),
            "min_radial": truth.exterior.distance(shapely.Point(eye)),
            "max_radial": np.hypot(*(corners - eye).T).max(),
        }
        assert {name: found[name][row] for name in expected} == approx(expected, abs=2e-5)
        barriers = np.concatenate([walls, ring(ROOM)])
        assert rays[row] == approx(cast(barriers, eye, DEGREES)[0], abs=2e-5)
        isovist = section.isovist(eye)
        lengths = np.hypot(*np.diff(ring(isovist.polygon), axis=1)[:, 0].T)
        assert shapely.Polygon(isovist.polygon).area == approx(truth.area, abs=2e-5)
        assert lengths[~isovist.is_wall].sum() == approx(found["occlusivity"][row], abs=1e-6)


@pytest.mark.parametrize("kind", ["lattice", "slivers"])
@pytest.mark.parametrize("seed", range(15))
def test_lattice_viewpoints_see_what_a_place_beside_them_sees(kind, seed):
    walls = soup(kind, np.random.default_rng(seed))
    eyes = np.mgrid[0:10.1:0.5, 0:6.1:0.5].reshape(2, -1).T
    section = Section(walls, ROOM)
    found, rays = section.measures(eyes), section.rays(eyes)
    assert np.isfinite(list(found.values())).all()
    assert (rays >= 0).all() and (rays.max(axis=1) <= found["max_radial"] + 1e-5).all()
    clear = shapely.distance(shapely.points(eyes), shapely.multilinestrings(walls)) > 0.01
    beside = section.measures(eyes + 1e-6 * (np.array([4.1, 3.3]) - eyes))
    assert found["area"][clear] == approx(beside["area"][clear], abs=5e-3)


def test_results_do_not_depend_on_threads_or_order(monkeypatch):
    random = np.random.default_rng(0)
    section = Section(soup("lattice", random), ROOM)
    eyes = random.integers(0, 25, (20_000, 2)) / 4
    monkeypatch.setattr(work, "_threads", 1)
    alone = section.measures(eyes)["perimeter"]
    monkeypatch.setattr(work, "_threads", 3)
    assert np.array_equal(section.measures(eyes[::-1])["perimeter"][::-1], alone)


def test_no_points_give_empty_results():
    section = Section(ring(ROOM), ROOM)
    assert section.rays(np.empty((0, 2))).shape == (0, 360)
    assert section.measures([])["area"].shape == (0,)


@pytest.mark.parametrize("bad", [(10.001, 3), (-5, 2), (1e300, 0), (np.nan, 1), (np.inf, 1)])
def test_a_point_outside_is_named(bad):
    with pytest.raises(InputError, match=r"Point 2 \(") as error:
        Section(ring(ROOM), ROOM).rays([(1, 1), bad])
    assert f"{bad[0]:g}" in str(error.value)


@pytest.mark.parametrize(
    ("walls", "hull", "cause"),
    [
        ([[(0, 0), (np.nan, 1)]], ROOM, "not a number"),
        ([], [(0, 0), (1, 1), (2, 2)], "no area"),
        ([], [], "no area"),
        ([], ROOM * 1e7, "scale"),
    ],
)
def test_unusable_plans_are_refused(walls, hull, cause):
    with pytest.raises(InputError, match=cause):
        Section(walls, hull)


def reference(shared, plan, name):
    folder = shared / "reference"
    walls = np.loadtxt(folder / f"{plan}_segments.csv", delimiter=",", skiprows=1).reshape(-1, 2, 2)
    table = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
    eyes = np.column_stack([table["x"], table["y"]])
    return Section(walls, hull_of(walls)).measures(eyes), table


def test_the_hospital_matches_pysovist(shared):
    found, table = reference(shared, "hospital", "pysovist_hospital_0.55")
    theirs = {"circularity": "compactness", "min_radial": "r_min", "max_radial": "r_max"}
    elongation = (1 - found.pop("eccentricity") ** 2) ** -0.5
    assert elongation == approx(table["elongation"], rel=1e-5)
    for name, values in found.items():
        assert values == approx(table[theirs.get(name, name)], rel=1e-5, abs=1e-8), name


@pytest.mark.parametrize(
    ("plan", "spacing"), [("gallery", 0.06), ("gallery", 0.025), ("office20k", 2.0)]
)
def test_plans_match_depthmapx(shared, plan, spacing):
    found, table = reference(shared, plan, f"depthmapx_{plan}_{spacing}")
    theirs = {"circularity": "Compactness", "drift": "Drift_Magnitude"}
    del found["eccentricity"]
    for name, values in found.items():
        column = table["Isovist_" + theirs.get(name, name.title())]
        assert values == approx(column, rel=1e-5, abs=1e-7), name


def test_a_wall_in_many_straight_parts_is_one_edge():
    corners = box(1, 1, 4, 3) @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + (3, 0)
    outline = np.concatenate([np.linspace(a, b, 7, endpoint=False) for a, b in ring(corners)])
    isovist = Section(ring(outline), ROOM).isovist(corners.mean(axis=0))
    assert len(isovist.polygon) == 4 and isovist.is_wall.all()
    assert shapely.Polygon(isovist.polygon).area == approx(6)


def test_walls_that_still_cross_after_rounding_are_joined_on_a_coarser_grid(monkeypatch):
    def noded_only_when_coarse(segments, footprint, grid):
        return noding.noded(segments, footprint, grid) if grid > 1e-8 else segments

    monkeypatch.setattr(triangulation, "noded", noded_only_when_coarse)
    section = Section([[(3, 0), (3, 6)], [(0, 2), (10, 2)]], ROOM)
    assert section.measures([(1, 1)])["area"] == approx([6])
