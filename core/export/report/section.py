"""A walk unrolled: the floor and the ceiling along it, over its curve of surprise."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import grey_closing

from sightwalk.core.arrays import Array
from sightwalk.core.export.lettering import width_of
from sightwalk.core.export.marks import badge
from sightwalk.core.export.plan_drawing import INK, MUTED, WALL
from sightwalk.core.export.report.pages import ACCENT, RULE, SMALL, ReportPages
from sightwalk.core.export.report.survey import ReportSurvey
from sightwalk.core.export.report.words import decimal
from sightwalk.core.isovist.embree import PACKET
from sightwalk.core.isovist.volume import rays_along
from sightwalk.core.surprise.moments import BAND

SECTION_HEIGHT = 3.35
_LEFT, _CUT, _CURVE = 0.48, 1.45, 0.8  # inches
_SAMPLES, _SLAB, _BEAM, _SKY = 1500, 0.25, 0.8, 1.2  # all but the first in metres
_AIR, _OPEN, _LINE = "#f1f0ec", "#e0eff9", "#c8502d"


def draw_section(pages: ReportPages, survey: ReportSurvey, stops: Sequence[float]) -> None:
    """`stops` are the metres of the storyboard's pictures."""
    pages.need(SECTION_HEIGHT)
    way, walk, width = survey.way, survey.walk, pages.width - _LEFT - 0.08
    # A drawing's section is flat, and a model's may use what is left of the page.
    is_drawing = survey.building.scene.is_drawing
    spare = float(np.clip(pages.room - SECTION_HEIGHT - 0.1, 0, 0.8))
    height = 0.7 * _CUT if is_drawing else _CUT + spare
    cut = pages.axes(pages.x + _LEFT, pages.y + 0.1, width, height)
    curve = pages.axes(pages.x + _LEFT, pages.y + height + 0.2, width, _CURVE)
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
    pages.y += height + _CURVE + 0.48
    words = (
        "A section along the route, unrolled. The dashed line is the eye"
        + (
            ". A drawing has no heights, so these are assumed"
            if is_drawing
            else ", and blue is sky"
        )
        + f". Heights are drawn at {decimal(height / tall * length / width)} times the scale of "
        f"lengths. Below is this walk's surprise, in a band that holds {BAND[1] - BAND[0]}% of "
        f"{walk.repeats} walks like it."
    )
    pages.write(words, SMALL, MUTED, after=0.14)


def _draw_cut(axes: Axes, survey: ReportSurvey, along: Array) -> float:
    """Gives the metres from its foot to its top."""
    building, way = survey.building, survey.way
    points = way.points_at(way.places_at(along))
    floor, eye = points[:, 2], building.settings.eye_height
    lengths, is_sky = rays_along(building, points, np.tile([[0.0], [0.0], [1.0]], PACKET))
    ceiling, is_roofed = floor + eye + lengths[:, 0], ~is_sky[:, 0]
    low, high = floor.min() - 2 * _SLAB, max([floor.max() + eye, *ceiling[is_roofed]]) + _SKY
    ceiling = np.where(is_roofed, ceiling, np.nan)
    # A lintel or a beam hangs from the ceiling beside it.
    soffit = grey_closing(np.where(is_roofed, ceiling, low), int(_BEAM / along[1]) + 3)
    for bottom, top, colour in (
        (floor, np.where(is_roofed, np.nan, high), _OPEN),
        (floor, ceiling, _AIR),
        (ceiling, soffit + _SLAB, WALL),
        (floor - _SLAB, floor, WALL),
    ):
        axes.fill_between(along, bottom, top, fc=colour, lw=0, zorder=2 * (colour == WALL))
    axes.plot(along, floor + eye, color=ACCENT, lw=0.6, ls=(0, (4, 2)))
    axes.set_ylim(low, high)
    _name_rooms(axes, survey, along, points)
    return float(high - low)


def _name_rooms(axes: Axes, survey: ReportSurvey, along: Array, points: Array) -> None:
    """On the floor of each level stretch that has room for its name."""
    rooms, per_metre = survey.rooms, axes.bbox.width / axes.figure.dpi / along[-1]
    room = rooms.at(points)
    for run in np.split(np.arange(len(room)), np.flatnonzero(np.diff(room)) + 1):
        if room[run[0]] < 0 or np.ptp(points[run, 2]) > 2 * _SLAB:
            continue
        if width_of(name := rooms[room[run[0]]].name, 6) + 0.04 < np.ptp(along[run]) * per_metre:
            at = along[run].mean(), points[run, 2].max() + 0.15
            axes.text(*at, name, size=6, color=INK, ha="center", va="bottom", parse_math=False)
