"""A table of people's errors: who made each, at which attempt, and which rows are not people."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import NO_VALUE, Cells, column_of, is_number
from sightwalk.core.maze.error_units import as_percent, numbers_in
from sightwalk.core.maze.settings import ExperimentSettings

Row = tuple[str, int, float]
"""A subject ("" if there are none), an attempt from 1, and the error in percent."""
LABELS = ("maze", "condition", "group")
Labels = tuple[str, str, str]
"""What a row has for each of LABELS, or "" if it has nothing."""
Tell = Callable[[str], object]
Sheet = tuple[list[str], list[str], list[list[str]], list[int], str]
"""What `open_table` gives."""

# Headings are matched by their keys: lower case, with no spaces or unit.
_MOST_ATTEMPTS = dict(ExperimentSettings.specs())["attempts"].high
_TRIES = ("attempt", "trial", "try")
ATTEMPT = [name + end for name in _TRIES for end in ("", "s", "number", "no", "nr", "num")]
_NAMES = ["error", "errors", "meanerror", "averageerror", "errorrate", "navigationalerror"]
_NAMES += ["wrongturns", "mistakes"]
_UNITS = ["{}percent", "percent{}", "{}percentage", "{}pct", "pct{}", "{}%", "%{}", "{}fraction"]
_UNITS += ["{}proportion", "{}", "{}count", "numberof{}"]
_ERROR = [unit.format(name) for unit in _UNITS for name in _NAMES]
_PREFIXES = (*_TRIES, "t", "a", "error", "errors", "errorattempt", "errortrial")
_ACROSS = re.compile(rf"(?:{'|'.join(_PREFIXES)})?(\d+)(?:errors?)?(?:%|percent|pct)?")
_ROLES = ["subject", "subj", "sub", "participant", "ppt", "pp", "person", "student"]
_ROLES += ["volunteer", "respondent", "user", "player", "learner", "walker"]
SUBJECT = [
    name + end
    for name in _ROLES
    for end in ("", "s", "id", "number", "no", "nr", "num", "name", "code")
]
SUBJECT += ["pid", "sid", "uid", "prolificpid", "prolificid", "workerid", "who", "initials"]
SUBJECT += ["name", "fullname", "firstname", "lastname", "surname", "id"]
MAZE = [f"maze{end}" for end in ("", "number", "no", "nr", "num", "id", "name")]
_WALK = re.compile(r"(maze|layout|run|walk|session|block|day|date|repeat)(id|no|number|name)?")
_JUNCTIONS = ("junctions", "decisions", "numberofjunctions")
SHAPES = [
    [ATTEMPT, ["error_percent", *_ERROR]],
    *(
        [[f"{prefix}{n}{end}" for prefix in _PREFIXES for end in ends] for n in pair]
        for ends in [("", "%", "error", "errors", "error%")]
        for pair in ((1, 2), (2, 3))
    ),
    [SUBJECT, ["1"], ["2"]],
]
_SUMMARY = re.compile(
    r"(grand|group|overall|sub|all|sample)?(mean|average|avg|median|total|overall|variance|summary"
    r"|st(an)?d(ard)?(dev(iation)?|err(or)?)?|stdev[sp]?|minimum|maximum)s?(error|of.*|all|sd)?"
    r"|95ci|all(subjects|participants)|everyone"
)
_sd = partial(np.std, ddof=1)
_STATISTICS: dict[str, Sequence[Callable[..., Any]]] = {
    "sd": (_sd, np.std),
    **dict.fromkeys(("se", "sem"), (lambda each: _sd(each) / len(each) ** 0.5,)),
    **dict.fromkeys(("m", "all"), (np.mean,)),
    **dict.fromkeys(("md", "mdn"), (np.median,)),
    **dict.fromkeys(("n", "count"), (len,)),
    **dict.fromkeys(("ci", "iqr", "mode"), ()),
    "var": (partial(np.var, ddof=1), np.var),
    "min": (np.min,),
    "max": (np.max,),
    "range": (np.ptp,),
    "sum": (np.sum,),
}
"""Words for a summary that may also be someone's name or initials."""


