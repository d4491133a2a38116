"""A study named on the command line. Its settings become the command's defaults."""

from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import click

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.corrections import carried_over
from sightwalk.core.building.interpretation.preview import lenient_reading
from sightwalk.core.errors import InputError
from sightwalk.core.study.designs import switched
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.saved_guesses import reframed
from sightwalk.core.study.state import Study, Walk

_KEY = "sightwalk.study"


def notice_study(
    context: click.Context, parameter: click.Parameter, given: str | Path | tuple[str, ...]
) -> object:
    """The callback of an argument that may name a study."""
    for source in filter(is_study, given if isinstance(given, tuple) else [given]):
        if _KEY in context.meta:
            raise click.UsageError("Two studies may have different settings. Name only one.")
        context.meta[_KEY] = open_study(source).study
    return given


def named_study() -> Study:
    """The study that the command names, or else an empty one with the usual settings."""
    study: Study = click.get_current_context().meta.get(_KEY, Study())
    return study


def show_option(name: str) -> None:
    """From now on the named study has this option on show."""
    if (study := named_study()).scene is None:
        raise click.UsageError("Only a study has options. Make one with `sightwalk option`.")
    click.get_current_context().meta[_KEY] = switched(study, name)


def with_import(study: Study, wanted: ImportSettings) -> Study:
    """The study's places follow a change of scale. Those that flags give are taken as they are."""
    own = study.get(ImportSettings)
    framing = attrgetter("scale", "up", "plans", "as_drawn")
    if study.scene is None or framing(own) == framing(wanted):
        return study.having(wanted)
    before, after = (lenient_reading(study.scene, each).frame for each in (own, wanted))
    carried = carried_over(own, before, after)
    wanted = replace(
        wanted,
        floors=carried.floors if wanted.floors is own.floors else wanted.floors,
        crop=carried.crop if wanted.crop is own.crop else wanted.crop,
        include=carried.include + wanted.include[len(own.include) :],
        exclude=carried.exclude + wanted.exclude[len(own.exclude) :],
        links=carried.links + wanted.links[len(own.links) :],
    )
    return reframed(study.having(wanted), before, after)


def walk_named(study: Study, name: str) -> Walk:
    if study.subject is None:
        raise click.UsageError("Only a study has named walks. Give waypoints with --route.")
    for walk in sorted(study.walks, key=lambda walk: walk.name != name):
        if walk.name.casefold() == name.casefold():
            if not walk.waypoints:
                raise InputError(f'The walk "{walk.name}" has no waypoints. Choose another.')
            return walk
    names = ", ".join(f'"{walk.name}"' for walk in study.walks)
    raise InputError(f'The study has no walk called "{name}". Choose from {names}.')
