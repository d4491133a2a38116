"""An SVG file as a tree of elements, and what it says of its paper and scale."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats import svg_shapes as shapes
from sightwalk.core.formats.svg_shapes import length

_SCALE = re.compile(
    r"(?:^(?=1\s*:\s*(?:50|75|[1-9]\d?00|125|250|1250)$)"
    r"|\b(?:scale|scala|escala|[ée]chelle|ma(?:ß|ss)stab|schaal|skala|m)\b\W*)1\s*[:/]\s*([1-9]\d*)",
    re.I,
)
"""A bare ratio counts only if plans are drawn to it: 1:12 is a ramp."""


def parse_tree(path: Path) -> Any:
    parser = etree.XMLParser(
        recover=True,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        huge_tree=True,
    )
    try:
        root = etree.fromstring(read_bytes(path).lstrip(), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or tag_of(root) != "svg":
        raise InputError(f"{path.name} is empty or is not an SVG drawing. Export it again as SVG.")
    # An undeclared prefix loses nothing. Any other repair might.
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"{path.name} is damaged or cut short at line {error.line} ({error.message.strip()}). "
            "Export or copy the drawing again."
        )
    return root


def tag_of(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Any, name: str) -> str:
    """The attribute in any namespace, declared or not."""
    ends = ("}" + name, ":" + name)
    return next((v for key, v in element.items() if key == name or key.endswith(ends)), "")


def paper_scale(root: Any) -> float | None:
    sides = root.get("width", "").strip(), root.get("height", "").strip()
    if not all(side[-2:].lower() in shapes.PIXELS and length(side) > 0 for side in sides):
        return None
    return float(
        f"{shapes.fit(root, (length(sides[0]), length(sides[1])))[0, 0] * 0.0254 / 96:.12g}"
    )


def stated_scale(root: Any) -> int | None:
    texts = (" ".join(" ".join(text.itertext()).split()) for text in root.iter("{*}text"))
    ratios = {int(ratio) for text in texts for ratio in _SCALE.findall(text)}
    return ratios.pop() if len(ratios) == 1 else None
