"""Pages down which text and pictures flow. Lengths are inches from the top left corner."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from PIL import Image

from sightwalk.core.arrays import Array
from sightwalk.core.export.legend import WALK, axes_at
from sightwalk.core.export.lettering import width_of, wrapped
from sightwalk.core.export.plan_drawing import INK, MUTED
from sightwalk.core.export.provenance import CAUTION
from sightwalk.core.export.settings import MM_PER_INCH, PAPERS
from sightwalk.core.work import checkpoint

ACCENT, RULE = WALK, "#d3d7dc"
BODY, SMALL = 8.8, 7.4  # points
DPI, GAP = 200, 0.18
_MARGIN, _FOOT, _GUTTER = 0.68, 0.85, 0.7


def leading(size: float) -> float:
    return 1.5 * size / 72


class _MeasuringCanvas(FigureCanvasBase):
    """Without it, each measurement of a text would clear a picture the size of the page."""

    def get_renderer(self) -> RendererAgg:
        return vars(self).setdefault("_ruler", RendererAgg(1, 1, DPI))


class ReportPages:
    """A4 has one column, and A3 two. `x`, `y` and `width` are where the next thing goes."""

    def __init__(self, paper: str) -> None:
        self.paper, self._columns = paper, 1 + (paper == "A3")
        short, long = (side / MM_PER_INCH for side in PAPERS[paper])
        self._size = (long, short) if self._columns == 2 else (short, long)
        self.figures: list[Figure] = []
        self.bookmarks: list[tuple[str, Figure]] = []
        self.references: list[tuple[Text, Figure]] = []
        """Texts in which {} stands for a page's number."""
        self.bottom = self._size[1] - _FOOT
        self.height = self.bottom - _MARGIN
        self._is_wide = True
        self.use_width(False)

    @property
    def figure(self) -> Figure:
        return self.figures[-1]

    @property
    def room(self) -> float:
        return self.bottom - self.y

    def use_width(self, is_wide: bool) -> None:
        """From here on, the whole page or else its columns."""
        if is_wide != self._is_wide and (self._columns > 1 or not self.figures):
            self._is_wide, whole = is_wide, self._size[0] - 2 * _MARGIN
            self.width = whole if is_wide else (whole + _GUTTER) / self._columns - _GUTTER
            self.x, self.y = self._size[0], self.bottom

    def need(self, height: float) -> bool:
        """Go to the next column unless this much fits, and say whether it did."""
        if min(height, self.height) <= self.room + 1e-6:
            return False
        checkpoint("Laying out the report")
        self.x, self.y = self.x + self.width + _GUTTER, _MARGIN
        if self.x + self.width > self._size[0]:
            self.x = _MARGIN
            self.figures.append(Figure(self._size, DPI, facecolor="white"))
            _MeasuringCanvas(self.figure)
        return True

    def put(
        self, x: float, y: float, words: str, size: float = BODY, colour: str = INK, **style: Any
    ) -> Text:
        """One line, whose top is `y`."""
        at = x / self._size[0], 1 - (y + size / 72) / self._size[1]
        return self.figure.text(*at, words, size=size, color=colour, parse_math=False, **style)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        inches, corner = self.figure.dpi_scale_trans, (x, self._size[1] - y - height)
        style: dict[str, Any] = {"fc": colour, "lw": 0, "snap": False, "zorder": -1}
        self.figure.add_artist(Rectangle(corner, width, height, transform=inches, **style))

    def rule(self, colour: str = RULE, points: float = 0.4) -> None:
        self.box(self.x, self.y, self.width, points / 72, colour)

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        axes = axes_at(self.figure, x, y, width, height)
        axes.tick_params(labelsize=SMALL)
        return axes

    def picture(self, x: float, y: float, width: float, height: float, pixels: Array) -> Axes:
        """Pixels beyond those of the page smooth its edges."""
        size = round(width * DPI), round(height * DPI)
        fitted = Image.fromarray(pixels[..., :3]).resize(size, Image.Resampling.LANCZOS)
        axes = self.axes(x, y, width, height)
        axes.imshow(fitted, aspect="auto", extent=(0, width, height, 0), interpolation="none")
        axes.set_axis_off()
        return axes

    def write(
        self,
        words: str,
        size: float = BODY,
        colour: str = INK,
        *,
        indent: float = 0.0,
        right: float = 0.0,
        bold: bool = False,
        after: float = 0.09,
        tint: str = "",
    ) -> None:
        """A paragraph. A `tint` lies behind it."""
        lines = wrapped(words, min(self.width, 7.6) - indent - right, size, bold)
        pitch = leading(size) * (0.85 if size > 12 else 1)
        self.need(min(len(lines), 3) * pitch)
        for line in lines:
            self.need(pitch)
            if tint:
                self.box(self.x, self.y - 0.06, self.width, pitch + 0.1, tint)
            self.put(self.x + indent, self.y, line, size, colour, weight=700 if bold else 400)
            self.y += pitch
        self.y += after

    def heading(self, title: str, lead: str = "", keep: float = 2.0) -> None:
        """A part begins, with at least `keep` inches of it below its `lead`."""
        tall = 0.85 + leading(BODY) * len(wrapped(lead, min(self.width, 7.6), BODY))
        if not self.need(tall + keep):
            self.y += 0.3
        self.bookmarks.append((title, self.figure))
        self.write(title, 17, ACCENT, after=0.04)
        self.rule(ACCENT, 0.8)
        self.y += 0.13
        self.write(lead, colour=MUTED, after=0.14 * bool(lead))

    def subheading(self, title: str, keep: float = 0.7) -> None:
        if not self.need(keep + 0.35):
            self.y += 0.08
        self.write(title, 10.5, bold=True, after=0.04)

    def append(self, other: "ReportPages") -> None:
        self.figures += other.figures
        self.bookmarks += other.bookmarks
        self.references += other.references

    def number(self, title: str, caution: str) -> None:
        """Give each page its foot, which has the `caution` lest one page be handed on alone."""
        figures, y, right = self.figures, self._size[1] - 0.55, self._size[0] - _MARGIN
        for text, figure in self.references:
            text.set_text(text.get_text().format(figures.index(figure) + 1))
        room = right - _MARGIN - 0.7
        caution = _shortened(caution, 0.7 * room)
        title = _shortened(title, room - width_of(caution, SMALL) - 0.3)
        for count in range(1, len(figures) + 1):
            self.figures = figures[:count]
            self.put(_MARGIN, y, title, SMALL, MUTED)
            self.put(right - 0.7, y, caution, SMALL, CAUTION, ha="right")
            self.put(right, y, f"{count} of {len(figures)}", SMALL, MUTED, ha="right")


