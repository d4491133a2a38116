"""Plans as PNG and JPEG pictures. The unit is one pixel, from the bottom left corner."""

import math
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageOps
from scipy import ndimage

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats import occupancy
from sightwalk.core.formats.gaps import doors_and_windows
from sightwalk.core.formats.pictures import open_picture
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.strokes import sort_strokes
from sightwalk.core.formats.tracing import trace
from sightwalk.core.outlines import outline_segments
from sightwalk.core.work import checkpoint

_TRACED_PIXELS = 12_000_000
"""A larger picture is reduced by a whole factor first."""
_INK = 0.32
"""The share of the darkest ink from which a pixel is drawn, so that grey walls count."""
_FAINTEST = 0.12
_FAINT_LINE = 0.15
_SMALL = 600
_MOST_EDGE = 0.2
"""The share of pixels at an edge of ink beyond which a picture is no drawing."""


def read(path: Path) -> Scene:
    if (description := occupancy.description_of(path)) is not None:
        return occupancy.read(description)
    return traced(open_picture(path), path)


def traced(picture: Image.Image, path: Path) -> Scene:
    """The plan in a picture of mode L, RGB or RGBA, which came from the file at `path`."""
    height = picture.height
    factor = math.ceil(math.sqrt(picture.width * height / _TRACED_PIXELS))
    darkness = _darkness(_grey(picture.reduce(factor)))[::-1]
    ink = darkness > _INK
    if np.count_nonzero(ink[1:] != ink[:-1]) > _MOST_EDGE * ink.size:
        raise InputError(f"{path.name} does not look like a plan. Choose a line drawing of walls.")
    # In a small picture, a wall and a door's line may differ by less than a pixel.
    zoom = 2 if max(ink.shape) < _SMALL else 1
    if zoom > 1:
        darkness = np.asarray(ImageOps.scale(Image.fromarray(darkness), zoom))
        ink = darkness > _INK
    checkpoint("Finding the walls", 0.3)
    strokes = sort_strokes(ink, darkness)

    def shapes(mask: Array) -> shapely.Geometry:
        checkpoint("Tracing the plan", 0.6)
        # A finite contrast keeps the outline near the pixels' edge where the ink is not smoothed.
        field = np.where(ink, np.minimum(darkness, 2.05 * _INK), 2.05 * _INK * mask)
        field = np.where(mask, field, np.where(ink, 0, darkness))
        return trace(field, _INK, zoom)

    def placed(lines: Array) -> Array:
        return (lines / zoom) * factor + [0, height - factor * len(ink) / zoom]

    walls = shapes(strokes.walls)
    doors = windows = np.empty((0, 2, 2))
    if strokes.has_openings:
        doors, windows = doors_and_windows(walls, strokes.walls, darkness > _FAINT_LINE)
    thin, text = outline_segments(shapes(strokes.thin)), outline_segments(shapes(strokes.text))
    parts = (
        Part("walls", lines=placed(outline_segments(walls)), layer="walls", material="ink"),
        Part("windows", lines=placed(windows), layer="windows"),
        Part("doors", lines=placed(doors), layer="doors", kind="threshold"),
        Part("thin lines", lines=placed(thin), layer="thin lines", hidden=True),
        Part("text", lines=placed(text), layer="text", kind="text"),
    )
    if not len(parts[0].lines):
        raise InputError(f"{path.name} shows no walls. Choose a plan with clear lines.")
    return Scene(path.stem, tuple(part for part in parts if len(part.lines)), is_picture=True)


def _grey(picture: Image.Image) -> Array:
    """Brightness, with dark lines on light paper. Colours count as light: they fill rooms."""
    if picture.mode == "RGBA":
        seen = np.asarray(picture.convert("L"))[np.asarray(picture.getchannel("A")) > 127]
        paper = "black" if seen.min(initial=255) > 200 else "white"
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, paper), picture)
    plain = picture.convert("L")
    sample = np.asarray(plain)[::3, ::3]
    darkest, usual, most, lightest = np.quantile(sample, [0.001, 0.5, 0.8, 0.999])
    if lightest - most > 2 * (usual - darkest) + 30:
        return 255 - np.asarray(plain)
    if picture.mode == "L":
        return np.asarray(plain)
    red, green, blue = picture.split()[:3]
    brightest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return np.asarray(Image.blend(plain, brightest, 0.5))


def _darkness(grey: Array) -> Array:
    """0 for the paper or the room's fill around a pixel, and 1 for the darkest ink."""
    step = max(max(grey.shape) // 400, 1)
    coarse = np.asarray(Image.fromarray(grey).reduce(step))
    paper = ndimage.grey_closing(coarse, size=max(max(coarse.shape) // 16, 15))
    # A broad black area is solid, and not paper in shadow.
    paper = np.maximum(paper, max(int(0.45 * np.quantile(paper, 0.9)), 1))
    paper = paper.repeat(step, axis=0).repeat(step, axis=1)[: grey.shape[0], : grey.shape[1]]
    darkness = np.maximum(1 - grey / paper.astype(np.float32), 0)
    sample = darkness.ravel()[::7]
    drawn = sample[sample > _FAINTEST]
    darkest = np.quantile(drawn, 0.98) if len(drawn) else 1.0
    return darkness / np.float32(max(darkest, _FAINTEST / _INK))
