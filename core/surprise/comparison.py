"""Two designs, A and B, cell by cell. A change is always B minus A."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from sightwalk.core.arrays import Array, Results, Table, settings_in
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.errors import InputError
from sightwalk.core.layers import ERROR, figure, reading
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.polylines import Course, steps_of
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY
from sightwalk.core.surprise.settings import WalkSettings
from sightwalk.core.surprise.walks import steps_along, walk_surprise
from sightwalk.core.views import renderer_of
from sightwalk.core.views.telling_pose import telling_pose
from sightwalk.core.views.walking import Pose

ERRORS = 2.0
"""A change counts once it is more than this many standard errors."""
_SAME_LEVEL = 0.5  # metres
_ROUNDING = 1e-5  # of a value
_LITTLE_SHARED = 0.5  # of the smaller design's floor

Made = TypeVar("Made")
Level = tuple[int | None, int | None]
"""The storey of A and the storey of B at one height."""


class Design(NamedTuple):
    name: str
    building: Building

    @staticmethod
    def of(building: Building) -> "Design":
        edits = building.edits
        return Design(edits.name or building.name + ", edited" * bool(edits.steps), building)


class Summary(NamedTuple):
    """Means are over the floor that both have, and areas are m²."""

    layer: str
    mean_a: float
    mean_b: float
    higher: float
    lower: float
    shared: float
    only_a: float
    only_b: float

    @property
    def mean_change(self) -> float:
        return self.mean_b - self.mean_a

    def rows(self) -> list[tuple[str, str]]:
        def part(area: float) -> str:
            return f"{figure(area)} m² ({area / self.shared:.0%})"

        change = signed(self.layer, self.mean_change)
        rows = [
            ("Mean", f"{figure(self.mean_a)} to {reading(self.layer, self.mean_b)}"),
            ("Mean change", change),
            ("Higher in B", part(self.higher)),
            ("Lower in B", part(self.lower)),
        ]
        alone = ("Only in A", self.only_a), ("Only in B", self.only_b)
        return rows + [(name, f"{figure(area)} m²") for name, area in alone if area]


@dataclass(frozen=True, eq=False)
class Comparison:
    designs: tuple[Design, Design]
    maps: tuple[CellMap, CellMap]
    match: Array
    """For each cell of B, the cell of A in the same place, or -1."""
    levels: tuple[Level, ...]
    """From the lowest up."""
    notes: tuple[str, ...]

    @property
    def headings(self) -> tuple[str, str, str]:
        return f"A: {self.designs[0].name}", f"B: {self.designs[1].name}", "Change: B − A"

    @cached_property
    def bounds(self) -> Array:
        """The corners of what is worth showing of both."""
        corners = np.concatenate([each.building.focus for each in self.designs])
        return np.array([corners.min(axis=0) - 0.2, corners.max(axis=0) + 0.2])

    def change(self, layer: str) -> Array:
        """For each cell of B. NaN where A has no floor."""
        return self.maps[1].layers[layer] - self._of_a(layer)

    def error(self, layer: str) -> Array:
        """The standard error of `change`, as if the visitors differed; 0 for an exact layer."""
        if (name := layer + ERROR) not in self.maps[1].layers:
            return np.where(self.match >= 0, 0.0, np.nan)
        return np.hypot(self.maps[1].layers[name], self._of_a(name))

    def span(self, layer: str) -> tuple[float, float]:
        """One colour range for both."""
        lows, highs = zip(*(each.colour_range(layer) for each in self.maps), strict=True)
        return min(lows), max(highs)

    def reach(self, layer: str) -> float:
        """How far the difference's colours run either way. Noise alone stays pale."""
        size = np.abs(self.change(layer))
        size, (low, high) = size[np.isfinite(size)], self.span(layer)
        return max(float(np.quantile(size, 0.995)) if len(size) else 0.0, 0.2 * (high - low))

    def summary(self, layer: str, storey: int | None = None) -> Summary:
        """`storey` is a place in `levels`."""
        in_a, in_b = self._on_level(storey)
        change, b = self.change(layer), self.maps[1].layers[layer]
        both, cell = in_b & np.isfinite(change), self.maps[1].grid.spacing ** 2
        if not both.any():
            raise InputError("The designs have no mapped floor in common there. Choose another.")
        clear = both & (np.abs(change) > ERRORS * self.error(layer) + _ROUNDING * np.abs(b))
        areas = clear & (change > 0), clear & (change < 0), both
        alone = in_a & self._only_a(), in_b & (self.match < 0)
        means = float(self._of_a(layer)[both].mean()), float(b[both].mean())
        return Summary(layer, *means, *(float(each.sum() * cell) for each in (*areas, *alone)))

    def table(self, layer: str, storey: int | None = None) -> Table:
        """A row for each cell of either design. `storey` is a place in `levels`."""
        (a, b), (in_a, in_b) = self.maps, self._on_level(storey)
        gone = in_a & self._only_a()
        blank = np.full(gone.sum(), np.nan)

        def column(for_b: Array, for_a: Array = blank) -> Array:
            return np.concatenate([for_b[in_b], for_a])

        x, y, z = column(b.grid.points, a.grid.points[gone]).T
        return {
            "x": x,
            "y": y,
            "z": z,
            "storey": column(self._level_of_cells(1), self._level_of_cells(0)[gone]),
            "floor": column(np.where(self.match >= 0, "both", "b"), np.full(len(blank), "a")),
            f"{layer}_a": column(self._of_a(layer), a.layers[layer][gone]),
            f"{layer}_b": column(b.layers[layer]),
            "change": column(self.change(layer)),
            "change_se": column(self.error(layer)),
        }

    def walks(
        self,
        walk: Course | Sequence[Sequence[float]] | Array,
        stride: float = WalkSettings.stride,
        memory: MemorySettings = DEFAULT_MEMORY,
    ) -> Table:
        """A walk's table in each `design`, "a" and then "b", with the `metres` to each step.

        It takes waypoints or a study's walk. The route between waypoints is each design's own.
        """

        def walked(building: Building) -> Table:
            if isinstance(walk, Sequence | np.ndarray):
                steps = steps_along(building.route(np.array(walk, float)), stride)
            else:
                steps = steps_of(building, walk, stride)
            return walk_surprise(building, steps, memory)

        def metres(table: Table) -> Array:
            if getattr(walk, "is_strided", True):
                return table["step"] * stride
            gaps = np.linalg.norm(np.diff([table[axis] for axis in "xyz"]), axis=0)
            return np.r_[0, gaps.cumsum()]

        a, b = (_made(each, walked) for each in self.designs)
        design = np.repeat(["a", "b"], [len(a["step"]), len(b["step"])])
        columns = {"design": design, "metres": np.r_[metres(a), metres(b)]}
        return Results(columns | {name: np.r_[a[name], b[name]] for name in a}, *settings_in(a))

    def telling_pose(self) -> Pose:
        """On shared floor, facing an edit that only one has, or else the greatest change."""
        a, b = (each.building for each in self.designs)
        cells, shared = self.maps[1].grid.points, self.match >= 0
        ones, others = a.edits.steps, b.edits.steps
        edits = [each for each in (*ones, *others) if (each in ones) != (each in others)]
        edits.sort(key=lambda each: -each.length)
        targets = np.array([(*np.mean([e.start, e.end], axis=0), e.level) for e in edits])
        if not edits:
            change = np.abs(self.change(next(iter(self.maps[1].layers))))
            targets = cells[[np.nan_to_num(change, nan=-1).argmax()]]
        return telling_pose(a, b, cells[shared], targets)

    def eye_views(
        self,
        point: ArrayLike | None = None,
        heading: float = 0.0,
        pitch: float = 0.0,
        size: tuple[int, int] = (800, 450),
    ) -> list[Image.Image]:
        """The same view of A and of B, as `first_person`. With no point, one of the change."""
        if point is None:
            pose = self.telling_pose()
        else:
            (place,) = self.designs[0].building.stand(np.array(point, float))
            pose = Pose(place, math.radians(heading), math.radians(pitch))
        return [Image.fromarray(each) for each in self.views_from(pose, size)]

    def views_from(self, pose: Pose, size: tuple[int, int]) -> list[Array]:
        return [renderer_of(each.building).first_person(*pose, size) for each in self.designs]

    def _of_a(self, layer: str) -> Array:
        return np.append(self.maps[0].layers[layer], np.nan)[self.match]

    def _only_a(self) -> Array:
        return np.bincount(self.match + 1, minlength=len(self.maps[0].grid.points) + 1)[1:] == 0

    def _level_of_cells(self, side: int) -> Array:
        own = [place for place, level in enumerate(self.levels) if level[side] is not None]
        return np.array(own)[self.maps[side].grid.storey]

    def _on_level(self, storey: int | None) -> list[Array]:
        if storey is not None and not 0 <= storey < len(self.levels):
            raise InputError(f"There is no storey {storey}. Choose 0 to {len(self.levels) - 1}.")
        levels = self._level_of_cells(0), self._level_of_cells(1)
        return [each >= 0 if storey is None else each == storey for each in levels]