def _shortened(words: str, width: float) -> str:
    """Without its middle, since the end of a caution matters most."""
    words = " ".join(words.split())
    keep, short = len(words) // 2, words
    while width_of(short, SMALL) > width and keep > 1:
        keep = min(keep - 1, 150)
        short = f"{words[:keep]}…{words[-keep:]}"
    return short


def cards(
    pages: ReportPages, pictures: Sequence[Any], captions: Sequence[Sequence[str]], columns: int
) -> list[Axes]:
    """Rows of eye views. Each of `pictures` draws a size in pixels.

    The first paragraph of a caption is its title, and any after the second are small print.
    """
    width, drawn = (pages.width + GAP) / columns - GAP, []
    height = width * 2 / 3
    for first in range(0, len(pictures), columns):
        texts = [
            [
                (line, min(index, 2))
                for index, words in enumerate(caption)
                for line in wrapped(words, width, SMALL, index == 0)
            ]
            for caption in captions[first : first + columns]
        ]
        count = max(map(len, texts))
        pages.need(height + 0.07 + min(count, 8) * leading(SMALL))
        places = [pages.x + column * (width + GAP) for column in range(len(texts))]
        for x, draw in zip(places, pictures[first:], strict=False):
            pixels = draw((round(1.5 * DPI * width), round(1.5 * DPI * height)))
            drawn.append(pages.picture(x, pages.y, width, height, pixels))
        pages.y += height + 0.07
        for row in range(count):
            pages.need(leading(SMALL))
            for column, lines in enumerate(texts):
                for line, kind in lines[row : row + 1]:
                    x, colour = pages.x + column * (width + GAP), (INK, INK, MUTED)[kind]
                    pages.put(x, pages.y, line, SMALL, colour, weight=400 if kind else 700)
            pages.y += leading(SMALL)
        pages.y += 0.16
    return drawn
