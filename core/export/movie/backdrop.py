"""What every movie's frames share: a backdrop that is drawn once, and a quick brush for the rest.

Lengths are pixels of a 1280 × 720 frame from its top left corner, whatever the movie's size.
"""

import math
import re
import textwrap
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Plan
from sightwalk.core.export.lettering import set_lettering
from sightwalk.core.export.movie.pixels import fade, overlay, packed
from sightwalk.core.export.plan_drawing import INK, draw_plan
from sightwalk.core.rounding import round_length

WIDTH, HEIGHT = 1280, 720
MUTED, FAINT, ACCENT = "#5d6570", "#d5d9de", "#1f6feb"
_AROUND = 20.0  # metres of a large building that show around a small walk
_POINTS = 0.72  # in a pixel
_CIRCLE = np.asarray(Path.unit_regular_polygon(24).vertices)
_ARROW = np.array([0.62, -0.42 + 0.48j, -0.18, -0.42 - 0.48j])


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def pixels(self, zoom: float) -> tuple[int, int, int, int]:
        """Left, top, right and bottom in the movie's own pixels."""
        x, y, width, height = (round(each * zoom) for each in self)
        return x, y, x + width, y + height

    def around(self, points: Array, margin: float) -> "Box":
        """The part of the box that holds (n, 2) points."""
        ends = self[:2], np.add(self[:2], self[2:])
        low = np.clip(points.min(axis=0, initial=np.inf) - margin, *ends)
        high = np.clip(points.max(axis=0, initial=0) + margin, low, ends[1])
        return Box(*low.tolist(), *(high - low).tolist())


class Viewport:
    """Fits (2, 2) bounds in metres into a box."""

    def __init__(self, bounds: Array, box: Box) -> None:
        self.box, self.middle = box, bounds.mean(axis=0)
        self.scale = 0.96 * float((box[2:] / np.maximum(np.ptp(bounds, axis=0), 1.0)).min())
        """Pixels in a metre."""

    def place(self, points: Array) -> Array:
        centre = np.add(self.box[:2], np.divide(self.box[2:], 2))
        return (points[..., :2] - self.middle) * (self.scale, -self.scale) + centre


def around(building: Building, steps: Array) -> Array:
    """(2, 2) the bounds of as much of a building as a film of these steps shows."""
    low, high = steps[:, :2].min(axis=0), steps[:, :2].max(axis=0)
    reach, (least, most) = max(_AROUND, (high - low).max() / 2), building.focus
    return np.array([np.clip(least, low - reach, low), np.clip(most, high, high + reach)])


class Backdrop:
    def __init__(self, zoom: float, title: str) -> None:
        self._zoom = zoom
        self._figure = Figure((WIDTH / 100, HEIGHT / 100), dpi=100 * zoom, facecolor="white")
        self.text(32, 48, "".join(textwrap.wrap(title, 36, max_lines=1)), 27, weight="bold")

    def text(self, x: float, y: float, text: str, size: float = 16, **style: Any) -> None:
        style = {"color": INK, "size": size * _POINTS, "parse_math": False, **style}
        self._figure.text(x / WIDTH, 1 - y / HEIGHT, text, **style)

    def axes(self, box: Box) -> Axes:
        x, y, width, height = box
        place = x / WIDTH, 1 - (y + height) / HEIGHT, width / WIDTH, height / HEIGHT
        axes = self._figure.add_axes(place)
        axes.tick_params(labelsize=15 * _POINTS, length=3, color=FAINT, labelcolor=MUTED)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(FAINT)
        return axes

    def plan(self, plan: Plan, ground: Viewport) -> None:
        axes = self.axes(ground.box)
        across, up = np.divide(ground.box[2:], 2 * ground.scale)
        axes.set(xlim=(-across, across), ylim=(-up, up))
        axes.set_axis_off()
        draw_plan(axes, plan, ground.middle, ground.scale / 100)

    def scale_bar(self, x: float, y: float, ground: Viewport) -> None:
        metres = round_length(112 / ground.scale)
        axes = self.axes(Box(x, y, metres * ground.scale, 1))
        axes.set(xlim=(0, metres), yticks=[])
        axes.set_xticks([0, metres], ["0", f"{metres:g} m"])
        axes.tick_params(color=INK)
        axes.spines["bottom"].set_color(INK)

    def brush(self) -> "Brush":
        brush = Brush(self._zoom)
        set_lettering(self._figure)
        self._figure.draw(brush.renderer)
        return brush


