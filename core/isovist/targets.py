"""Things to be seen: a point, a stretch of wall or a part of the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
import scipy  # its submodules load on first use
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.geometry.triangles import areas_of, box_of
from sightwalk.core.building.interpretation.mesh import ADDED
from sightwalk.core.building.interpretation.roles import matching
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import Place
from sightwalk.core.errors import InputError

_TOUCHING = 0.02  # m
_FURNITURE = 4.0  # m across, at most
_UNSEEN = ("IfcSpace", "IfcOpening", "text", "dimension", "hatch")
_SUNK = 0.3
"""What starts this little below a floor still belongs to its storey, in metres."""


@dataclass(frozen=True)
class Target:
    name: str
    places: tuple[Place, ...] = ()
    """A point, or two opposite corners of an upright stretch of wall. With a `part`, the least and
    the greatest corner of a box that holds it, or nothing for every part of that name."""
    part: str = ""
    """A pattern, as for roles."""

    def __post_init__(self) -> None:
        counts = (0, 2) if self.part else (1, 2)
        is_whole = len(self.places) in counts and all(len(each) == 3 for each in self.places)
        if not (is_whole and np.isfinite(self.places).all()):
            raise InputError(
                "A target is a point with x, y and its height z, two opposite corners of a stretch "
                "of wall, or the name of a part."
            )
        if self.kind == "wall" and self.places[0][:2] == self.places[1][:2]:
            raise InputError("A stretch of wall needs two ends that differ in plan.")

    @property
    def kind(self) -> str:
        return "part" if self.part else "point" if len(self.places) == 1 else "wall"

    def faces(self, building: Building) -> Array:
        """A mask of the building's triangles that are this part."""
        mesh = building.mesh
        own = matching(building.reading.parts, self.part)[mesh.part] & (mesh.part != ADDED)
        if self.places:
            (low, high), triangles = np.array(self.places), mesh.triangles[own]
            own[own] = ((low - _TOUCHING <= triangles) & (triangles <= high + _TOUCHING)).all(
                (1, 2)
            )
        return own

    def outline(self, building: Building) -> dict[int, shapely.Geometry]:
        """Its point, line or outlines in the plan of each storey that it stands on."""
        if self.part:
            triangles = building.mesh.triangles[self.faces(building)]
            piece = _objects(triangles)
            corners = [triangles[piece == each].reshape(-1, 3) for each in np.unique(piece)]
        else:
            corners = [np.array(self.places)]
        shapes: dict[int, list[shapely.Geometry]] = {}
        for each in corners:
            storey = np.searchsorted(building.elevations[1:], each[:, 2].min() + _SUNK)
            shapes.setdefault(int(storey), []).append(shapely.multipoints(each[:, :2]).convex_hull)
        return {storey: shapely.union_all(own) for storey, own in shapes.items()}


@dataclass(frozen=True)
class Targets:
    belongs_to_subject: ClassVar[bool] = True
    is_required: ClassVar[bool] = True
    targets: tuple[Target, ...] = ()
    alone: str = ""
    """The name of the only one to map, if any."""

    @property
    def mapped(self) -> tuple[Target, ...]:
        return tuple(each for each in self.targets if each.name == self.alone) or self.targets

    def adding(self, target: Target) -> Self:
        """Its name gets a number if it is empty or taken."""
        taken, stem = {each.name for each in self.targets}, target.name.strip()
        numbered = (f"{stem or 'Target'} {number}" for number in count(2 if stem else 1))
        name = stem if stem and stem not in taken else next(n for n in numbered if n not in taken)
        return replace(self, targets=(*self.targets, replace(target, name=name)))

    def without(self, name: str) -> Self:
        rest = tuple(each for each in self.targets if each.name != name)
        return replace(self, targets=rest, alone=self.alone * (self.alone != name))

    def changing(self, name: str, new: Target) -> Self:
        if not new.name or new.name in {each.name for each in self.targets} - {name}:
            raise InputError("Each target needs a name of its own.")
        targets = tuple(new if each.name == name else each for each in self.targets)
        return replace(self, targets=targets, alone=new.name if self.alone == name else self.alone)

    def moved(self, before: Frame, after: Frame) -> Self:
        """Under another up axis, places mean nothing."""
        kept = (each for each in self.targets if before.up == after.up or not each.places)
        targets = tuple(replace(each, places=moved(each.places, before, after)) for each in kept)
        return replace(self, targets=targets, alone=self.alone * bool(targets))


def target_of(given: Any, name: str = "") -> Target:
    """From a point, two corners or a part's pattern."""
    if isinstance(given, Target):
        return replace(given, name=name or given.name)
    if isinstance(given, str):
        return Target(name or given.rpartition(":")[2].strip("*"), part=given)
    try:
        places = tuple(map(tuple, np.array(given, float, ndmin=2).tolist()))
    except (TypeError, ValueError):
        places = ()
    return Target(name, places)


def targets_of(given: Iterable[Any] | Mapping[str, Any]) -> Targets:
    """From a list of what `target_of` takes, or a dict of that by name."""
    given = [given] if isinstance(given, str) else given
    found = Targets()
    for name, each in given.items() if isinstance(given, Mapping) else (("", g) for g in given):
        found = found.adding(target_of(each, name))
    return found


