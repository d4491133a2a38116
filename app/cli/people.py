"""The command that merges people's data."""

from collections.abc import Sequence
from pathlib import Path

import click

from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar
from sightwalk.app.cli.mazes import junctions_option
from sightwalk.app.cli.options import file_option, outputs_option
from sightwalk.core import export
from sightwalk.core.errors import InputError
from sightwalk.core.study.people_files import gather_people


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--leave-out",
    "reasons",
    type=(str, str),
    multiple=True,
    metavar="NAME REASON",
    help='Keep this subject out of every curve and fit. A reason of "" takes them back.',
)
@junctions_option
@file_option("--errors", "Write the error of each attempt here.")
@file_option("--choices", "Write every choice that is known here.")
@outputs_option
def people(
    files: Sequence[Path],
    reasons: Sequence[tuple[str, str]],
    junctions: int | None,
    errors: Path | None,
    choices: Path | None,
    outputs: Sequence[Path],
) -> None:
    """Merge people's maze data, and leave subjects out.

    FILES are tables of choices or errors, or studies. A repeated subject counts once, and two
    people of one name are kept apart. The table, which fit reads, has everyone's choices, or
    their errors if some choices are not known.
    """
    check_outputs([*outputs, errors, choices], export.TABLE_EXTENSIONS)
    with progress_bar():
        merged = gather_people(files, junctions, note).leaving_out(dict(reasons))
    subjects = merged.subjects()
    if choices and not any(each.traversals for each in subjects):
        raise InputError(f"{merged.name} holds errors, but no choices. Leave out --choices.")
    if any(each.traversals for each in subjects) and not merged.has_every_choice:
        note("Some attempts have only their error, so the table is of errors. See --choices.")
    note(f"Subjects: {len(subjects) - len(merged.left_out)}, and {len(merged.left_out)} left out.")
    table = merged.choices() if merged.has_every_choice else merged.table()
    deliver(
        outputs,
        table,
        lambda path: export.export_table(path, table),
        (errors, lambda path: export.export_table(path, merged.table())),
        (choices, lambda path: export.export_table(path, merged.choices())),
    )
