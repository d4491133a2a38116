"""The `sightwalk` command."""

import atexit
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from sightwalk.core.errors import InputError
from sightwalk.core.files import own_inputs

# A command's module loads only when it runs, which keeps the help and the window quick to start.
_COMMANDS = {
    "info": ("info", "info", "Say what was read from a model."),
    "walk": ("walks", "walk", "Measure surprise along a walk."),
    "map": ("maps", "any_map", "Map surprise, or any other layer."),
    "why": ("why", "why", "Explain the surprise at one place."),
    "landmarks": ("designs", "landmarks", "Rank landmarks and steady stretches."),
    "rooms": ("rooms", "rooms", "List the rooms, with their areas and the means of layers."),
    "option": ("design_options", "option", "List, make and change design options."),
    "compare": ("designs", "compare", "Compare the maps of two designs."),
    "isovists": ("maps", "isovists", "Measure exact isovists."),
    "graph": ("maps", "graph", "Measure the visibility graph."),
    "correlate": ("evidence", "correlate", "Set layers against each other, or observations."),
    "tracks": ("tracks", "tracks", "Score surprise against people's recorded tracks."),
    "wayfind": ("wayfinding", "wayfind", "Measure how newcomers learn their way."),
    "report": ("reports", "report", "Write a PDF report to hand to a client."),
    "movie": ("movies", "movie", "Film a walk or a maze run."),
    "batch": ("batches", "batch", "Run an analysis over many files or settings."),
    "maze": ("mazes", "maze", "Measure how the agent learns a maze."),
    "people": ("people", "people", "Merge people's maze data, and leave subjects out."),
    "fit": ("mazes", "fit", "Fit the agent's three parameters to people's errors."),
}
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


class _Sightwalk(click.Group):
    _owns_process = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Only the program's own start comes this way."""
        self._owns_process = True
        # With colours, numba swaps the standard streams thousands of times as it compiles.
        os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"
        atexit.register(gc.freeze)  # or Python would sweep every object before it ends
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return super().get_command(ctx, cmd_name)
        module, function, _ = _COMMANDS[cmd_name]
        if self._owns_process:
            import_module("sightwalk.core.warm_up").on_first_compilation()
        return getattr(import_module(f"{__name__}.{module}"), function)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(name, each.get_short_help_str(70)) for name, each in self.commands.items()]
        with formatter.section("Commands"):
            formatter.write_dl(rows + [(name, text) for name, (*_, text) in _COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Python's unbuffered stream drops, in silence, whatever a full disk does not take.
        if isinstance(raw := getattr(sys.stdout, "buffer", None), io.FileIO):
            sys.stdout = open(raw.fileno(), "w", 1, "utf-8", closefd=False)  # noqa: SIM115
        for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would have a local code page
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        if not args or not (args[0] in self.list_commands(ctx) or args[0].startswith("-")):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with own_inputs():
                try:
                    return super().invoke(ctx)
                finally:
                    _flush()
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise click.ClickException("The disk is full. Free some space and try again.") from None


def _flush() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        if error.errno in _NO_ROOM:
            with suppress(OSError):
                sys.stdout.close()  # or Python would try again at exit, and print a traceback
        raise


@click.group(cls=_Sightwalk, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sightwalk")
def main() -> None:
    """Shows where a building surprises people and how people learn a route.

    With no command, opens the window: `sightwalk [FILE]`.
    """


@main.command("open")
@click.argument("file", required=False)
def open_window(file: str | None) -> None:
    """Open the window, on FILE or on the sample villa."""
    from sightwalk.app.window import launch

    raise SystemExit(launch(file))
