"""What commands print: notes and progress on standard error, data on standard output."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from sightwalk.core.arrays import Table
from sightwalk.core.export import write_csv
from sightwalk.core.work import Watcher, watching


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


def deliver(outputs: Sequence[Path], table: Table, export: Callable[[Path], None]) -> None:
    if not outputs:
        write_csv(table, sys.stdout)
    for path in outputs:
        export(path)
        note(f"Wrote {path}")
