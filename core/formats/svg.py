"""SVG plans, in the units of the viewBox. A point (x, y) of the file becomes (x, -y)."""

import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats import svg_shapes as shapes
from sightwalk.core.formats.linework import (
    check_points,
    check_size,
    polylines_of,
)
from sightwalk.core.formats.paint import Paint
from sightwalk.core.formats.printed_scale import printed_scale
from sightwalk.core.formats.scene import Caption, Scene
from sightwalk.core.formats.svg_shapes import length
from sightwalk.core.formats.svg_sheet import (
    attribute,
    paper_scale,
    parse_tree,
    tag_of,
)
from sightwalk.core.formats.svg_styles import INHERITED, Style, Styles, opacity_of, paint
from sightwalk.core.formats.vectors import PaintedShape, parts_of
from sightwalk.core.work import checkpoint

MOST_MEGABYTES = 50

_STAGE = "Reading the drawing"
_MOST_ELEMENTS = 500_000
_DEEPEST = 200
_CONTAINERS = {"g", "a", "svg", "switch"}
_MADE_UP_ID = re.compile(r"(g|svg|use|group|surface|symbol)?[\d_ -]*", re.I)
_TEXT_ID = re.compile(r"text[\d_-]")
_GLYPH_ID = re.compile(r"glyph|font_", re.I)


class _Context(NamedTuple):
    matrix: Array
    viewport: shapes.Point
    style: Style
    layer: str = ""
    name: str = ""
    in_layer: bool = False
    is_text: bool = False
    hidden: bool = False
    window: shapely.Geometry | None = None
    depth: int = 0
    opacity: float = 1.0

    def is_hidden(self) -> bool:
        return self.hidden or self.style["visibility"] in ("hidden", "collapse")

    def within(self, area: shapely.Geometry) -> "_Context":
        return self._replace(window=area if self.window is None else area & self.window)


def read(path: Path) -> Scene:
    check_size(path, MOST_MEGABYTES)
    checkpoint(_STAGE)
    root = parse_tree(path)
    box = shapes.view_box(root) or [0, 0, length(root.get("width")), length(root.get("height"))]
    try:
        drawing = _SvgLines(root)
        drawing.visit(root, _Context(shapes.affine(1, 0, 0, -1, 0, 0), (box[2], box[3]), INHERITED))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    parts = parts_of(drawing.shapes)
    pictures = "Open a picture of a plan as PNG or JPEG." if drawing.pictures else ""
    if not parts:
        raise InputError(f"{path.name} has no lines. {pictures or 'Export the plan again.'}")
    notes = [f"Left out: embedded pictures ({drawing.pictures})."] if pictures else []
    paper = paper_scale(root)
    if printed := printed_scale(drawing.captions, paper, parts):
        notes.append(f"The scale is taken from {printed.source} on the sheet.")
    metres = printed.metres_per_unit if printed else None
    return Scene(
        path.stem,
        parts,
        metres,
        notes=tuple(notes),
        paper_metres_per_unit=paper,
        is_picture=True,
        captions=tuple(drawing.captions),
    )


