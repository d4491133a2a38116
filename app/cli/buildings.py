"""What the commands on a building share: naming it, and opening it."""

from dataclasses import replace

import click

from sightwalk.app.cli.console import note, remember
from sightwalk.app.cli.import_flags import import_options
from sightwalk.app.cli.options import Command, storey_option, threads_option
from sightwalk.app.cli.studies import notice_study
from sightwalk.core.building import Building
from sightwalk.core.building.corrections import check_places
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study


def model_options(command: Command) -> Command:
    model = click.argument("model", callback=notice_study)
    return model(import_options(storey_option(threads_option(command))))


def read_building(model: str, study: Study) -> Building:
    return building_of(study if study.subject else replace(study, scene=open_scene(model)))


def open_model(
    model: str, study: Study, storey: int | None, page: FigureSettings | None = None
) -> Building:
    building = read_building(model, study)
    remember(building.settings, building.edits, study.get(MapStyle))
    for line in filter(None, (*building.notes, building.edits.remark)):
        note(line)
    check_places(building)
    if storey is not None:
        building.elevation(storey)  # refuses a storey that is not there, before the long work
    if page and page.overlay:
        from sightwalk.core.export.overlay import Overlay

        note(str(Overlay.of(building, storey, page)))
    return building
