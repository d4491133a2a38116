"""A walk: its path on each storey that it touches, and its surprise step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.export.marks import badge, name_place
from sightwalk.core.export.moment_cards import CARDS_WIDTH, cards_height, draw_band, draw_cards
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, BLOCK_COLOURS, INK
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.layers import LAYERS, SURPRISES, layer_label
from sightwalk.core.study.looks import MapStyle, colours_of, walk_span
from sightwalk.core.surprise.moments import BAND, RepeatedWalk, WalkMoment, moments_of
from sightwalk.core.surprise.views import headings_along, view_remark

_CURVE_HEIGHT, _PART_HEIGHT, _CURVE_GAP, _AXIS_ROOM = 1.4, 0.6, 0.35, 0.45
_OWN_COLOUR = "#00805e"
_NARROWEST, _ASIDE = 3.8, 0.15  # inches
_ON_A_PAGE = 4  # moments, where the size is fixed


def walk_figure(
    building: Building,
    table: Table,
    style: MapStyle | None = None,
    page: FigureSettings = USUAL_PAGE,
    layer: str = "surprise",
) -> Sheet:
    """The `layer` colours the path, and is the first curve. A repeated walk shows its moments."""
    steps, values = table["step"], table[layer]
    curves = {layer: BLOCK_COLOURS.get(layer, _OWN_COLOUR)} | BLOCK_COLOURS
    heights = [_CURVE_HEIGHT, *[_PART_HEIGHT] * (len(curves) - 1)]
    moments = moments_of(table, layer)[: _ON_A_PAGE if page.paper or page.width else None]
    if not len(steps):
        raise InputError("The walk has no steps to draw. Add waypoints first.")
    points = np.column_stack([table["x"], table["y"]])
    storeys = building.storey_of(table["z"])
    shown = np.vstack([building.focus, points])
    sheet = Sheet(
        building,
        np.unique(storeys).tolist(),
        f"{LAYERS[layer].label} along a walk of {len(steps):,} step{'s' if len(steps) > 1 else ''}"
        + (view_remark(table) if layer in SURPRISES else ""),
        np.array([shown.min(axis=0), shown.max(axis=0)]),
        room_below=cards_height(len(moments))
        + sum(heights)
        + len(curves) * _CURVE_GAP
        + _AXIS_ROOM
        - 0.1,
        page=page,
        narrowest=CARDS_WIDTH if moments else _NARROWEST,
    )
    style = replace(style or MapStyle(), opacity=1.0)
    span = style.span(layer, walk_span(values) if layer in SURPRISES else _extremes(values))
    colours = colours_of(style, layer, values, span) / 255
    points = points - sheet.origin
    # Each step colours the path from halfway back to halfway on.
    halfway = np.vstack([points[:1], (points[:-1] + points[1:]) / 2, points[-1:]])
    pieces = np.stack([halfway[:-1], points, halfway[1:]], axis=1)
    pen = float(np.clip(sheet.scale * 72 * 0.3, 1.5, 3.5))
    for storey, axes in sheet.plans.items():
        here = storeys == storey
        _draw_path(axes, pieces[here], colours[here], pen)
    ahead = np.radians(headings_along(points))
    lefts = np.column_stack([-np.sin(ahead), np.cos(ahead)])
    for moment in moments[::-1]:
        if plan := sheet.plans.get(int(building.storey_of(moment.point[2:])[0])):
            x, y = moment.point[:2] - sheet.origin + lefts[moment.step] * _ASIDE / sheet.scale
            badge(plan, x, y, moment.label, True)
    _mark(sheet.plans[storeys[0]], points[0], "Start", "o")
    if len(steps) > 1:
        _mark(sheet.plans[storeys[-1]], points[-1], "End", "s")
    sheet.colour_bar(style, layer, span, values)

    draw_cards(sheet, sheet.below + 0.05, moments)

    y = sheet.below + cards_height(len(moments)) + 0.3
    if isinstance(table, RepeatedWalk) and layer in SURPRISES:
        key = f"Line: this walk. Band: {BAND[1] - BAND[0]}% of {table.repeats} like it"
        sheet.text(sheet.left + sheet.width - 0.1, y - 0.18, key, MUTED, size=7.5, ha="right")
    for row, (name, colour) in enumerate(curves.items()):
        axes = sheet.axes(sheet.left + 0.35, y, sheet.width - 0.45, heights[row])
        sheet.text(sheet.left + 0.35, y - 0.2, layer_label(name), color=colour, size=9)
        y += heights[row] + _CURVE_GAP
        _draw_curve(axes, table, name, colour, moments if row == 0 else ())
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


def _draw_curve(
    axes: Axes, table: Table, layer: str, colour: str, moments: Sequence[WalkMoment]
) -> None:
    steps, values, top = table["step"], table[layer], draw_band(axes, table, layer, colour)
    for moment in moments[::-1]:
        badge(axes, moment.step, min(moment.high, top) + 0.11 * top, moment.label, True)
    axes.plot(steps, values, color=colour, lw=1.0 if len(steps) < 1000 else 0.5)
    axes.set_xlim(steps[0], max(steps[-1], steps[0] + 1))
    axes.set_ylim(min(1.2 * np.nanmin(values), 0), max((1.4 if moments else 1.2) * top, 0) or 1.0)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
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
