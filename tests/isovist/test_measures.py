import numpy as np
import pytest
import shapely
from isovist_oracle import box, cross, limited_isovist, ring, soup
from pytest import approx

from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import ALL_MEASURES, MEASURES, Section, SightSettings, sight_of
from sightwalk.core.isovist.union import seen_along
from sightwalk.core.sources import open_building

ROOM = box(0, 0, 10, 6)
LIMITS = [(None, 360), (2.5, 360), (None, 90), (3, 180), (4, 300)]


def measure(walls, eye, *limits):
    found = Section(walls, ROOM).measures([eye], ALL_MEASURES, SightSettings(*limits))
    return {name: column[0] for name, column in found.items()}


def assert_has(found, tolerance=1e-7, **expected):
    assert {name: found[name] for name in expected} == approx(
        expected, rel=tolerance, abs=tolerance
    )


def test_a_short_range_sees_a_disc():
    found = measure(ring(ROOM), (5, 3), 2)
    assert_has(found, area=4 * np.pi, perimeter=4 * np.pi, circularity=1, closed_perimeter=0)
    assert_has(found, elongation=1, convexity=1, drift=0, drift_angle=0, jaggedness=4 * np.pi)
    assert_has(found, min_radial=2, mean_radial=2, radial_variance=0, radial_skewness=0)


def test_a_field_of_view_sees_a_sector():
    found = measure(ring(ROOM), (5, 3), 2, 270, -60)
    assert_has(found, area=3 * np.pi, perimeter=3 * np.pi + 4, min_radial=2, drift_angle=300)
    assert_has(found, drift=8 * 2**0.5 / (9 * np.pi), convexity=3 * np.pi / (3 * np.pi + 2))


def test_a_view_that_ends_on_a_corner_sees_nothing_behind_it():
    found = measure([[(4, 1), (4, 5)]], (2, 3), None, 90, 0)
    assert_has(found, area=4, closed_perimeter=4, max_radial=8**0.5, elongation=3**0.5)
    assert_has(found, mean_radial=8 * np.arcsinh(1) / np.pi, convexity=1)


def by_brute_force(walls, eye, *limits):
    corners, weights, radials = limited_isovist(walls, ROOM, eye, *limits)
    shape = shapely.Polygon(corners)
    centroid = shapely.get_coordinates(shape.centroid)[0]
    a, b = (ring(corners) - centroid).transpose(1, 0, 2)
    moments = sum(np.einsum("k,ki,kj", cross(a, b), each, each) for each in (a, b, a + b))
    least, most = np.linalg.eigvalsh(moments)
    mean = np.average(radials, weights=weights)
    variance, third = (np.average((radials - mean) ** n, weights=weights) for n in (2, 3))
    ends = shapely.points(corners + eye)
    on_wall = shapely.dwithin(ends, shapely.multilinestrings(walls), 1e-9)
    lengths = np.hypot(*(b - a).T)
    return {
        "area": shape.area,
        "perimeter": shape.length,
        "closed_perimeter": lengths[:-1:2] @ (on_wall[:-1:2] & on_wall[1::2]),
        "elongation": np.sqrt(most / least),
        "drift": np.hypot(*centroid),
        "min_radial": radials.min(),
        "max_radial": np.hypot(*corners.T).max(),
        "mean_radial": mean,
        "radial_variance": variance,
        "radial_skewness": third / variance**1.5 if variance > 1e-12 else 0,
        "convexity": shape.area / shape.convex_hull.area,
    }


@pytest.mark.parametrize("limits", LIMITS, ids=str)
@pytest.mark.parametrize("kind", ["crossing", "lattice"])
@pytest.mark.parametrize("seed", range(4))
def test_open_plans_match_brute_force(kind, seed, limits):
    random = np.random.default_rng(seed)
    walls, eye, heading = soup(kind, random), random.uniform(1, 5, 2), random.uniform(-360, 360)
    assert_has(
        measure(walls, eye, *limits, heading),
        1e-3,
        **by_brute_force(walls, eye, *limits, heading),
    )


