"""An explanation as a figure: the two places on the plan, their shapes aligned, and the words."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Array
from sightwalk.core.export import FIGURE_EXTENSIONS, check_output, recording
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK, OVERLAY
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.surprise.explain_words import Words, overlay_keys, words_of
from sightwalk.core.surprise.explaining import Explanation

HERE, THERE = "#1f9bb0", "#d98a1f"
_SHAPES, _LINE = 2.7, 0.175  # inches


def export_explanation(
    path: str | Path, why: Explanation, page: FigureSettings = USUAL_PAGE
) -> None:
    check_output(path, FIGURE_EXTENSIONS)
    with recording(groups=why.walk.settings):
        explanation_figure(why, page).save(path)


def explanation_figure(why: Explanation, page: FigureSettings = USUAL_PAGE) -> Sheet:
    words, match = words_of(why), why.match
    places = [(why.point, why.isovist, HERE)]
    if match:
        places.insert(0, (match.point, match.isovist, THERE))
    storeys = sorted({why.storey_of(point) for point, _, _ in places})
    below = _SHAPES + 1.4 + _LINE * (len(words.features) - 3)
    sheet = Sheet(why.building, storeys, words.place, why.building.focus, below, page, 6.4)
    way_storeys = why.building.storey_of(why.way[:, 2])
    for storey, axes in sheet.plans.items():
        way = np.where((way_storeys == storey)[:, None], why.way[:, :2] - sheet.origin, np.nan)
        axes.plot(*way.T, ".-", color=MUTED, lw=0.5, ms=2, zorder=ABOVE_PLAN)
    for point, isovist, colour in places:
        axes = sheet.plans[why.storey_of(point)]
        outline = (isovist - sheet.origin).T
        axes.fill(*outline, fc=(colour, 0.25), ec=colour, lw=0.8, zorder=OVERLAY)
        axes.plot(*point[:2] - sheet.origin, "o", color=colour, mec="white", zorder=ABOVE_PLAN)
    key = "Blue: seen here. Orange: seen where it was learned. Dots: the way in."
    sheet.text(sheet.left + sheet.width, sheet.legend_top + 0.05, key, MUTED, size=8, ha="right")
    _draw_shapes(sheet.axes(sheet.left, sheet.below, _SHAPES, _SHAPES), why)
    _write(sheet, words)
    return sheet


def _draw_shapes(axes: Axes, why: Explanation) -> None:
    def draw(outline: Array, colour: str, label: str) -> None:
        axes.fill(outline.real, outline.imag, fc=(colour, 0.2), ec=colour, lw=1.2, label=label)

    (here, there), keys = why.overlay, overlay_keys(why)
    if there is not None:
        draw(there, THERE, keys[1])
    draw(here, HERE, keys[0])
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, fontsize=9)


def _write(sheet: Sheet, words: Words) -> None:
    x, y = sheet.left + _SHAPES + 0.35, sheet.below + 0.05
    letters = int((sheet.width - _SHAPES - 0.35) * 14)
    for line in textwrap.wrap(words.happened or words.verdict, int(0.72 * letters)):
        sheet.text(x, y, line, size=11, weight="bold")
        y += 0.21
    y += 0.08
    numbers = f"{words.verdict}. {words.numbers}" if words.happened else words.numbers
    story = f"{words.reason} {words.learned} {words.association}"
    for paragraph in filter(None, (numbers, story, words.crowd)):
        for line in textwrap.wrap(paragraph, letters):
            sheet.text(x, y, line, size=9)
            y += _LINE
        y += 0.06
    for number, (name, *cells) in enumerate([("", "Expected", "Found"), *words.features]):
        sheet.text(x, y + _LINE * number, name, MUTED, size=9)
        for right, cell in zip((1.9, 2.8), cells, strict=True):
            ink = INK if number else MUTED
            sheet.text(x + right, y + _LINE * number, cell, ink, size=9, ha="right")
