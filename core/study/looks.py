"""How results look: pinned isovists, and the colours that the window and the figures share."""

from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Self

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.layers import USUAL_COLOURS
from sightwalk.core.settings import Settings, setting
from sightwalk.core.study.state import Point

Span = tuple[float, float]
COLOUR_MAPS = (
    "inferno",
    "viridis",
    "magma",
    "plasma",
    "cividis",
    "gray",
    "coolwarm",
    "turbo",
    "twilight",
    "ember",
    "lagoon",
    "tide",
)
SHADES = 256
FULL_TURN: Span = 0.0, 360.0
DIRECTIONS = ("drift_angle",)  # 0° is 360°, so their colours and their range close the circle
_SHARES = ("target_seen", "target_best", "has_view_out")  # or half would look like all
_STARTS = {"inferno": 0.1, "magma": 0.1, "gray": 0.2}  # their blackest part would swallow walls
_LIGHT = {
    "ember": ("#fff8e8", "#fcdca0", "#f9b674", "#f08c5c", "#d9625a", "#b33d60"),
    "lagoon": ("#f8fbea", "#cbeac6", "#98d5bc", "#66bbbd", "#479bbe", "#4276b3"),
    "tide": ("#3f7fbf", "#9cc5e2", "#f6f6f4", "#f3ad8e", "#cc4c41"),
}
"""For paper: from near white to a middle tone, on which dark walls and lettering still show."""
_DARK_CHANGES = (
    (170, 215, 255, 255),
    (52, 128, 200, 255),
    (42, 44, 48, 255),
    (205, 80, 58, 255),
    (255, 190, 165, 255),
)


@dataclass(frozen=True)
class Pins:
    belongs_to_subject: ClassVar[bool] = True
    places: tuple[Point, ...] = ()
    """Where each pinned isovist is seen from, underfoot."""

    def moved(self, before: Frame, after: Frame) -> Self:
        return replace(self, places=moved(self.places, before, after))


@dataclass(frozen=True)
class MapStyle(Settings):
    colour_map: str | None = setting(
        None,
        "Colours",
        "Automatic is inferno for surprise, twilight for directions and viridis for the rest. In "
        "each, equal steps of value look equally large.",
        str,
        choices=COLOUR_MAPS,
    )
    ranges: tuple[tuple[str, float, float], ...] = ()
    """(layer, low, high) for each layer whose range is not automatic."""
    opacity: float = setting(1.0, "Opacity", "How fully the map covers the floor.", low=0, high=1)

    def span(self, layer: str, automatic: Span) -> Span:
        """The range in force."""
        automatic = FULL_TURN if layer in DIRECTIONS else automatic
        automatic = (0.0, 1.0) if layer in _SHARES else automatic
        return next(((low, high) for name, low, high in self.ranges if name == layer), automatic)

    def with_span(self, layer: str, span: Span | None) -> Self:
        """None makes the range automatic."""
        if span and not -np.inf < span[0] < span[1] < np.inf:
            raise InputError("The colour range must end above its start.")
        others = [each for each in self.ranges if each[0] != layer]
        return replace(self, ranges=tuple(sorted([*others, (layer, *span)] if span else others)))


def ramp_of(style: MapStyle, layer: str) -> Array:
    """(SHADES, 4) opaque uint8 RGBA, from low to high."""
    usual = "twilight" if layer in DIRECTIONS else USUAL_COLOURS.get(layer, "viridis")
    return _ramp(style.colour_map or usual)


def for_print(style: MapStyle, layer: str) -> MapStyle:
    """With light colours in place of automatic ones. A direction's must close the circle."""
    if style.colour_map or layer in DIRECTIONS:
        return style
    return replace(style, colour_map="ember" if USUAL_COLOURS.get(layer) else "lagoon")


def colours_of(style: MapStyle, layer: str, values: Array, span: Span) -> Array:
    """(..., 4) uint8 RGBA, not premultiplied, with the style's opacity. NaN is clear."""
    return shades_of(ramp_of(style, layer), values, span, style.opacity)


def change_ramp(dark: bool = False) -> Array:
    """Blue for less and red for more. No change is near the colour of the paper."""
    if not dark:
        return _ramp("RdBu_r")
    places, stops = np.linspace(0, 4, SHADES), np.array(_DARK_CHANGES).T
    return np.column_stack([np.interp(places, range(5), each) for each in stops]).astype(np.uint8)


def shades_of(ramp: Array, values: Array, span: Span, opacity: float = 1.0) -> Array:
    values, (low, high) = np.asarray(values, float), span
    share = np.clip(np.nan_to_num((values - low) / ((high - low) or 1.0)), 0, 1)
    colours = ramp.take(np.rint(share * (SHADES - 1)).astype(np.intp), axis=0)
    colours[..., 3] = np.where(np.isnan(values), 0, round(255 * opacity))
    return colours


def walk_span(values: Array) -> Span:
    """A walk's automatic range: from zero, and not washed out by a few extreme steps."""
    return 0.0, max(float(np.nanquantile(values, 0.98)), 1.0)


@cache
def _ramp(name: str) -> Array:
    from matplotlib import colormaps  # slow to import, and a plan needs none
    from matplotlib.colors import LinearSegmentedColormap

    if stops := _LIGHT.get(name):
        return LinearSegmentedColormap.from_list(name, stops)(np.arange(SHADES), bytes=True)
    return colormaps[name](np.linspace(_STARTS.get(name, 0.0), 1, SHADES), bytes=True)
