"""The command that lists, makes and changes a study's design options."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.buildings import read_building
from sightwalk.app.cli.console import deliver, note, progress_bar
from sightwalk.app.cli.import_flags import import_options
from sightwalk.app.cli.options import at_most_one, counted_numbers, parsed_option, storey_option
from sightwalk.app.cli.studies import notice_study
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import ERASE, KINDS, OPENING, SHUT, THICKNESS, Edit, Edits
from sightwalk.core.building.edits import edit_shapes as shapes
from sightwalk.core.design_pairs import design_of, option_from
from sightwalk.core.errors import InputError
from sightwalk.core.files import check_writable, same_file
from sightwalk.core.study import designs
from sightwalk.core.study.file import StudyFile, is_study, open_study, save_study
from sightwalk.core.study.state import Study

_REACH = 0.3  # metres from a point to the wall that it means
_COUNTS = {ERASE: (2, 4), OPENING: (2, 4), SHUT: (2,)}
Wish = tuple[str, tuple[float, ...]]


def _wish(text: str) -> Wish:
    kind, _, numbers = (each.strip().lower() for each in text.partition("="))
    if kind not in KINDS:
        raise InputError(f'"{text}" needs one of {", ".join(KINDS)}, "=" and a place.')
    return kind, counted_numbers(numbers, *_COUNTS.get(kind, (4, 5)))


@click.command()
@click.argument("model", callback=notice_study)
@click.argument("name", required=False)
@parsed_option(
    "--edit",
    "wishes",
    parse=_wish,
    metavar="KIND=PLACE",
    multiple=True,
    help="Add an edit on --storey: wall= or glass=X,Y,X,Y[,THICKNESS]; erase=X,Y for a wall, or "
    "X,Y,X,Y for a box; opening=X,Y[,X,Y]; shut=X,Y. May repeat. [m]",
)
@storey_option
@click.option("--copy", metavar="OPTION", help="Start NAME as a copy of this option.")
@click.option("--file", metavar="MODEL", help="Start NAME from another model or study.")
@click.option("--rename", metavar="NEW", help="Give NAME another name.")
@click.option("--delete", is_flag=True, default=None, help="Delete NAME.")
@click.option("--show", is_flag=True, default=None, help="Make NAME the study's option on show.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="STUDY",
    help="Save the study here. It may be MODEL itself.",
)
@import_options
def option(
    model: str,
    name: str | None,
    study: Study,
    wishes: Sequence[Wish],
    storey: int | None,
    copy: str | None,
    file: str | None,
    rename: str | None,
    delete: bool | None,
    show: bool | None,
    output: Path | None,
) -> None:
    """List the design options of MODEL, or make or change the one called NAME.

    \b
    sightwalk option house.ifc "Open plan" --edit erase=4,2 -o house.sightwalk
    """
    for other in ({"copy": copy}, {"file": file}):
        at_most_one(delete=delete, **other)
    at_most_one(copy=copy, file=file)
    at_most_one(delete=delete, edit=wishes or None)
    if name is None and any((wishes, copy, file, rename, delete, show)):
        raise click.UsageError("Name the option after MODEL.")
    if name is not None and output is None:
        raise click.UsageError("Say where to save the study, as in -o house.sightwalk.")
    if output:
        check_writable(output)
        if output.exists() and not same_file(output, model):
            raise InputError(
                f"{output} exists, and would lose its options. Name it as MODEL to add to it."
            )
    with progress_bar():
        building = read_building(model, study)
        study = replace(study, source=study.source or model)
        study = study if study.subject else replace(study, scene=building.scene)
        if name is not None:
            if study.maze:
                raise InputError("A maze has no design options. Name a building.")
            if copy or file or not (rename or delete or show or _has(study, name)):
                study = _with_new(study, name, copy, file)
            chosen = designs.option_named(study, name)
            for wish in wishes:
                edit = _edit(design_of(building, chosen).building, storey or 0, *wish)
                chosen = replace(chosen, edits=chosen.edits.adding(edit))
            if show and chosen.scene:
                raise InputError(f'"{name}" is another file. Name it with --option where needed.')
            study = designs.switched(study, name) if show else study
            if wishes or rename:
                study = designs.changed(study, name, replace(chosen.edits, name=rename or ""))
            study = designs.without(study, name) if delete else study
        if output:
            _save(output, model, study, building)
    listed, shown = designs.options_of(study), study.get(Edits).title
    table = {
        "option": [each.name for each in listed],
        "edits": [len(each.edits.steps) for each in listed],
        "model": [(each.scene or building.scene).name for each in listed],
        "on_show": [int(each.name == shown) for each in listed],
    }
    deliver((), {column: np.array(values) for column, values in table.items()}, print)


def _has(study: Study, name: str) -> bool:
    try:
        return bool(designs.option_named(study, name))
    except InputError:
        return False


def _with_new(study: Study, name: str, copy: str | None, file: str | None) -> Study:
    if not name.strip() or _has(study, name):
        raise InputError(f'A new option cannot be called "{name}". Choose a name that is free.')
    start = option_from(study, file) if file else designs.option_named(study, copy or "Existing")
    return designs.added(study, start.named(name))


def _edit(building: Building, storey: int, kind: str, numbers: tuple[float, ...]) -> Edit:
    """As the window's tools make it, from a click or a drag."""
    level, (x, y, *rest) = building.elevation(storey), numbers
    point, end = (x, y), (rest[0], rest[1]) if rest else None
    if kind in THICKNESS and end:
        return Edit(kind, point, end, rest[2] if rest[2:] else THICKNESS[kind], level)
    plan = building.plan(storey)
    if kind == SHUT:
        edit = shapes.doorway_at(plan, point, level)
    elif kind == OPENING:
        edit = shapes.opening_at(plan, point, _REACH, level, end)
    elif end:
        edit = shapes.erasure_between(point, end, level)
    else:
        edit = shapes.erasure_at(plan, point, _REACH, level)
    if edit is None:
        what = "doorway" if kind == SHUT else "box" if kind == ERASE and end else "wall"
        raise InputError(
            f"There is no {what} at ({x:g}, {y:g}) on {building.storey_words(storey)}. "
            "Check the place and --storey."
        )
    return edit


def _save(path: Path, model: str, study: Study, building: Building) -> None:
    saved = open_study(model) if is_study(model) else StudyFile(study)
    before, after = ((s.get(ImportSettings), s.get(Edits).steps) for s in (saved.study, study))
    if saved.maps and before != after:
        note("The saved maps are of another design than is now on show, and are left out.")
        saved = replace(saved, maps=())
    save_study(path, replace(saved, study=study), building.reading)
    note(f"Wrote {path}")