def part_at(building: Building, x: float, y: float, storey: int, reach: float) -> Target | None:
    """The smallest thing that a storey's plan shows at a point, or within `reach` of it."""
    mesh, parts, spot = building.mesh, building.reading.parts, shapely.Point(x, y)
    low, high = mesh.triangles.min(axis=1), mesh.triangles.max(axis=1)
    floor, ceiling = np.append(building.elevations, np.inf)[storey : storey + 2]
    here = (high[:, 2] > floor + _SUNK) & (low[:, 2] < ceiling - _SUNK) & (mesh.part != ADDED)
    # A drawing has only the outline of a desk, which may be some way off.
    is_drawing = building.scene.is_drawing
    search = max(reach, _FURNITURE / 2 * is_drawing)
    near = here & ((low[:, :2] - search <= (x, y)) & (high[:, :2] + search >= (x, y))).all(axis=1)
    rows = np.flatnonzero(near)
    shapes = shapely.convex_hull(shapely.multipoints(mesh.triangles[rows, :, :2]))
    touched = rows[shapely.dwithin(shapes, spot, reach)]
    rows = rows if is_drawing else touched
    shown = (parts[n] for n in np.unique(mesh.part[rows]) if not parts[n].hidden)
    found = []
    for name in sorted({part.name for part in shown if not part.kind.startswith(_UNSEEN)}):
        own = Target("", part=f"name:{name}").faces(building)
        # A name that most of the model shares does not say that what touches is one thing.
        is_named = bool(2 * own.sum() < len(own))
        own = np.flatnonzero(own & here if is_drawing else own)
        piece = _objects(mesh.triangles[own]) if is_named else _pieces(mesh.triangles[own])
        for each in np.unique(piece[np.isin(own, rows)]):
            triangles = mesh.triangles[faces := own[piece == each]]
            box, hull = box_of(triangles), shapely.multipoints(triangles[..., :2].reshape(-1, 2))
            if hull.convex_hull.area > shapely.Polygon(building.envelope).area / 2:
                continue  # the building itself, which would then hide nothing
            is_small = np.ptp(box[:, :2], axis=0).max() < _FURNITURE
            if np.isin(faces, touched).any() or (is_small and hull.convex_hull.contains(spot)):
                title = name.rpartition(" / ")[2].rpartition("$")[2].partition(":")[0]
                title *= is_named and any(map(str.isalpha, title))
                corners = tuple(map(tuple, box.tolist()))
                found.append((areas_of(triangles).sum(), Target(title, corners, f"name:{name}")))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def solid_round(building: Building, point: Place) -> Array:
    """A mask of the triangles of the desk, column or the like that holds a point, if one does."""
    triangles, found = building.mesh.triangles, np.zeros(len(building.mesh.part), bool)
    low, high = triangles.min(axis=1) - point, triangles.max(axis=1) - point
    near = np.flatnonzero(((low < _FURNITURE) & (high > -_FURNITURE)).all(axis=1))
    piece = _pieces(triangles[near]) if len(near) else near
    for each in np.unique(piece):
        rows = near[piece == each]
        least, most = low[rows, :2].min(axis=0), high[rows, :2].max(axis=0)
        is_level = low[rows, 2].min() < 0 < high[rows, 2].max()
        found[rows] = is_level and ((least < 0) & (most > 0) & (most - least < _FURNITURE)).all()
    return found


def _pieces(triangles: Array) -> Array:
    """A label for each triangle, shared by those that corners join."""
    corner = np.unique(triangles.reshape(-1, 3).round(4), axis=0, return_inverse=True)[1]
    corner = corner.reshape(-1, 3)
    return _joined(corner[:, [0, 0]].ravel(), corner[:, 1:].ravel(), corner.size)[corner[:, 0]]


def _objects(triangles: Array) -> Array:
    """Like `_pieces`, but small pieces whose boxes touch are one, as a desk's top and legs are."""
    if not len(triangles):
        return np.empty(0, int)
    piece = np.unique(_pieces(triangles), return_inverse=True)[1]
    low, high = np.full((2, piece.max() + 1, 3), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, piece, triangles.min(axis=1) - _TOUCHING / 2)
    np.maximum.at(high, piece, triangles.max(axis=1) + _TOUCHING / 2)
    boxes = shapely.box(*low[:, :2].T, *high[:, :2].T)
    a, b = shapely.STRtree(boxes).query(boxes)
    level = (low[a, 2] <= high[b, 2]) & (low[b, 2] <= high[a, 2])
    is_small = (high - low)[:, :2].max(axis=1) < _FURNITURE
    level &= is_small[a] & is_small[b]
    return _joined(a[level], b[level], len(boxes))[piece]


def _joined(a: Array, b: Array, size: int) -> Array:
    pairs = scipy.sparse.coo_array((np.ones(len(a), bool), (a, b)), shape=(size, size))
    return scipy.sparse.csgraph.connected_components(pairs, directed=False)[1]