class Brush:
    """Draws straight onto pixels, which start clear."""

    def __init__(self, zoom: float) -> None:
        self._zoom = zoom
        self.renderer = RendererAgg(round(WIDTH * zoom), round(HEIGHT * zoom), 100 * zoom)
        self.pixels = np.asarray(self.renderer.buffer_rgba())
        self._flip = Affine2D().translate(0, -HEIGHT).scale(zoom, -zoom).frozen()

    def area(self, box: Box) -> Array:
        left, top, right, bottom = box.pixels(self._zoom)
        return self.pixels[top:bottom, left:right]

    def lay(self, other: "Brush", box: Box, share: float = 1.0) -> None:
        pictures = packed(self.pixels), packed(other.pixels)
        overlay(*pictures, round(256 * share), box.pixels(self._zoom))

    def fade(self, box: Box, share: float) -> None:
        fade(packed(self.pixels), round(255 * share), box.pixels(self._zoom))

    def shape(
        self,
        points: ArrayLike,
        fill: Any = None,
        edge: Any = None,
        width: float = 0,
        within: Box | None = None,
    ) -> None:
        """A line through (n, 2) points, or what it encloses. A row of NaN breaks it."""
        pen = self.renderer.new_gc()
        pen.set_linewidth(width * _POINTS)
        pen.set_foreground(edge if width else "none")
        pen.set_capstyle("round")
        pen.set_snap(False)
        if within:
            left, top, right, bottom = within.pixels(self._zoom)
            height = len(self.pixels)
            pen.set_clip_rectangle(Bbox.from_extents(left, height - bottom, right, height - top))
        self.renderer.draw_path(pen, Path(points), self._flip, fill and to_rgba(fill))

    def line(self, points: ArrayLike, colour: Any, width: float) -> None:
        self.shape(points, None, colour, width)

    def strokes(self, ends: Array, colour: Any, width: float) -> None:
        """(n, 2, 2) separate lines. One of no length is a dot."""
        gaps = np.full((len(ends), 1, 2), np.nan)
        ends = ends + np.array([[0, 0], [0.01, 0]])
        self.line(np.concatenate([ends, gaps], axis=1).reshape(-1, 2), colour, width)

    def disc(self, centre: ArrayLike, radius: float, colour: Any) -> None:
        self.shape(np.add(centre, radius * _CIRCLE), colour, "white", min(radius / 4, 2))

    def walker(self, centre: Array, heading: float, radius: float) -> None:
        self.disc(centre, radius, ACCENT)
        arrow = radius * _ARROW * np.exp(-1j * heading)
        self.shape(centre + np.column_stack([arrow.real, arrow.imag]), "white")

    def text(self, x: float, y: float, text: str, size: float = 16, colour: str = INK) -> None:
        """On white, and within the frame."""
        left, line = round(x * self._zoom), round((y - 0.8 * size) * self._zoom)
        for word in re.findall(r"\d|\D+", text):
            ink = _lettering(word, size * self._zoom, colour)
            area = self.pixels[line : line + len(ink), left : left + ink.shape[1]]
            np.minimum(area, ink[:, : area.shape[1]], out=area)
            left += ink.shape[1]


@lru_cache(4096)
def _lettering(word: str, size: float, colour: str) -> Array:
    """Words and digits are in many frames, and setting one costs more than copying it."""
    font = ImageFont.truetype(str(findfont("DejaVu Sans")), size)
    picture = Image.new("RGBA", (round(font.getlength(word)), math.ceil(1.1 * size)), "white")
    ImageDraw.Draw(picture).text((0, round(0.8 * size)), word, colour, font, anchor="ls")
    return np.asarray(picture)
