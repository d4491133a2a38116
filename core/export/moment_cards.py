"""A walk's moments in a figure: the band round its curve, and a picture of each with its words."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Table
from sightwalk.core.export.marks import badge
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.surprise.moments import WalkMoment, band_of
from sightwalk.core.views import renderer_of

CARDS_WIDTH = 7.0
"""The least, in inches."""
_COLUMNS, _ROW, _LINE, _GAP = 2, 1.15, 0.128, 0.1
_PICTURE, _PIXELS = (1.5, 1.0), (450, 300)


def draw_band(axes: Axes, walk: Table, layer: str, colour: str) -> float:
    """Shade a curve's band or, if it has none, what is under it. Returns how high that reaches."""
    band = band_of(walk, layer)
    low, high = band or (0, walk[layer])
    axes.fill_between(walk["step"], low, high, color=colour, alpha=0.28 if band else 0.15, lw=0)
    return float(max(np.nanmax(high), np.nanmax(walk[layer])))


def cards_height(count: int) -> float:
    return math.ceil(count / _COLUMNS) * _ROW


def draw_cards(sheet: Sheet, top: float, moments: Sequence[WalkMoment]) -> None:
    width = sheet.width / _COLUMNS
    letters = int((width - _PICTURE[0] - 2 * _GAP) * 17)
    for index, moment in enumerate(moments):
        x, y = sheet.left + index % _COLUMNS * width, top + index // _COLUMNS * _ROW
        axes = sheet.axes(x, y, *_PICTURE)
        picture = renderer_of(sheet.building).first_person(*moment.change.pose, _PIXELS)
        axes.imshow(picture, aspect="auto", extent=(0, 1, 0, 1))
        axes.set(xticks=[], yticks=[], label=f"moment {moment.rank}")
        badge(axes, 0.11, 0.84, moment.label, True)
        texts = (moment.change.words, INK, 4), (moment.where, MUTED, 2), (moment.strength, MUTED, 2)
        for text, colour, most in texts:
            lines = textwrap.wrap(text, letters, max_lines=most, placeholder="…")
            sheet.text(x + _PICTURE[0] + _GAP, y, "\n".join(lines), colour, size=7.5)
            y += _LINE * len(lines) + 0.02
