"""From the painted shapes of an SVG or a PDF to parts, one for each name and pen."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sightwalk.core.formats.linework import segments_of
from sightwalk.core.formats.paint import Paint, what_shows
from sightwalk.core.formats.scene import Part


class PaintedShape(NamedTuple):
    paint: Paint
    """Its fill may also be "pattern" or "gradient"."""
    layer: str = ""
    name: str = ""
    is_dashed: bool = False
    is_text: bool = False
    hidden: bool = False


def parts_of(shapes: Sequence[PaintedShape]) -> tuple[Part, ...]:
    """The shapes come in the order in which they are painted."""
    showing = iter(what_shows([shape.paint for shape in shapes if _covers(shape)]))
    lines = defaultdict(list)
    for shape in shapes:
        paint = shape.paint
        points, kind = next(showing) if _covers(shape) else what_shows([paint])[0]
        pens = [
            paint.stroke and f"stroke {paint.stroke} {paint.width:.3g}",
            paint.fill and f"fill {paint.fill}",
        ]
        material = ", ".join(filter(None, pens))
        hidden = shape.hidden or not material
        lines[shape.layer, shape.name, kind or _kind(shape), material, hidden].append(points)
    return tuple(
        Part(
            name or layer or material,
            lines=segments,
            material=material,
            layer=layer,
            kind=kind,
            hidden=hidden,
        )
        for (layer, name, kind, material, hidden), pieces in lines.items()
        if len(segments := segments_of(np.concatenate(pieces)))
    )


def _covers(shape: PaintedShape) -> bool:
    return not (shape.hidden or shape.is_text) and bool(shape.paint.stroke or shape.paint.fill)


def _kind(shape: PaintedShape) -> str:
    if shape.is_text:
        return "text"
    if shape.paint.stroke:
        return "dashed" if shape.is_dashed else ""
    return "hatch" if shape.paint.fill == "pattern" else "fill" if shape.paint.fill else ""