class _Entry(NamedTuple):
    """One error, as written."""

    line: int
    row: list[str]
    attempt: str
    error: str


def read_errors(
    sheet: Sheet, junctions: int | None, tell: Tell
) -> tuple[tuple[Row, ...], tuple[Labels, ...]]:
    header, keys, rows, lines, separator = sheet
    attempt, error = place_of(keys, ATTEMPT), place_of(keys, _ERROR)
    if attempt is not None and error is not None:
        read, heading = [attempt, error], header[error]
        entries = [
            _Entry(line, row, row[attempt], row[error])
            for line, row in zip(lines, rows, strict=True)
            if not _is_statistic(row[attempt]) and (row[attempt] or not is_summary(row))
        ]
    else:
        across = {n: found[1] for n, key in enumerate(keys) if (found := _ACROSS.fullmatch(key))}
        if len({re.sub(r"\d+", "", keys[n]) for n in across}) != 1:
            raise InputError("head every attempt's column alike: Attempt 1, Attempt 2, and so on.")
        read, heading = list(across), header[min(across)]
        entries = [
            _Entry(line, row, number, row[n])
            for line, row in zip(lines, rows, strict=True)
            for n, number in across.items()
        ]
    entries = [e for e in entries if e.attempt or e.error.lower() not in NO_VALUE]
    attempts = attempts_in([(entry.line, entry.attempt) for entry in entries])
    naming = _naming_columns(header, keys, entries, attempts, read)
    subjects = _subjects(entries, attempts, naming, any(map(_WALK.fullmatch, keys)), tell)

    made = np.array([entry.error.lower() not in NO_VALUE for entry in entries], bool)
    summaries = {name for name in subjects if _SUMMARY.fullmatch(_word(name))}
    first = next((at for at, name in enumerate(subjects) if name in summaries), len(subjects))
    closing = set(subjects[first:]) - set(subjects[:first])
    if all(map(_is_statistic, closing)):  # no person follows the first summary
        summaries |= closing
    if summaries == set(subjects) and len(means := _means(summaries)) == 1:
        summaries -= means  # a table of nothing but summaries gives a mean curve
    kept = np.flatnonzero(made & ~np.isin(subjects, list(summaries)))
    if not len(kept):
        raise InputError("there are no rows of values below the header. Add at least one.")
    values, stated = numbers_in([(entries[at].line, entries[at].error) for at in kept], separator)
    summaries |= _computed(subjects[kept], attempts[kept], values)
    is_person = ~np.isin(subjects[kept], list(summaries))
    kept, numbers = kept[is_person], (values[is_person], stated[is_person])

    cells = [(entries[at].line, entries[at].error) for at in kept]
    counted: Array | int | None = junctions
    if (place := place_of(keys, _JUNCTIONS)) is not None and _are_counts(heading, numbers):
        column = [(entries[at].line, entries[at].row[place]) for at in kept]
        counted = column_of(header[place], column, False, True)
        read.append(place)
    if counted is not None and np.min(counted) < 1:
        raise InputError("a maze has at least one junction. Correct the number of junctions.")
    errors = as_percent(heading, cells, numbers, _walks(subjects[kept], attempts[kept]), counted)
    if (odd := (errors < 0) | (errors > 100)).any():
        line, cell = cells[odd.argmax()]
        raise InputError(f'line {line} has an error of "{cell}". Give a share from 0 to 100.')
    places = [place_of(keys, spellings) for spellings in (MAZE, ["condition"], ["group"])]
    read += [place for place in places if place is not None]
    labels = [_labels(entries, subjects, attempts, place)[kept].tolist() for place in places]
    unread = [header[n] for n in range(len(header)) if n not in (*read, *naming) and header[n]]
    tell_of(tell, "Summaries, not people, so left out", sorted(summaries))
    tell_of(tell, "No errors, so left out", sorted({*subjects} - {*subjects[kept], *summaries}))
    tell_of(tell, "Read as people", sorted(filter(_is_statistic, {*subjects[kept]})))
    tell_of(tell, "Columns not read", unread)
    walks = zip(subjects[kept].tolist(), attempts[kept].tolist(), errors.tolist(), strict=True)
    return tuple(walks), tuple(zip(*labels, strict=True))


