"""Numbered places on the plans of a figure."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox

from sightwalk.core.arrays import Array
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK

_BADGE_RIM = 4  # points from a badge's text to beyond its circle
BACKING = {"boxstyle": "round,pad=0.18", "fc": "white", "lw": 0, "alpha": 0.85}
"""A halo would turn text into outlines, which cannot be selected."""
_SIDES = (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)


class MapMark(NamedTuple):
    label: str
    x: float
    y: float
    storey: int
    outlines: tuple[Array, ...] = ()
    """(n, 2) lines in metres, drawn dashed."""
    dark: bool = False
    """White on black, to tell a second kind of mark from the first."""


def draw_marks(plans: dict[int, Axes], origin: Array, marks: Iterable[MapMark]) -> None:
    for mark in marks:
        if (axes := plans.get(mark.storey)) is None:
            continue
        lines = [np.asarray(line)[:, :2] - origin for line in mark.outlines]
        for colour, width, dashes in ((INK, 1.6, "solid"), ("white", 0.8, "dashed")):
            outline = LineCollection(
                lines, colors=colour, linewidths=width, linestyles=dashes, zorder=ABOVE_PLAN
            )
            axes.add_collection(outline, autolim=False)
        badge(axes, mark.x - origin[0], mark.y - origin[1], mark.label, mark.dark)


def badge(axes: Axes, x: float, y: float, label: str, dark: bool) -> None:
    ink, fill = ("white", INK) if dark else (INK, "white")
    axes.text(
        x,
        y,
        label,
        size=7,
        weight="bold",
        color=ink,
        ha="center",
        va="center_baseline",
        parse_math=False,
        zorder=ABOVE_PLAN + 2,
        bbox={"boxstyle": "circle,pad=0.25", "fc": fill, "ec": ink, "lw": 0.6},
    )


def lettered_boxes(axes: Axes) -> list[Bbox]:
    """Where `axes` has badges and names, in pixels."""
    return [
        text.get_window_extent().padded(_BADGE_RIM * axes.figure.dpi / 72) for text in axes.texts
    ]


def name_place(axes: Axes, point: Array, name: str, size: float) -> None:
    """Write `name` beside a point, clear of the badges and names that `axes` has already."""
    per_point = axes.figure.dpi / 72
    taken = lettered_boxes(axes)
    text = axes.annotate(
        name,
        tuple(point),
        (0, 0),
        textcoords="offset points",
        ha="center",
        va="center",
        size=size,
        color=INK,
        zorder=ABOVE_PLAN + 3,
        parse_math=False,
        bbox=BACKING,
    )
    box = text.get_window_extent()
    for gap, side in product(range(5, 60, 3), _SIDES):
        offset = np.multiply(side, np.divide(box.size, 2 * per_point) + gap)
        moved = box.translated(*offset * per_point)
        is_inside = axes.bbox.count_contains(moved.corners()) == 4
        if not moved.count_overlaps(taken) and (is_inside or gap > 20):
            break
    text.xyann = tuple(offset)
