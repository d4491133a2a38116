"""What the commands on a building share: opening it, and delivering its map."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.console import deliver, note, remember
from sightwalk.app.cli.importing import import_options
from sightwalk.app.cli.options import (
    Command,
    storey_option,
    threads_option,
)
from sightwalk.app.cli.studies import notice_study
from sightwalk.core import export
from sightwalk.core.arrays import Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.adjusting import check_places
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


def cell_table(cell_map: CellMap, storey: int | None) -> Table:
    """With the storey last, so that the columns are those of --points."""
    table = cell_map.table(storey)
    table["storey"] = table.pop("storey")
    return table


def deliver_map(
    outputs: Sequence[Path],
    table: Table,
    building: Building,
    cell_map: CellMap,
    layer: str,
    storey: int | None,
    study: Study,
    page: FigureSettings,
    marks: Sequence[Any] = (),
) -> None:
    """A CSV file gets `table`, as the screen would."""

    def write(path: Path) -> None:
        if path.suffix.lower() == ".csv":
            export.export_table(path, table, building)
        else:
            style = study.get(MapStyle)
            export.export_map(path, building, cell_map, layer, storey, style, marks, page, study)

    deliver(outputs, table, write)
