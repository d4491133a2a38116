"""Estimates against exact graphs, and angular depth and through vision against brute force."""

import made
import numpy as np
import pytest
from graph_oracle import ROOM, drawn, seen_in_plan
from isovist_oracle import box, ring
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from sightwalk.core.analyses import ANALYSES
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.cell_map import receiving
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility import (
    GRAPH_ERRORS,
    GRAPH_MEASURES,
    AngularSettings,
    GraphSettings,
    Origin,
    angular,
    angular_map,
    depth_measures,
    graph_map,
    graph_measures,
    large,
    runs,
    through_vision,
    through_vision_map,
)
from sightwalk.core.study.file import StudyFile, open_study, save_study
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Seed, Spacing
from sightwalk.core.work import set_threads, thread_count

# Thin walls, a T, a free wall in line with another, a pier and a sealed room.
INNER = [
    [(3, 0), (3, 6)],
    [(3, 4), (5, 4)],
    [(7, 10), (7, 5)],
    [(3, 7), (3, 9)],
    [(5, 6), (6, 8.2)],
]
WALLS = np.concatenate([ROOM, INNER, ring(box(5, 1, 6, 2)), ring(box(7.5, 0.5, 9.5, 3.5))])


@pytest.fixture(scope="module")
def plan():
    return drawn(WALLS)


def sample_everything(monkeypatch):
    monkeypatch.setattr(large, "_SMALL", 0)
    monkeypatch.setattr(large, "_EFFORT", 0)


def assert_honest(maps, exact, name):
    misses = np.array([each[name] - exact[name] for each in maps])
    errors = np.array([each[name + "_se"] for each in maps])
    known = np.isfinite(misses)
    assert (known == np.isfinite(exact[name])).all()
    assert (np.abs(misses) > 2 * errors + 1e-6).sum() <= 0.12 * known.sum(), name
    if (strays := np.abs(misses) > 1e-6).any():  # nor is the error overstated
        assert np.median(np.abs(misses[strays]) / errors[strays]) > 0.3, name


@pytest.mark.parametrize("radius", [0, 1, 2])
def test_estimates_stray_as_far_as_they_say(plan, monkeypatch, radius):
    exact = graph_map(plan, 0.2, GraphSettings(radius), GRAPH_MEASURES)
    assert (tuple(exact.layers), exact.facts) == (GRAPH_MEASURES, {})
    sample_everything(monkeypatch)
    maps = [graph_map(plan, 0.2, GraphSettings(radius), GRAPH_MEASURES, s).layers for s in range(4)]
    for name in ("connectivity", "control"):
        np.testing.assert_allclose(maps[0][name], exact.layers[name], atol=1e-9)
    for name in GRAPH_ERRORS:
        assert_honest(maps, exact.layers, name.removesuffix("_se"))


def test_threads_memory_and_other_layers_change_no_estimate(plan, monkeypatch):
    sample_everything(monkeypatch)
    before, drafts = thread_count(), []
    with receiving(lambda draft: drafts.append(draft())):
        whole = graph_map(plan, 0.2, names=GRAPH_MEASURES)
    assert np.isnan(drafts[0].layers["integration"]).all()
    assert 0 < whole.facts["integration_se"] <= drafts[1].facts["integration_se"]
    monkeypatch.setattr(runs, "_KEPT_RUNS", 0)
    monkeypatch.setattr(runs, "_KEPT_PER_NODE", 0)
    set_threads(before + 1)
    alone = graph_measures(plan, whole.grid.points, names=["entropy", "clustering"])
    set_threads(before)
    assert list(alone) == ["entropy", "clustering", "entropy_se", "clustering_se"]
    np.testing.assert_equal(alone, {name: whole.layers[name] for name in alone})


def test_runs_cross_heights_and_links(monkeypatch):
    house = made.building(made.straight_stair())
    house = Building(house.scene, ImportSettings(scale=1.0, links=(((1, 4, 0), (7, 4, 3)),)))
    points = house.grid(0.3).points
    origins = [Origin((tuple(points[9]),)), Origin(((1.01, 4.02, 0),))]
    exact, depths = (
        graph_measures(house, points),
        [depth_measures(house, points, o) for o in origins],
    )
    sample_everything(monkeypatch)
    maps = [graph_measures(house, points, seed=seed) for seed in range(3)]
    for name in ("connectivity", "node_count", "control"):
        np.testing.assert_allclose(maps[0][name], exact[name])
    assert_honest(maps, exact, "integration")
    np.testing.assert_equal([depth_measures(house, points, each) for each in origins], depths)
    monkeypatch.setattr(large, "_MAX_RAYS", 1000)
    with pytest.raises(InputError, match=r"several heights\. Choose a spacing of"):
        graph_map(house, 0.3)


