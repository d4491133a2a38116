"""Robots' occupancy maps: an image, and the YAML file that places it. Unknown is not free."""

import math
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import shapely
import yaml
from scipy import ndimage

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import unreadable
from sightwalk.core.formats.pictures import open_picture
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.text import read_text
from sightwalk.core.formats.tracing import trace
from sightwalk.core.outlines import outline_segments, sheet
from sightwalk.core.work import checkpoint

_YAML = (".yaml", ".yml")
_LARGEST_YAML = 100_000
_UNKNOWN_GREY = 205
_NARROWEST = 0.4
"""Metres. Free space that is narrower is a stray laser ray."""
_LARGEST_SPECK = 0.025
_SMALLEST_FLOOR = 1.0
"""These two are square metres."""


@dataclass(frozen=True)
class _Description:
    image: Path
    resolution: float = 0.05
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    negate: bool = False
    free_below: float = 0.196
    mode: str = "trinary"


def read(path: Path) -> Scene:
    source = path if path.suffix.lower() in _YAML else description_of(path)
    about = _Description(path) if source is None else _describe(source)
    free = _free_pixels(about)[::-1]
    checkpoint("Tracing the map", 0.3)
    # Just over a half, so that a diagonal wall of single pixels stays shut.
    floor = trace(_cleaned(free, about.resolution), 0.51)
    floor = shapely.make_valid(floor, method="structure", keep_collapsed=False)
    if not floor.area:
        raise InputError(
            f"{about.image.name} shows no free floor. "
            "Check negate, free_thresh and resolution in the map's YAML file."
        )
    x, y, yaw = about.origin
    turn = np.array([[math.cos(yaw), math.sin(yaw)], [-math.sin(yaw), math.cos(yaw)]])
    floor = shapely.transform(floor, lambda at: at @ turn + np.array([x, y]) / about.resolution)
    note = (
        f"No YAML file describes {path.name}, so a pixel is taken as {about.resolution:g} m, "
        "as is usual in robots' maps. Put the YAML file beside it, or set the scale."
    )
    return Scene(
        path.stem,
        (Part("walls", lines=outline_segments(floor), layer="walls"),),
        metres_per_unit=about.resolution,
        notes=(note,) if source is None else (),
        floor=sheet(floor, 0.0)[..., :2],
    )


def companions(path: Path) -> dict[str, Path]:
    """A YAML file's image, or an image's YAML file."""
    if path.suffix.lower() not in _YAML:
        description = description_of(path)
        return {description.name: description, **companions(description)} if description else {}
    fields = _fields(path)
    image = _image_of(path, fields)
    is_absolute = PureWindowsPath(str(fields["image"])).anchor
    return {image.name if is_absolute else image.relative_to(path.parent).as_posix(): image}


def description_of(image: Path) -> Path | None:
    """The YAML file beside an image that names it. One with the same name comes first."""
    beside = [path for path in image.parent.glob("*") if path.suffix.lower() in _YAML]
    for path in sorted(beside, key=lambda path: (path.stem != image.stem, path.name)):
        try:
            named = _image_of(path, _fields(path))
        except InputError:
            if path.stem == image.stem and image.suffix.lower() == ".pgm":
                raise
            continue
        if named.name.lower() == image.name.lower() and named.parent == image.parent:
            return path
    return None


def _fields(path: Path) -> dict[str, Any]:
    try:
        fields = path.stat().st_size < _LARGEST_YAML and yaml.safe_load(read_text(path))
    except OSError as error:
        raise unreadable(path, error) from error
    except (yaml.YAMLError, ValueError):
        fields = None
    if not (isinstance(fields, dict) and "image" in fields and "resolution" in fields):
        raise InputError(
            f"{path.name} does not describe a robot's map. "
            'It needs lines such as "image: map.pgm" and "resolution: 0.05".'
        )
    return fields


def _image_of(path: Path, fields: dict[str, Any]) -> Path:
    """Maps are often copied from the robot with its paths in them, or renamed as a pair."""
    named = PureWindowsPath(str(fields["image"]))
    folder = path.parent
    for image in (
        folder / named.as_posix(),
        folder / named.name,
        folder / (path.stem + named.suffix),
    ):
        if image.is_file():
            return image
    raise InputError(f"{path.name} needs the image {named.name}. Put it in the same folder.")


def _describe(path: Path) -> _Description:
    fields = _fields(path)
    image = _image_of(path, fields)
    try:
        x, y, yaw = map(float, [*fields.get("origin", (0, 0)), 0][:3])
        about = _Description(
            image,
            float(fields["resolution"]),
            (x, y, yaw),
            bool(int(fields.get("negate", 0))),
            float(fields.get("free_thresh", _Description.free_below)),
            str(fields.get("mode", "trinary")).lower(),
        )
        known = about.mode in ("trinary", "scale", "raw")
        if known and 1e-4 <= about.resolution < math.inf and math.isfinite(x + y + yaw):
            return about
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{path.name} has a value that cannot be used. The resolution is in metres a pixel, the "
        "origin is [x, y, yaw], negate is 0 or 1, free_thresh is a number and the mode is "
        "trinary, scale or raw."
    )


def _free_pixels(about: _Description) -> Array:
    picture = open_picture(about.image)
    grey = np.asarray(
        picture.convert("L", matrix=(1 / 3,) * 3 + (0,) if picture.mode == "RGB" else None)
    )
    shades = np.arange(256)
    if about.mode == "raw":
        free = shades / 100 < about.free_below
    else:
        free = (shades if about.negate else 255 - shades) / 255 < about.free_below
        # Map savers write this grey for unknown, even beside a threshold that would make it free.
        free[_UNKNOWN_GREY] &= about.mode != "trinary"
    seen = np.asarray(picture.getchannel("A")) == 255 if picture.mode == "RGBA" else True
    return free[grey] & seen


def _cleaned(free: Array, resolution: float) -> Array:
    """Free floor without specks in it, rays out of it, or scraps around it."""
    free = free | _smaller(~free, _LARGEST_SPECK / resolution**2, np.ones((3, 3), bool))
    free = ndimage.grey_opening(free, size=min(max(round(_NARROWEST / resolution), 1), 100))
    return free & ~_smaller(free, _SMALLEST_FLOOR / resolution**2, None)


def _smaller(mask: Array, pixels: float, joined: Array | None) -> Array:
    label, _ = ndimage.label(mask, joined)
    return mask & (np.bincount(label[mask], minlength=1) < pixels)[label]