def signed(layer: str, change: float) -> str:
    return ("+" if round(change, 4) > 0 else "") + reading(layer, change).replace("-", "−")


def walk_words(walks: Table, design: str) -> str:
    """One design's part of `Comparison.walks`, in a few words."""
    metres, surprise = (walks[name][walks["design"] == design] for name in ("metres", "surprise"))
    return f"about {metres[-1]:,.0f} m, mean surprise {reading('surprise', surprise.mean())}"


def compare_designs(a: Design, b: Design, make_map: Callable[[Building], CellMap]) -> Comparison:
    """`make_map` is run on each, such as `arrival_map`."""
    (a0, a1), (b0, b1) = a.building.bounds, b.building.bounds
    if (a1 < b0).any() or (b1 < a0).any():
        raise _apart(a, b)  # before the long work
    maps = _made(a, make_map), _made(b, make_map)
    match = _match(maps[0].grid, maps[1].grid)
    if not (match >= 0).any():
        raise _apart(a, b)
    levels, notes = _levels(a.building.elevations, b.building.elevations), []
    for side, design in enumerate((a, b)):
        alone = [level[side] for level in levels if level[1 - side] is None]
        if alone:
            heights = ", ".join(f"{z:+.2f}" for z in design.building.elevations[np.array(alone)])
            notes.append(f"The storeys differ: only {'AB'[side]} has floor at {heights} m.")
    share = (match >= 0).sum() / min(len(each.grid.points) for each in maps)
    if share < _LITTLE_SHARED:
        notes.append(f"Only {share:.0%} of the floor is shared. Check each file's origin and unit.")
    if "newcomers" in maps[0].facts:
        notes.append("Newcomers choose by chance. Trust a change that another seed also gives.")
        if len(set(apart := [int(each.facts["rooms_left_out"]) for each in maps])) > 1:
            notes.append(
                f"The journeys differ: rooms that no way reaches are {apart[0]} in A and "
                f"{apart[1]} in B. Choose journeys that both allow."
            )
    return Comparison((a, b), maps, match, levels, tuple(notes))


