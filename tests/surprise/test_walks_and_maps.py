import numpy as np
import plain_memory as plain
import pytest
import shapely
import shapely.affinity

from sightwalk.core import work
from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    arrival,
    arrival_map,
    random_tour,
    steps_along,
    walk_surprise,
)
from sightwalk.core.surprise.views import views_at, views_of_rays

FEW = MapSettings(visitors=8)


def building_of(*polylines):
    segments = [line[n : n + 2] for line in polylines for n in range(len(line) - 1)]
    return Building(scene_from_segments(np.array(segments, float)), ImportSettings())


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


@pytest.fixture(scope="module")
def rooms():
    """Four rooms off a corridor, with doorways at y = 2 and x = 1.3, 5.3, 9.3 and 13.3."""
    fronts = [[(max(x - 2.2, 0), 2), (min(x + 0.8, 16), 2)] for x in range(0, 17, 4)]
    return building_of(box(0, 0, 16, 6.3), *fronts, *([(x, 2), (x, 6.3)] for x in (4, 8, 12)))


@pytest.fixture
def threads():
    before = work.thread_count()
    yield work.set_threads
    work.set_threads(before)


def test_features_of_an_ellipse_seen_off_centre():
    ellipse = shapely.affinity.scale(shapely.Point(1, 0.5).buffer(1, 256), 5, 3)
    ends = plain.outlines_of(np.full(360, 20.0))
    rays = [ellipse.intersection(shapely.LineString([(0, 0), (z.real, z.imag)])) for z in ends]
    area = 15 * np.pi
    expected = [0.1 * np.log(area), 4 * np.pi * area / ellipse.length**2, 0.8]
    assert views_of_rays(shapely.length(rays)[None]).features[0] == pytest.approx(expected, 1e-3)


def test_a_point_that_sees_nothing_still_has_a_view():
    views = views_of_rays(np.zeros((1, 360)))
    assert np.isfinite(views.shapes).all() and np.isfinite(views.features).all()


def test_steps_fall_a_stride_apart_round_corners():
    steps = steps_along([(0, 0, 0), (1, 0, 0), (1, 0, 0), (1, 0.8, 0)], 0.6)
    assert steps == pytest.approx(np.array([(0, 0, 0), (0.6, 0, 0), (1, 0.2, 0), (1, 0.8, 0)]))
    assert steps_along([(1, 2, 3)], 0.6).tolist() == [[1, 2, 3]]


def test_a_tour_is_seeded_and_crosses_no_wall(rooms):
    tour = random_tour(rooms, 120, 0.3, seed=1)
    assert tour.shape == (120, 3) and (tour == random_tour(rooms, 120, 0.3, seed=1)).all()
    assert (tour != random_tour(rooms, 120, 0.3, seed=2)).any()
    walls = shapely.multilinestrings(rooms.section(1.6))
    assert not shapely.LineString(tour[:, :2]).intersects(walls)
    with pytest.raises(InputError, match="storey 3"):
        random_tour(rooms, 10, 0.6, 0, storey=3)
    with pytest.raises(InputError, match="steps"):
        random_tour(rooms, 0, 0.6, 0)


def test_surprise_falls_with_experience_unless_the_visitor_forgets(rooms):
    tours = [random_tour(rooms, 300, 0.6, seed) for seed in range(5)]
    kept, faded = (
        np.mean([walk_surprise(rooms, tour, MemorySettings(forget))["imb"] for tour in tours], 0)
        for forget in (0, 0.05)
    )
    assert kept[200:].mean() < 0.6 * kept[:100].mean()
    assert faded[200:].mean() > 2 * kept[200:].mean()


@pytest.mark.parametrize(
    ("memory", "columns"),
    [
        (MemorySettings(), {"imb": 2, "amb": 3}),
        (MemorySettings(forget=0.05), {"imb": 4, "amb": 5}),
        (MemorySettings(imb_best=0.95, imb_average=0.1), {"imb": 6}),
    ],
)
def test_walks_match_the_reference(shared, memory, columns):
    walls, expected = (
        np.loadtxt(shared / "reference" / name, delimiter=",", skiprows=1)
        for name in ("hospital_segments.csv", "walk_hospital.csv")
    )
    building = building_of(*walls.reshape(-1, 2, 2))
    table = walk_surprise(building, np.c_[expected[:, :2], np.zeros(len(expected))], memory)
    for name, column in columns.items():
        assert table[name] == pytest.approx(expected[:, column], abs=1e-3)


@pytest.mark.parametrize("memory", [MemorySettings(), MemorySettings(0.05, 0.95, 0.1)])
def test_a_visit_matches_the_plain_definition(rooms, memory, monkeypatch):
    monkeypatch.setattr(arrival, "_LOOKS_BETWEEN_PAUSES", 100)
    grid = rooms.grid(0.25)
    views, tree = views_at(rooms, grid.points), grid.graph.tree([len(grid.points) - 9])
    spectra = plain.spectra_of(plain.outlines_of(sight_of(rooms).rays(grid.points)))
    expected = plain.visit(tree, spectra, views.features, memory, 0.6)
    found = arrival.visit(tree, views, memory, 0.6)
    assert sorted(found.cells) == np.flatnonzero(np.isfinite(expected[0])).tolist()
    error = np.abs(found.surprise - expected[:, found.cells])
    # Single precision may take the other of two shifts that fit equally well to seven digits.
    assert (error < 1e-3).mean() > 0.998 and error.max() < 0.05


def test_doorways_surprise_more_than_rooms_and_corridors(rooms):
    table = arrival_map(rooms).table()
    x, y, surprise = table["x"] % 4, table["y"], table["surprise"]
    doorways = surprise[(abs(x - 1.3) < 0.5) & (abs(y - 2) < 0.3)].mean()
    assert doorways > 2 * surprise[y > 4].mean()
    assert doorways > 2 * surprise[(abs(x - 3.3) < 0.5) & (abs(y - 1) < 0.3)].mean()
    assert surprise == pytest.approx((table["imb"] + table["amb"]) / 2)


def test_a_coarse_map_averages_the_one_at_half_a_stride(rooms):
    fine, coarse = (arrival_map(rooms, MapSettings(spacing, 8)) for spacing in (0.3, 1.0))
    owner = coarse.grid.nearest_cells(fine.grid.points)
    expected = [fine.layers["imb"][owner == cell].mean() for cell in range(len(coarse.grid.points))]
    assert coarse.layers["imb"] == pytest.approx(expected)


def test_the_map_does_not_depend_on_threads(rooms, threads):
    maps = []
    for count in (1, 3):
        threads(count)
        maps.append(arrival_map(rooms, FEW).layers["surprise"])
    assert (maps[0] == maps[1]).all()


@pytest.mark.parametrize("count", [1, 2])
def test_the_map_reports_progress_and_stops_when_cancelled(rooms, threads, count):
    threads(count)
    heard = []

    def hear(stage, fraction):
        if stage == "Walking visitors":
            heard.append(fraction)
            if fraction >= 0.25:
                watcher.cancel.set()

    watcher = work.Watcher(hear)
    with work.watching(watcher), pytest.raises(work.Cancelled):
        arrival_map(rooms, FEW)
    assert heard == [0, 0.125, 0.25]
