"""Entrances, shared starts, standard errors, agreement, and independence of the grid."""

import runpy
from pathlib import Path

import numpy as np
import plain_memory as plain
import pytest
from scipy.stats import spearmanr

from sightwalk.core.building import Building, scene_from_segments
from sightwalk.core.building.cell_map import receiving
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.memory import AssociativeMemory
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import Entrances, MapSettings, MemorySettings, arrival_map, random_tour
from sightwalk.core.surprise.starts import Starts
from sightwalk.core.surprise.tally import Tally, Visit, spearman

likeness = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/invariance.py"))["likeness"]


def hall(*walls, left=0):
    corners = [(left, 0), (16, 0), (16, 6.3), (left, 6.3), (left, 0)]
    outer = [corners[n : n + 2] for n in range(4)]
    return Building(scene_from_segments(np.array([*outer, *walls], float)))


@pytest.fixture(scope="module")
def rooms():
    fronts = [[(max(x - 2.2, 0), 2), (min(x + 0.8, 16), 2)] for x in range(0, 17, 4)]
    return hall(*fronts, *([(x, 2), (x, 6.3)] for x in (4, 7.5, 12)))


@pytest.fixture(scope="module")
def divided():
    return hall([(10, 0), (10, 6.3)])


def starts_in(building, count, *places, seed=0):
    """(visitors, regions, 3) points."""
    grid = building.grid(0.25)
    starts = Starts(grid, seed, Entrances(places))
    return grid.points[[starts.of(visitor) for visitor in range(count)]]


def test_each_region_has_visitors_spread_evenly_over_it(divided):
    left, right = np.sort(starts_in(divided, 1000)[..., 0]).T
    assert left.max() < 10 < right.min()
    assert np.quantile(left, [0.25, 0.5, 0.75]) == pytest.approx([2.6, 5, 7.4], abs=0.4)
    assert (starts_in(divided, 8) != starts_in(divided, 8, seed=1)).any(axis=2).mean() > 0.9


def test_an_extension_moves_only_the_visitors_who_start_in_it():
    before, after = (starts_in(hall(left=left), 200)[:, 0] for left in (0, -4))
    stayed = after[:, 0] > 0.3
    assert 0.7 < stayed.mean() < 0.9
    assert after[stayed] == pytest.approx(before[stayed])


def test_both_halves_use_the_entrances_equally_and_stay_their_side_of_a_wall(rooms):
    doors = np.array([(3.6, 5, 0), (15, 1, 0)])
    starts = starts_in(rooms, 64, *map(tuple, doors))[:, 0]
    near = np.linalg.norm(starts[:, None] - doors, axis=2) <= 1.5
    assert near[::2].sum(axis=0).tolist() == near[1::2].sum(axis=0).tolist() == [16, 16]
    assert starts[near[:, 0], 0].max() < 4 and starts[near[:, 1], 1].max() < 2


@pytest.mark.parametrize("spacing", [0.25, 1.0])
def test_floor_that_no_entrance_reaches_has_no_value(divided, spacing):
    found = arrival_map(divided, MapSettings(spacing, 8), entrances=Entrances(((9.6, 3, 0),)))
    for values in found.layers.values():
        assert (np.isnan(values) == (found.grid.points[:, 0] > 10)).all()
    assert -1 <= found.facts["agreement"] <= 1


@pytest.mark.parametrize("place", [(40, 3, 0), (5, 3, 9), (np.nan, 3, 0), (5, 3)])
def test_an_entrance_off_the_floor_is_named(divided, place):
    with pytest.raises(InputError, match="Entrance 2"):
        arrival_map(divided, entrances=Entrances(((1, 1, 0), place)))


