"""The moments of a walk: the peaks of surprise that survive when it is walked again."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Results, Table, settings_in
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import NO_CHANGES, RoomChanges, rooms_of
from sightwalk.core.errors import InputError
from sightwalk.core.layers import SURPRISES
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.changes import ViewChange, view_change
from sightwalk.core.surprise.repeats import Footsteps, Repeats, walk_again
from sightwalk.core.surprise.settings import Seed

REPEATS, MOST_REPEATS, MOST_MOMENTS = 32, 1000, 12
BAND = 10, 90  # percentiles
REACH = 1.0
"""Metres to each side within which a repeat's peak is the same moment."""
_LEAST, _LEAST_SHARE = 0.2, 0.1  # in nats, and of the greatest moment
_MOST_LOOKS, _FEWEST_REPEATS = 200_000, 4
_BINS = 10  # in a reach
_AROUND = np.array([-1.5, -0.75, 0, 0.75, 1.5])  # reaches, at which the view is compared


class WalkMoment(NamedTuple):
    rank: int
    metres: float
    """Along the route."""
    point: Array
    step: int
    """The single walk's most surprising step within `REACH`."""
    place: str
    surprise: float
    """The mean over the repeats of each one's peak here, in nats."""
    low: float
    high: float
    """The `BAND` of those peaks."""
    held: int
    """How many repeats reach half of `surprise`."""
    repeats: int
    change: ViewChange
    seen_at: float
    """Metres along the route to the `change`'s pose."""

    @property
    def label(self) -> str:
        return f"#{self.rank}"

    @property
    def where(self) -> str:
        return f"{self.place}, at {self.metres:,.0f} m"

    @property
    def strength(self) -> str:
        return (
            f"{self.surprise:.1f} nats ({self.low:.1f} to {self.high:.1f}), "
            f"in {self.held} of {self.repeats} walks"
        )

    def __str__(self) -> str:
        return f"{self.label} {self.where}. {self.change.words} {self.strength}."


class RepeatedWalk(Results):
    """A walk's table with its band, and the `moments` of one `layer`, from the greatest down."""

    moments: tuple[WalkMoment, ...] = ()
    layer = "surprise"
    repeats = 0

    def moments_table(self) -> Table:
        """Angles are in degrees."""
        rows = [
            {
                "moment": each.rank,
                "place": each.place,
                "words": each.change.words,
                "metres": each.metres,
                **dict(zip("xyz", each.point.tolist(), strict=True)),
                self.layer: each.surprise,
                "low": each.low,
                "high": each.high,
                "held": each.held / each.repeats,
                "walk_step": each.step,
                **each.change.facts,
                **{f"look_{a}": at for a, at in zip("xyz", each.change.pose.place, strict=True)},
                "look_heading": np.degrees(each.change.pose.heading),
                "look_pitch": np.degrees(each.change.pose.pitch),
            }
            for each in self.moments
        ]
        names = rows[0] if rows else ("moment", "place", "words", "metres", *"xyz", self.layer)
        return Results(
            {name: np.array([row[name] for row in rows]) for name in names}, *self.settings
        )


def band_of(table: Table, layer: str) -> tuple[Array, Array] | None:
    return (table[f"{layer}_low"], table[f"{layer}_high"]) if f"{layer}_low" in table else None


def moments_of(table: Table, layer: str = "surprise") -> tuple[WalkMoment, ...]:
    return table.moments if isinstance(table, RepeatedWalk) and table.layer == layer else ()


def repeat_walk(
    building: Building,
    walk: Table,
    memory: MemorySettings,
    seed: int = 0,
    repeats: int = REPEATS,
    names: RoomChanges = NO_CHANGES,
    layer: str = "surprise",
) -> RepeatedWalk:
    """`walk` is the single walk's table, which stays as it is. A long one has fewer repeats."""
    if not (isinstance(repeats, int | np.integer) and 2 <= repeats <= MOST_REPEATS):
        raise InputError(f"A walk can be repeated 2 to {MOST_REPEATS:,} times, not {repeats}.")
    way = Footsteps.of(building, walk)
    count = min(int(repeats), max(_MOST_LOOKS // len(way.steps), _FEWEST_REPEATS))
    result = RepeatedWalk(walk, *settings_in(walk), Seed(seed))
    again = walk_again(way, memory, count, seed)
    for name in SURPRISES:
        result[f"{name}_low"], result[f"{name}_high"] = np.percentile(again.values[name], BAND, 0)
    # Every repeat must have a step within reach, however long the stride.
    reach = max(REACH, float(np.median(np.diff(way.metres))) / 2 if len(way.steps) > 1 else 0)
    moments = []
    for rank, (metres, peaks) in enumerate(_surviving(again, layer, reach), 1):
        around = (metres + reach * _AROUND).clip(0, way.metres[-1])
        points = way.points_at(places := way.places_at(around))
        change = view_change(building, memory, points, way.among(way.headings, places), 2)
        apart = np.abs(way.metres - metres)
        near = np.flatnonzero(apart <= max(reach, apart.min()))
        low, high = np.percentile(peaks, BAND).tolist()
        moment = WalkMoment(
            rank,
            metres,
            points[2],
            int(near[walk[layer][near].argmax()]),
            rooms_of(building, names).place(points[2]),
            float(peaks.mean()),
            low,
            high,
            _held(peaks),
            count,
            change,
            float(around[np.abs(points - change.pose.place).sum(axis=1).argmin()]),
        )
        moments.append(moment)
    result.moments, result.layer, result.repeats = tuple(moments), layer, count
    return result


def _held(peaks: Array) -> int:
    return int((peaks >= peaks.mean() / 2).sum())


def _surviving(again: Repeats, layer: str, reach: float) -> list[tuple[float, Array]]:
    """Metres along the route, and each repeat's peak within `reach`, from the greatest down."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    values, bins = again.values[layer], np.rint(again.metres * _BINS / reach).astype(int)
    total, looks = (
        gaussian_filter1d(np.bincount(bins.ravel(), weights.ravel()), _BINS / 4)
        for weights in (values, np.ones(values.shape))
    )
    mean = total / np.maximum(looks, 1e-9)
    crests = np.flatnonzero((mean > 0) & (mean >= maximum_filter1d(mean, 3)))
    peaks = np.empty((len(crests), len(values)))
    for repeat, (own, at) in enumerate(zip(values, bins, strict=True)):
        np.maximum.at(curve := np.zeros(len(mean)), at, own)
        peaks[:, repeat] = maximum_filter1d(curve, 2 * _BINS + 1)[crests]
    strengths, kept = peaks.mean(axis=1), list[int]()
    for crest in np.argsort(-strengths - mean[crests] / 10, kind="stable").tolist():
        is_apart = (np.abs(crests[kept] - crests[crest]) >= 3 * _BINS).all()
        if is_apart and strengths[crest] >= _LEAST and 2 * _held(peaks[crest]) >= len(values):
            kept.append(crest)
        if len(kept) == MOST_MOMENTS:
            break
    kept.sort(key=lambda crest: -strengths[crest])
    end = again.metres.max()
    return [
        (float(min(crests[crest] * reach / _BINS, end)), peaks[crest])
        for crest in kept
        if strengths[crest] >= _LEAST_SHARE * strengths[kept[0]]
    ]
