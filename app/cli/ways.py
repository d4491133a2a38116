"""The flags that say where people go and what they see: walks, entrances and limits of sight."""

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
    settings_options,
)
from sightwalk.app.cli.studies import named_study, walk_named
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.formats import sample_walk
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.volume import VolumeSettings
from sightwalk.core.study.places import paths, viewpoints
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import Entrances, MemorySettings, random_tour, steps_along
from sightwalk.core.surprise.calibration import calibrate, calibration_summary
from sightwalk.core.surprise.courses import walk_polyline
from sightwalk.core.surprise.settings import TOUR_STEPS
from sightwalk.core.surprise.tours import room_tour

PATH_FILES = "CSV|DXF"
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

    def steps_in(
        self, building: Building, study: Study, stride: float, seed: int, storey: int | None
    ) -> Array:
        """(n, 3) places where the walker looks."""
        if self.points:
            return viewpoints(self.points, building, storey)
        if saved := self.saved(study):
            return steps_along(walk_polyline(building, saved), stride)
        if self.route:
            waypoints = _waypoints(self.route, building, storey)
        elif self.tour:
            found = room_tour(building)
            note(found.summary)
            waypoints = np.array(found.waypoints)
        elif self.promenade:
            waypoints = _promenade(study)
        else:
            return random_tour(building, self.steps or TOUR_STEPS, stride, seed, storey)
        return steps_along(building.route(waypoints, storey or 0), stride)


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


def sight_options(command: Command) -> Command:
    """The command gets the limits of `sight`, whether to look `in_3d`, and `volume` settings."""
    in_3d = click.option("--3d", "in_3d", is_flag=True, help="Add the 3D isovists' measures.")
    volume = settings_options("volume", VolumeSettings)
    return settings_options("sight", SightSettings)(in_3d(volume(command)))


def calibrated(building: Building, steps: Array, memory: MemorySettings) -> MemorySettings:
    memory = calibrate(building, steps, memory)
    note(calibration_summary(memory))
    remember(memory)
    return memory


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


def entrances_in(
    building: Building, study: Study, given: tuple[tuple[float, ...], ...], storey: int | None
) -> Entrances:
    """Those that are `given` replace the study's. One with no z lies on `storey`."""
    if not given:
        return study.get(Entrances)
    return Entrances(tuple(map(tuple, building.stand(np.array(given), storey or 0).tolist())))