def _labels(entries: list[_Entry], subjects: Array, attempts: Array, place: int | None) -> Array:
    """A label written once holds for the rest of its walk, as merged cells are saved."""
    cells = ["" if place is None else unquoted(entry.row[place]) for entry in entries]
    for at in range(1, len(cells)):
        if not cells[at] and subjects[at] == subjects[at - 1] and attempts[at] > attempts[at - 1]:
            cells[at] = cells[at - 1]
    return column_of("label", [(0, cell) for cell in cells], True, False)


def unquoted(cell: str) -> str:
    """Without the apostrophe that keeps exported text from being a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell)


def tell_of(tell: Tell, what: str, names: Sequence[str]) -> None:
    if names:
        more = f" and {len(names) - 8} more" * (len(names) > 8)
        tell(f"{what}: {', '.join(name[:40] for name in names[:8])}{more}.")


def place_of(keys: list[str], spellings: Iterable[str]) -> int | None:
    key = next((key for key in spellings if key in keys), None)
    if key and keys.count(key) > 1:
        raise InputError(f"more than one column is called {key}. Rename or remove the others.")
    return keys.index(key) if key else None


def _word(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", cell.casefold())


def is_summary(row: list[str]) -> bool:
    return any(_SUMMARY.fullmatch(_word(cell)) for cell in row)


def _is_statistic(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(_word(cell))) or _word(cell) in _STATISTICS


def _means(names: Iterable[str]) -> set[str]:
    return {name for name in names if re.search("mean|average|avg", _word(name))}


def _are_counts(heading: str, numbers: tuple[Array, Array]) -> bool:
    values, stated = numbers
    is_share = re.search("%|percent|pct|fraction|proportion|rate", heading, re.IGNORECASE)
    return not (is_share or stated.any() or (values % 1).any())


def attempts_in(cells: Cells) -> Array:
    label = re.compile(rf"^({'|'.join(_TRIES)})\s*", re.IGNORECASE)
    attempts = column_of(
        "attempt", [(line, label.sub("", cell)) for line, cell in cells], False, True
    )
    if (odd := (attempts % 1 != 0) | (attempts < 1) | (attempts > _MOST_ATTEMPTS)).any():
        raise InputError(
            f"there is an attempt {attempts[odd][0]:g}. "
            f"Count attempts in whole numbers from 1, up to {_MOST_ATTEMPTS}."
        )
    return attempts.astype(int)


def _naming_columns(
    header: list[str], keys: list[str], entries: list[_Entry], attempts: Array, read: list[int]
) -> list[int]:
    """The columns that say who a row is about, the surest first."""

    def is_counter(place: int) -> bool:
        cells = [entry.row[place] for entry in entries]
        return (
            all(map(is_number, cells)) and len(set(cells)) == len(cells) > 1 < np.ptp(attempts) + 1
        )

    def groups_walks(place: int) -> bool:
        cells = np.array([entry.row[place] for entry in entries])
        names = set(cells) - {""}
        starting = set(cells[attempts == attempts.min()])
        return 1 < len(names) <= len(entries) / 2 and len(names & starting) > 0.75 * len(names)

    known = [place for key in SUBJECT if (place := place_of(keys, [key])) is not None]
    if naming := [place for place in known if keys[place] != "id" or not is_counter(place)]:
        return naming
    for place, key in enumerate(keys):
        is_other = place in read or key in (*_JUNCTIONS, "condition")
        is_other = is_other or bool(_WALK.fullmatch(key)) or _is_statistic(key)
        if not is_other and groups_walks(place):
            if not key:
                return [place]
            if place < max(read) or not any(is_number(entry.row[place]) for entry in entries):
                raise InputError(
                    f'the column "{header[place]}" may name the subjects. If so, head it subject. '
                    "If not, remove it."
                )
    return []


def _subjects(
    entries: list[_Entry], attempts: Array, naming: list[int], names_walks: bool, tell: Tell
) -> Array:
    """Each entry's subject. Two who share a name are told apart by another naming column."""
    written = [[entry.row[place] for place in naming] for entry in entries]
    columns = [
        column_of("subject", [(0, cell) for cell in column], True, False).tolist()
        for column in zip(*written, strict=True)
    ]
    whole = list(zip(*columns, strict=True)) if naming else [()] * len(entries)
    respelled = {
        f"{cell} as {name}"
        for cells, names in zip(written, whole, strict=True)
        for cell, name in zip(cells, names, strict=True)
        if cell != name
    }
    tell_of(tell, "Read", sorted(respelled))
    titles = Counter(next(filter(None, each), "") for each in set(whole) if all(each))
    subjects = []
    for entry, each in zip(entries, whole, strict=True):
        name = next(filter(None, each), "")
        if titles[name] > 1:
            name = " ".join(filter(None, each))
        # A summary may be labelled in any column.
        subjects.append(name or next((c for c in entry.row if _SUMMARY.fullmatch(_word(c))), ""))
    if not any(map(any, whole)):
        return np.array(subjects, str)
    return _filled_down(entries, attempts, subjects, names_walks)


