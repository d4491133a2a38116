"""A file's parts as people choose them: by layer, material, class or name, or by pointing."""

import glob
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import ROLE_NAMES
from sightwalk.core.building.settings import ImportSettings

TITLES = {"layer": "Layer", "material": "Material", "kind": "Class", "name": "Name"}
"""What users call each label of a part."""


@dataclass(frozen=True, eq=False)
class PartGroup:
    """The parts that share a label, in any letter case."""

    field: str
    text: str
    parts: list[int]
    roles: dict[str, int]
    """How many of the parts have each role, commonest first."""

    @property
    def pattern(self) -> str:
        return f"{self.field}:{self.text}"

    @property
    def title(self) -> str:
        return self.text or f"(no {TITLES[self.field].lower()})"


def groups_by(reading: Reading, field: str) -> list[PartGroup]:
    """In alphabetical order."""
    members = defaultdict(list)
    for index, part in enumerate(reading.parts):
        members[getattr(part, field).casefold()].append(index)
    groups = []
    for _, parts in sorted(members.items()):
        counts = np.bincount(reading.roles[parts]).tolist()
        commonest = sorted(range(len(counts)), key=lambda role: -counts[role])
        roles = {ROLE_NAMES[role]: counts[role] for role in commonest if counts[role]}
        groups.append(PartGroup(field, getattr(reading.parts[parts[0]], field), parts, roles))
    return groups


def containing(field: str, text: str) -> str:
    """The pattern for every label that contains `text`."""
    return f"{field}:*{glob.escape(text)}*"


def with_role(
    settings: ImportSettings, patterns: Sequence[str], role: str | None
) -> ImportSettings:
    """`patterns` given a role or, with None, rid of their rules."""
    replaced = set(patterns)
    kept = tuple(rule for rule in settings.roles if rule[0] not in replaced)
    return replace(settings, roles=kept + tuple((each, role) for each in patterns if role))


def nearest_segment(segments: Array, point: tuple[float, float], reach: float) -> int | None:
    """The index of the nearest of (n, 2, 2) segments, if one is within `reach`."""
    start, along = segments[:, 0] - point, segments[:, 1] - segments[:, 0]
    share = -np.einsum("ij,ij->i", start, along) / (np.einsum("ij,ij->i", along, along) + 1e-300)
    distance = np.hypot(*(start + share.clip(0, 1)[:, None] * along).T)
    return int(distance.argmin()) if (distance <= reach).any() else None


def snapped(segments: Array, point: tuple[float, float], reach: float) -> tuple[float, float]:
    """The nearest end of a segment within `reach`, or else `point`."""
    ends = segments.reshape(-1, 2)
    near = ends[(np.abs(ends[:, 0] - point[0]) <= reach) & (np.abs(ends[:, 1] - point[1]) <= reach)]
    x, y = near[np.hypot(*(near - point).T).argmin()].tolist() if len(near) else point
    return x, y
