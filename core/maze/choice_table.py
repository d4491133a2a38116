"""The table of choices: a row for each, with all that it takes to replay them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import (
    NO_VALUE,
    UNIT,
    check_decimal_marks,
    column_of,
    is_numeric,
    ungrouped,
)
from sightwalk.core.maze import error_table
from sightwalk.core.maze.choice_paths import Said, agrees, path_behind
from sightwalk.core.maze.error_table import Sheet, Tell, place_of, tell_of
from sightwalk.core.maze.files import MAZE_EXTENSIONS
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.opening import is_maze_source, open_maze
from sightwalk.core.maze.traversal import TURNS, Traversal, is_turns, layout_of, maze_from
from sightwalk.core.work import checkpoint

COLUMNS = ["subject", "maze", "attempt", "junction", "turn", "correct", "time", "condition"]
COLUMNS += ["group", "block", "order", "path", "layout"]
_ENDS = ("", "number", "no", "nr", "num", "id", "name")
_HEADINGS = {
    "subject": error_table.SUBJECT,
    "maze": error_table.MAZE,
    "attempt": error_table.ATTEMPT,
    "junction": [name + end for name in ("junction", "intersection") for end in _ENDS],
    "turn": ["turn", "turntaken", "direction", "response", "choice"],
    "correct": ["correct", "correct?", "iscorrect", "accuracy"],
    "time": ["time", "seconds"],
    "block": ["block", "session", "run"],
    **{name: [name] for name in ("condition", "group", "order", "path", "layout")},
}
SHAPE = [_HEADINGS[name] for name in ("attempt", "junction", "turn")]
_TURN_WORDS = {word: turn for turn in TURNS for word in (turn, turn[0])}
_TURN_WORDS |= {"straight": "ahead", "forward": "ahead"}
_TRUTH_WORDS = {
    **dict.fromkeys(NO_VALUE),
    **dict.fromkeys(("1", "true", "t", "yes", "y", "correct"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "incorrect", "wrong"), False),
}
_SECONDS = {"s": 1, "sec": 1, "seconds": 1, "ms": 0.001, "min": 60}


def choices_table(traversals: Iterable[Traversal]) -> Table:
    """A row's `path` runs up to the next choice, and an attempt's first begins at the start."""
    rows: list[tuple[Any, ...]] = []
    told = set()
    for each in traversals:
        choices, finished = each.choices, each.is_finished
        cuts = [0, *(choice.step for choice in choices[1:]), len(each.path)]
        for at, (_, _, junction, turn, correct) in enumerate(choices):
            layout = "" if each.visit in told else each.layout or each.maze_name
            told.add(each.visit)
            outcome = correct if finished or not correct else None
            time = each.times[at] if at < len(each.times) else None
            what = each.subject, each.maze_name, each.attempt, junction, turn, outcome, time
            path = each.path[cuts[at] : cuts[at + 1]]
            rows.append((*what, each.condition, each.group, each.block, at + 1, path, layout))
    kinds = {"correct": float, "time": float, "path": object, "layout": object}
    return {
        name: np.array([row[place] for row in rows], kinds.get(name))
        for place, name in enumerate(COLUMNS)
    }


class _Line(NamedTuple):
    line: int
    subject: str
    maze: str
    block: str
    condition: str
    attempt: int
    group: str
    order: float
    time: float
    said: Said
    path: str
    layout: str


def read_choices(
    sheet: Sheet, folder: Path, mazes: Sequence[Maze], tell: Tell
) -> tuple[Traversal, ...]:
    """A maze that the table does not lay out is sought among `mazes`, and then in `folder`."""
    lines = _lines(sheet, tell)
    attempts: dict[tuple[Any, ...], list[_Line]] = {}
    of_maze: dict[str, list[_Line]] = {}
    for line in lines:
        attempts.setdefault(line[1:6], []).append(line)
        of_maze.setdefault(line.maze, []).append(line)
    known = {name: _maze(own, folder, mazes, tell) for name, own in of_maze.items()}
    # Mazes of one name may differ, as after an edit. Each visit lays out its own.
    laid_out = {line[1:4]: maze_from(line.maze, line.layout) for line in lines if line.layout}
    # An attempt that is made again under another condition is another visit to the maze.
    made = Counter((subject, maze, block, at) for subject, maze, block, _, at in attempts)
    revisited = {key[:3] for key, count in made.items() if count > 1}
    blocks: dict[str, dict[tuple[str, ...], int]] = {}
    traversals: list[Traversal] = []
    for (subject, name, block, condition, _), own in attempts.items():
        checkpoint("Following the choices", len(traversals) / len(attempts))
        visits = blocks.setdefault(subject, {})
        is_revisited = (subject, name, block) in revisited
        number = visits.setdefault((name, block, condition * is_revisited), len(visits) + 1)
        number = int(block) if block.isdecimal() and not is_revisited else number
        traversal = _traversal(own, laid_out.get((subject, name, block), known[name]))
        traversals.append(replace(traversal, block=number))
    short = [_named(each) for each in traversals if not each.is_finished]
    tell_of(tell, "Short of the goal, so in no curve", short)
    if len(short) == len(traversals) and not any(line.path for line in lines):
        raise InputError("no attempt reaches the goal. Give a row for every junction.")
    return tuple(traversals)


def _named(each: Traversal) -> str:
    return f"{each.subject} {each.maze_name} attempt {each.attempt}".strip()


def _lines(sheet: Sheet, tell: Tell) -> list[_Line]:
    header, keys, rows, numbers, separator = sheet
    places = {
        name: place
        for name, spellings in _HEADINGS.items()
        if (place := place_of(keys, spellings)) is not None
    }
    # A total or a footnote says neither where nor which way.
    body = [
        (line, row)
        for line, row in zip(numbers, rows, strict=True)
        if row[places["turn"]] or (row[places["junction"]] and not error_table.is_summary(row))
    ]
    if not body:
        raise InputError("there are no rows of values below the header. Add at least one.")

    def cells(name: str, filled: bool = False) -> list[tuple[int, str]]:
        """If `filled`, a value stands for the empty cells below it, as merged cells are saved."""
        found, above = [], ""
        for line, row in body:
            above = (row[places[name]] if name in places else "") or above * filled
            found.append((line, above))
        return found

    def texts(name: str, filled: bool = False) -> list[str]:
        plain = [(line, error_table.unquoted(cell)) for line, cell in cells(name, filled)]
        return column_of(name, plain, True, filled and any(cell for _, cell in plain)).tolist()

    def words(name: str, meanings: dict[str, Any], advice: str) -> list[Any]:
        found = []
        for line, cell in cells(name):
            if (word := re.sub(r"[.,]0*$", "", cell.casefold())) not in meanings:
                raise InputError(f'line {line} has "{cell[:40]}" for {name}. Write {advice}.')
            found.append(meanings[word])
        return found

    junctions = column_of("junction", cells("junction"), False, True)
    if (odd := (junctions % 1 != 0) | (junctions < 1)).any():
        raise InputError(
            f"line {body[odd.argmax()][0]} has the junction {junctions[odd][0]:g}. "
            "Count junctions from 1, along the way from the start."
        )
    times = [(line, ungrouped(cell)) for line, cell in cells("time")]
    unit = UNIT.search(header[places["time"]]) if "time" in places else None
    seconds = np.full(len(body), np.nan)
    if is_numeric(times) and (scale := _SECONDS.get(unit[1].lower() if unit else "s")):
        check_decimal_marks([times], separator)
        seconds = scale * column_of("time", times, False, False)
    elif any(cell for _, cell in times):  # such as the time of day, which no fit needs
        del places["time"]
    unread = [name for at, name in enumerate(header) if name and at not in places.values()]
    tell_of(tell, "Columns not read", unread)
    said = zip(
        junctions.astype(int).tolist(),
        words("turn", _TURN_WORDS, "left, ahead or right"),
        words("correct", _TRUTH_WORDS, "1 or 0"),
        strict=True,
    )
    columns = (
        [line for line, _ in body],
        texts("subject", True),
        texts("maze", True),
        texts("block", True),
        texts("condition"),
        error_table.attempts_in(cells("attempt", True)).tolist(),
        texts("group"),
        column_of("order", cells("order"), False, False).tolist(),
        seconds.tolist(),
        said,
        ["" if cell.lower() in NO_VALUE else cell.upper() for _, cell in cells("path")],
        ["" if cell.lower() in NO_VALUE else cell for _, cell in cells("layout")],
    )
    return _labelled([_Line(*values) for values in zip(*columns, strict=True)])


def _labelled(lines: list[_Line]) -> list[_Line]:
    """A condition written once holds for the rest of its maze, and a group for its subject."""
    conditions: dict[tuple[str, ...], str] = {}
    groups = {line.subject: line.group for line in lines if line.group}
    for at, line in enumerate(lines):
        condition = conditions[line[1:4]] = line.condition or conditions.get(line[1:4], "")
        group = line.group or groups.get(line.subject, "")
        if (condition, group) != (line.condition, line.group):
            lines[at] = line._replace(condition=condition, group=group)
    return lines


def _maze(lines: list[_Line], folder: Path, mazes: Sequence[Maze], tell: Tell) -> Maze:
    name = lines[0].maze
    layout = next((line.layout for line in lines if line.layout), "")
    given = [maze for maze in mazes if maze.name.casefold() in (name.casefold(), Path(name).stem)]
    files = [folder / f"{name}{end}" for end in ("", *MAZE_EXTENSIONS)]
    if layout:
        maze = maze_from(name, layout)
    elif given or (not name and len(mazes) == 1):
        maze = (given or mazes)[0]
    elif is_turns(name):
        maze = open_maze(name)
    elif name.lower().startswith("generate:"):
        maze = replace(open_maze(name), name=name)
    elif found := [path for path in files if is_maze_source(path) and path.is_file()]:
        maze = open_maze(found[0])
    elif turns := _spelled(lines):
        tell(f"{name or 'The maze'} is read as the T junctions {turns}.")
        maze = replace(open_maze(turns), name=name or turns)
    else:
        raise InputError(
            f'the maze "{name[:40]}" is not known. Name it by its turns, such as LRRLLR, or put '
            "a maze file of that name beside the table."
        )
    maze.check_solvable()
    return maze


def _spelled(lines: list[_Line]) -> str:
    """The string of T junctions in which just these turns are correct, if there is one."""
    said = {line.said for line in lines}
    if any(turn not in ("left", "right") or correct is None for _, turn, correct in said):
        return ""
    right = sorted({(at, "RL"[(turn == "left") == correct]) for at, turn, correct in said})
    is_string = [at for at, _ in right] == list(range(1, len(right) + 1))
    turns = "".join(turn for _, turn in right)
    return turns if is_string and is_turns(turns) else ""


def _traversal(lines: list[_Line], maze: Maze) -> Traversal:
    first = lines[0]
    if not any(math.isnan(line.order) for line in lines):
        lines = sorted(lines, key=lambda line: line.order)
    rows = tuple(line.said for line in lines)
    each = Traversal(first.subject, maze.name, first.attempt, "", layout_of(maze))
    each = replace(each, condition=first.condition, group=first.group)
    found = None
    if path := "".join(line.path for line in lines):
        with suppress(InputError):
            if agrees(maze, replace(each, path=path).cells, rows):
                found = path, tuple(range(len(lines)))
    else:
        found = path_behind(maze, rows)
    if found is None:
        raise InputError(
            f"the choices of {_named(each)}, from line {first.line}, do not fit that maze. Look "
            f"for a row that is missing or repeated, or a wrong {'path, ' * bool(path)}turn or "
            "correct. If the maze was walked twice, tell the visits apart in a block column."
        )
    times = tuple(None if math.isnan(lines[at].time) else lines[at].time for at in found[1])
    return replace(each, path=found[0], times=times if set(times) != {None} else ())
