"""People's errors, attempt by attempt, as users bring them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import read_table
from sightwalk.core.maze.settings import ExperimentSettings

Row = tuple[str, int, float]
"""A subject ("" if there are none), an attempt from 1, and the error in percent."""

GROUPINGS = ("all", "learners", "subject")
_FAST_ATTEMPT, _FAST_BELOW = 3, 15.0
_MOST_ATTEMPTS = dict(ExperimentSettings.specs())["attempts"].high
_ERRORS = ("error", "errors", "mean error", "average error", "error rate", "navigational error")
_UNITS = ("{} percent", "percent {}", "{} percentage", "{} pct", "pct {}", "{} %", "% {}")
_SYNONYMS = {
    "attempt": [
        name + end for name in ("attempt", "trial", "try") for end in ("", "s", " number", " no")
    ],
    "error_percent": [
        unit.format(name)
        for unit in (*_UNITS, "{} fraction", "{} proportion", "{}")
        for name in _ERRORS
    ],
    "subject": [
        *(
            name + end
            for name in ("subject", "subj", "participant", "person", "student")
            for end in ("", "s", " id", " number", " no", " name")
        ),
        "name",
        "id",
    ],
}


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
        """Subjects count equally. `sd` is NaN at an attempt that has one sample."""
        samples = np.ma.masked_invalid(self.samples())
        return {
            "attempt": self.attempts,
            "error_percent": samples.mean(axis=0).filled(np.nan),
            "sd": samples.std(axis=0, ddof=1).filled(np.nan),
        }

    def by_subject(self) -> dict[str, "People"]:
        if not self.has_subjects:
            raise InputError(f"{self.name} names no subjects. Add a subject column.")
        rows: dict[str, list[Row]] = {}
        for row in self.rows:
            rows.setdefault(row[0], []).append(row)
        return {subject: People(subject, tuple(own)) for subject, own in rows.items()}

    def split(self) -> dict[str, "People"]:
        """Fast learners err under 15% at attempt 3. A group with nobody in it is left out."""
        rows: dict[str, list[Row]] = {"fast": [], "slow": []}
        for subject, own in self.by_subject().items():
            errors = [error for _, attempt, error in own.rows if attempt == _FAST_ATTEMPT]
            if not errors:
                raise InputError(
                    f"Subject {subject} has no attempt {_FAST_ATTEMPT}, which tells fast learners "
                    "from slow. Add it or remove the subject."
                )
            rows["fast" if np.mean(errors) < _FAST_BELOW else "slow"] += own.rows
        return {name: People(f"{name} learners", tuple(own)) for name, own in rows.items() if own}

    def groups(self, by: str) -> dict[str, "People"]:
        if by not in GROUPINGS:
            raise InputError(f"Group by one of {', '.join(GROUPINGS)}, not {by!r}.")
        if by == "all":
            return {"all": self}
        return self.split() if by == "learners" else self.by_subject()


def _as_written(row: Row) -> Row:
    return row[0].lstrip("'"), row[1], round(row[2], 4)


def read_people(path: str | Path) -> People:
    """From a CSV file with the columns attempt and error_percent, and perhaps subject."""
    path = Path(path)
    table = read_table(
        path,
        ("attempt", "error_percent"),
        ("subject",),
        text=("subject",),
        percents=("error_percent",),
        gaps=("error_percent",),
        synonyms=_SYNONYMS,
    )
    attempts, errors = table["attempt"], table["error_percent"]
    subjects = table.get("subject", np.full(len(errors), ""))
    if (odd := (attempts % 1 != 0) | (attempts < 1) | (attempts > _MOST_ATTEMPTS)).any():
        problem = (
            f"there is an attempt {attempts[odd][0]:g}. "
            f"Count attempts in whole numbers from 1, up to {_MOST_ATTEMPTS}"
        )
    elif (odd := (errors < 0) | (errors > 100)).any():
        problem = (
            f"attempt {attempts[odd][0]:g} has an error of {errors[odd][0]:g}. "
            "Give the share of wrong turns, from 0 to 100"
        )
    elif (odd := subjects == "").any() and not odd.all():
        problem = f"a row for attempt {attempts[odd][0]:g} has no subject. Name one in every row"
    else:
        rows = zip(subjects.tolist(), attempts.astype(int).tolist(), errors.tolist(), strict=True)
        return People(path.stem, tuple(rows))
    raise InputError(f"{path.name}: {problem}.")
