"""Keywords and points, as a caller gives them, turned into a `Study` and standing places."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core import analyses
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.isovist.targets import Targets, targets_of
from sightwalk.core.isovist.visibility import (
    Origin,
)
from sightwalk.core.memory.associative import with_implied_view
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import Entrances
from sightwalk.core.tracks import Tracks
from sightwalk.core.wayfinding import (
    Journeys,
    Signs,
    journey_in,
)

_PLACES = {
    Entrances: "entrances",
    Origin: "origin",
    Walk: "waypoints",
    Tracks: "tracks",
    Signs: "signs",
}


def study_with(
    where: Building | None, kinds: Iterable[type], given: dict[str, Any], study: Study | None = None
) -> Study:
    """`study` with the `given` settings, each of which must belong to one of `kinds`."""
    study = study or Study()
    known = {n: k for k in kinds for n in ([_PLACES[k]] if k in _PLACES else vars(k()))}
    for name, value in with_implied_view(given).items():
        if not (kind := known.get(name)):
            raise InputError(f'There is no setting "{name}" here. Choose from: {", ".join(known)}.')
        if where and kind is Tracks:
            tracks, notes = read_tracks([value] if isinstance(value, str | Path) else value, where)
            for note in notes:
                warnings.warn(note, stacklevel=3)
            study = study.having(tracks)
        elif where and kind in _PLACES:
            places = tuple(map(tuple, standing(where, value).tolist())) if len(value) else ()
            study = study.with_waypoints(places) if kind is Walk else study.having(kind(places))
        elif where and kind is Journeys:
            if any(isinstance(ends, str) or len(ends) != 2 for ends in value):
                raise InputError("Give journeys as a list of (start, goal).")
            found = (journey_in(where, study.get(RoomChanges), *ends) for ends in value)
            study = study.having(Journeys(tuple(found)))
        elif name == "targets":
            study = study.having(targets_of(value))
        else:
            study = study.having(replace(study.get(kind), **{name: value}))
    return study


def needs_of(layers: Iterable[str]) -> list[type]:
    return [kind for layer in layers for kind in analyses.analysis_for(layer).needs]


def check_chosen(layer: str, study: Study) -> None:
    if (kind := analyses.analysis_for(layer).missing(study)) is Targets:
        raise InputError(f"{layer} needs a target. Give targets=[(x, y, z), ...].")
    if kind:
        if kind is Tracks:
            raise InputError(f'{layer} needs people\'s tracks. Give tracks=["tracks.csv", ...].')
        raise InputError(f"{layer} needs points. Give {_PLACES.get(kind)}=[(x, y), ...].")


def standing(building: Building, points: ArrayLike) -> Array:
    rows = np.array(points, float, ndmin=2)
    if rows.shape[1:] not in ((2,), (3,)) or not np.isfinite(rows[:, :2]).all():
        raise InputError("Give each point as (x, y) or (x, y, z), in finite numbers.")
    return building.stand(rows)
