"""From nested groups and their instances to placed parts."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.formats.model_files import STAGE, check_parts, check_size
from sightwalk.core.formats.scene import Part
from sightwalk.core.work import checkpoint

Paint = tuple[str, float]
"""A material's name and opacity."""
UNPAINTED: Paint = ("", 1.0)

_NAMES_KEPT = 3
_AUTOMATIC_NAME = re.compile(
    r"(group|groupe|gruppe|grupo|gruppo|группа|component|composant|komponente|componente|компонент"
    r"|instance|node|mesh|object|geom(etry)?|id|skp|sketchup"
    r"|scene|root(node)?)?[\W\d_]*",
    re.I,
)


@dataclass(eq=False)
class Assembly:
    """Parts in the group's own coordinates, and instances of other groups."""

    name: str = ""
    parts: list[Part] = field(default_factory=list)
    instances: list["Instance"] = field(default_factory=list)
    kind: str = ""


@dataclass(eq=False)
class Instance:
    """One use of a group. Its paint and layer go to whatever inside it has none."""

    group: Assembly
    matrix: Array = field(default_factory=lambda: np.eye(4))
    name: str = ""
    paint: Paint = UNPAINTED
    layer: str = ""
    hidden: bool = False


def transformed(triangles: Array, matrix: Array) -> Array:
    points = triangles.reshape(-1, 3) @ matrix[:3, :3].T
    points += matrix[:3, 3]
    return points.reshape(-1, 3, 3)


def assemble(path: Path, root: Assembly) -> tuple[Part, ...]:
    """Every part of every instance, in the root's coordinates."""

    @cache
    def size(group: Assembly) -> tuple[int, int]:
        inner = [size(instance.group) for instance in group.instances]
        triangles = sum(len(part.triangles) for part in group.parts) + sum(n for n, _ in inner)
        return triangles, 1 + sum(n for _, n in inner)

    total = size(root)[0]
    check_size(path, *size(root))
    parts: list[Part] = []
    done = 0

    def place(outer: Instance, names: tuple[str, ...], kind: str) -> None:
        nonlocal done
        group = outer.group
        kind = group.kind or kind
        # The name of something that holds the whole model tells none of its pieces apart.
        if not group.instances or size(group)[0] < total:
            names = _with_names(names, outer.name, group.name)
        name = " / ".join(names[-_NAMES_KEPT:]) or outer.name or group.name
        for part in group.parts:
            paint = (part.material, part.opacity) if part.material else outer.paint
            triangles = transformed(part.triangles, outer.matrix)
            parts.append(
                Part(
                    name or path.stem,
                    triangles,
                    part.lines,
                    *paint,
                    layer=part.layer or outer.layer,
                    kind=kind,
                    hidden=part.hidden or outer.hidden,
                    is_unnamed=not name,
                )
            )
            done += len(triangles)
            if len(parts) % 256 == 0:
                checkpoint(STAGE, done / max(total, 1))
        for inner in group.instances:
            if size(inner.group)[0]:
                placed = Instance(
                    inner.group,
                    outer.matrix @ inner.matrix,
                    inner.name,
                    outer.paint if inner.paint == UNPAINTED else inner.paint,
                    inner.layer or outer.layer,
                    inner.hidden or outer.hidden,
                )
                place(placed, names, kind)

    place(Instance(root), (), "")
    return check_parts(path, parts)


@lru_cache(maxsize=4096)
def _with_names(names: tuple[str, ...], *more: str) -> tuple[str, ...]:
    telling = (name for name in more if not _AUTOMATIC_NAME.fullmatch(name))
    return tuple(dict.fromkeys((*names, *telling)))
