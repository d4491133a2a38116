"""Tracks from tables, as trackers and people save them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.rooms.room import unique
from sightwalk.core.errors import InputError
from sightwalk.core.evidence import track_fit
from sightwalk.core.formats.table_numbers import NO_VALUE
from sightwalk.core.formats.table_times import DAY
from sightwalk.core.formats.tables import STOREY_SYNONYMS, read_table
from sightwalk.core.surprise.polylines import MAX_METRES
from sightwalk.core.tracks import Track, Tracks
from sightwalk.core.tracks.looks import STRETCH
from sightwalk.core.work import checkpoint

_SYNONYMS = {
    "subject": (
        *(f"{who}{end}" for who in ("subject", "participant", "person") for end in ("", " id")),
        *(f"{who}{end}" for who in ("visitor", "user", "track") for end in ("", " id")),
        *("id", "name"),
    ),
    "trial": ("visit", "session", "run", "date"),
    "t": ("time", "timestamp", "seconds", "datetime"),
    "heading": ("yaw", "facing"),
    "storey": STOREY_SYNONYMS,
    "skip": ("exclude",),
}
_NO, _YES = {"0", "false", "no", "n", *NO_VALUE}, {"1", "true", "yes", "y", "x"}
_NEW_VISIT = 3600.0  # s
_JITTER = 0.3, 1.0
"""The least and most metres within which a track is smoothed, as its tracker is steady or not."""


def read_tracks(
    paths: Iterable[str | Path],
    building: Building,
    storey: int | None = None,
    known: Tracks | None = None,
) -> tuple[Tracks, list[str]]:
    """The `known` tracks and those in all the files, with notes on what was assumed or left out.

    A subject is the same person in every file. A row with neither z nor storey is on `storey`.
    """
    files, notes, known = [Path(path) for path in paths], [], known or Tracks()
    tracks = {track.digest: track for track in known.tracks}
    for path in files:
        table = read_table(
            path,
            ("t", "x", "y"),
            ("subject", "trial", "z", "storey", "heading", "skip"),
            text=("subject", "trial", "skip"),
            lengths=("x", "y", "z"),
            angles=("heading",),
            times=("t",),
            patchy=("x", "y"),
            synonyms=_SYNONYMS,
        )
        remarks: list[str] = []
        for track in _tracks_in(path, table, building, storey, remarks, tracks.values()):
            if tracks.setdefault(track.digest, track) is not track:
                remarks.append("a track that was read already counts once.")
        notes += [f"{path.name}: {remark}" for remark in dict.fromkeys(remarks)]
    if not tracks:
        raise InputError("There are no tracks. Name at least one file.")
    return Tracks(tuple(tracks.values()), (*known.files, *(path.name for path in files))), notes


def _tracks_in(
    path: Path,
    table: Table,
    building: Building,
    storey: int | None,
    notes: list[str],
    others: Iterable[Track],
) -> list[Track]:
    count = len(table["t"])
    if "subject" not in table:
        notes.append('there is no column "subject", so it is taken to hold one person.')
    who = table.get("subject", np.full(count, path.stem))
    if (who == "").any():
        raise InputError(f"{path.name}: some rows have no subject. Name one in every row.")
    skipped = _flags(path, table.get("skip", np.full(count, "")))
    points = track_fit.on_floor(path, table, building, storey, notes)
    visits = list(_visits(path, table, who, points, skipped))
    recorded = table.get("heading", np.full(count, np.nan))
    headings = track_fit.as_degrees(recorded, points, [rows for rows, *_ in visits], notes)

    tracks, taken, crossings = [], {track.name for track in others}, 0
    for number, (rows, times, marks) in enumerate(visits):
        checkpoint("Reading the tracks", number / len(visits))
        through = track_fit.through_walls(building, points[rows])
        gaps = through | _leaps(times, points[rows])
        crossings += int(through.sum())
        subject, trial = str(who[rows[0]]), table["trial"][rows[0]] if "trial" in table else ""
        taken.add(name := unique(f"{subject}, {trial}" if trial else subject, taken))
        places, facing = _steadied(times, points[rows], gaps), _unwound(times, headings[rows])
        tracks.append(Track(subject, name, times, places, facing, marks, gaps))
    tracks = [track for track in tracks if track.walked[-1] >= STRETCH]
    if not tracks:
        raise InputError(
            f"{path.name}: nobody walks {STRETCH} m on the floor. Check the unit of x and y, and "
            "that each person has one subject in all their rows."
        )
    if max(track.walked[-1] for track in tracks) > MAX_METRES:
        raise InputError(
            f"{path.name}: a track is over {MAX_METRES // 1000} km. Split it by trial."
        )
    if short := len(visits) - len(tracks):
        notes.append(f"tracks under {STRETCH} m long are left out ({short:,}).")
    track_fit.check(path, tracks, crossings, notes)
    return tracks


def _flags(path: Path, cells: Array) -> Array:
    spellings, which = np.unique(cells, return_inverse=True)
    words = [word.lower().removesuffix(".0").removesuffix(",0") for word in spellings.tolist()]
    for word in set(words) - _NO - _YES:
        raise InputError(
            f'{path.name} has "{word[:40]}" for skip. Write 1 to leave a row out, or 0.'
        )
    return np.isin(words, list(_YES))[which]


def _visits(
    path: Path, table: Table, who: Array, points: Array, skipped: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """Each visit's rows on the floor in order of time, their seconds and which are skipped."""
    keys = np.column_stack([_ranks(who), _ranks(table.get("trial", who))]) @ (len(who), 1)
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        times = table["t"][rows]
        if (np.diff(times) < 0).sum() > 4 * (np.diff(times) > 0).sum():  # the newest comes first
            rows, times = rows[::-1], times[::-1]
        if np.ptp(times) > DAY - _NEW_VISIT and times.min() >= 0 and times.max() < DAY:
            times = np.where(times < DAY / 2, times + DAY, times)  # a clock has passed midnight
        by_time = np.argsort(times, kind="stable")
        if _length(points[rows[by_time]]) > 2 * _length(points[rows]) + STRETCH:
            raise InputError(
                f'{path.name}: the time starts again for "{who[rows[0]]}". Tell the visits apart '
                'in a column "trial", or the people in a column "subject".'
            )
        rows, times = rows[by_time], times[by_time]
        is_tied, has_moved = np.diff(times) == 0, (np.abs(np.diff(points[rows], axis=0)) > 0).any(1)
        is_coarse = (is_tied & has_moved).any()  # or else a row at the same time is a copy
        kept = np.r_[True, ~is_tied | is_coarse] & np.isfinite(points[rows, 0])
        marks = np.diff(skipped[rows].cumsum()[kept], prepend=0) > 0  # a dropped row's passes on
        rows, times = rows[kept], times[kept]
        starts = np.diff(times, prepend=-np.inf) > max(_NEW_VISIT, 100 * _tick(times))
        for part in starmap(slice, pairwise([*np.flatnonzero(starts), len(rows)])):
            yield rows[part], _spread(np.round(times[part] - times[part][0], 6)), marks[part]


