"""A walk unrolled: the floor and the ceiling along it, over its curve of surprise."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array
from sightwalk.core.export.marks import badge
from sightwalk.core.export.plan_drawing import MUTED, WALL
from sightwalk.core.export.report.pages import ACCENT, RULE, SMALL, Pages
from sightwalk.core.export.report.survey import Survey
from sightwalk.core.export.report.words import decimal
from sightwalk.core.surprise.height import heights_at
from sightwalk.core.surprise.moments import BAND

SECTION_HEIGHT = 3.35
_LEFT, _CUT, _CURVE = 0.48, 1.45, 0.8  # inches
_SAMPLES, _SLAB, _SKY = 900, 0.25, 1.2  # the last two in metres
_AIR, _OPEN, _LINE = "#f1f0ec", "#e0eff9", "#c8502d"


def draw_section(pages: Pages, survey: Survey, stops: Sequence[float]) -> None:
    """`stops` are the metres of the storyboard's pictures."""
    pages.need(SECTION_HEIGHT)
    way, walk, width = survey.way, survey.walk, pages.width - _LEFT
    cut = pages.axes(pages.x + _LEFT, pages.y + 0.1, width, _CUT)
    curve = pages.axes(pages.x + _LEFT, pages.y + _CUT + 0.2, width, _CURVE)
    length = float(way.metres[-1]) or 1.0
    along = np.linspace(0, length, _SAMPLES)
    tall = _draw_cut(cut, survey, along)
    curve.fill_between(way.metres, walk["surprise_low"], walk["surprise_high"], fc="#f6cdb0", lw=0)
    curve.plot(way.metres, walk["surprise"], color=_LINE, lw=0.8)
    curve.set_ylim(bottom=min(walk["surprise"].min(), 0))
    curve.xaxis.set_major_formatter("{x:,g} m")
    for axes, label in ((cut, "Height (m)"), (curve, "Surprise (nats)")):
        axes.set_xlim(0, length)
        axes.set_ylabel(label, size=SMALL, color=MUTED)
        axes.yaxis.set_label_coords(-0.34 / width, 0.5)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.spines[["top", "right"]].set_visible(False)
        axes.vlines(
            stops, 0, 1, transform=axes.get_xaxis_transform(), colors=RULE, lw=0.5, zorder=1
        )
    cut.set_xticks([])
    cut.spines["bottom"].set_visible(False)
    last, apart = -np.inf, 0.19 * length / width
    for number, stop in enumerate(stops, 1):
        last = min(max(stop, last + apart), length - (len(stops) - number) * apart)
        badge(cut, last, cut.get_ylim()[1], str(number), True)
    pages.y += _CUT + _CURVE + 0.48
    stretch = (_CUT / tall) / (width / length)
    words = (
        "A section along the route, unrolled, with the eye dashed and open sky in blue. Heights are "
        f"drawn {decimal(stretch)} times as large as lengths. "
        + "A drawing has no heights, so its ceilings are assumed. "
        * survey.building.scene.is_drawing
        + f"Below it is this walk's surprise, in a band that holds {BAND[1] - BAND[0]}% of "
        f"{walk.repeats} walks like it."
    )
    pages.write(words, SMALL, MUTED, after=0.14)


def _draw_cut(axes: Axes, survey: Survey, along: Array) -> float:
    """Gives the metres from its foot to its top."""
    building, way = survey.building, survey.way
    points = way.points_at(way.places_at(along))
    floor, eye = points[:, 2], building.settings.eye_height
    ceiling = floor + heights_at(building, points)["ceiling"]
    is_roofed = np.isfinite(ceiling)
    low, high = floor.min() - 2 * _SLAB, max([floor.max() + eye, *ceiling[is_roofed]]) + _SKY
    ceiling = np.where(is_roofed, ceiling, np.nan)
    for bottom, top, colour in (
        (floor, np.where(is_roofed, np.nan, high), _OPEN),
        (floor, ceiling, _AIR),
        (ceiling, ceiling + _SLAB, WALL),
        (floor - _SLAB, floor, WALL),
    ):
        axes.fill_between(along, bottom, top, fc=colour, lw=0, zorder=2 * (colour == WALL))
    axes.plot(along, floor + eye, color=ACCENT, lw=0.6, ls=(0, (4, 2)))
    axes.set_ylim(low, high)
    return float(high - low)