def test_a_graph_saved_with_no_errors_opens_as_exact_under_any_seed(plan, tmp_path):
    analysis, study = ANALYSES["graph"], Study(scene=plan.scene).having(Spacing(1.0))
    cells = graph_map(plan, 1.0)
    record = MapRecord("graph", analysis.inputs(study), 1.0, cells.grid.points, cells.layers)
    save_study(tmp_path / "old.sightwalk", StudyFile(study.having(Seed(5)), (record,)))
    opened = open_study(tmp_path / "old.sightwalk")
    assert opened.maps[0].settings == analysis.inputs(opened.study)
    assert not opened.maps[0].cell_map(plan).layers["integration_se"].any()


def plain_turns(walls, points):
    """Degrees between all points, by every line among them and a ring of spots at each corner."""
    corners = np.unique(walls[4:].reshape(-1, 2), axis=0)
    around = np.radians([40, 130, 220, 310])
    spots = (corners[:, None] + 1e-7 * np.column_stack([np.cos(around), np.sin(around)])).reshape(
        -1, 2
    )
    places = np.vstack([spots[((spots > 0) & (spots < 10)).all(axis=1)], points])
    seen, bends = seen_in_plan(walls, places), len(places) - len(points)
    # A state is a line of sight that starts or ends at a spot.
    a, b = np.nonzero(seen & (np.minimum(*np.indices(seen.shape)) < bends))
    heading = np.angle((places[b] - places[a]) @ (1, 1j))
    first, then = np.nonzero((b[:, None] == a) & (a < bends))
    turn = np.abs(np.angle(np.exp(1j * (heading[first] - heading[then]))))
    starts, ends = np.flatnonzero(a >= bends), np.flatnonzero(b >= bends)
    source, target = len(a) + a[starts] - bends, len(a) + len(points) + b[ends] - bends
    edges = np.concatenate([first, source, ends]), np.concatenate([then, starts, target])
    costs = np.append(turn, np.zeros(len(starts) + len(ends))) + 1e-12
    network = csr_array((costs, np.int32(edges)), (len(a) + 2 * len(points),) * 2)
    found = shortest_path(network, indices=len(a) + np.arange(len(points)))[:, -len(points) :]
    found = np.where(seen[bends:, bends:], 0, np.degrees(found))
    return np.where(np.eye(len(points)), np.inf, found)


def test_angular_depth_is_the_mean_of_the_least_turns(plan):
    turns = plain_turns(WALLS, plan.grid(1.1).points[:, :2])
    for radius in (0, 50):
        found = angular_map(plan, 1.1, AngularSettings(radius))
        within = turns <= (radius or 1e9)
        expected = np.where(within, turns, 0).sum(axis=1) / within.sum(axis=1)
        np.testing.assert_allclose(found.layers["angular_depth"], expected, atol=1e-3)
        assert not found.layers["angular_depth_se"].any()
    assert not angular_map(drawn(ROOM), 1.1, AngularSettings()).layers["angular_depth"].any()


def test_through_vision_counts_the_lines_that_cross_a_cell(plan):
    found = through_vision_map(plan, 0.75)
    points = found.grid.points[:, :2]
    sites, crossed = np.rint((points - points.min(axis=0)) / 0.75).astype(int), np.zeros((15, 15))
    for a, b in sites[np.argwhere(np.triu(seen_in_plan(WALLS, points)))]:
        length = np.abs(b - a).max()
        on_the_way = a + (2 * np.arange(1, length)[:, None] * (b - a) + length) // (2 * length)
        crossed[tuple(on_the_way.T)] += 1
    np.testing.assert_array_equal(found.layers["through_vision"], crossed[tuple(sites.T)])
    assert not found.facts


@pytest.mark.parametrize("name", ["angular_depth", "through_vision"])
def test_sampled_turns_and_lines_stray_as_far_as_they_say(plan, monkeypatch, name):
    def mapped(seed):
        if name == "through_vision":
            return through_vision_map(plan, 0.3, seed).layers
        return angular_map(plan, 0.3, AngularSettings(90), seed).layers

    exact = mapped(0)
    monkeypatch.setattr(angular, "_EXACT", 0)
    monkeypatch.setattr(angular, "_SAMPLES", 256)
    monkeypatch.setattr(through_vision, "_EFFORT", 0)
    assert_honest([mapped(seed) for seed in range(4)], exact, name)
