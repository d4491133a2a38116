"""The flags that say where people go: walks, entrances and origins."""

from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click
import numpy as np

from sightwalk.app.cli.console import note, remember
from sightwalk.app.cli.options import (
    Command,
    Decorator,
    at_most_one,
    counted_numbers,
    file_option,
    parsed_option,
)
from sightwalk.app.cli.studies import named_study, walk_named
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.formats import sample_walk
from sightwalk.core.study.places import paths, viewpoints
from sightwalk.core.study.state import Study, Viewpoints, Walk
from sightwalk.core.surprise import MemorySettings, WalkSettings, random_tour
from sightwalk.core.surprise.calibration import calibrate, calibration_summary
from sightwalk.core.surprise.moments import MOST_REPEATS, REPEATS, RepeatedWalk, repeat_walk
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.settings import TOUR_STEPS, Seed
from sightwalk.core.surprise.tours import room_tour

PATH_FILES = "CSV|DXF"
Places = tuple[tuple[float, float, float], ...]
_FLAGS = (
    file_option("--points", "Look from exactly these points, in order.", PATH_FILES),
    file_option("--route", "Walk a route through these waypoints.", PATH_FILES),
    click.option("--walk", help="Take this walk of a study. [default: its current walk]"),
    click.option("--tour", is_flag=True, default=None, help="Take a tour that visits every room."),
    click.option(
        "--steps",
        type=click.IntRange(1, 100_000),
        help=f"Take a random tour of this many strides. [default: {TOUR_STEPS}]",
    ),
    click.option("--promenade", is_flag=True, default=None, help="Walk a sample's own promenade."),
    click.option(
        "--calibrate",
        "calibrating",
        is_flag=True,
        help="Set the IMB's thresholds and the greatest radius from the walk's views.",
    ),
)


@dataclass(frozen=True)
class Way:
    """The flags that choose a walk, of which at most one is given."""

    points: Path | None
    route: Path | None
    tour: bool | None
    steps: int | None
    promenade: bool | None
    walk: str | None

    @property
    def flag(self) -> str | None:
        return next((f"--{name}" for name, v in vars(self).items() if v is not None), None)

    def saved(self, study: Study) -> Walk | None:
        if self.walk is not None:
            return walk_named(study, self.walk)
        return study.walk if study.walk.waypoints and not self.flag else None

    def steps_in(self, building: Building, study: Study, storey: int | None) -> Array:
        """(n, 3) places where the walker looks."""
        walk = self.walk_in(building, study, storey)
        return steps_of(building, walk, study.get(WalkSettings).stride)

    def walk_in(self, building: Building, study: Study, storey: int | None) -> Walk:
        if self.points:
            return Viewpoints(waypoints=_as_places(viewpoints(self.points, building, storey)))
        if saved := self.saved(study):
            return saved
        if self.route:
            waypoints = _waypoints(self.route, building, storey)
        elif self.tour:
            found = room_tour(building)
            note(found.summary)
            waypoints = np.array(found.waypoints)
        elif self.promenade:
            waypoints = _promenade(study)
        else:
            stride, seed = study.get(WalkSettings).stride, study.get(Seed).seed
            steps = random_tour(building, self.steps or TOUR_STEPS, stride, seed, storey)
            return Viewpoints(waypoints=_as_places(steps))
        return Walk(waypoints=_as_places(building.stand(waypoints, storey or 0)))


def way_options(command: Command) -> Command:
    """The command gets a `way`, and whether it is `calibrating`."""

    @wraps(command)
    def with_way(**flags: Any) -> None:
        way = Way(*(flags.pop(each.name) for each in fields(Way)))
        at_most_one(**vars(way))
        if flags["calibrating"]:
            given = click.get_current_context().params
            for name in ("imb_best", "imb_average", "max_radius"):
                at_most_one(calibrate=True, **{name.replace("_", "-"): given[name]})
        way.saved(named_study())  # these two refuse before the model is read
        if way.promenade:
            _promenade(named_study())
        command(**flags, way=way)

    for flag in reversed(_FLAGS):
        flag(with_way)
    return with_way


def calibrated(building: Building, steps: Array, memory: MemorySettings) -> MemorySettings:
    memory = calibrate(building, steps, memory)
    note(calibration_summary(memory))
    remember(memory)
    return memory


repeats_option = click.option(
    "--repeats",
    type=click.IntRange(2, MOST_REPEATS),
    default=REPEATS,
    show_default=True,
    help="Walk the route this many times more, slightly moved, for its band and moments.",
)


def repeated(
    building: Building,
    table: Table,
    study: Study,
    memory: MemorySettings,
    repeats: int,
    layer: str = "surprise",
) -> RepeatedWalk:
    seed, names = study.get(Seed).seed, study.get(RoomChanges)
    return repeat_walk(building, table, memory, seed, repeats, names, layer)


def _waypoints(path: Path, building: Building, storey: int | None) -> Array:
    found = paths(path, building, storey)
    if len(found) > 1:
        raise InputError(
            f"{path.name} has {len(found)} paths, and a walk follows one. Join them, or save the "
            "one to walk in a file of its own."
        )
    return found[0][1]


def _promenade(study: Study) -> Array:
    waypoints = sample_walk(study.source or click.get_current_context().params["model"])
    if waypoints is None:
        raise click.UsageError("Only a sample has a promenade. Give waypoints with --route.")
    return waypoints


def places_option(flag: str, keyword: str, help: str) -> Decorator:
    """A place that is given no z has NaN for it."""

    def place(text: str) -> tuple[float, ...]:
        return (*counted_numbers(text, 2, 3), np.nan)[:3]

    return parsed_option(flag, keyword, parse=place, metavar="X,Y[,Z]", multiple=True, help=help)


entrance_option = places_option(
    "--entrance",
    "entrances",
    "Start visitors near this place, in metres. May repeat. [default: anywhere]",
)
origin_option = places_option(
    "--from",
    "origin",
    "Measure visual step depth and walking distance from this place, in metres. May repeat.",
)


def with_places(
    study: Study, kind: type, given: Places, building: Building, storey: int | None
) -> Study:
    """Those that are `given` replace the study's. One with no z lies on `storey`."""
    if not given:
        return study
    return study.having(kind(_as_places(building.stand(np.array(given), storey or 0))))


def _as_places(points: Array) -> Places:
    return tuple(map(tuple, points.tolist()))
