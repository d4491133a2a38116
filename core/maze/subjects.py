"""All that is known of one subject, and merging subjects so that none is mixed or doubled."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from unicodedata import normalize

from sightwalk.core.errors import InputError
from sightwalk.core.maze.error_table import Labels, Row, Tell, tell_of
from sightwalk.core.maze.traversal import Traversal

PRACTICE = "practice"
"""The condition of attempts that are kept, but count in no curve or fit."""
_SAME_TIME = 0.051  # seconds, since a spreadsheet may round them


@dataclass(frozen=True)
class Subject:
    name: str
    rows: tuple[Row, ...] = ()
    labels: tuple[Labels, ...] = ()
    """One for each row."""
    traversals: tuple[Traversal, ...] = ()
    """Practice included."""
    reason: str = ""
    """Why the subject is left out, if they are."""
    walked_here: bool = False

    def named(self, name: str) -> "Subject":
        rows = tuple((name, attempt, error) for _, attempt, error in self.rows)
        traversals = tuple(replace(each, subject=name) for each in self.traversals)
        return replace(self, name=name, rows=rows, traversals=traversals)

    def having(self, traversals: Sequence[Traversal]) -> "Subject":
        """With more attempts. One that carries on from an unfinished one replaces it."""
        known = {_place(each): each for each in self.traversals}
        new = [each for each in traversals if known.get(_place(each)) != each]
        known |= {_place(each): each for each in new}
        rows, labels = errors_in(new)
        return replace(
            self,
            rows=self.rows + rows,
            labels=self.labels + labels,
            traversals=tuple(known.values()),
        )

    def covers(self, other: "Subject") -> bool:
        """Whether `other` adds nothing, as with a copy or an earlier export."""
        own, theirs = (Counter((at, round(e, 1)) for _, at, e in s.rows) for s in (self, other))
        if not theirs <= own:
            return False
        if not self.traversals:
            return not other.traversals
        return len(self.repeated_in(other)) == len(other.traversals)

    def repeated_in(self, other: "Subject") -> list[Traversal]:
        """Those of `other`'s attempts that are this subject's, or the start of one."""
        known = {_place(each): each for each in self.traversals}
        return [
            each
            for each in other.traversals
            if (own := known.get(_place(each)))
            and own.path.startswith(each.path)
            and all(
                a is None or b is None or abs(a - b) < _SAME_TIME
                for a, b in zip(own.times, each.times, strict=False)
            )
        ]


def is_practice(traversal: Traversal) -> bool:
    return traversal.condition.casefold() == PRACTICE


def errors_in(traversals: Sequence[Traversal]) -> tuple[tuple[Row, ...], tuple[Labels, ...]]:
    counted = [each for each in traversals if each.is_finished and not is_practice(each)]
    return (
        tuple((each.subject, each.attempt, each.error_percent) for each in counted),
        tuple((each.maze_name, each.condition, each.group) for each in counted),
    )


def name_key(name: str) -> str:
    """Names with one key are read from a table as one. An export may have added an apostrophe."""
    return normalize("NFKC", " ".join(name.split())).casefold().lstrip("'").rstrip(".")


def merge_subjects(
    known: Sequence[Subject], incoming: Sequence[Subject], source: str, tell: Tell
) -> list[Subject]:
    """A subject who is known already counts once. Another of the same name gains `source`."""
    merged = list(known)
    namesakes: dict[str, list[int]] = {}
    for at, each in enumerate(known):
        namesakes.setdefault(_given(each.name), []).append(at)
    clashing = {
        each.name: namesakes.get(_given(each.name), []) if each.name else range(len(known))
        for each in incoming
    }
    copies: dict[str, int] = {}
    for each in incoming:
        for at in clashing[each.name]:
            if known[at].covers(each) or each.covers(known[at]):
                copies.setdefault(each.name, at)
            elif any(len(own.times) > 1 for own in known[at].repeated_in(each)):
                raise InputError(
                    f"{each.name} in {source} shares attempts with the {known[at].name} who is "
                    "here already, but each has others too. Keep the rows in just one file."
                )
    # Two people can make the same few errors, but hardly most people in two files.
    is_copy = 2 * len(copies) > sum(map(bool, clashing.values()))
    taken = {name_key(each.name) for each in known}
    wanted = {name_key(each.name) for each in incoming}
    once, apart = [], []
    for each in incoming:
        if each.name in copies and (is_copy or any(own.times for own in each.traversals)):
            old = merged[copies[each.name]]
            fuller = old if old.covers(each) else each.named(old.name)
            is_own = old.walked_here or each.walked_here
            reason = old.reason or each.reason
            merged[copies[each.name]] = replace(fuller, reason=reason, walked_here=is_own)
            once.append(old.name)
            continue
        name = first = each.name or source
        if name_key(name) in taken:
            names = (f"{first} ({source}{f' {n}' * (n > 1)})" for n in count(1))
            name = next(free for free in names if name_key(free) not in taken | wanted)
            apart.append(name)
        taken.add(name_key(name))
        merged.append(each if name == each.name else each.named(name))
    tell_of(tell, f"Repeated in {source}, so counted once", once)
    tell_of(tell, "Other people of the same name, so kept apart", apart)
    return merged


def _given(name: str) -> str:
    """The name before an earlier merge added to it."""
    return name_key(re.sub(r"(?<=.) \(.*\)$", "", name))


def _place(each: Traversal) -> tuple[str, str, int, int]:
    return each.maze_name, each.layout, each.block, each.attempt
