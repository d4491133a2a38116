"""The title, page, scale and style of a figure."""

from dataclasses import dataclass

from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting
from sightwalk.core.study.looks import MapStyle, for_print

MM_PER_INCH = 25.4
MAX_PIXELS, MAX_SIDE, MAX_TITLE = 50_000_000, 30_000, 120
PAPERS = {
    "A4": (210, 297),
    "A3": (297, 420),
    "A2": (420, 594),
    "A1": (594, 841),
    "A0": (841, 1189),
    "Letter": (215.9, 279.4),
    "Tabloid": (279.4, 431.8),
}
"""Upright, in millimetres."""
Size = tuple[float, float]


@dataclass(frozen=True)
class FigureSettings(Settings):
    title: str = setting("", "Title", "A figure's title, in place of the model's name.")
    width: float | None = setting(
        None, "Width", "A figure's width. Its height follows.", float, unit="mm", low=50, high=1200
    )
    dpi: int = setting(
        300, "Resolution", "A figure's pixels to the inch.", unit="dpi", low=30, high=1200
    )
    overlay: int | None = setting(
        None,
        "Overlay",
        "Draw only the map's colours, on a clear ground, at a scale of 1 to this, as in 1:100.",
        int,
        low=1,
        high=100_000,
    )
    paper: str | None = setting(
        None, "Paper", "Lay a figure out on a page of this size.", str, choices=tuple(PAPERS)
    )
    orientation: str | None = setting(
        None,
        "Orientation",
        "Which way up the paper is. By default, the way that shows the figure largest.",
        str,
        choices=("portrait", "landscape"),
    )
    plan_scale: int | None = setting(
        None,
        "Scale",
        "Draw plans at a scale of 1 to this, as in 1:100. By default, the largest that fits.",
        int,
        low=1,
        high=100_000,
    )
    style: str | None = setting(
        None,
        "Style",
        "Print is light and smooth. Screen has the window's colours, cell by cell. By default, "
        "print if there is a paper or a plan scale.",
        str,
        choices=("print", "screen"),
    )
    square: bool = setting(False, "Square to the page", "Turn plans so that most walls run level.")
    north: float | None = setting(
        None,
        "North",
        "Where north is, clockwise from the top of the unturned plan. By default, as the file "
        "says. If it does not say, there is no arrow.",
        float,
        unit="°",
        low=-360,
        high=360,
    )
    room_names: bool = setting(True, "Room names", "Write the rooms' names where they fit.")
    pins: bool = setting(False, "Pins", "Show the study's pinned isovists.")
    walks: bool = setting(False, "Walks", "Show the study's walks.")

    def __post_init__(self) -> None:
        for name in ("overlay", "plan_scale"):
            if isinstance(scale := getattr(self, name), str):
                object.__setattr__(self, name, ratio_of(scale))
        super().__post_init__()
        if len(self.title) > MAX_TITLE:
            raise InputError(f"A title takes up to {MAX_TITLE} characters. Shorten it.")
        if self.overlay and self.width:
            raise InputError("An overlay's width follows from its scale. Leave the width out.")
        if self.overlay and (self.paper or self.plan_scale or self.square):
            raise InputError(
                "An overlay has its own scale, and lies as the drawing does. Leave out the paper, "
                "the plan scale and squaring."
            )
        if self.overlay and (self.pins or self.walks):
            raise InputError("An overlay has only the map's colours. Leave out pins and walks.")
        if self.width and (self.paper or self.plan_scale):
            raise InputError("The width follows from the paper or the scale. Leave the width out.")
        if self.orientation and not self.paper:
            raise InputError("An orientation needs a paper. Choose one, such as A4.")

    @property
    def is_light(self) -> bool:
        return self.style == "print" if self.style else bool(self.paper or self.plan_scale)

    def colouring(self, style: MapStyle | None, layer: str) -> MapStyle:
        style = style or MapStyle()
        return for_print(style, layer) if self.is_light else style

    @property
    def pages(self) -> list[Size]:
        """The paper in inches, each way up that is allowed."""
        if not self.paper:
            return []
        short, long = (side / MM_PER_INCH for side in PAPERS[self.paper])
        ways = {"portrait": (short, long), "landscape": (long, short)}
        return [size for way, size in ways.items() if self.orientation in (None, way)]

    def placing(self, across: float, down: float) -> tuple[float, Size]:
        """The zoom and the page of a figure that is laid out at this size, in inches."""
        if not self.paper:
            zoom = self.width / MM_PER_INCH / across if self.width else 1.0
            return zoom, (across * zoom, down * zoom)
        zoom, page = max((min(page[0] / across, page[1] / down), page) for page in self.pages)
        if self.plan_scale and zoom < 1 - 1e-9:
            raise InputError(
                f"At 1:{self.plan_scale} the figure is {across * MM_PER_INCH:,.0f} × "
                f"{down * MM_PER_INCH:,.0f} mm, which does not fit {self.paper}. Choose a larger "
                "paper or a smaller scale."
            )
        return 1.0 if self.plan_scale else zoom, page

    def check_size(self, across: float, down: float, kind: str = "") -> None:
        """Refuse a page, in inches, that has too many pixels. Any paper suits SVG and PDF."""
        if self.paper and kind != "png":
            return
        across, down = across * self.dpi, down * self.dpi
        if across * down > MAX_PIXELS or max(across, down) > MAX_SIDE:
            size = (
                "paper" if self.paper else "scale" if self.overlay or self.plan_scale else "width"
            )
            raise InputError(
                f"The figure would have {across:,.0f} × {down:,.0f} pixels, and the limit is "
                f"{MAX_PIXELS // 10**6} million, or {MAX_SIDE:,} a side. Choose a lower "
                f"resolution or a smaller {size}."
            )


def ratio_of(scale: str) -> int:
    """The 100 of "1:100"."""
    if not (number := scale.replace(" ", "").removeprefix("1:").removeprefix("1/")).isdecimal():
        raise InputError(f"{scale!r} is not a scale. Give one such as 1:100.")
    return int(number)


USUAL_PAGE = FigureSettings()
