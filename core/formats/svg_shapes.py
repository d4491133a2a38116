"""The geometry of single SVG elements: outlines, lengths, transforms and viewports."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path

from sightwalk.core.arrays import Array
from sightwalk.core.formats.linework import ARC_STEP

Point = tuple[float, float]

SHAPES = {"path", "line", "rect", "circle", "ellipse", "polyline", "polygon"}
PIXELS = {"mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96.0, "pt": 96 / 72, "pc": 16.0}

_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_GAP = (math.nan, math.nan)


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def length(text: str | None, whole: float = 0.0, default: float = 0.0) -> float:
    """In user units. A percentage is of `whole`."""
    if not text or not (number := _NUMBER.search(text)):
        return default
    unit = text[number.end() :].strip().lower()
    return float(number[0]) * (whole / 100 if unit == "%" else PIXELS.get(unit, 1.0))


def affine(a: float, b: float, c: float, d: float, e: float, f: float) -> Array:
    return np.array([[a, c, e], [b, d, f], [0, 0, 1.0]])


def shift(x: float, y: float) -> Array:
    return affine(1, 0, 0, 1, x, y)


@lru_cache(1024)
def transform(text: str) -> Array:
    matrix = np.eye(3)
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text):
        match name, numbers(arguments):
            case "matrix", values if len(values) == 6:
                matrix = matrix @ affine(*values)
            case "translate", [x, *rest]:
                matrix = matrix @ shift(x, rest[0] if rest else 0)
            case "scale", [x, *rest]:
                matrix = matrix @ affine(x, 0, 0, rest[0] if rest else x, 0, 0)
            case "rotate", [angle, *rest]:
                x, y = rest if len(rest) == 2 else (0, 0)
                cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
                matrix = matrix @ shift(x, y) @ affine(cos, sin, -sin, cos, 0, 0) @ shift(-x, -y)
            case "skewX", [angle]:
                matrix = matrix @ affine(1, 0, math.tan(math.radians(angle)), 1, 0, 0)
            case "skewY", [angle]:
                matrix = matrix @ affine(1, math.tan(math.radians(angle)), 0, 1, 0, 0)
    return matrix


def view_box(given: Mapping[str, str]) -> list[float] | None:
    box = numbers(given.get("viewBox", ""))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def fit(given: Mapping[str, str], size: Point) -> Array:
    """From an element's viewBox to a viewport of this size."""
    if (box := view_box(given)) is None:
        return np.eye(3)
    rule = given.get("preserveAspectRatio", "xMidYMid")
    across, down = size[0] / box[2], size[1] / box[3]
    if "none" not in rule:
        across = down = max(across, down) if "slice" in rule else min(across, down)
    x = (size[0] - across * box[2]) * (0 if "xMin" in rule else 1 if "xMax" in rule else 0.5)
    y = (size[1] - down * box[3]) * (0 if "YMin" in rule else 1 if "YMax" in rule else 0.5)
    return affine(across, 0, 0, down, x, y) @ shift(-box[0], -box[1])


def outline(tag: str, given: Mapping[str, str], viewport: Point, close: bool) -> Array:
    """The shape as packed polylines. `close` joins the ends of each, as a fill does."""
    pen = _Pen(close)
    parse_path(_path_data(tag, given, viewport), pen)
    pen.endPath()
    return np.array(pen.points).reshape(-1, 2)


def _path_data(tag: str, given: Mapping[str, str], viewport: Point) -> str:
    def pair(across: str, down: str) -> Point:
        return length(given.get(across), viewport[0]), length(given.get(down), viewport[1])

    if tag == "path":
        return given.get("d", "")
    if tag == "line":
        return "M{} {} {} {}".format(*pair("x1", "y1"), *pair("x2", "y2"))
    if tag in ("polyline", "polygon"):
        values = _NUMBER.findall(given.get("points", ""))
        corners = " ".join(values[: len(values) // 2 * 2])
        return f"M{corners}{'Z' if tag == 'polygon' else ''}" if corners else ""
    rx, ry = pair("r", "r") if tag == "circle" else pair("rx", "ry")
    rx, ry = rx or ry, ry or rx
    if tag == "rect":
        (x, y), (width, height) = pair("x", "y"), pair("width", "height")
    else:
        x, y = pair("cx", "cy")
        x, y, width, height = x - rx, y - ry, 2 * rx, 2 * ry
    if min(width, height) <= 0:
        return ""
    right, bottom = x + width, y + height
    if rx <= 0:
        return f"M{x} {y}H{right}V{bottom}H{x}Z"
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    arc = f"A{rx} {ry} 0 0 1 "
    return (
        f"M{x + rx} {y}H{right - rx}{arc}{right} {y + ry}V{bottom - ry}{arc}{right - rx} {bottom}"
        f"H{x + rx}{arc}{x} {bottom - ry}V{y + ry}{arc}{x + rx} {y}Z"
    )


class _Pen(BasePen):
    def __init__(self, close: bool) -> None:
        super().__init__()
        self.points: list[Point] = []
        self._close = close
        self._line: list[Point] = []
        self._start = (0.0, 0.0)

    def _moveTo(self, point: Point) -> None:
        self._endPath()
        self._start = point
        self._line = [point]

    def _lineTo(self, point: Point) -> None:
        if math.dist(point, self._line[-1]) > 1e-12 * math.hypot(*point):
            self._line.append(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        a, b, c, d = (complex(*point) for point in (self._line[-1], first, second, end))
        legs = [leg for leg in (b - a, c - b, d - c) if leg]
        turns = [legs[i + 1] / legs[i] for i in range(len(legs) - 1)]
        steps = math.ceil(sum(abs(math.atan2(t.imag, t.real)) for t in turns) / ARC_STEP - 1e-3)
        for step in range(1, steps):
            t, s = step / steps, 1 - step / steps
            point = s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
            self._line.append((point.real, point.imag))
        self._line.append(end)

    def _closePath(self) -> None:
        self._lineTo(self._start)
        self._line[-1] = self._start
        self._endPath()

    def _endPath(self) -> None:
        if len(self._line) > 1:
            self.points += [*self._line, *([self._start] if self._close else []), _GAP]
        self._line = [self._start]
