import csv
import json

import made
import numpy as np
import pytest
from click.testing import CliRunner
from made_tracks import LAP, rows, walk, write
from scipy import stats

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.study.file import StudyFile
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing
from sightwalk.core.tracks import Track, Tracks, TrackSettings
from sightwalk.core.tracks.looks import looks_along

EVERY_LOOK = {"skip_first": 0, "skip_last": 0}


@pytest.fixture(scope="module")
def house():
    return made.building(made.two_rooms())


def straight(stop=None, turn=(), skip=None, gap=None):
    """30 m along x at 1.4 m/s, with a row every 0.1 m. At `stop` it takes 3 s, and may turn."""
    x = np.sort(np.r_[np.arange(301) / 10, [stop] * 3 if stop else []])
    steps = np.diff(x, prepend=-1)
    headings = np.zeros(len(x))
    headings[np.flatnonzero(steps == 0)[: len(turn)]] = turn
    times, points = np.where(steps, steps / 1.4, 1).cumsum(), np.outer(x, [1, 0, 0])
    return Track("A", "A", times, points, headings, x == skip, x[:-1] == gap)


def where(track, response, value=1, **settings):
    looks = looks_along(track, 0.6, TrackSettings(**EVERY_LOOK | settings))
    found = np.isclose(looks.responses[response], value, equal_nan=True)
    return looks.points[found, 0].round(1).tolist()


def test_the_looks_within_a_stretch_before_a_stop_pause_at_any_usual_pace():
    assert where(straight(10), "pause") == [8.4, 9.0, 9.6]
    assert where(straight(10), "pause", pause_time=4.4) == where(straight(), "pause") == []
    assert len(where(straight(), "pause", pause_time=1.2)) == 48


def test_looking_round_is_the_angle_swept_even_if_one_turns_back():
    assert where(straight(10, (50, -50)), "look_round") == [8.4, 9.0, 9.6]
    assert where(straight(10, (40, -40, 40)), "look_round") == []


def test_looks_are_left_out_at_the_ends_round_a_mark_and_before_a_gap():
    unscored = where(straight(skip=10), "pause", np.nan, skip_first=2, skip_last=4, skip_margin=1)
    assert unscored == [0, 0.6, 9.0, 9.6, 10.2, 10.8, 28.2, 28.8, 29.4, 30]
    assert where(straight(gap=10), "pause", np.nan)[:4] == [8.4, 9.0, 9.6, 28.3]


def test_scores_are_each_person_s_pairs_in_order_with_student_s_interval(house, tmp_path):
    people = {f"P{n}": walk([8 + n, 20 + 2 * n], start=n) for n in range(4)} | {"Never": walk()}
    found = sw.score_tracks(house, write(tmp_path / "a.csv", rows(people)), **EVERY_LOOK)
    looks, table = found.looks, list(zip(*found.scores.values(), strict=True))
    assert len(table) == 12
    for response, predictor, *scores, count, _ in table:
        aucs = []
        for name in people:
            own = looks["subject"] == name
            hits, misses = (looks[predictor][own & (looks[response] == n)] for n in (1, 0))
            aucs += [(np.sign(hits[:, None] - misses).mean() + 1) / 2] if len(hits) else []
        interval = stats.ttest_1samp(aucs, 0).confidence_interval()
        assert scores == pytest.approx(np.clip([np.mean(aucs), *interval], 0, 1))
        assert count == len(aucs) == (4 if response == "pause" else 5)

    own = {name: values[looks["subject"] == "P1"] for name, values in looks.items()}
    steps = np.column_stack([own[axis] for axis in "xyz"])
    for name, view in (
        ("surprise", "around"),
        *((f"surprise_{v}", v) for v in ("ahead", "volume")),
    ):
        nats = sw.walk_surprise(house, steps, sw.MemorySettings(view=view), own["heading"])[
            "surprise"
        ]
        assert own[name][2:] == pytest.approx((nats[2:] + nats[1:-1] + nats[:-2]) / 3, abs=1e-5)
    first = sw.score_tracks(house, write(tmp_path / "b.csv", rows({"A": walk()}))).looks
    assert first["short_ahead"][:3] == pytest.approx([-3, -2.7, -2.4], abs=1e-4)
    area = sw.measure(house, steps[:1], "area")["area"][0]
    assert own["small_area"][0] == pytest.approx(-np.log(area), abs=0.02)


def test_random_pauses_score_a_half_and_those_past_the_door_favour_change(house, tmp_path):
    def scores(stops):
        people = {n: walk(stops(), laps=4) for n in range(24)}
        table = sw.score_tracks(house, write(tmp_path / "a.csv", rows(people))).scores
        paused = table["response"] == "pause"
        return dict(zip(table["predictor"][paused], table["auc"][paused], strict=True))

    random = np.random.default_rng(0)
    chance = scores(lambda: random.integers(0, 8 * LAP, 10) / 2)
    assert list(chance.values()) == pytest.approx([0.5] * 6, abs=0.04)
    assert scores(lambda: np.round(2 * (7 + LAP * np.arange(4))) / 2)["area_change"] > 0.75


def test_layers_count_the_tracks_nearby_but_not_through_a_wall(house, tmp_path):
    t = np.arange(11) / 2
    down = np.interp(t, [0, 1, 4, 5], [3.6, 2.6, 2.6, 0.4])
    people = {"A": (t, 3.6 + 0 * t, down), "B": (t, 3.6 + 0 * t, 3.6 - 0.64 * t)}
    file = write(tmp_path / "a.csv", rows(people), "subject,t,x,y")
    cells = sw.map_of(house, "track_pause", tracks=file, pause_time=3, **EVERY_LOOK).table()

    def at(x, y):
        cell = np.hypot(cells["x"] - x, cells["y"] - y).argmin()
        return [cells[f"track_{name}"][cell] for name in ("footfall", "pause", "look_round")]

    assert at(3.6, 3.7) == pytest.approx([2, 50, np.nan], nan_ok=True)
    assert at(4.35, 3.5)[0] == at(2.3, 3.5)[0] == 0 < at(4.35, 1.85)[0]


def test_a_study_keeps_tracks_and_their_map_and_the_command_scores_them(house, tmp_path):
    file = write(tmp_path / "a.csv", rows({"=A": walk([12]), "B": walk([20])}))
    study = Study(scene=house.scene).having(house.settings).having(Spacing(1))
    study, analysis = study.having(read_tracks([file], house)[0]), ANALYSES["tracks"]
    cells = analysis.run(house, study)
    record = MapRecord("tracks", analysis.inputs(study), 1, cells.grid.points, cells.layers)
    sw.save_study(path := tmp_path / "a.sightwalk", StudyFile(study, (record,)))
    saved = sw.open_study(path)
    assert saved.study.get(Tracks) == study.get(Tracks)
    assert saved.maps[0].settings == analysis.inputs(saved.study)

    def run(*more):
        done = CliRunner().invoke(main, ["tracks", str(path), *map(str, more)])
        assert done.exit_code == 0, done.output
        table = csv.DictReader(done.stdout.splitlines())
        return {row["predictor"]: row["auc"] for row in table if row["response"] == "pause"}

    around, ahead = run(), run(file, "--view", "ahead", "--looks", tmp_path / "looks.csv")
    assert (ahead["surprise"], ahead["surprise_around"]) == (
        around["surprise_ahead"],
        around["surprise"],
    )
    assert (tmp_path / "looks.csv").read_text().splitlines()[1].startswith("'=A,")
    told = json.loads((tmp_path / "looks.csv.json").read_text())["settings"]["tracks"]
    assert told["files"] == ["a.csv"] and len(str(told)) < 200
