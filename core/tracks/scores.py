"""How well surprise and its plain rivals tell where people pause and look round."""

from contextvars import Context
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Results, Table, ranks_of
from sightwalk.core.building import Building
from sightwalk.core.isovist import sight_of
from sightwalk.core.memory.associative import AHEAD, AROUND, VOLUME
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, WalkSettings
from sightwalk.core.surprise.remembered import checked_steps, remember_views
from sightwalk.core.surprise.views import headings_along, rays_ahead, views_at, views_of_rays
from sightwalk.core.tracks.looks import RESPONSES, TrackSettings, looks_along
from sightwalk.core.tracks.recorded import Track, Tracks
from sightwalk.core.work import in_parallel

RIVALS = {
    "small_area": "Small area in view",
    "area_change": "Change in area",
    "short_ahead": "Short way ahead",
}
NEEDS = Tracks, TrackSettings, WalkSettings, MemorySettings
RECENT = 3
"""A predictor is its mean over this many looks, the present one included."""


class Estimate(NamedTuple):
    """A mean over people, with its 95% interval."""

    mean: float
    low: float
    high: float


class TrackScores(NamedTuple):
    scores: Table
    looks: Table
    notes: list[str]


def score(building: Building, study: Study) -> TrackScores:
    """Of the study's tracks, each of which starts with an empty memory."""

    def measure(track: Track) -> Table:
        return Context().run(_looks, building, study, track)  # unwatched: progress is by track

    tables = list(in_parallel("Following the tracks", measure, study.get(Tracks).tracks))
    groups = building.settings, building.edits, *building.known_doubts, *map(study.get, NEEDS)
    looks = Results(joined(tables), *groups)
    scores, notes = scores_of(looks)
    return TrackScores(Results(scores, *groups), looks, notes)


def joined(tables: list[Table]) -> Table:
    return {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}


def views_scored(chosen: str) -> dict[str, str]:
    """Each view's predictor. As everywhere, `surprise` itself is in the view that is chosen."""
    return {"surprise" + f"_{view}" * (view != chosen): view for view in (AROUND, AHEAD, VOLUME)}


def labels_of(chosen: str) -> dict[str, str]:
    words = {AROUND: "all round", AHEAD: "ahead", VOLUME: "with height"}
    return {name: f"Surprise {words[view]}" for name, view in views_scored(chosen).items()} | RIVALS


def _looks(building: Building, study: Study, track: Track) -> Table:
    looks = looks_along(track, study.get(WalkSettings).stride, study.get(TrackSettings))
    points, count, memory = (
        checked_steps(looks.points),
        len(looks.points),
        study.get(MemorySettings),
    )
    rays = sight_of(building).rays(points)
    seen = {
        AROUND: views_of_rays(rays),
        AHEAD: views_of_rays(rays_ahead(rays, looks.headings, memory)),
        VOLUME: views_at(building, points, replace(memory, view=VOLUME)),
    }
    found = {
        name: remember_views(points, seen[view], replace(memory, view=view)).table()["surprise"]
        for name, view in views_scored(memory.view).items()
    }
    # The way by which one came, since the next step is part of what is to be predicted.
    going = headings_along(points)[np.maximum(np.arange(count) - 1, 0)].round().astype(int) % 360
    log_area = np.log(seen[AROUND].area)
    rivals = -log_area, np.abs(np.diff(log_area, prepend=log_area[0])), -rays[range(count), going]
    found |= dict(zip(RIVALS, rivals, strict=True))
    return {
        "subject": np.full(count, track.subject),
        "track": np.full(count, track.name),
        "t": looks.times,
        **dict(zip("xyz", points.T, strict=True)),
        "heading": looks.headings,
        **looks.responses,
        **{name: _recent(found[name]) for name in found},
    }


def _recent(values: Array) -> Array:
    sums = np.convolve(values, np.ones(RECENT))[: len(values)]
    # Rounded, so that like views tie and are not ranked by their rounding errors.
    return np.round(sums / np.minimum(np.arange(len(values)) + 1, RECENT), 6)


def auc(values: Array, happened: Array) -> float:
    """The chance that a look with the response has a higher value than one without. Ties halve."""
    hits, misses = int(happened.sum()), int((~happened).sum())
    return float(ranks_of(values)[happened].sum() - hits * (hits + 1) / 2) / (hits * misses)


def aucs_by_person(looks: Table, response: str) -> Table:
    """For each predictor, the AUC of each person who has looks with the response and without."""
    rows = np.flatnonzero(np.isfinite(looks[response]))
    person, happened = (
        np.unique(looks["subject"][rows], return_inverse=True)[1],
        looks[response] > 0,
    )
    people = np.split(rows[np.argsort(person, kind="stable")], np.bincount(person).cumsum()[:-1])
    people = [own for own in people if 0 < happened[own].sum() < len(own)]
    return {
        name: np.array([auc(looks[name][own], happened[own]) for own in people])
        for name in looks
        if name.startswith("surprise") or name in RIVALS
    }


def estimate(values: Array) -> Estimate:
    """By Student's t. One person gives no interval."""
    from scipy.special import stdtrit

    count, mean = len(values), float(values.mean()) if len(values) else np.nan
    half = stdtrit(count - 1, 0.975) * values.std(ddof=1) / count**0.5 if count > 1 else np.nan
    return Estimate(mean, mean - half, mean + half)


def scores_of(looks: Table) -> tuple[Table, list[str]]:
    """A row for each response and predictor, and a sentence on each response."""
    rows, notes = [], []
    for response in RESPONSES:
        aucs = aucs_by_person(looks, response)
        notes.append(f"{RESPONSES[response]}: {_verdict(looks[response], aucs)}")
        for name, each in aucs.items():
            if len(each):
                limits = np.clip(estimate(each), 0, 1)
                rows.append((response, name, *limits, len(each), (each > 0.5).sum()))
    names = "response", "predictor", "auc", "low", "high", "people", "above_chance"
    return {name: np.array([row[n] for row in rows]) for n, name in enumerate(names)}, notes


def _verdict(happened: Array, aucs: Table) -> str:
    """The best surprise against the best rival, person by person."""
    counted, people = happened[np.isfinite(happened)], len(aucs["surprise"])
    if not len(counted):
        return "no look can be scored. Tracks may be too short, and turning needs a heading."
    found = f"{counted.sum():,.0f} of {len(counted):,} looks."
    if not people:
        return f"{found} Nobody has looks both with and without, so there is no score."
    if people == 1:
        return f"{found} Only one person can be scored, which gives no interval."
    ranked = sorted(aucs, key=lambda name: -aucs[name].mean())
    ours, rival = (next(n for n in ranked if (n in RIVALS) == is_rival) for is_rival in (0, 1))
    lead = estimate(aucs[ours] - aucs[rival])
    verb = "beats" if lead.low > 0 else "loses to" if lead.high < 0 else "cannot be told from"
    return (
        f"{found} In its best view, surprise {verb} the best rival, {RIVALS[rival].lower()} "
        f"({lead.mean:+.3f}, from {lead.low:+.3f} to {lead.high:+.3f})."
    )
