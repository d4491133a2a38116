"""People's errors, attempt by attempt, as users bring them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from os import PathLike
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import NO_VALUE
from sightwalk.core.formats.tables import open_table
from sightwalk.core.maze.choice_table import SHAPE, choices_table, read_choices
from sightwalk.core.maze.error_table import (
    LABELS,
    SHAPES,
    SUBJECT,
    Labels,
    Row,
    Sheet,
    Tell,
    place_of,
    read_errors,
    tell_of,
    unquoted,
)
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.subjects import Subject, errors_in, is_practice, merge_subjects, name_key
from sightwalk.core.maze.traversal import Traversal

GROUPINGS = ("all", "learners", "subject", "condition", "group")
FAST_ATTEMPT, FAST_BELOW = 3, 15.0
_UNLABELLED = "", "", ""
_NO_REASON = {*NO_VALUE, "0", "no", "false"}


@dataclass(frozen=True)
class People:
    """`rows` and `traversals` hold what counts. With no rows it is false, and has no curve."""

    name: str
    rows: tuple[Row, ...]
    walked: tuple[Row, ...] = ()
    """How older studies tell `walkers`: by their rows."""
    traversals: tuple[Traversal, ...] = ()
    """The attempts whose choices are known. Each that reached the goal is among `rows` too."""
    labels: tuple[Labels, ...] = ()
    """For each row or, if they would all be empty, for none."""
    practice: tuple[Traversal, ...] = ()
    left_out: tuple[Subject, ...] = ()
    walkers: tuple[str, ...] = ()
    """The subjects who walked in Sightwalk, and so may be in no file."""

    def __bool__(self) -> bool:
        return bool(self.rows)

    @staticmethod
    def of(name: str, traversals: Iterable[Traversal]) -> "People":
        every = tuple(traversals)
        return People.of_subjects(name, [Subject("", *errors_in(every), every)])

    @staticmethod
    def of_subjects(name: str, subjects: Sequence[Subject]) -> "People":
        counted = [each for each in subjects if not each.reason]
        traversals = [own for each in counted for own in each.traversals]
        labels = tuple(own for each in counted for own in each.labels)
        return People(
            name,
            tuple(row for each in counted for row in each.rows),
            traversals=tuple(each for each in traversals if not is_practice(each)),
            labels=labels if any(map(any, labels)) else (),
            practice=tuple(filter(is_practice, traversals)),
            left_out=tuple(each for each in subjects if each.reason),
            walkers=tuple(each.name for each in counted if each.walked_here),
        )

    def subjects(self) -> list[Subject]:
        """Everyone, with those who are left out last. Data that names nobody is one, named ""."""
        parts: dict[str, tuple[list[Row], list[Labels], list[Traversal]]] = {}
        for row, labels in self._labelled():
            parts.setdefault(row[0], ([], [], []))[0].append(row)
            parts[row[0]][1].append(labels)
        for each in self.practice + self.traversals:
            parts.setdefault(each.subject, ([], [], []))[2].append(each)
        walkers = {*self.walkers, *(row[0] for row in self.walked)}
        return [
            Subject(name, tuple(rows), tuple(labels), tuple(known), "", name in walkers)
            for name, (rows, labels, known) in parts.items()
        ] + list(self.left_out)

    def subject(self, name: str) -> Subject | None:
        """In any letter case."""
        return next((s for s in self.subjects() if name_key(s.name) == name_key(name)), None)

    def merged(self, other: "People", tell: Tell = lambda note: None) -> "People":
        """With `other`'s subjects. `tell` hears who counts once, and which namesakes are renamed.

        Data that names no subjects becomes one subject, under its own name.
        """
        subjects = merge_subjects(self._named(), other.subjects(), other.name, tell)
        return People.of_subjects(self.name, subjects)

    def keeping(self, earlier: "People", tell: Tell = lambda note: None) -> "People":
        """With those of `earlier` who walked in Sightwalk, under the names that they had."""
        if not (walkers := [each for each in earlier.subjects() if each.walked_here]):
            return self
        subjects = merge_subjects(walkers, self.subjects(), self.name, tell)
        return People.of_subjects(self.name, sorted(subjects, key=lambda each: each.walked_here))

    def recording(self, traversals: Sequence[Traversal]) -> "People":
        """With attempts that one subject, new or known, has just made."""
        subjects, name = {each.name: each for each in self._named()}, traversals[0].subject
        walker = subjects.get(name, Subject(name)).having(traversals)
        subjects[name] = replace(walker, walked_here=True)
        return People.of_subjects(self.name, list(subjects.values()))

    def leaving_out(self, reasons: Mapping[str, str]) -> "People":
        """These subjects count in no curve or fit, but stay in exports, each with its reason.

        An empty reason takes a subject back.
        """
        subjects = {name_key(each.name): each for each in self.subjects()}
        for name, reason in reasons.items():
            if not name or (key := name_key(name)) not in subjects:
                names = ", ".join(each.name for each in list(subjects.values())[:20]) or "nobody"
                raise InputError(f'{self.name} has no subject "{name}". It names {names}.')
            if (reason := " ".join(reason.split())) and reason.casefold() in _NO_REASON:
                raise InputError(f'"{reason}" is no reason. Say why {name} is left out.')
            subjects[key] = replace(subjects[key], reason=reason)
        return People.of_subjects(self.name, list(subjects.values()))

    def _named(self) -> list[Subject]:
        return [each if each.name else each.named(self.name) for each in self.subjects()]

    def _labelled(self) -> list[tuple[Row, Labels]]:
        return list(zip(self.rows, self.labels or [_UNLABELLED] * len(self.rows), strict=True))

    def table(self) -> Table:
        """A row for each error, as `read_people` takes them, with any labels and reasons."""
        rows = [(*row, *labels, "") for row, labels in self._labelled()]
        for each in self.left_out:
            rows += [(*a, *b, each.reason) for a, b in zip(each.rows, each.labels, strict=True)]
        names = "subject", "attempt", "error_percent", *LABELS, "left_out"
        return {
            name: np.array([row[at] for row in rows])
            for at, name in enumerate(names)
            if name in ("attempt", "error_percent") or any(row[at] for row in rows)
        }

    def choices(self) -> Table:
        """A row for each choice that is known, as `read_people` takes them."""
        subjects = self.subjects()
        table = choices_table(own for each in subjects for own in each.traversals)
        if self.left_out:
            reasons = {each.name: each.reason for each in subjects}
            table["left_out"] = np.array([reasons[name] for name in table["subject"]])
        return table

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
    def has_every_choice(self) -> bool:
        """Whether `choices` holds all that `table` does, for those who are left out too."""
        return all(len(s.rows) == len(errors_in(s.traversals)[0]) for s in self.subjects())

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
        counted = [each for each in self.subjects() if each.rows and not each.reason]
        return {each.name: People.of_subjects(each.name, [each]) for each in counted}

    def only(self, name: str, subjects: Collection[str]) -> "People":
        return People.of_subjects(name, [s for s in self.subjects() if s.name in subjects])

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
        if not self:
            raise InputError(
                f"{self.name} has no finished attempt that counts. Add one, or take a subject back."
            )
        if by == "all":
            return {"all": self}
        if by in ("learners", "subject"):
            return self.split() if by == "learners" else self.by_subject()
        at, labelled = LABELS.index(by), self._labelled()
        groups = {}
        for name in dict.fromkeys(labels[at] for _, labels in labelled):
            if not name:
                raise InputError(
                    f"Not every attempt in {self.name} has a {by}. Give a table with a {by} column."
                )
            rows, own = zip(*(each for each in labelled if each[1][at] == name), strict=True)
            known = tuple(each for each in self.traversals if getattr(each, by) == name)
            groups[name] = People(name, rows, (), known, own)
        return groups


def read_people(
    path: str | Path | Sequence[str | Path],
    junctions: int | None = None,
    tell: Tell = lambda note: None,
    mazes: Sequence[Maze] = (),
) -> People:
    """People's errors at each attempt, in per cent, from CSV files of errors or of choices.

    Counts of wrong turns need `junctions`. `tell` hears of whatever is left out or joined.
    `mazes` are for a table of choices that names them without laying them out. In a list of files,
    a repeated subject counts once, and two people of one name are kept apart.

    >>> percent = sw.read_people("people.csv").curve()["error_percent"]
    >>> once = sw.read_people(["people.csv", "people.csv"])
    """
    if not isinstance(path, str | PathLike):
        return merge_people([read_people(each, junctions, tell, mazes) for each in path], tell)
    path = Path(path)
    with open_table(path, [*SHAPES, SHAPE]) as whole:
        sheet, reasons = _without_reasons(whole)
        if all(set(spellings) & set(sheet[1]) for spellings in SHAPE):
            people = People.of(path.stem, read_choices(sheet, path.parent, mazes, tell))
        else:
            rows, labels = read_errors(sheet, junctions, tell)
            people = People(path.stem, rows, labels=labels if any(map(any, labels)) else ())
        tell_of(tell, "Left out, as the file says", list(reasons))
        return people.leaving_out(reasons) if reasons else people


def merge_people(several: Sequence[People], tell: Tell) -> People:
    if not several:
        raise InputError("No file is named. Give at least one.")
    merged = reduce(lambda known, other: known.merged(other, tell), several)
    return replace(merged, name=merged.name + f" and {len(several) - 1} more" * (len(several) > 1))


def _without_reasons(sheet: Sheet) -> tuple[Sheet, dict[str, str]]:
    """The sheet without its left_out column, and what that says of each subject."""
    header, keys, rows, lines, separator = sheet
    if (place := place_of(keys, ["leftout"])) is None:
        return sheet, {}
    who, name, reasons = place_of(keys, SUBJECT), "", {}
    for row in rows:
        name = "" if who is None else row[who] or name
        if row[place].casefold() not in _NO_REASON:
            reasons[name] = unquoted(row[place])
    header, keys, *rows = ([*row[:place], *row[place + 1 :]] for row in (header, keys, *rows))
    return (header, keys, rows, lines, separator), reasons