def _ranks(names: Array) -> Array:
    """In the order that people expect, with P9 before P10."""
    distinct, which = np.unique(names, return_inverse=True)
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name) for name in distinct]
    return np.argsort(np.argsort(padded))[which]


def _length(points: Array) -> float:
    steps = np.diff(points[np.isfinite(points[:, 0])], axis=0)
    return float(np.linalg.norm(steps, axis=1).sum())


def _tick(times: Array) -> float:
    """The usual time from one row to the next."""
    steps = np.diff(np.unique(times))
    return float(np.median(steps)) if len(steps) else 1.0


def _spread(times: Array) -> Array:
    """Rows that share a time, as under a clock of whole seconds, share its tick evenly."""
    moments, first, which, counts = np.unique(times, True, True, True)
    room = np.minimum(np.diff(moments, append=np.inf), _tick(times))
    return times + (np.arange(len(times)) - first[which]) * (room / counts)[which]


def _leaps(times: Array, points: Array) -> Array:
    """Long steps after a silence of the tracker, or far too quick to be walked."""
    seconds, metres = np.diff(times), np.linalg.norm(np.diff(points, axis=0), axis=1)
    if not metres.any():
        return metres > 0
    is_quick = metres > 10 * track_fit.usual_speed(seconds, metres) * seconds
    return (metres > STRETCH) & (is_quick | (seconds > 5 * _tick(times)))


def _steadied(times: Array, points: Array, gaps: Array) -> Array:
    """Without the jitter of a tracker, which would make standing look like walking."""
    places, radius = points[:, 0] + 1j * points[:, 1], _JITTER[0]
    if len(times) > 2 and _tick(times) <= 0.5:  # too often for a walker's own turns to show
        between = [np.interp(times[1::2], times[::2], places[::2]), places[1::2]]
        radius = np.clip(4 * np.median(np.abs(np.subtract(*between))), *_JITTER)
    is_long = gaps | (np.abs(np.diff(places)) >= radius)
    kept, anchor = np.r_[is_long, True] | np.r_[True, is_long], complex(np.inf)
    for row, place in enumerate(places.tolist()):
        if abs(place - anchor) >= radius:
            kept[row], anchor = True, place
    return np.column_stack([np.interp(times, times[kept], axis[kept]) for axis in points.T])


def _unwound(times: Array, headings: Array) -> Array:
    known = np.isfinite(headings)
    if known.mean() < 0.5:
        return np.full(len(times), np.nan)
    return np.interp(times, times[known], np.unwrap(headings[known], period=360))
