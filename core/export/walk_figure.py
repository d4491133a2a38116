"""A walk: its path on each storey that it touches, and its surprise step by step."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.export.marks import name_place
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, BLOCK_COLOURS, INK
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.layers import LAYERS, layer_label
from sightwalk.core.study.looks import MapStyle, colours_of, walk_span

_CURVE_HEIGHT, _CURVE_GAP, _AXIS_ROOM = 1.2, 0.35, 0.45


def walk_figure(
    building: Building,
    table: Table,
    style: MapStyle | None = None,
    page: FigureSettings = USUAL_PAGE,
    layer: str = "surprise",
) -> Sheet:
    """A `layer` other than surprise colours the path, and has a curve of its own."""
    steps, values = table["step"], table[layer]
    curves = (
        BLOCK_COLOURS
        if layer in ("surprise", *BLOCK_COLOURS)
        else {layer: "#009e73", **BLOCK_COLOURS}
    )
    if not len(steps):
        raise InputError("The walk has no steps to draw. Add waypoints first.")
    points = np.column_stack([table["x"], table["y"]])
    storeys = building.storey_of(table["z"])
    shown = np.vstack([building.focus, points])
    sheet = Sheet(
        building,
        np.unique(storeys).tolist(),
        f"{LAYERS[layer].label} along a walk of {len(steps):,} step{'s' if len(steps) > 1 else ''}",
        np.array([shown.min(axis=0), shown.max(axis=0)]),
        room_below=len(curves) * (_CURVE_HEIGHT + _CURVE_GAP) + _AXIS_ROOM - 0.2,
        page=page,
    )
    style = replace(style or MapStyle(), opacity=1.0)
    span = style.span(layer, walk_span(values) if curves is BLOCK_COLOURS else _extremes(values))
    colours = colours_of(style, layer, values, span) / 255
    points = points - sheet.origin
    # Each step colours the path from halfway back to halfway on.
    halfway = np.vstack([points[:1], (points[:-1] + points[1:]) / 2, points[-1:]])
    pieces = np.stack([halfway[:-1], points, halfway[1:]], axis=1)
    pen = float(np.clip(sheet.scale * 72 * 0.3, 1.5, 3.5))
    for storey, axes in sheet.plans.items():
        here = storeys == storey
        _draw_path(axes, pieces[here], colours[here], pen)
    _mark(sheet.plans[storeys[0]], points[0], "Start", "o")
    if len(steps) > 1:
        _mark(sheet.plans[storeys[-1]], points[-1], "End", "s")
    sheet.colour_bar(style, layer, span, values)

    for row, (name, colour) in enumerate(curves.items()):
        y = sheet.below + 0.2 + row * (_CURVE_HEIGHT + _CURVE_GAP)
        axes = sheet.axes(sheet.left + 0.35, y, sheet.width - 0.45, _CURVE_HEIGHT)
        sheet.text(sheet.left + 0.35, y - 0.2, layer_label(name), color=colour, size=9)
        _draw_curve(axes, steps, table[name], colour)
        _mark_storeys(axes, steps, storeys, building.storey_names if row == 0 else ())
        axes.tick_params(labelbottom=row == len(curves) - 1)
    axes.set_xlabel("Step", size=9, color=INK)
    return sheet


def _extremes(values: Array) -> tuple[float, float]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    return low, high if high > low else low + 1


def _draw_path(axes: Axes, pieces: Array, colours: Array, pen: float) -> None:
    # The dark casing keeps the palest yellow visible on a pale floor.
    for colour, width in ((INK, pen + 0.8), (colours, pen)):
        path = LineCollection(
            list(pieces), colors=colour, linewidths=width, capstyle="round", zorder=ABOVE_PLAN
        )
        axes.add_collection(path, autolim=False)


def _mark(axes: Axes, point: Array, label: str, marker: str) -> None:
    axes.plot(*point, marker, ms=6, mfc="white", mec=INK, zorder=ABOVE_PLAN + 1, clip_on=False)
    name_place(axes, point, label, 8)


def _draw_curve(axes: Axes, steps: Array, values: Array, colour: str) -> None:
    axes.fill_between(steps, values, color=colour, alpha=0.15, lw=0)
    axes.plot(steps, values, color=colour, lw=1.0 if len(steps) < 1000 else 0.5)
    axes.set_xlim(steps[0], max(steps[-1], steps[0] + 1))
    axes.set_ylim(min(1.2 * np.nanmin(values), 0), max(1.2 * np.nanmax(values), 0) or 1.0)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)


def _mark_storeys(axes: Axes, steps: Array, storeys: Array, names: tuple[str, ...]) -> None:
    changes = np.flatnonzero(np.diff(storeys)) + 1
    if not len(changes):
        return
    edges = np.r_[steps[0], steps[changes] - 0.5, steps[-1]]
    across = axes.get_xaxis_transform()
    axes.vlines(edges[1:-1], 0, 1, transform=across, colors=MUTED, lw=0.5, linestyles="dotted")
    for start, end, storey in zip(edges, edges[1:], storeys[np.r_[0, changes]], strict=False):
        if names and end - start > 0.09 * (edges[-1] - edges[0]):
            middle, name = (start + end) / 2, names[storey]
            axes.text(
                middle,
                0.9,
                name,
                transform=across,
                ha="center",
                size=8,
                color=MUTED,
                parse_math=False,
            )