def _filled_down(
    entries: list[_Entry], attempts: Array, subjects: list[str], names_walks: bool
) -> Array:
    """A name may stand once above its rows, as merged cells are saved, if it cannot be a slip."""
    blocks: list[list[int]] = []
    for at, name in enumerate(subjects):
        if not at or (name and entries[at].line != entries[at - 1].line):
            blocks.append([])
        blocks[-1].append(at)
    people = [block for block in blocks if not _is_statistic(subjects[block[0]])]
    heads_walks = all(attempts[block[0]] == attempts.min() for block in people)
    starts = [[at for at in block[1:] if attempts[at] <= attempts[at - 1]] for block in people]
    is_regular = names_walks or (len(people) > 1 and len(set(map(len, starts))) == 1)
    unnamed = [at for block in people for at in block if not subjects[at]]
    if heads_walks and subjects[0]:
        unnamed = [] if is_regular else [at for each in starts for at in each if not subjects[at]]
    if unnamed:
        raise InputError(f"line {entries[unnamed[0]].line} has no subject. Name one there.")
    return np.array([subjects[block[0]] for block in blocks for _ in block], str)


def _computed(subjects: Array, attempts: Array, values: Array) -> set[str]:
    """The names such as SD or Max whose values are that statistic of the other subjects'."""
    doubtful = {name for name in subjects.tolist() if _word(name) in _STATISTICS}
    sure = ~np.isin(subjects, list(doubtful))
    rounding = 0.51 if values.max() > 1 else 0.0051

    def samples(others: Array, attempt: int) -> list[Array]:
        at = others & (attempts == attempt)
        _, who = np.unique(subjects[at], return_inverse=True)
        means = np.bincount(who, values[at]) / np.bincount(who)
        return [values[at], means] if len(means) > 1 else []

    def matches(others: Array, at: int) -> bool:
        return any(
            abs(statistic(each) - values[at]) <= rounding
            for each in samples(others, attempts[at])
            for statistic in _STATISTICS[_word(subjects[at])]
        )

    return {
        name
        for name in doubtful
        for person in {"", *doubtful} - {name}  # one of the other doubtful names may be a person's
        if all(
            matches(sure | (subjects == person), at)
            for at in np.flatnonzero(subjects == name).tolist()
        )
    }


def _walks(subjects: Array, attempts: Array) -> list[Array]:
    """A subject's k-th row of each attempt is one walk. Only those with the first attempt."""
    seen: Counter[tuple[str, int]] = Counter()
    walks: dict[tuple[str, int], list[int]] = {}
    for at, (subject, attempt) in enumerate(zip(subjects, attempts, strict=True)):
        seen[subject, attempt] += 1
        walks.setdefault((subject, seen[subject, attempt]), []).append(at)
    first = attempts.min()
    return [np.array(walk) for walk in walks.values() if attempts[walk].min() == first]
