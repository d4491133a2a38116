"""Two designs as a visitor meets them: the same eye view, and the same walk."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Table
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.export.showing import shown_study
from sightwalk.core.layers import layer_label
from sightwalk.core.surprise.comparison import Comparison, walk_words
from sightwalk.core.views.walking import Pose

_MARGIN, _VIEW, _GAP, _CURVES = 0.4, 4.8, 0.2, 2.2  # inches
_LINES = ("a", "#5d6570", (0, (4, 1.5))), ("b", "#c8502d", "-")


def draw_walks(axes: Axes, names: Sequence[str], walks: Table, size: float = 9) -> None:
    """Both curves of surprise from `Comparison.walks`, with a key above them."""
    for name, (side, colour, dashes) in zip(names, _LINES, strict=True):
        rows = walks["design"] == side
        words = f"{name}: {walk_words(walks, side)}"
        axes.plot(walks["metres"][rows], walks["surprise"][rows], c=colour, ls=dashes, label=words)
    key = axes.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=size - 0.5)
    for text in key.get_texts():
        text.set_parse_math(False)
    axes.set_xlim(0, walks["metres"].max() or 1)
    axes.set_ylim(bottom=min(walks["surprise"].min(), 0))
    axes.set_xlabel("Metres walked", size=size, color=INK)
    axes.set_ylabel(layer_label("surprise"), size=size, color=INK)
    axes.spines[["top", "right"]].set_visible(False)


class EyeAndWalkSheet(Sheet):
    """It leaves out the views if there is no `pose`, and the curves if there are no `walks`."""

    def __init__(
        self,
        comparison: Comparison,
        pose: Pose | None,
        walks: Table | None,
        page: FigureSettings = USUAL_PAGE,
    ) -> None:
        building = comparison.designs[0].building.original
        self.page, self.building, headings = page, building, comparison.headings[:2]
        width, tall, top = 2 * _VIEW + _GAP, _VIEW * 9 / 16, 0.85
        below = top + (tall + 0.65) * (pose is not None)
        self.start_figure(width + 2 * _MARGIN, below + (_CURVES + 1.15) * bool(walks) + 0.1)
        title = page.title or building.name
        self.text(_MARGIN, _MARGIN - 0.05, title, size=15, weight="bold", gid="title")
        if pose is not None:
            pixels = min(max(round(_VIEW * self.figure.dpi), 320), 2400)
            for side, view in enumerate(comparison.views_from(pose, (pixels, pixels * 9 // 16))):
                x = _MARGIN + side * (_VIEW + _GAP)
                self.text(x, top, headings[side], size=10, weight="bold")
                axes = self.axes(x, top + 0.25, _VIEW, tall)
                axes.imshow(view, aspect="auto")
                axes.set(xticks=[], yticks=[])
            (east, north, _), facing = pose.place, math.degrees(pose.heading) % 360
            room = rooms_of(building, shown_study().get(RoomChanges)).place(np.array(pose.place))
            where = f"{room}: from ({east:.1f}, {north:.1f}), facing {facing:.0f}°"
            self.text(_MARGIN, top + tall + 0.33, where, size=8.5, color=MUTED)
        if walks:
            draw_walks(
                self.axes(_MARGIN + 0.5, below + 0.55, width - 0.5, _CURVES), headings, walks
            )
