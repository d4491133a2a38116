"""A maze from whatever names one: turns, a request to generate it, or a file."""

import re
from pathlib import Path

from sightwalk.core.errors import InputError
from sightwalk.core.maze.files import MAZE_EXTENSIONS, read_maze
from sightwalk.core.maze.generate import generate_maze
from sightwalk.core.maze.layout import Cell, Maze
from sightwalk.core.maze.turns import turn_maze

_TURNS = re.compile(r"(?:sample:)?([lr]+)", re.IGNORECASE)
_GENERATE = re.compile(r"generate:(\d+)[x×](\d+)(?::(\d+))?(?::(\d*\.?\d+))?", re.IGNORECASE)


def is_maze_source(source: str | Path) -> bool:
    text = str(source).lower()
    return (
        bool(_TURNS.fullmatch(text))
        or text.startswith("generate:")
        or text.endswith(MAZE_EXTENSIONS)
    )


def open_maze(source: str | Path, goal: Cell | None = None) -> Maze:
    """Open "LRRLLR", "generate:COLUMNSxROWS[:SEED[:LOOPS]]" or a file. `goal` replaces its own.

    >>> maze = sw.open_maze("generate:4x4:1")
    """
    if turns := _TURNS.fullmatch(str(source)):
        maze = turn_maze(turns[1])
    elif size := _GENERATE.fullmatch(str(source)):
        maze = generate_maze(int(size[1]), int(size[2]), int(size[3] or 0), float(size[4] or 0))
    elif Path(source).suffix or Path(source).is_file():
        maze = read_maze(Path(source))
    else:
        raise InputError(
            f"{source} is not a layout. Give turns such as LRRLLR, a maze file, or "
            "generate:8x8:SEED."
        )
    return maze if goal is None else maze.with_goals([goal])