@pytest.mark.parametrize("limits", [*LIMITS, (0.01, 1)], ids=str)
@pytest.mark.parametrize("kind", ["lattice", "slivers"])
@pytest.mark.parametrize("seed", range(6))
def test_viewpoints_on_walls_on_corners_and_in_line_see_their_share(kind, seed, limits):
    random = np.random.default_rng(seed)
    walls, settings = soup(kind, random), SightSettings(*limits)
    eyes = np.mgrid[0:10.1:0.5, 0:6.1:0.5].reshape(2, -1).T
    headings = 45.0 * random.integers(0, 8, len(eyes))
    section = Section(walls, ROOM)
    found = section.measures(eyes, ALL_MEASURES, settings, headings)
    assert np.isfinite(list(found.values())).all()
    assert (found["convexity"] <= 1).all() and (found["circularity"] <= 1 + 1e-9).all()
    assert (found["min_radial"] <= found["mean_radial"] + 1e-6).all()
    assert (found["mean_radial"] <= found["max_radial"] + 1e-6).all()
    if settings.field_of_view < 360:
        rest = SightSettings(settings.sight_range, 360 - settings.field_of_view)
        behind = section.measures(eyes, ["area"], rest, headings + 180)["area"]
        whole = section.measures(eyes, ["area"], SightSettings(settings.sight_range))["area"]
        assert found["area"] + behind == approx(whole, abs=1e-4)
    barriers = shapely.multilinestrings(np.concatenate([walls, ring(ROOM)]))
    clear = shapely.distance(shapely.points(eyes), barriers) > 1e-4
    for row in random.choice(np.flatnonzero(clear), 2):
        corners, *_ = limited_isovist(walls, ROOM, eyes[row], *limits, headings[row], fine=400)
        assert found["area"][row] == approx(shapely.Polygon(corners).area, rel=1e-3)
        outline = section.isovist(eyes[row], settings, headings[row]).polygon
        assert found["area"][row] == approx(shapely.Polygon(outline).area, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_turning_a_plan_changes_no_measure(seed):
    walls = soup("lattice", np.random.default_rng(seed))
    eyes = np.mgrid[1:10:0.5, 1:6:0.5].reshape(2, -1).T
    eyes = eyes[shapely.distance(shapely.points(eyes), shapely.multilinestrings(walls)) > 0.01]
    walls, hull = np.concatenate([walls, ring(box(-1, -1, 11, 7))]), box(-2, -2, 12, 8)
    turn = np.array([[np.cos(seed + 1), np.sin(seed + 1)], [-np.sin(seed + 1), np.cos(seed + 1)]])
    before = Section(walls, hull).measures(eyes)
    after = Section(walls @ turn, hull @ turn).measures(eyes @ turn)
    for name in MEASURES:
        assert after[name] == approx(before[name], abs=1e-4), name


def test_the_eight_are_the_same_among_the_others_over_many_batches():
    random = np.random.default_rng(1)
    section, eyes = Section(soup("crossing", random), ROOM), random.uniform(0, 6, (20_000, 2))
    found = section.measures(eyes, ALL_MEASURES)
    for name, values in section.measures(eyes).items():
        assert found[name] == pytest.approx(values, abs=1e-7)  # the kernel may reorder its sums


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"names": ["size"]}, "no measure"),
        ({"headings": [1, 2, 3]}, "one for each"),
        ({"headings": [1, np.nan]}, "not a number"),
        ({}, r"Point 2 .* outside"),
    ],
)
def test_bad_requests_are_named(asked, cause):
    with pytest.raises(InputError, match=cause):
        Section([], ROOM).measures([(1, 1), (20, 1)], settings=SightSettings(2, 90), **asked)


class TwoStoreys:
    """A soup of walls below, and an empty room above."""

    hull = confines = envelope = ROOM
    settings = ImportSettings(horizon=2)

    def __init__(self, walls):
        self.walls = walls

    def storey_of(self, z):
        return (z > 2).astype(int)

    sight_level = storey_of

    def section(self, height):
        return ring(ROOM) if height else self.walls


@pytest.mark.parametrize("limits", LIMITS, ids=str)
@pytest.mark.parametrize("kind", ["lattice", "slivers"])
def test_a_walk_sees_what_any_of_its_steps_sees(kind, limits):
    random = np.random.default_rng(2)
    building, settings = TwoStoreys(soup(kind, random)), SightSettings(*limits)
    steps = np.column_stack([random.integers(0, 13, (30, 2)) / 2, np.arange(30) // 25 * 3])
    headings = 45.0 * random.integers(0, 8, 30)
    seen = seen_along(building, steps, settings, headings)
    assert list(seen) == [0, 1] and shapely.is_valid(list(seen.values())).all()
    probes = random.uniform((0, 0), (10, 6), (2000, 2))
    inside = np.array(
        [
            shapely.contains_xy(
                shapely.Polygon(sight_of(building).isovist(step, settings, heading).polygon), probes
            )
            for step, heading in zip(steps, headings, strict=True)
        ]
    )
    assert np.array_equal(shapely.contains_xy(seen[0], probes), inside[:25].any(axis=0))
    assert np.array_equal(shapely.contains_xy(seen[1], probes), inside[25:].any(axis=0))


def test_no_steps_see_nothing():
    assert seen_along(TwoStoreys([]), []) == {}


def opened(shared, model, reference):
    table = np.genfromtxt(shared / "reference" / reference, delimiter=",", names=True)
    building = open_building(shared / model, ImportSettings(scale=1))
    points = building.stand(np.column_stack([table["x"], table["y"]]))
    return sight_of(building).measures(points, ALL_MEASURES), table


def assert_same_angles(found, expected):
    assert np.abs((found - expected + 180) % 360 - 180).max() < 360e-5


def test_the_hospital_drawing_matches_pysovist(shared):
    found, table = opened(shared, "reference/hospital.dxf", "pysovist_hospital_0.55.csv")
    assert_same_angles(found.pop("drift_angle"), np.degrees(table["drift_angle"]))
    expected = {name: table[name] for name in table.dtype.names} | {
        "circularity": table["compactness"],
        "eccentricity": np.sqrt(1 - table["elongation"] ** -2),
        "closed_perimeter": table["perimeter"] - table["occlusivity"],
        "convexity": 1 - table["convex_deficiency"],
        "radial_variance": table["r_var"],
        "radial_skewness": table["r_skew"],
        **{f"{kind}_radial": table[f"r_{kind}"] for kind in ("min", "mean", "max")},
    }
    for name, values in found.items():
        assert values == approx(expected[name], rel=1e-5, abs=1e-7), name


@pytest.mark.parametrize(
    ("model", "reference"),
    [
        ("buildings/gallery_dxf/gallery.dxf", "depthmapx_gallery_0.06.csv"),
        ("buildings/gallery_dxf/gallery.dxf", "depthmapx_gallery_0.025.csv"),
        ("reference/office20k.dxf", "depthmapx_office20k_2.0.csv"),
    ],
)
def test_drawings_match_depthmapx(shared, model, reference):
    found, table = opened(shared, model, reference)
    assert_same_angles(found["drift_angle"], table["Isovist_Drift_Angle"])
    theirs = {"circularity": "Compactness", "drift": "Drift_Magnitude"}
    for name in set(MEASURES) - {"eccentricity"}:
        column = table["Isovist_" + theirs.get(name, name.title())]
        assert found[name] == approx(column, rel=1e-5, abs=1e-7), name
