import csv
import io

import made
import numpy as np
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core import work
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_sheet
from sightwalk.core.isovist import sight_of
from sightwalk.core.layers import settling
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, random_tour, walk_surprise
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.calibration import calibrate
from sightwalk.core.surprise.walk_results import smoothed, walk_results


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return made.write_obj(tmp_path_factory.mktemp("rooms") / "$a^$ rooms.obj", made.two_rooms())


@pytest.fixture(scope="module")
def rooms(model):
    return building_of(Study(scene=open_scene(str(model))))


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


@pytest.mark.parametrize("rate", [0, 0.05])
def test_each_cell_scores_as_the_next_step_of_the_walk(rooms, rate):
    steps, memory = random_tour(rooms, 30), MemorySettings(forget=rate)
    found = after_walk_map(rooms, steps, memory=memory)
    for cell in range(0, len(found.grid.points), 17):
        walk = walk_surprise(rooms, np.vstack([steps, found.grid.points[cell]]), memory)
        for layer in ("imb", "amb", "surprise"):
            assert found.layers[f"after_{layer}"][cell] == pytest.approx(walk[layer][-1], abs=1e-4)


def test_the_map_does_not_depend_on_threads(rooms, monkeypatch):
    steps, maps = random_tour(rooms, 30), []
    for count in (1, 3):
        monkeypatch.setattr(work, "_threads", count)
        maps.append(after_walk_map(rooms, steps).layers)
    np.testing.assert_equal(*maps)


def test_calibration_matches_brute_force(rooms):
    steps = random_tour(rooms, 12)
    shapes = sight_of(rooms).rays(steps) * np.exp(1j * np.radians(np.arange(360)))
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    sides = shapes, shapes[:, ::-1].conj()
    overlaps = [np.roll(side, k, axis=1) @ shapes.conj().T for side in sides for k in range(360)]
    distances = 1 - np.abs(overlaps).max(axis=0) ** 2
    sums, spreads = distances.sum(axis=1), distances.std(axis=1)
    found = calibrate(rooms, steps, MemorySettings(forget=0.1, amb_best=0.6))
    expected = *np.percentile(sums, [95, 50]) / sums.max(), spreads.min() / spreads.max(), 0.1, 0.6
    given = found.imb_best, found.imb_average, found.max_radius, found.forget, found.amb_best
    assert given == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("count", [1, 2, 9])
def test_standing_still_cannot_calibrate(rooms, count):
    with pytest.raises(InputError, match="too few different views"):
        calibrate(rooms, np.tile([2.0, 2, 0], (count, 1)))


def test_results_are_the_walk_with_and_without_forgetting(rooms):
    steps = random_tour(rooms, 60)
    results = walk_results(rooms, steps, MemorySettings(forget=0.2))
    np.testing.assert_equal(results.keeping, walk_surprise(rooms, steps))
    np.testing.assert_equal(results.forgetting, walk_surprise(rooms, steps, results.memory))
    surprise = results.keeping["surprise"]
    assert (results.memory.forget, results.most[0].step) == (0.2, surprise.argmax())
    assert all(p.step > 0 and surprise[p.step] <= np.median(surprise[1:]) for p in results.least)
    assert smoothed(np.full(5, 2.0), 4) == pytest.approx(np.full(5, 2))


@pytest.mark.parametrize(
    ("count", "name", "start"),
    [(1, "a.png", b"\x89PNG"), (3, "a.SVG", b"<?xml"), (40, "a.pdf", b"%PDF")],
)
def test_the_sheet_is_written_for_any_walk(rooms, tmp_path, count, name, start):
    export_sheet(tmp_path / name, rooms, random_tour(rooms, count), MemorySettings())
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_word_follows_the_agreement():
    words = [settling({"visitors": 8, "agreement": a}).split(":")[0] for a in (0.949, 0.9, 0.5)]
    assert words == ["Settled", "Nearly settled", "Not settled"]
    assert (settling({}), settling({"visitors": 1})) == ("", "Agreement unknown with 1 visitor")


def test_the_command_maps_after_a_calibrated_walk(model, rooms):
    result = run("map", model, "--after-walk", "--steps", 20, "--calibrate", "--forget", 0.05)
    steps = random_tour(rooms, 20)
    memory = calibrate(rooms, steps, MemorySettings(forget=0.05))
    found = [float(row["imb"]) for row in csv.DictReader(io.StringIO(result.stdout))]
    expected = after_walk_map(rooms, steps, memory=memory).layers["after_imb"]
    assert found == pytest.approx(expected, abs=1e-3)
    assert f"best match {memory.imb_best}" in result.stderr


def test_the_command_starts_visitors_at_entrances(model):
    ways = ["--entrance", "1,1"], ["--entrance", "1,1,0"], []
    flat, full, anywhere = (run("map", model, "--visitors", 4, *each) for each in ways)
    assert flat.stdout == full.stdout != anywhere.stdout
    assert "halves of 4 visitors agree" in flat.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("map --tour", "Add --after-walk"),
        ("map --after-walk --entrance 1,1", "cannot be used together"),
        ("map --after-walk --layer imb_se", "no standard error"),
        ("map --entrance 1", "needs 2 or 3"),
        ("map --entrance 90,90", "no mapped floor"),
        ("walk --calibrate --imb-best 0.8", "cannot be used together"),
        ("walk --sheet a.csv", ".pdf"),
    ],
)
def test_the_commands_refuse_with_the_cause(model, flags, cause):
    result = run(*flags.split(), model)
    assert result.exit_code
    assert cause in result.stderr
