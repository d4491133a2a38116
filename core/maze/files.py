"""Maze files: character grids and the micromouse text format."""

import math
import re
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import atomic_write, protect
from sightwalk.core.formats.text import read_text
from sightwalk.core.maze.layout import EAST, NORTH, Cell, Maze, check_size, passages_from

MAZE_EXTENSIONS = (".txt", ".maze")
_POSTS = re.compile(r"\s*[o+.]((---|   )[o+.])+", re.IGNORECASE)
_GRID_ROW = re.compile(r"[#SG. ]*#[#SG. ]*|[SG. ]*[SG.][SG. ]*")
_Lines = list[tuple[int, str]]


def protect_maze(path: str | Path) -> None:
    """Only a maze may be saved over it."""
    protect(path, revisable=str(path).lower().endswith(MAZE_EXTENSIONS))


def read_maze(path: Path) -> Maze:
    text = read_text(path)
    protect_maze(path)
    lines = [(number, _joined(line.upper())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    posts = [at for at, (_, line) in enumerate(lines) if _POSTS.fullmatch(line)]
    if posts and "---" in lines[posts[0]][1]:
        passages, marks = _micromouse(path, lines[posts[0] : posts[-1] + 1], lines[posts[-1] + 1 :])
        usable = np.ones(marks.shape, bool)
    else:
        passages, marks = _character_grid(path, lines)
        usable = marks != "#"
    starts = _cells(marks == "S")
    if len(starts) > 1:
        raise InputError(f"{path.name} has {len(starts)} starts (S). Keep one.")
    if not passages.any():
        raise InputError(f"{path.name} has no two cells that join. Open some of its walls.")
    return Maze(path.stem, passages, (starts or _cells(usable))[0], frozenset(_cells(marks == "G")))


def save_maze(path: str | Path, maze: Maze) -> None:
    """Write the micromouse format, which can hold any maze."""
    rows, columns = maze.passages.shape
    lines = []
    for row in reversed(range(rows)):
        above, level = "o", "|"
        for cell in ((column, row) for column in range(columns)):
            exits = maze.exits(cell)
            mark = "S" if cell == maze.start else "G" if cell in maze.goals else " "
            above += "   o" if NORTH in exits else "---o"
            level += f" {mark} " + (" " if EAST in exits else "|")
        lines += [above, level]
    with atomic_write(path) as stream:
        stream.write("\n".join([*lines, "o" + "---o" * columns, ""]).encode())


def _joined(line: str) -> str:
    """A spreadsheet's row of cells as a character for each. Any other line is only trimmed."""
    cells = [cell.strip() or " " for cell in re.split("[\t,;]", line)]
    is_row = len(cells) > 1 and set(cells) <= set("#SG. ")
    return ("".join(cells) if is_row else line).rstrip()


def _cells(mask: Array) -> list[Cell]:
    return [(int(column), int(row)) for row, column in np.argwhere(mask)]


def _characters(lines: _Lines, width: int, filler: str) -> Array:
    """The lines less their common indent, bottom line first."""
    indent = min(len(line) - len(line.lstrip()) for _, line in lines)
    return np.array([list(line[indent:].ljust(width - indent, filler)) for _, line in lines[::-1]])


def _micromouse(path: Path, lines: _Lines, after: _Lines) -> tuple[Array, Array]:
    width = len(lines[0][1])
    check_size(width // 4, len(lines) // 2)
    cells_row = re.compile(r"\s*[| ]([ SG.]{3}[| ])+")
    for at, (number, line) in enumerate(lines):
        pattern = cells_row if at % 2 else _POSTS
        if len(line) > width or not pattern.fullmatch(line.ljust(width)):
            raise InputError(
                f"Line {number} of {path.name} does not fit the maze. Rows of posts (o---o) and of "
                "cells (|   |) must alternate, all of one length."
            )
    if len(lines) < 3 or "---" not in lines[-1][1] or any("|" in line for _, line in after):
        raise InputError(f"{path.name} has no bottom wall. The file may be cut short.")
    grid = _characters(lines, width, " ")
    passages = passages_from(grid[1::2, 4:-1:4] != "|", grid[2:-1:2, 2::4] != "-")
    insides = np.stack([grid[1::2, offset::4] for offset in (1, 2, 3)])
    return passages, np.select([(insides == mark).any(axis=0) for mark in "SG"], ["S", "G"], " ")


def _character_grid(path: Path, lines: _Lines) -> tuple[Array, Array]:
    rows = [at for at, (_, line) in enumerate(lines) if _GRID_ROW.fullmatch(line)]
    if not rows:
        raise InputError(
            f"{path.name} holds no maze. Draw walls as # with S and G for the start and the goal, "
            "or use the micromouse format."
        )
    # A title or a legend may stand above or below, but a mistyped row must not pass for one.
    for at, (number, line) in enumerate(lines):
        walled = line.lstrip().startswith("#") and line.endswith("#") and line.count("#") > 1
        if not _GRID_ROW.fullmatch(line) and (walled or rows[0] < at < rows[-1]):
            raise InputError(
                f"Line {number} of {path.name} is not a row of the maze. Use only # for walls, "
                "a space or a dot for corridors, S and G."
            )
    lines = lines[rows[0] : rows[-1] + 1]
    # Cells may be spaced out, as in "# . #", so that they look square.
    columns = {at for _, line in lines for at, mark in enumerate(line) if mark != " "}
    indent = min(columns)
    pitch = math.gcd(*(at - indent for at in columns)) or 1
    lines = [(number, line[indent::pitch]) for number, line in lines]
    width = max(len(line) for _, line in lines)
    check_size(width, len(lines))
    marks = _characters(lines, width, " ")
    free = marks != "#"
    return passages_from(free[:, :-1] & free[:, 1:], free[:-1] & free[1:]), marks
