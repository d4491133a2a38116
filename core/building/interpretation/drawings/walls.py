"""Which of a drawing's lines are walls: those that make the best building. All in metres.

Lines of one layer, pen and shape make a bundle. The reading starts from the bundles that are named
as walls, or else from the one that makes the best building alone. Each other bundle is then tried,
and kept if its shape and what it does to the building give it the odds of a wall.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.figures import (
    Shapes,
    crossings,
    find_outlines,
    shapes_of,
)
from sightwalk.core.building.interpretation.drawings.lines import (
    PARALLEL,
    cross,
    directions_of,
    lengths_of,
    marked,
    near_pairs,
)
from sightwalk.core.building.interpretation.drawings.trial import TrialRaster
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.work import checkpoint

_CLOSE = 0.7
"""Odds, as a logarithm, that are too near to even to be trusted."""
_MOST_STARTS = 6
_MOST_TRIALS = 40
_THICKEST_LEAF, _USUAL_WALL = 0.065, 0.42


class Choice(NamedTuple):
    """Masks of the lines. Those in none of the first two are clutter."""

    walls: Array
    openings: Array
    unsure: Array


@dataclass(frozen=True, eq=False)
class _Bundle:
    members: Array
    lines: Array
    group: int
    shape: Shapes

    @property
    def length(self) -> float:
        return float(lengths_of(self.lines).sum())


def choose_walls(
    lines: Array,
    group: Array,
    named: Array,
    hatched: Array,
    openings: Array,
    hinges: Array,
    is_bare: bool,
) -> Choice:
    """`group` numbers each line's layer and pen. `named` marks the lines that are called walls, and
    `hatched` is the length of each group's hatching. `openings` are the lines of doors and windows.
    A drawing that `is_bare` shows no sign of clutter."""
    nothing = np.zeros(len(lines), bool)
    if named.all():
        return Choice(named, nothing, nothing)
    if is_bare and not np.ptp(group):
        return Choice(~find_outlines(lines), nothing, nothing)
    shapes, figure, thickness = shapes_of(lines, group, openings)
    bundles = _bundles(lines, group, shapes, ~named & ~shapes.outline)
    reading = _KeptWalls(lines, group, shapes, figure, thickness, hatched, openings, hinges)
    rivals = []
    if named.any():
        reading.keep(np.flatnonzero(named))
    elif bundles:
        likeliest = sorted(bundles, key=lambda own: -own.length * _promise(own.shape))
        merits = {own: reading.merit(own) for own in likeliest[:_MOST_STARTS]}
        bundles.remove(start := max(merits, key=merits.__getitem__))
        rivals = [own for own in merits if merits[own] > 0.5 * merits[start]]
        reading.keep(start.members)
    fills, unsure = nothing.copy(), nothing.copy()
    bundles.sort(key=lambda own: (-_promise(own.shape), -own.length))
    tried = sorted(bundles, key=lambda own: -own.length * _promise(own.shape))[:_MOST_TRIALS]
    for whole in bundles:
        checkpoint("Understanding the drawing")
        for bundle in reading.near_and_far(whole):
            if reading.fills_gaps(bundle):
                fills[bundle.members] = True
                continue
            odds, matters = reading.odds(bundle, whole in tried)
            is_close = abs(odds) < _CLOSE or (odds < 0 and whole in rivals)
            is_unsure = (matters and is_close) or (odds > 0 and reading.may_be_left_over(bundle))
            unsure[bundle.members] = is_unsure
            if odds > 0:
                reading.keep(bundle.members, odds > _CLOSE)
    return Choice(reading.kept, fills, unsure)


def _bundles(lines: Array, group: Array, shapes: Shapes, among: Array) -> list[_Bundle]:
    key = (group << len(shapes)) + np.column_stack(shapes) @ (1 << np.arange(len(shapes)))
    bundles = []
    for own in (np.flatnonzero(among & (key == each)) for each in np.unique(key[among])):
        shape = Shapes(*(flags[own[0]] for flags in shapes))
        bundles.append(_Bundle(own, lines[own], group[own[0]], shape))
    return bundles


def _promise(shape: Shapes) -> float:
    """How likely a shape is to be the main walls. Those come first, as the rest depend on them."""
    return (1 + shape.thick) * (1 + 3 * shape.large) / (1 + 4 * (shape.pattern or shape.curved))


class _KeptWalls:
    """The lines kept so far, and the building that they make."""

    def __init__(
        self,
        lines: Array,
        group: Array,
        shapes: Shapes,
        figure: Array,
        thickness: Array,
        hatched: Array,
        openings: Array,
        hinges: Array,
    ) -> None:
        self.lines, self.group, self.shapes, self.figure = lines, group, shapes, figure
        self.thickness, self.length, self.hinges = thickness, lengths_of(lines), hinges
        # A layer mostly holds one kind of thing, so each bundle shares in the look of the rest.
        is_mark = shapes.pattern | shapes.outline | shapes.curved
        is_mark |= shapes.loose & ~shapes.large & ~shapes.pillar
        is_slim = ((thickness > 0) & (thickness < _USUAL_WALL) | shapes.pillar) & ~is_mark
        whole, marks, slim = (
            np.bincount(group, self.length * mask, len(hatched)) for mask in (1, is_mark, is_slim)
        )
        self.marks, self.slim = np.array([marks + hatched, slim]) / (whole + hatched + 1e-9)
        firm = shapes.large & ~shapes.pattern & ~shapes.curved
        frame = lines[firm] if firm.any() else lines
        self.trial = TrialRaster(frame[without_strays(frame)])
        self.openings = self.trial.drawn(openings)
        self.kept, self.beside = np.zeros(len(lines), bool), np.zeros_like(self.openings)
        self.built = np.zeros(len(lines))
        """The length of wall that each line has surely added, where there was none."""

    def keep(self, members: Array, is_sure: bool = True) -> None:
        self.kept[members] = True
        is_new = ~self.beside[self.trial.pixels(self.lines[members].mean(axis=1))]
        self.built[members] = self.length[members] * is_new * is_sure
        self.walls = self.lines[self.kept]
        self.image = self.trial.drawn(self.walls)
        self.floor = self.trial.floor(self.image, self.openings)
        self.beside = self.trial.grown(self.image | self.openings, 0.2)
        self.is_thick = self._share(self.shapes.thick, self.kept) > 0.5
        self.hung = self._hung(self.walls)

    def _share(self, mask: Array, among: Array) -> float:
        return float(np.average(mask[among], weights=self.length[among]))

    def _hung(self, lines: Array) -> Array:
        return marked(len(self.hinges), near_pairs(self.hinges, lines, 0.25)[0])

    def merit(self, bundle: _Bundle) -> float:
        """How good a building a bundle makes alone: walls in and round floor that connects."""
        trial, shape = self.trial, bundle.shape
        floor = trial.floor(trial.drawn(bundle.lines), self.openings)
        points, weight, _ = trial.along(bundle.lines)
        at = trial.pixels(points)
        inner = ~trial.grown(~floor.inside, 1.0)[at]
        # A thin ring that nothing touches is more often a plot's edge than a building's.
        edge = 0.1 if shape.loose and not shape.thick else 0.4
        useful = weight @ (0.05 + floor.near[at] * (edge + inner))
        doors = self._hung(bundle.lines).mean() if len(self.hinges) else 0
        useful *= 1.2 - self.marks[bundle.group]
        return float(useful * _promise(shape) * (0.2 + trial.connected(floor)) * (0.2 + doors))

    def near_and_far(self, bundle: _Bundle) -> list[_Bundle]:
        """Its figures that reach the building, and those that stand apart from it."""
        points, _, line = self.trial.along(bundle.lines)
        figure = self.figure[bundle.members]
        reaches = (self.floor.inside | self.beside)[self.trial.pixels(points)]
        near = np.isin(figure, figure[line[reaches]])
        return [
            replace(bundle, members=bundle.members[own], lines=bundle.lines[own])
            for own in (near, ~near)
            if own.any()
        ]

    def fills_gaps(self, bundle: _Bundle) -> bool:
        """Whether it is thin lines across gaps in the walls, as doors and windows are."""
        own = bundle.members[self.length[bundle.members] > 0.5]
        if not len(own) or self._share(self.thickness > _THICKEST_LEAF, own) > 0.5:
            return False
        if not self.is_thick and self.kept[self.group == bundle.group].any():
            return False
        lines, heading = self.lines[own], directions_of(self.lines[own])
        ends = lines.reshape(-1, 2)
        end, wall = near_pairs(ends, self.walls, 0.2)
        outward = heading[end // 2] * np.where(end % 2, 1, -1)[:, None]
        along = np.einsum("ijk,ik->ij", self.walls[wall] - ends[end, None], outward)
        runs_on = np.abs(cross(outward, directions_of(self.walls)[wall])) < PARALLEL
        runs_on &= (along.min(axis=1) > -0.15) & (along.max(axis=1) > 0.05)
        fills = marked(len(ends), end).reshape(-1, 2).all(axis=1) & (self.length[own] < 3.2)
        fills &= marked(len(own), end[runs_on] // 2)
        fills &= ~marked(len(own), near_pairs(lines.mean(axis=1), self.walls, 0.2)[0])
        return bool(self.length[own] @ fills > 0.6 * bundle.length)

    def may_be_left_over(self, bundle: _Bundle) -> bool:
        """Whether it is many single lines among thick walls, on a layer with much clutter."""
        is_thin = self.is_thick and not (bundle.shape.thick or bundle.shape.pillar)
        is_much = bundle.length > 0.04 * self.length[self.kept].sum()
        return is_thin and is_much and self.marks[bundle.group] > 0.15

    def odds(self, bundle: _Bundle, with_trial: bool) -> tuple[float, bool]:
        """The logarithm of the odds that a bundle is walls, and whether a mistake would show."""
        trial, shape, lines = self.trial, bundle.shape, bundle.lines
        points, weight, line = trial.along(lines)
        at, weight = trial.pixels(points), weight / (weight.sum() or 1.0)
        figure = self.figure[bundle.members]

        def of_figures(marks: Array) -> float:
            return float(weight @ np.isin(figure, figure[marks])[line])

        layer = self.group == bundle.group
        with_walls = self.built[layer].sum() > 0.25 * self.built.sum()
        is_joined = of_figures(
            np.logical_or(*(self.beside[trial.pixels(lines[:, end])] for end in (0, 1)))
        )
        outside = float(weight @ ~(self.floor.inside | self.beside)[at])
        # Where walls are single lines, so are all other things, and thinness says nothing.
        odds = -1.2 if self.is_thick else 0.3
        if self.built[layer].any():
            odds += 4 if with_walls else 2.5 if shape.thick else 1
        # Doors hang on walls.
        if (shape.large or shape.thick or shape.pillar) and not shape.pattern:
            odds += 4 * np.sqrt((self._hung(lines) & ~self.hung).sum() / max(len(self.hinges), 1))
        if shape.pillar:
            is_alone = self._share(self.shapes.pillar | self.kept, layer) > 0.6
            return odds + (2.5 if is_alone else -1) - 2 * outside, False
        if not with_walls:
            slim, marks = float(self.slim[bundle.group]), float(self.marks[bundle.group])
            odds -= 4 * (0.8 - slim) if shape.thick else 3 * marks
        if shape.large:
            odds += is_joined + float(3 * shape.thick - 2 * shape.curved - 5 * shape.pattern)
        elif shape.thick:
            odds += 3.5 * is_joined - (2.5 if shape.loose else 2)
        else:
            odds -= 3.5 if shape.loose else 1
        if not shape.thick and not shape.pattern:
            odds -= (3.1 if shape.loose else 2.5) * outside
            if shape.large and not with_walls:
                odds -= 5 * of_figures(crossings(lines, self.walls, shape.curved) > 0)
                odds -= 2 * float(weight @ (crossings(lines, lines) > 1)[line])
        # What runs along the walls is a lining or an outline.
        sample = np.unique(np.searchsorted(np.cumsum(weight), np.linspace(0.005, 0.995, 100)))
        hugs = len(np.unique(near_pairs(points[sample], self.walls, 0.06)[0])) / len(sample)
        odds -= 2.5 * hugs * (not with_walls)
        if not with_trial or abs(odds) > 7 or (shape.loose and not shape.large):
            return odds, False
        change, area = self._change(bundle, at, weight, hugs, is_joined > 0.5)
        is_much = bundle.length * (1 - hugs) > 0.25 * self.length[self.kept].sum()
        return odds + change, bool(shape.large and (is_much or area > 0.15))

    def _change(
        self, bundle: _Bundle, at: tuple[Array, ...], weight: Array, hugs: float, is_joined: bool
    ) -> tuple[float, float]:
        """What a bundle would do to the building: as odds, and as a share of its floor."""
        trial, before, shape = self.trial, self.floor, bundle.shape
        image = trial.drawn(bundle.lines)
        after = trial.floor(self.image | image, self.openings)
        area = max(trial.area(before.piece), 1.0)
        gained = trial.area(after.inside & ~before.inside)
        lost, scraps = trial.cut_off(before, image)
        # Walls that had no floor beside them now have.
        closes = (after.near & ~before.near)[self.image].mean() * (not shape.pattern)
        odds = 8 * closes - 12 * scraps / area - min(lost / area * 5, 1) * (1 + 6 * hugs**2)
        if shape.thick:
            beyond = weight * ~trial.grown(before.inside, 0.2)[at]
            is_wing = is_joined or gained > max(0.15 * area, 20)
            odds += beyond @ np.where(after.near[at] & is_wing, 2, -4)
        # A bare shell is the better for rooms.
        is_shell = (self.image & ~trial.grown(~before.inside, 1.0)).sum() < 0.05 * self.image.sum()
        if is_shell and shape.large and not (shape.loose or shape.pattern) and hugs < 0.3:
            odds += 2 * (weight @ before.inside[at])
        return odds, max(lost, gained) / area
