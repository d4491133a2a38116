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
_QUANTITY = re.compile(_NUMBER.pattern + "[a-z%]*")
_RADIANS = {"rad": 1.0, "grad": math.pi / 200, "turn": math.tau}
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
_ARCS = re.compile(r"([Aa])([^A-DF-Za-df-z]*)")
_ARC = re.compile(
    r"[\s,]*".join(["((?>N))"] * 3 + ["([01])"] * 2 + ["((?>N))"] * 2).replace("N", _NUMBER.pattern)
)
_PADDING = re.compile(r"(?<![\d.])0+(?=\d)|(?<=\d)\.(?=[eE])")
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


def moved(points: Array, matrix: Array) -> Array:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def zoom(matrix: Array) -> float:
    (a, c, _), (b, d, _), _ = matrix.tolist()
    return math.sqrt(abs(a * d - b * c))


@lru_cache(1024)
def transform(text: str, box: Point = (0, 0)) -> Array:
    """As an attribute or as CSS has it, where a percentage is of the size of the `box`."""
    matrix = np.eye(3)
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text.lower()):
        values = _QUANTITY.findall(arguments)
        if values and name in ("translatey", "scaley", "skewy"):
            values.insert(0, "1" if name == "scaley" else "0")
        match name, values:
            case "matrix", [_, _, _, _, _, _]:
                matrix = matrix @ affine(*map(length, values))
            case "translate" | "translatex" | "translatey" | "translate3d", [x, *rest]:
                matrix = matrix @ shift(length(x, box[0]), length([*rest, "0"][0], box[1]))
            case "scale" | "scalex" | "scaley" | "scale3d", [x, *rest]:
                y = [*rest, "1" if name == "scalex" else x][0]
                matrix = matrix @ affine(length(x, 1), 0, 0, length(y, 1), 0, 0)
            case "rotate" | "rotatez", [angle, *rest]:
                about = np.array([length(each) for each in rest] if len(rest) == 2 else [0, 0])
                cos, sin = math.cos(_radians(angle)), math.sin(_radians(angle))
                matrix = matrix @ shift(*about) @ affine(cos, sin, -sin, cos, 0, 0) @ shift(*-about)
            case "skew" | "skewx" | "skewy", [x, *rest]:
                across, down = (math.tan(_radians(angle)) for angle in (x, [*rest, "0"][0]))
                matrix = matrix @ affine(1, down, across, 1, 0, 0)
    return matrix


def _radians(angle: str) -> float:
    return length(angle) * _RADIANS.get(_NUMBER.sub("", angle), math.pi / 180)


def origin(text: str, box: Point) -> Point:
    """The point that `transform-origin` names, in a box of this size."""
    x, y = [*text.lower().replace(",", " ").split(), "center", "center"][:2]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return length(_SIDES.get(x, x), box[0]), length(_SIDES.get(y, y), box[1])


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
    pen = FlatteningPen(close)
    # The parser would take "010" for two numbers, and drop an arc of no radius.
    parse_path(_PADDING.sub("", _ARCS.sub(_plain_arcs, _path_data(tag, given, viewport))), pen)
    pen.endPath()
    return np.array(pen.points).reshape(-1, 2)


def _plain_arcs(command: re.Match[str]) -> str:
    """Each with its flags set apart, or as a line if it has no radius."""
    letter, line = command[1], "L" if command[1] == "A" else "l"
    if _ARC.sub("", command[2]).strip(", \t\r\n"):
        raise ValueError("an arc is incomplete")
    return "".join(
        f"{letter}{rx.lstrip('-')} {ry.lstrip('-')} {' '.join(rest)} "
        if float(rx) and float(ry)
        else f"{line}{rest[-2]} {rest[-1]} "
        for rx, ry, *rest in _ARC.findall(command[2])
    )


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


class FlatteningPen(BasePen):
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
