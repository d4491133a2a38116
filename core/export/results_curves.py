"""The lower half of the results sheet: charts of a walk that share one axis of steps."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array, Table
from sightwalk.core.export.marks import badge
from sightwalk.core.export.plan_drawing import BLOCK_COLOURS, INK
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.layers import layer_label
from sightwalk.core.surprise.walk_results import MarkedStep, WalkResults, smoothed

_CHART, _STRIP, _STRIP_GAP, _HEAD, _BELOW, _INDENT = 1.15, 0.4, 0.12, 0.27, 0.34, 0.85
CURVES_HEIGHT = 4 * (_HEAD + _BELOW) + 3 * _CHART + 3 * (_STRIP + _STRIP_GAP) + 0.45
_FEATURES = "area", "circularity", "eccentricity"
_KEEPING, _FORGETTING = "#00805e", "#a8327f"


class Keyed(NamedTuple):
    """A place, under the label that it has in the plan, its view and the curves."""

    label: str
    place: MarkedStep
    surprising: bool


def heading(sheet: Sheet, y: float, letter: str, title: str, remark: str = "") -> None:
    sheet.text(sheet.left, y, letter, size=10, weight="bold")
    sheet.text(sheet.left + 0.2, y, title, size=10)
    sheet.text(sheet.left + sheet.width, y + 0.02, remark, size=8, color=MUTED, ha="right")


def draw_curves(
    sheet: Sheet, y: float, results: WalkResults, storeys: Array, places: list[Keyed]
) -> None:
    keeping, forgetting, count = results.keeping, results.forgetting, len(storeys)
    pen = 0.8 if count < 1000 else 0.4

    def chart(top: float, height: float, label: str) -> Axes:
        axes = sheet.axes(sheet.left + _INDENT, top, sheet.width - _INDENT, height)
        axes.set(xlim=(0, max(count - 1, 1)), label=label)
        axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(4 if height > 1 else 2, steps=[1, 2, 5, 10]))
        axes.spines[["top", "right"]].set_visible(False)
        text = label.replace(" (", "\n(")
        sheet.text(sheet.left, top + height / 2 - 0.06 * len(text.split("\n")), text, size=7.5)
        _shade_storeys(axes, storeys)
        return axes

    def blocks(top: float, table: Table) -> Axes:
        axes = chart(top + _HEAD, _CHART, "Surprise (nats)")
        for layer, colour in BLOCK_COLOURS.items():
            name = f"{layer.upper()}, mean {table[layer].mean():.2f}"
            axes.fill_between(table["step"], table[layer], color=colour, alpha=0.15, lw=0)
            axes.plot(table[layer], color=colour, lw=pen, label=name)
        # One scale with and without forgetting, so that the eye can compare them.
        peak = max(each[layer].max() for each in (keeping, forgetting) for layer in BLOCK_COLOURS)
        axes.set_ylim(0, 1.2 * peak or 1.0)
        _legend(axes)
        return axes

    heading(sheet, y, "d", "Surprise without forgetting")
    axes = blocks(y, keeping)
    _name_storeys(axes, storeys, sheet.building.storey_names)
    for label, place, surprising in places:
        step = place.step
        height = max(keeping[layer][step] for layer in BLOCK_COLOURS)
        lifted = height + (0.09 if surprising else 0.2) * axes.get_ylim()[1]
        axes.vlines(step, height, lifted, colors=INK, lw=0.5)
        badge(axes, step, lifted, label, surprising)

    y += _HEAD + _CHART + _BELOW
    heading(sheet, y, "e", "The isovist's features, which the AMB remembers")
    y += _HEAD
    for layer in _FEATURES:
        axes = chart(y, _STRIP, layer_label(layer))
        axes.plot(keeping[layer], color=INK, lw=pen)
        if layer == "area":
            axes.set_ylim(0, 1.05 * keeping[layer].max())
        else:
            axes.set(ylim=(0, 1.05), yticks=[0, 1])
        axes.tick_params(labelbottom=layer == _FEATURES[-1], labelsize=7)
        axes.tick_params("x", labelsize=8)
        y += _STRIP + _STRIP_GAP

    y += _BELOW - _STRIP_GAP
    heading(sheet, y, "f", f"Surprise with forgetting, at {results.memory.forget:g} a step")
    blocks(y, forgetting)

    y += _HEAD + _CHART + _BELOW
    heading(sheet, y, "g", "Overall surprise and its trend")
    axes = chart(y + _HEAD, _CHART, "Surprise (nats)")
    _compare(axes, keeping["surprise"], forgetting["surprise"], pen)
    axes.set_xlabel("Step", size=8.5, color=INK)


def _compare(axes: Axes, keeping: Array, forgetting: Array, pen: float) -> None:
    steps, width = np.arange(len(keeping)), max(len(keeping) / 15, 1.0)
    for values, colour, name in ((forgetting, _FORGETTING, "With"), (keeping, _KEEPING, "Without")):
        axes.plot(values, color=colour, lw=0.6 * pen, alpha=0.7)
        label = f"{name} forgetting, mean {values.mean():.2f}"
        axes.plot(smoothed(values, width), color=colour, lw=2, label=label, zorder=3)
    axes.fill_between(
        steps, keeping, forgetting, color=_FORGETTING, alpha=0.2, lw=0, label="Difference"
    )
    axes.set_ylim(0, 1.05 * max(keeping.max(), forgetting.max()) or 1.0)
    _legend(axes)


def _legend(axes: Axes) -> None:
    axes.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1.1),
        ncols=3,
        fontsize=8,
        labelcolor=INK,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=1.6,
    )


def _stays(storeys: Array) -> list[tuple[float, float, int]]:
    """From, to and storey of each stay; none if the walk keeps to one storey, or to no storey."""
    changes = np.flatnonzero(np.diff(storeys)) + 1
    edges = np.r_[0, changes - 0.5, len(storeys) - 1]
    stays = zip(edges, edges[1:], storeys[np.r_[0, changes]], strict=False)
    return list(stays) if 0 < len(changes) < 60 else []


def _shade_storeys(axes: Axes, storeys: Array) -> None:
    for start, end, _ in _stays(storeys)[1::2]:
        axes.axvspan(start, end, color="#f1f3f5", lw=0, zorder=0)


def _name_storeys(axes: Axes, storeys: Array, names: tuple[str, ...]) -> None:
    for start, end, storey in _stays(storeys):
        if end - start > 0.06 * len(storeys):
            axes.text(
                (start + end) / 2,
                0.98,
                names[storey],
                parse_math=False,
                transform=axes.get_xaxis_transform(),
                ha="center",
                va="top",
                size=7,
                color=MUTED,
            )
