import made
import numpy as np
import pytest
from made_tracks import rows, walk, write

import sightwalk as sw
from sightwalk.core.evidence.track_files import read_tracks

ROWS = rows({"Ann": walk([10]), "Bo": walk([20], start=3)})
HEADER = "subject,t,x,y,heading"


@pytest.fixture(scope="module")
def house():
    return made.building(made.two_rooms())


@pytest.fixture
def read(house, tmp_path):
    def read(rows=ROWS, header=HEADER, building=house):
        tracks, notes = read_tracks([write(tmp_path / "a.csv", rows, header)], building)
        return tracks.tracks, " ".join(notes)

    return read


def with_times(spell):
    return [[who, spell(t), *rest] for who, t, *rest in ROWS]


def clock(seconds):
    return f"{seconds // 3600 % 24:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:04.1f}"


SAME = {
    "title and other names": (ROWS, "Tuesday's visit\n\nParticipant ID,Time (s),X,Y,Yaw"),
    "shuffled": ([ROWS[n] for n in np.random.default_rng(0).permutation(len(ROWS))], HEADER),
    "newest first": (ROWS[::-1], HEADER),
    "each row twice": ([row for row in ROWS for _ in "ab"], HEADER),
    "milliseconds": (with_times(lambda t: 1.7e12 + 1000 * t), "subject,t (ms),x,y,heading"),
    "a clock": (with_times(lambda t: clock(50_000 + t)), HEADER),
    "past midnight": (with_times(lambda t: clock(86_390 + t)), HEADER),
    "a stopwatch": (with_times(lambda t: clock(t)[3:]), HEADER),
    "whole seconds": (with_times(int), HEADER),
    "ISO": (with_times(lambda t: f"2024-02-01T{clock(t)}+01:00"), HEADER),
    "past noon": (
        with_times(lambda t: f"1/2/2024 {clock(43_190 + t)} {'PM' if t >= 10 else 'AM'}"),
        HEADER,
    ),
    "millimetres": (
        [[s, t, round(1000 * x), round(1000 * y), h] for s, t, x, y, h in ROWS],
        "subject,t,x (mm),y (mm),heading",
    ),
    "compass": ([[*row[:4], (90 - row[4]) % 360] for row in ROWS], HEADER),
    "radians": ([[*row[:4], np.radians(row[4])] for row in ROWS], HEADER),
    "a headset's z": ([[*row, 1.65] for row in ROWS], HEADER + ",z"),
}


@pytest.mark.parametrize("variant", SAME)
def test_tracks_read_the_same_however_they_are_saved(read, variant):
    (clean, notes), (tracks, _) = read(), read(*SAME[variant])
    assert not notes and [track.name for track in tracks] == ["Ann", "Bo"]
    assert clean[0].times.tolist() == walk([10])[0].tolist()
    for ours, theirs in zip(clean, tracks, strict=True):
        assert theirs.times == pytest.approx(ours.times)
        assert theirs.points == pytest.approx(ours.points, abs=0.01)
        assert np.cos(np.radians(theirs.headings - ours.headings)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([[s, t, 1000 * x, 1000 * y, h] for s, t, x, y, h in ROWS], r'fit as mm: write "x \(mm\)"'),
        ([[s, t, x, -y, h] for s, t, x, y, h in ROWS], "fit with y negated"),
        ([[s, t, x + 500, y + 90, h] for s, t, x, y, h in ROWS], "does not fit this building"),
        (with_times(lambda t: 1000 * t), r"t \(ms\)"),
        (with_times(lambda t: "1/2/2024 10:15"), "line 2 .* Give the seconds"),
        ([["Ann", *row[1:]] for row in ROWS], 'starts again for "Ann"'),
        ([[n, *row[1:]] for n, row in enumerate(ROWS)], "nobody walks"),
    ],
)
def test_what_cannot_be_people_in_this_building_is_refused_with_its_cause(read, table, cause):
    with pytest.raises(sw.InputError, match=cause):
        read(table)


def test_tracks_through_the_walls_of_another_plan_are_said_not_to_fit(read):
    tracks, notes = read([[s, t, x, y + 0.8, h] for s, t, x, y, h in ROWS])
    assert "may not fit this building" in notes and tracks[0].gaps.sum() == 4


def test_lost_and_stray_points_are_left_out_and_a_silence_is_a_gap(read):
    table = [list(row) for row in ROWS]
    table[3][2:4], table[5][2:4] = ("", ""), (40, 40)
    del table[9:19]
    (ann, _), notes = read(table)
    assert "no x or y are left out (1)" in notes and "floor are left out (1 of" in notes
    assert ann.times[1:][ann.gaps].tolist() == [9.5] and ann.points[:, 0].max() <= 7


def test_a_person_is_the_same_in_every_file_and_trial_and_a_file_counts_once(house, tmp_path):
    first = write(
        tmp_path / "a.csv", [["Ann", *row] for row in ROWS], "subject,trial,t,x,y,heading"
    )
    second = write(tmp_path / "Ann.csv", [row[1:4] for row in rows({"": walk()})], "t,x,y")
    tracks, notes = read_tracks([first, second, first], house)
    assert tracks.summary == "3 tracks of 1 person" and "counts once" in notes[-1]
    assert [track.has_headings for track in tracks.tracks] == [True, True, False]


@pytest.mark.parametrize("error", [0.04, 0.15])
def test_a_tracker_s_jitter_is_no_walking(read, error):
    t = np.arange(0, 30, 0.1)
    noise = np.random.default_rng(0).normal(0, error, (2, len(t)))
    x, y = np.interp(t, [0, 1, 29, 30], [1, 2, 2, 3]) + noise[0], 2 + noise[1]
    (track,), _ = read(rows({"Ann": (t, x, y)}), "subject,t,x,y")
    assert track.walked[-1] < 2.6 < 20 < np.hypot(np.diff(x), np.diff(y)).sum()


def test_a_table_of_walls_keeps_the_unit_that_it_names(shared):
    assert sw.open_building(shared / "behaviour/walkers/map2_walls.csv").metres_per_unit == 1
