"""People's errors, attempt by attempt, as users bring them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.maze.error_table import Row, Tell, read_errors

GROUPINGS = ("all", "learners", "subject")
_FAST_ATTEMPT, _FAST_BELOW = 3, 15.0


@dataclass(frozen=True)
class People:
    name: str
    rows: tuple[Row, ...]
    walked: tuple[Row, ...] = ()
    """Those of `rows` that were walked in Sightwalk, and so may be in no file."""

    def joined_by(self, walked: tuple[Row, ...]) -> "People":
        """With more rows. Data that names no subjects becomes one subject, under its own name."""
        if not walked:
            return self
        rows = tuple((who or self.name, attempt, error) for who, attempt, error in self.rows)
        return People(self.name, rows + walked, self.walked + walked)

    def keeping(self, walked: tuple[Row, ...]) -> "People":
        """With rows walked earlier, but for those that it holds already, as an export does."""
        held = Counter(map(_as_written, self.rows))
        found: list[Row] = []
        missing: list[Row] = []
        for row in walked:
            held[_as_written(row)] -= 1
            (found if held[_as_written(row)] >= 0 else missing).append(row)
        return People(self.name, self.rows, tuple(found)).joined_by(tuple(missing))

    def table(self) -> Table:
        """The rows, as `read_people` takes them."""
        subjects, attempts, errors = map(np.array, zip(*self.rows, strict=True))
        named = {"subject": subjects} if self.has_subjects else {}
        return {**named, "attempt": attempts, "error_percent": errors}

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
        return {subject: People(subject, tuple(own)) for subject, own in rows.items()}

    def split(self) -> dict[str, "People"]:
        """Fast learners err under 15% at attempt 3. If all are alike, their name says so."""
        rows: dict[str, list[Row]] = {"fast": [], "slow": []}
        for subject, own in self.by_subject().items():
            errors = [error for _, attempt, error in own.rows if attempt == _FAST_ATTEMPT]
            if not errors:
                raise InputError(
                    f"Subject {subject} has no attempt {_FAST_ATTEMPT}, which tells fast learners "
                    "from slow. Add it or remove the subject."
                )
            rows["fast" if np.mean(errors) < _FAST_BELOW else "slow"] += own.rows
        none = "".join(f" (nobody is {name})" for name, own in rows.items() if not own)
        return {
            name: People(f"{name} learners{none}", tuple(own)) for name, own in rows.items() if own
        }

    def groups(self, by: str) -> dict[str, "People"]:
        if by not in GROUPINGS:
            raise InputError(f"Group by one of {', '.join(GROUPINGS)}, not {by!r}.")
        if by == "all":
            return {"all": self}
        return self.split() if by == "learners" else self.by_subject()


def _as_written(row: Row) -> Row:
    return row[0].lstrip("'"), row[1], round(row[2], 4)


def read_people(
    path: str | Path, junctions: int | None = None, tell: Tell = lambda note: None
) -> People:
    """People's errors at each attempt, in per cent, from a CSV file.

    Counts of wrong turns need `junctions`. `tell` hears of whatever is left out or joined.

    >>> percent = sw.read_people("people.csv").curve()["error_percent"]
    """
    return People(Path(path).stem, read_errors(Path(path), junctions, tell))