def _made(design: Design, make: Callable[[Building], Made]) -> Made:
    try:
        return make(design.building)
    except InputError as error:
        raise InputError(f"{design.name}: {error}") from error


def _apart(a: Design, b: Design) -> InputError:
    def extent(design: Design) -> str:
        (x0, y0), (x1, y1) = design.building.bounds
        level = design.building.elevations[0]
        return f"x {x0:,.1f} to {x1:,.1f} m and y {y0:,.1f} to {y1:,.1f} m, at {level:+.2f} m"

    return InputError(
        f"The designs do not overlap. {a.name} covers {extent(a)}. {b.name} covers {extent(b)}. "
        "Export both with the same origin and unit."
    )


def _match(a: Grid, b: Grid) -> Array:
    """Grids of one spacing share their lattice, so cells match by column and then by height."""
    if a.spacing != b.spacing:
        raise InputError("The two maps differ in spacing. Make both with the same settings.")
    points = np.concatenate([a.points, b.points])
    u, v = np.floor(points[:, :2] / a.spacing).astype(np.int64).T
    column = np.unique((u - u.min()) * (np.ptp(v) + 1) + v - v.min(), return_inverse=True)[1]
    line = column * (np.ptp(points[:, 2]) + 4 * _SAME_LEVEL) + points[:, 2]  # columns, end to end
    return _nearest(line[: len(a.points)], line[len(a.points) :])


def _nearest(among: Array, heights: Array) -> Array:
    """The index of the nearest to each of `heights`, or -1 if none is on the same level."""
    order = np.argsort(among, kind="stable")
    nearest = order[np.searchsorted((among[order][1:] + among[order][:-1]) / 2, heights)]
    return np.where(np.abs(among[nearest] - heights) <= _SAME_LEVEL, nearest, -1)


def _levels(a: Array, b: Array) -> tuple[Level, ...]:
    partners = _nearest(a, b).tolist()
    found: list[tuple[float, Level]] = [
        (b[own], (None if other < 0 else other, own)) for own, other in enumerate(partners)
    ]
    found += [(a[own], (own, None)) for own in range(len(a)) if own not in partners]
    return tuple(level for _, level in sorted(found, key=lambda each: each[0]))
