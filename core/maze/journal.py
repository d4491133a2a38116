"""A subject's attempts, written step by step so that a crash loses none.

Each line is JSON: the protocol or null, and then an attempt as it stood after a step.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from sightwalk.core.maze.protocol import MazeProtocol
from sightwalk.core.maze.traversal import Traversal

JOURNAL_EXTENSION = ".journal"


def write_journal(path: Path, lines: Sequence[MazeProtocol | Traversal | None]) -> None:
    """Once this returns, the lines outlast the program. `sync_journal` makes them outlast more."""
    with path.open("ab") as stream:
        # The break comes first, so that a line that a full disk cut short spoils no other.
        stream.write(b"".join(b"\n" + msgspec.json.encode(line) for line in lines))


def sync_journal(path: Path) -> None:
    with suppress(OSError), path.open("r+b") as stream:
        os.fsync(stream.fileno())


def read_journal(path: Path) -> tuple[MazeProtocol | None, tuple[Traversal, ...]]:
    """The latest state of each attempt. A line that was cut short is passed over."""
    first, *rest = path.read_bytes().strip().split(b"\n")
    protocol, attempts = None, {}
    with suppress(msgspec.DecodeError):
        protocol = msgspec.json.decode(first, type=MazeProtocol)
    for line in rest:
        with suppress(ValueError, msgspec.DecodeError):
            each = msgspec.json.decode(line, type=Traversal)
            attempts[each.visit, each.attempt] = each
    return protocol, tuple(attempts.values())