class _SvgLines:
    def __init__(self, root: Any) -> None:
        self.shapes: list[PaintedShape] = []
        self.captions: list[Caption] = []
        self.pictures = 0
        self._styles = Styles(root)
        self._by_id = {e.get("id"): e for e in reversed(root.xpath("//*[@id]"))}
        self._sizes: dict[Any, int] = {}
        self._total = self._size(root, 0)
        self._done: Counter[str] = Counter()

    def _target(self, reference: str) -> Any:
        found = re.match(r"""(?:url\(['"\s]*)?#([^'")]+)""", reference)
        return self._by_id.get(found[1]) if found else None

    def _size(self, element: Any, depth: int) -> int:
        """How many elements this one stands for, found without making the copies."""
        if depth > _DEEPEST:
            raise InputError("a group holds a copy of itself, or lies too deep. Unlink the copies.")
        if element not in self._sizes:
            copied = self._target(attribute(element, "href")) if tag_of(element) == "use" else None
            size = 1
            for child in element if copied is None else [copied]:
                size += self._size(child, depth + 1)
            if size > _MOST_ELEMENTS:
                raise InputError(
                    f"with its copies it has over {_MOST_ELEMENTS:,} elements, which is the limit. "
                    "Export only the layers that you need."
                )
            self._sizes[element] = size
        return self._sizes[element]

    def visit(self, element: Any, outer: _Context, use: Any = None) -> None:
        tag = tag_of(element)
        self.pictures += tag == "image"
        is_group = tag in _CONTAINERS or (tag == "symbol" and use is not None)
        if not (is_group or tag in ("use", "text") or tag in shapes.SHAPES):
            return
        self._done["elements"] += 1
        if self._done["elements"] % 200 == 0:
            checkpoint(_STAGE, self._done["elements"] / self._total)
        context = self._enter(element, outer)
        if tag in shapes.SHAPES:
            self._draw(element, context)
        elif tag == "text":
            self._write(element, context)
        elif tag == "use":
            if (target := self._target(attribute(element, "href"))) is not None:
                name = target.get("id")
                context = context._replace(
                    matrix=context.matrix @ _offset(element, context.viewport),
                    name=context.name if _MADE_UP_ID.fullmatch(name) else name,
                    is_text=context.is_text or bool(_GLYPH_ID.match(name)),
                )
                self.visit(target, context, element)
        else:
            if tag in ("svg", "symbol") and outer.depth:
                context = _in_viewport(element, use, context, self._styles.of(element))
            if tag == "g" and use is None:
                context = _named(element, context)
            children = list(element)
            if tag == "switch":
                children = [c for c in children if tag_of(c) and not c.get("requiredExtensions")][
                    :1
                ]
            for child in children:
                self.visit(child, context)

    def _enter(self, element: Any, outer: _Context) -> _Context:
        own = self._styles.of(element)
        matrix = outer.matrix
        if "transform" in own:
            matrix = matrix @ self._transform(element, own, outer.viewport)
        clip = self._target(own.get("clip-path", ""))
        if clip is not None and (area := self._window(clip, matrix, outer.viewport)) is not None:
            outer = outer.within(area)
        opacity = length(own.get("opacity"), 1, 1)
        gone = own.get("display") == "none" or opacity <= 0
        return outer._replace(
            matrix=matrix,
            style=outer.style | {key: own[key] for key in own.keys() & INHERITED.keys()},
            hidden=outer.hidden or gone,
            is_text=outer.is_text or bool(_TEXT_ID.match(element.get("id", ""))),
            opacity=outer.opacity * opacity,
            depth=outer.depth + 1,
        )

    def _transform(self, element: Any, own: Style, viewport: shapes.Point) -> Array:
        """The element's own transform, about its origin."""
        corner, size = (0.0, 0.0), viewport
        is_own_box = own.get("transform-box", "view-box") != "view-box"
        if is_own_box and len(points := self._points(element, viewport)):
            corner, size = tuple(points.min(axis=0)), tuple(np.ptp(points, axis=0))
        matrix = shapes.transform(own["transform"], size)
        if not is_own_box and "transform-origin" not in own:
            return matrix
        x, y = np.add(corner, shapes.origin(own.get("transform-origin", "0 0"), size))
        return shapes.shift(x, y) @ matrix @ shapes.shift(-x, -y)

    def _points(self, element: Any, viewport: shapes.Point) -> Array:
        """All that the element draws, in its own coordinates."""
        if tag_of(element) in shapes.SHAPES:
            points = self._outline(element, np.eye(3), viewport, close=False)
            return points[~np.isnan(points[:, 0])]
        found, matrix, children = [np.empty((0, 2))], np.eye(3), list(element)
        if tag_of(element) == "use":
            matrix, children = (
                _offset(element, viewport),
                [self._target(attribute(element, "href"))],
            )
        for child in children:
            if child is not None and tag_of(child) in ("g", "a", "use", *shapes.SHAPES):
                own = {"transform": ""} | self._styles.of(child)
                placed = matrix @ self._transform(child, own, viewport)
                found.append(shapes.moved(self._points(child, viewport), placed))
        return np.concatenate(found)

    def _window(self, clip: Any, matrix: Array, viewport: shapes.Point) -> shapely.Geometry | None:
        """The area inside a clip path's outer rings. None if it is of a kind that is not read."""
        if clip.get("clipPathUnits") == "objectBoundingBox":
            return None
        rings = []
        for child in clip:
            shape = self._target(attribute(child, "href")) if tag_of(child) == "use" else child
            if shape is not None and tag_of(shape) in shapes.SHAPES:
                chain = dict.fromkeys((clip, child, shape))
                moved = matrix @ shapes.transform(" ".join(e.get("transform", "") for e in chain))
                rings += polylines_of(self._outline(shape, moved, viewport, close=True))
        areas = [shapely.make_valid(shapely.Polygon(ring)) for ring in rings if len(ring) > 3]
        return shapely.union_all(areas) if areas else None

    def _outline(self, element: Any, matrix: Array, viewport: shapes.Point, close: bool) -> Array:
        try:
            points = shapes.outline(tag_of(element), element, viewport, close)
            if np.isinf(points).any():
                raise OverflowError
        except (ValueError, IndexError, TypeError, ArithmeticError) as error:
            raise InputError(
                f"the shape on line {element.sourceline} is damaged. Export the drawing again."
            ) from error
        self._done["points"] += len(points)
        check_points(self._done["points"])
        return shapes.moved(points, matrix)

    def _draw(self, element: Any, context: _Context) -> None:
        style = context.style
        width = length(style["stroke-width"], context.viewport[0]) * shapes.zoom(context.matrix)
        stroke = paint(style, "stroke")
        fill = "" if tag_of(element) == "line" else paint(style, "fill")
        points = self._outline(element, context.matrix, context.viewport, bool(fill and not stroke))
        pattern = self._target(fill) if fill.startswith("url") else None
        if fill.startswith("url"):
            fill = "pattern" if pattern is not None and tag_of(pattern) == "pattern" else "gradient"
        opacity = context.opacity * opacity_of(style, "fill" if fill else "stroke")
        is_opaque, even_odd = opacity > 0.9, style["fill-rule"] == "evenodd"
        self.shapes.append(
            PaintedShape(
                Paint(points, fill, stroke, width, is_opaque, even_odd, context.window),
                context.layer,
                context.name or attribute(element, "label") or element.get("class", ""),
                any((shapes.numbers(style["stroke-dasharray"]) * 2)[1::2]),
                context.is_text,
                context.is_hidden(),
            )
        )

    def _write(self, text: Any, context: _Context, at: shapes.Point = (0, 0)) -> None:
        """A caption for the text, or for each span that starts a line of its own."""
        at = (
            length(text.get("x", "").split(" ")[0], context.viewport[0], at[0]),
            length(text.get("y"), context.viewport[1], at[1]),
        )
        words = text.text or ""
        for span in text:
            if span.get("y") is None and span.get("dy") is None:
                words += "".join(span.itertext())
            else:
                self._write(span, self._enter(span, context), at)
            words += span.tail or ""
        if words.strip() and not context.is_hidden():
            x, y, _ = (context.matrix @ (*at, 1)).tolist()
            height = 0.7 * length(context.style["font-size"], 16, 16) * shapes.zoom(context.matrix)
            self.captions.append(Caption(" ".join(words.split()), x, y, height))


