"""The title, size and resolution of a figure."""

from dataclasses import dataclass

from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting

MM_PER_INCH = 25.4
MAX_PIXELS, MAX_SIDE, MAX_TITLE = 50_000_000, 30_000, 120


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
        "Scale",
        "Draw only the map's colours, on a clear ground, at a scale of 1 to this, as in 1:100.",
        int,
        low=1,
        high=100_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.title) > MAX_TITLE:
            raise InputError(f"A title takes up to {MAX_TITLE} characters. Shorten it.")
        if self.overlay and self.width:
            raise InputError("An overlay's width follows from its scale. Leave the width out.")

    def zoom(self, inches: float) -> float:
        """What brings a figure that is laid out so wide to the chosen width."""
        return self.width / MM_PER_INCH / inches if self.width else 1.0

    def check_size(self, across: float, down: float) -> None:
        """Refuse a page, in inches, that has too many pixels."""
        across, down = across * self.dpi, down * self.dpi
        if across * down > MAX_PIXELS or max(across, down) > MAX_SIDE:
            raise InputError(
                f"The figure would have {across:,.0f} × {down:,.0f} pixels, and the limit is "
                f"{MAX_PIXELS // 10**6} million, or {MAX_SIDE:,} a side. Choose a lower "
                f"resolution or a smaller {'scale' if self.overlay else 'width'}."
            )


USUAL_PAGE = FigureSettings()
