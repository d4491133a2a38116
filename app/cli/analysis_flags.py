"""The flags of every analysis, for the commands that can map any layer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from sightwalk.app.cli.console import note, remember
from sightwalk.app.cli.journey_flags import JourneyFlags, journey_options
from sightwalk.app.cli.options import Command, Decorator, settings_options
from sightwalk.app.cli.target_flags import TARGET_FLAGS, target_options
from sightwalk.app.cli.walk_flags import (
    Places,
    Way,
    calibrated,
    entrance_option,
    origin_option,
    way_options,
    with_places,
)
from sightwalk.core.analyses import ANALYSES, Analysis, analysis_of, every_layer, settings_of
from sightwalk.core.building import Building
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.settings import whole_of
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import Entrances, MemorySettings, WalkSettings
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.tracks import Tracks
from sightwalk.core.wayfinding import Journeys, Signs

_MISSING = {
    Walk: "a walk. Add --route or --tour, or name a study that has one",
    Origin: "a place to measure from. Add --from X,Y",
    Targets: "a target. Add --target X,Y,Z, --target-wall or --target-part",
    Tracks: "people's tracks. Add --tracks FILE.csv",
}
_tracks_option = click.option(
    "--tracks",
    "track_files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="CSV",
    help="Where people went: subject, t, x, y and perhaps z and heading. May repeat.",
)


def with_tracks(
    study: Study, files: Sequence[Path], building: Building, storey: int | None
) -> Study:
    """Those in the `files` replace the study's."""
    if not files:
        return study
    tracks, notes = read_tracks(files, building, storey)
    for line in notes:
        note(line)
    return study.having(tracks)


@dataclass(frozen=True)
class PlaceFlags:
    """The flags that mean nothing until there is a building."""

    way: Way
    calibrating: bool
    entrances: Places
    origin: Places
    track_files: Sequence[Path]
    journeys: JourneyFlags

    def study_for(
        self,
        layers: Iterable[str],
        building: Building,
        study: Study,
        storey: int | None,
        is_walked: bool = False,
    ) -> Study:
        """`study` with all that the layers' analyses need."""
        analyses = {layer: found for layer in layers if (found := analysis_of(layer))}
        for flag in self.idle(analyses.values(), is_walked):
            note(f"{flag} makes no difference to {' or '.join(analyses)}.")
        study = with_places(study, Entrances, self.entrances, building, storey)
        study = with_places(study, Origin, self.origin, building, storey)
        study = with_tracks(study, self.track_files, building, storey)
        study = self.journeys.study_for(building, study, storey)
        if self.way.flag or self.calibrating:
            walk = self.way.walk_in(building, study, storey)
            study = replace(study, walks=(walk,), current_walk=0)
        if self.calibrating:
            steps = steps_of(building, study.walk, study.get(WalkSettings).stride)
            study = study.having(calibrated(building, steps, study.get(MemorySettings)))
        for layer, analysis in analyses.items():
            check_chosen(layer, study)
            remember(*(study.get(whole_of(kind)) for kind in analysis.groups))
        return study

    def idle(self, analyses: Iterable[Analysis], is_walked: bool = False) -> list[str]:
        """The flags that were given, and that none of the `analyses` reads."""
        needs = {kind for analysis in analyses for kind in analysis.needs}
        needs |= {Walk, WalkSettings} if self.calibrating else set()
        needs |= {Walk, WalkSettings, MemorySettings} if is_walked else set()
        kinds: dict[str, type] = {
            name: kind for kind in settings_of(ANALYSES.values()) for name in vars(kind())
        }
        kinds |= dict.fromkeys(vars(self.way), Walk) | dict.fromkeys(TARGET_FLAGS, Targets)
        kinds |= {"entrances": Entrances, "origin": Origin, "calibrating": MemorySettings}
        kinds |= {"track_files": Tracks, "journeys": Journeys, "signs": Signs}
        del kinds["seed"]  # every command takes it
        context = click.get_current_context()
        return [
            flag.opts[0]
            for flag in context.command.params
            if flag.name in kinds
            and kinds[flag.name] not in needs
            and context.get_parameter_source(flag.name) is ParameterSource.COMMANDLINE
        ]


def check_chosen(layer: str, study: Study) -> None:
    if (analysis := analysis_of(layer)) and (kind := analysis.missing(study)):
        raise click.UsageError(f"--layer {layer} needs {_MISSING.get(kind, kind.__name__)}.")


def analysis_options(command: Command) -> Command:
    """The command gets the settings in `study`, and the other flags as `places`."""

    @wraps(command)
    def gathered(**flags: Any) -> None:
        places = PlaceFlags(*(flags.pop(each.name) for each in fields(PlaceFlags)))
        command(**flags, places=places)

    flags = _tracks_option(journey_options(way_options(gathered)))
    flags = entrance_option(origin_option(target_options(flags)))
    return settings_options("study", settings_of(ANALYSES.values()))(flags)


def layers_option(help: str) -> Decorator:
    return click.option(
        "--layer",
        "layers",
        type=click.Choice(every_layer(), case_sensitive=False),
        multiple=True,
        metavar="NAME",
        help=f"{help}, as `map` names them. May repeat.",
    )


def layer_option(layers: Iterable[str], help: str, default: str | None = "surprise") -> Decorator:
    names = list(layers)
    return click.option(
        "--layer",
        type=click.Choice(names, case_sensitive=False),
        default=default,
        show_default=True,
        metavar="NAME",
        help=f"{help} One of {', '.join(names)}.",
    )
