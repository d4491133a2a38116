"""People's errors, attempt by attempt, as users bring them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import open_table
from sightwalk.core.maze.choice_table import SHAPE, choices_table, read_choices
from sightwalk.core.maze.error_table import SHAPES, Row, Tell, read_errors
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.traversal import Traversal

GROUPINGS = ("all", "learners", "subject", "condition", "group")
FAST_ATTEMPT, FAST_BELOW = 3, 15.0


@dataclass(frozen=True)
class People:
    name: str
    rows: tuple[Row, ...]
    walked: tuple[Row, ...] = ()
    """Those of `rows` that were walked in Sightwalk, and so may be in no file."""
    traversals: tuple[Traversal, ...] = ()
    """The attempts whose choices are known. Each that reached the goal is among `rows` too."""

    @staticmethod
    def of(name: str, traversals: Iterable[Traversal]) -> "People":
        kept = tuple(traversals)
        rows = ((t.subject, t.attempt, t.error_percent) for t in kept if t.is_finished)
        return People(name, tuple(rows), (), kept)

    def joined_by(self, walked: tuple[Row, ...]) -> "People":
        """With more rows. Data that names no subjects becomes one subject, under its own name."""
        if not walked:
            return self
        rows = tuple((who or self.name, attempt, error) for who, attempt, error in self.rows)
        known = tuple(replace(t, subject=t.subject or self.name) for t in self.traversals)
        return People(self.name, rows + walked, self.walked + walked, known)

    def keeping(self, walked: tuple[Row, ...]) -> "People":
        """With rows walked earlier, but for those that it holds already, as an export does."""
        held = Counter(map(_as_written, self.rows))
        found: list[Row] = []
        missing: list[Row] = []
        for row in walked:
            held[_as_written(row)] -= 1
            (found if held[_as_written(row)] >= 0 else missing).append(row)
        return replace(self, walked=tuple(found)).joined_by(tuple(missing))

    def table(self) -> Table:
        """The rows, as `read_people` takes them."""
        subjects, attempts, errors = map(np.array, zip(*self.rows, strict=True))
        named = {"subject": subjects} if self.has_subjects else {}
        return {**named, "attempt": attempts, "error_percent": errors}

    def choices(self) -> Table:
        """A row for each choice that is known, as `read_people` takes them."""
        return choices_table(self.traversals)

    def by_junction(self) -> Table:
        """As `Experiment.by_junction`, from the choices of finished attempts, with their number."""
        made = [
            (each.attempt, choice.junction, not choice.correct)
            for each in self.traversals
            if each.is_finished
            for choice in each.choices
        ]
        rows = np.array(made, int).reshape(-1, 3)
        places, which, counts = np.unique(rows[:, :2], False, True, True, axis=0)
        return {
            "attempt": places[:, 0],
            "junction": places[:, 1],
            "error_percent": 100 * np.bincount(which.ravel(), rows[:, 2]) / counts,
            "choices": counts,
        }

    @property
    def has_choices(self) -> bool:
        """Whether the choices behind every error are known."""
        return 0 < len(self.rows) == sum(each.is_finished for each in self.traversals)

    @property
    def has_subjects(self) -> bool:
        return any(subject for subject, _, _ in self.rows)

    @property
    def attempts(self) -> Array:
        return np.unique([attempt for _, attempt, _ in self.rows])

    def samples(self) -> Array:
        """Independent curves, (n, attempts), with NaN in their gaps.

        Each is a subject's mean or, with one subject or none, one of the repeated walks.
        """
        cells: dict[str, dict[int, list[float]]] = {}
        for subject, attempt, error in self.rows:
            cells.setdefault(subject, {}).setdefault(attempt, []).append(error)
        attempts = self.attempts.tolist()
        errors = [[own.get(attempt, [np.nan]) for attempt in attempts] for own in cells.values()]
        if len(errors) > 1:
            return np.array([[sum(each) / len(each) for each in own] for own in errors])
        walks = np.full((max(map(len, errors[0])), len(attempts)), np.nan)
        for column, each in enumerate(errors[0]):
            walks[: len(each), column] = each
        return walks

    def curve(self) -> Table:
        """Subjects count equally. `sd` is between single walks, and NaN where there is one."""
        repeats = Counter(row[:2] for row in self.rows)
        weights = np.array([1 / repeats[row[:2]] for row in self.rows])
        attempts, errors = np.array([row[1:] for row in self.rows]).T
        walks = [attempts == attempt for attempt in self.attempts]
        variances = [
            np.cov(errors[at], aweights=weights[at]) if at.sum() > 1 else np.nan for at in walks
        ]
        return {
            "attempt": self.attempts,
            "error_percent": np.nanmean(self.samples(), axis=0),
            "sd": np.sqrt(np.array(variances)),
        }

    def by_subject(self) -> dict[str, "People"]:
        if not self.has_subjects:
            raise InputError(f"{self.name} names no subjects. Add a subject column.")
        rows: dict[str, list[Row]] = {}
        for row in self.rows:
            rows.setdefault(row[0], []).append(row)
        known: dict[str, list[Traversal]] = {}
        for each in self.traversals:
            known.setdefault(each.subject, []).append(each)
        return {
            subject: People(subject, tuple(own), (), tuple(known.get(subject, ())))
            for subject, own in rows.items()
        }

    def only(self, name: str, subjects: Collection[str]) -> "People":
        rows = tuple(row for row in self.rows if row[0] in subjects)
        return People(name, rows, (), tuple(t for t in self.traversals if t.subject in subjects))

    def split(self) -> dict[str, "People"]:
        """Fast learners err under 15% at attempt 3. If all are alike, their name says so."""
        kinds: dict[str, set[str]] = {"fast": set(), "slow": set()}
        for subject, own in self.by_subject().items():
            errors = [error for _, attempt, error in own.rows if attempt == FAST_ATTEMPT]
            if not errors:
                raise InputError(
                    f"Subject {subject} has no attempt {FAST_ATTEMPT}, which tells fast learners "
                    "from slow. Add it or remove the subject."
                )
            kinds["fast" if np.mean(errors) < FAST_BELOW else "slow"].add(subject)
        none = "".join(f" (nobody is {name})" for name, own in kinds.items() if not own)
        return {
            name: self.only(f"{name} learners{none}", own) for name, own in kinds.items() if own
        }

    def groups(self, by: str) -> dict[str, "People"]:
        if by not in GROUPINGS:
            raise InputError(f"Group by one of {', '.join(GROUPINGS)}, not {by!r}.")
        if by == "all":
            return {"all": self}
        if by in ("learners", "subject"):
            return self.split() if by == "learners" else self.by_subject()
        labelled: dict[str, list[Traversal]] = {}
        for each in self.traversals:
            labelled.setdefault(getattr(each, by), []).append(each)
        if "" in labelled or not self.has_choices:
            raise InputError(
                f"Not every attempt in {self.name} has a {by}. Give a table of choices with a "
                f"{by} column."
            )
        groups = {name: People.of(name, own) for name, own in labelled.items()}
        return {name: group for name, group in groups.items() if group.rows}


def _as_written(row: Row) -> Row:
    return row[0].lstrip("'"), row[1], round(row[2], 4)


def read_people(
    path: str | Path,
    junctions: int | None = None,
    tell: Tell = lambda note: None,
    mazes: Sequence[Maze] = (),
) -> People:
    """People's errors at each attempt, in per cent, from a CSV file of errors or of choices.

    Counts of wrong turns need `junctions`. `tell` hears of whatever is left out or joined.
    `mazes` are for a table of choices that names them without laying them out.

    >>> percent = sw.read_people("people.csv").curve()["error_percent"]
    """
    path = Path(path)
    with open_table(path, [*SHAPES, SHAPE]) as sheet:
        if all(set(spellings) & set(sheet[1]) for spellings in SHAPE):
            return People.of(path.stem, read_choices(sheet, path.parent, mazes, tell))
        return People(path.stem, read_errors(sheet, junctions, tell))
