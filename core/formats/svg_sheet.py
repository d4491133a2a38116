"""An SVG file as a tree of elements, and what it says of its paper and scale."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.parsers import expat

from lxml import etree

from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats import svg_shapes as shapes
from sightwalk.core.formats.svg_shapes import length

_MOST_LOGGED = 100
"""After so many errors, lxml's build for Windows logs no more, not even fatal ones."""


def parse_tree(path: Path) -> Any:
    parser = etree.XMLParser(
        recover=True,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        huge_tree=True,
    )
    data = read_bytes(path).lstrip()
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None or tag_of(root) != "svg":
        raise InputError(f"{path.name} is empty or is not an SVG drawing. Export it again as SVG.")
    # An undeclared prefix loses nothing. Any other repair might.
    for error in parser.error_log.filter_from_fatals():
        raise _damaged(path, error.line, error.message.strip())
    if len(parser.error_log) >= _MOST_LOGGED:
        text: str | bytes = data
        with suppress(UnicodeError, LookupError):  # expat itself decodes no Asian code page
            text = data.decode(root.getroottree().docinfo.encoding)
        try:
            expat.ParserCreate().Parse(text, True)
        except expat.ExpatError as error:
            raise _damaged(path, error.lineno, expat.ErrorString(error.code)) from error
    return root


def _damaged(path: Path, line: int, fault: str) -> InputError:
    return InputError(
        f"{path.name} is damaged or cut short at line {line} ({fault}). "
        "Export or copy the drawing again."
    )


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
