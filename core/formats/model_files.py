"""What every 3D reader refuses, and in which words."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sightwalk.core.errors import InputError, unexplained
from sightwalk.core.files import unreadable
from sightwalk.core.formats.scene import Part

STAGE = "Reading the model"
MAX_BYTES = 1_000_000_000
MAX_TRIANGLES = 20_000_000
MAX_OBJECTS = 1_000_000
AGAIN = "Export or copy the model again."
_LIGHTEN = "Export only the building, without furniture and planting, or one storey at a time."


def check_file(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """The start of a file that is readable, not empty and not too large."""
    try:
        with path.open("rb") as stream:
            start, size = stream.read(4096), path.stat().st_size
    except OSError as error:
        raise unreadable(path, error) from error
    if size > max_bytes:
        raise InputError(
            f"{path.name} is {size / 1e6:,.0f} MB, and the limit for this kind of file is "
            f"{max_bytes / 1e6:,.0f} MB. {_LIGHTEN}"
        )
    if size == len(start) and not start.strip():
        raise InputError(f"{path.name} is empty. {AGAIN}")
    return start


def check_size(path: Path, triangles: int, objects: int = 0) -> None:
    for count, limit, things in (
        (triangles, MAX_TRIANGLES, "triangles"),
        (objects, MAX_OBJECTS, "objects"),
    ):
        if count > limit:
            raise InputError(
                f"{path.name} has more than the limit of {limit:,} {things}. {_LIGHTEN}"
            )


def check_parts(path: Path, parts: Sequence[Part]) -> tuple[Part, ...]:
    """The parts that have triangles. There must be some, and all must be finite."""
    kept = tuple(part for part in parts if len(part.triangles))
    if not kept:
        raise InputError(
            f"{path.name} has no faces: it holds only points, lines or data. Export the model "
            "again with its surfaces, or export a plan as DXF."
        )
    check_size(path, sum(len(part.triangles) for part in kept))
    if not all(np.isfinite(part.triangles).all() for part in kept):
        raise damaged(path, "some coordinates are not numbers")
    return kept


def damaged(path: Path, fault: str) -> InputError:
    return InputError(f"{path.name} is cut short or damaged: {fault}. {AGAIN}")


def wrong_type(path: Path, kind: str) -> InputError:
    return InputError(
        f"{path.name} is not in the {kind} format. Export the model as {kind}; "
        "renaming a file does not convert it."
    )


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Suspect the file of missing fields, dangling references and numbers that do not add up."""
    try:
        yield
    except InputError:
        raise
    except RecursionError as error:
        raise damaged(path, "a group contains itself") from error
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        struct.error,
    ) as error:
        raise unexplained(path.name, error, AGAIN) from error