def test_means_errors_and_agreement_are_the_textbook_ones(divided):
    grid, random = divided.grid(0.25), np.random.default_rng(0)
    cells = np.arange(len(grid.points))
    looks = random.exponential(size=(30, 2, len(cells)))
    looks = np.where(random.random((30, 1, len(cells))) < 0.7, looks, np.nan)
    tally = Tally(grid, grid, cells >= 0)
    for each in looks:
        seen = np.flatnonzero(np.isfinite(each[0]))
        tally.add(Visit(seen, each[:, seen]))
    found, overall = tally.cell_map(), looks.mean(axis=1)
    for name, values in (("surprise", overall), ("imb", looks[:, 0]), ("amb", looks[:, 1])):
        error = np.nanstd(values, axis=0, ddof=1) / np.sqrt(np.isfinite(values).sum(axis=0))
        assert found.layers[name] == pytest.approx(np.nanmean(values, axis=0))
        assert found.layers[f"{name}_se"] == pytest.approx(error)
    halves = spearmanr(np.nanmean(overall[::2], axis=0), np.nanmean(overall[1::2], axis=0))
    assert found.facts == pytest.approx({"visitors": 30, "agreement": halves.statistic})


def test_cells_where_nobody_looked_are_filled_from_their_own_region(divided):
    grid = divided.grid(0.25)
    cells = Starts(grid, 0, Entrances()).of(0)
    tally = Tally(grid, grid, grid.region >= 0)
    tally.add(Visit(cells, np.array([grid.region[cells] + 1.0] * 2)))
    assert tally.cell_map().layers["surprise"] == pytest.approx(grid.region + 1.0)


def test_spearman_shares_tied_ranks():
    a, b = np.random.default_rng(0).integers(4, size=(2, 50))
    assert spearman(a, a + b) == pytest.approx(spearmanr(a, a + b).statistic)
    assert np.isnan(spearman(a, 0 * b))


@pytest.mark.parametrize("spacing", [0.25, 1.0])
def test_the_standard_error_is_the_spread_between_seeds(rooms, spacing):
    maps = [arrival_map(rooms, MapSettings(spacing, 24, seed)).layers for seed in range(10)]
    spread = np.var([each["surprise"] for each in maps], axis=0, ddof=1).mean() ** 0.5
    stated = np.mean([each["surprise_se"] ** 2 for each in maps]) ** 0.5
    assert 0.8 < stated / spread < 1.4


def test_drafts_are_whole_maps_that_settle(rooms):
    drafts = []
    with receiving(lambda draft: drafts.append(draft())):
        final = arrival_map(rooms)
    assert [each.facts["visitors"] for each in drafts] == list(range(1, 65))
    assert np.isfinite(drafts[0].layers["surprise"]).all()
    assert "agreement" not in drafts[0].facts and np.isnan(drafts[0].layers["surprise_se"]).all()
    assert drafts[3].facts["agreement"] < final.facts["agreement"]
    assert drafts[7].layers["surprise_se"].mean() > 2 * final.layers["surprise_se"].mean()
    assert (
        arrival_map(rooms, MapSettings(visitors=8)).layers["imb"] == drafts[7].layers["imb"]
    ).all()


def assert_invariant(building):
    found = likeness(building)
    assert found["Another seed"][0] >= 0.95
    assert all(rank >= 0.9 and abs(change) < 0.05 for rank, change in found.values()), found


def test_the_map_belongs_to_the_building(rooms):
    assert_invariant(rooms)


def test_the_map_belongs_to_the_hospital(shared):
    assert_invariant(open_building(shared / "reference" / "hospital.dxf"))


def test_passing_over_faded_units_changes_nothing(rooms):
    memory = MemorySettings(forget=1)
    outlines = plain.outlines_of(sight_of(rooms).rays(random_tour(rooms, steps=500)))
    vectors = np.random.default_rng(0).normal(size=(500, 3))
    vectors[450] = vectors[3] = 30  # only a long faded unit is anywhere near
    found = AssociativeMemory(memory).present(outlines, vectors)
    imb, amb = plain.rules(memory)
    assert found["imb"] == pytest.approx(plain.walk(plain.spectra_of(outlines), *imb), abs=1e-3)
    assert found["amb"] == pytest.approx(plain.walk(vectors, *amb), abs=1e-9)
