"""The flags that mark targets."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from sightwalk.app.cli.options import Command, Decorator, counted_numbers, parsed_option
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.targets import Target, target_of, targets_of

TARGET_FLAGS = "target", "target_wall", "target_part"


def _option(flag: str, read: Callable[[str], Any], metavar: str, help: str) -> Decorator:
    def parse(text: str) -> Target:
        name, _, rest = text.rpartition("=")
        return target_of(read(rest), name)

    return parsed_option(flag, parse=parse, metavar=f"[NAME=]{metavar}", help=help, multiple=True)


def _corners(text: str) -> list[tuple[float, ...]]:
    if text.count(":") != 1:
        raise InputError(f'"{text}" needs two corners, as in 0,4,1:3,4,2.')
    return [counted_numbers(corner, 3) for corner in text.split(":")]


_OPTIONS = (
    _option(
        "--target",
        lambda text: counted_numbers(text, 3),
        "X,Y,Z",
        "A point to be seen, in metres. Z is its height in the model. May repeat.",
    ),
    _option(
        "--target-wall",
        _corners,
        "X,Y,Z:X,Y,Z",
        "A stretch of wall to be seen, by two opposite corners. May repeat.",
    ),
    _option(
        "--target-part",
        str,
        "PATTERN",
        'A part to be seen, named as for --role, such as "*desk*". May repeat.',
    ),
)


def target_flags(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        option(command)
    return command


def popped_targets(flags: dict[str, Any]) -> list[Target]:
    return [target for name in TARGET_FLAGS for target in flags.pop(name, ())]


def target_options(command: Command) -> Command:
    """The targets that are given replace those of the command's `study`."""

    @wraps(command)
    def with_targets(**flags: Any) -> None:
        if given := popped_targets(flags):
            flags["study"] = flags["study"].having(targets_of(given))
        command(**flags)

    return target_flags(with_targets)