def _offset(element: Any, viewport: shapes.Point) -> Array:
    across, down = viewport
    return shapes.shift(length(element.get("x"), across), length(element.get("y"), down))


def _in_viewport(element: Any, use: Any, context: _Context, own: Style) -> _Context:
    given = dict(element.attrib) | ({} if use is None else dict(use.attrib))
    across, down = context.viewport
    size = length(given.get("width"), across, across), length(given.get("height"), down, down)
    box, matrix = shapes.view_box(element), context.matrix @ _offset(element, context.viewport)
    if min(size) > 0 and own.get("overflow") not in ("visible", "auto"):
        edge = shapely.get_coordinates(shapely.box(0, 0, *size))
        context = context.within(shapely.Polygon(shapes.moved(edge, matrix)))
    return context._replace(
        matrix=matrix @ shapes.fit(element, size),
        viewport=(box[2], box[3]) if box else size,
    )


def _named(group: Any, context: _Context) -> _Context:
    """The layer is the chain of Inkscape layers or, without any, the nearest named group."""
    label = attribute(group, "label") or group.get("data-name") or group.get("id", "")
    if attribute(group, "groupmode") == "layer":
        layer = f"{context.layer} / {label}" if context.in_layer else label
        return context._replace(layer=layer, name="", in_layer=True)
    if _MADE_UP_ID.fullmatch(label) and not (label := group.get("class", "")):
        return context
    name = f"{context.name} / {label}" if context.name else label
    return context._replace(name=name, layer=context.layer if context.in_layer else label)
