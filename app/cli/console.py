"""What commands print: notes and progress on standard error, data on standard output."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.studies import named_study
from sightwalk.core.arrays import Table
from sightwalk.core.export import check_output, recording, write_csv
from sightwalk.core.export.file_sets import Writer, write_together
from sightwalk.core.files import check_apart
from sightwalk.core.formats import companions
from sightwalk.core.surprise import Entrances
from sightwalk.core.work import Watcher, watching

_GROUPS = "sightwalk.groups"
_OUTPUTS = {
    "outputs",
    "sheet",
    "moments",
    "sightings",
    "statistics",
    "looks",
    "correlations",
    "per_run",
    "rivals",
    "by_junction",
    "maze_file",
    "curves",
    "eye_view",
    "choices",
    "worst",
    "by_room",
}
_MODELS = {"model", "other", "layouts"}


def note(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        with watching(
            Watcher(lambda text, done: bar.update(task, description=text, completed=done))
        ):
            yield


def remember(*groups: Any) -> None:
    """Note settings that the command runs with, for the record that its exports carry."""
    known = click.get_current_context().meta.setdefault(_GROUPS, {})
    known |= {type(group): group for group in groups}


def remembered(kind: type) -> Any:
    """What `remember` has noted of one kind, or None."""
    return click.get_current_context().meta.get(_GROUPS, {}).get(kind)


@contextmanager
def recorded() -> Iterator[None]:
    """Exports within the block carry the command's input, settings and other flags."""
    context = click.get_current_context()
    groups = list(context.meta.get(_GROUPS, {}).values())
    told = {name for group in groups for name in vars(group)} | _OUTPUTS
    told.discard("steps")  # the edits have steps, but not those of --steps
    flags = {n: v for n, v in context.params.items() if n not in told and v not in (None, ())}
    layouts = flags.pop("layouts", ())
    source = flags.pop("model", "") or flags.pop("data", "") or next(iter(layouts), "")
    if layouts:
        flags["layouts"] = list(map(Path, layouts))
    if "other" in flags:
        flags["other"] = Path(flags["other"])
    if (study := named_study()).walk.waypoints:
        flags["walks"], flags["current_walk"] = study.walks, study.current_walk
    if (entrances := study.get(Entrances)).places:  # they decide what a figure hatches
        groups.insert(0, entrances)
    with recording(source or "the twelve mazes", groups, {"command": context.info_name, **flags}):
        yield


def check_named_files() -> None:
    """Refuse a command whose outputs would replace its inputs or each other, before any work."""
    outputs: list[Path] = []
    inputs: list[Path] = []
    for name, given in click.get_current_context().params.items():
        for value in filter(None, given if isinstance(given, tuple) else [given]):
            if name in _OUTPUTS:
                outputs.append(value)
            elif name in _MODELS:
                inputs += [Path(value), *companions(Path(value)).values()]
            elif isinstance(value, Path):
                inputs.append(value)
    check_apart(outputs, inputs)


def check_outputs(outputs: Sequence[Path | None], extensions: Sequence[str]) -> None:
    for path in filter(None, outputs):
        check_output(path, extensions)


def write_files(*exports: tuple[Path | None, Writer]) -> None:
    """Write all that have a path, or none of them."""
    wanted = [(path, write) for path, write in exports if path]
    if wanted:
        with recorded():
            write_together(wanted)
    for path, _ in wanted:
        note(f"Wrote {path}")


def deliver(
    outputs: Sequence[Path], table: Table, export: Writer, *more: tuple[Path | None, Writer]
) -> None:
    write_files(*((path, export) for path in outputs), *more)
    if not outputs:
        write_csv(table, sys.stdout)
