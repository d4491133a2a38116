"""How SVG elements are painted: attributes, style sheets and inline styles, in that order."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import parse_color

from sightwalk.core.formats.svg_shapes import length

Style = dict[str, str]

INHERITED = {
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "font-size": "16",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "visibility": "visible",
    "color": "black",
}
_PROPERTIES = {
    *INHERITED,
    "display",
    "opacity",
    "overflow",
    "clip-path",
    "transform",
    "transform-origin",
    "transform-box",
}


class Styles:
    def __init__(self, root: Any) -> None:
        matcher = cssselect2.Matcher()
        sheet = "\n".join("".join(style.itertext()) for style in root.iter("{*}style"))
        rules = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)
        for rule in (rule for rule in rules if rule.type == "qualified-rule"):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # As a browser does.
            for selector in selectors:
                matcher.add_selector(selector, _declared(tinycss2.serialize(rule.content)))
        elements = cssselect2.ElementWrapper.from_xml_root(root).iter_subtree() if rules else ()
        self._matched = {
            element.etree_element: [style for _, _, pseudo, style in found if not pseudo]
            for element in elements
            if (found := matcher.match(element))
        }

    def of(self, element: Any) -> Style:
        """What the element itself sets."""
        style = {key: value.strip() for key, value in element.items() if key in _PROPERTIES}
        for declared in (*self._matched.get(element, ()), _declared(element.get("style", ""))):
            style.update(declared)
        return {key: value for key, value in style.items() if value != "inherit"}


def paint(style: Style, which: str) -> str:
    """The "fill" or "stroke" as "#rrggbb" or a reference to a pattern. Empty if none shows."""
    if opacity_of(style, which) <= 0:
        return ""
    return _colour(_value(style, which))[0]


def opacity_of(style: Style, which: str) -> float:
    return length(style[f"{which}-opacity"], 1, 1) * _colour(_value(style, which))[1]


def _value(style: Style, which: str) -> str:
    return style["color"] if style[which].lower() == "currentcolor" else style[which]


@lru_cache(1024)
def _colour(value: str) -> tuple[str, float]:
    colour = parse_color(value)
    if colour is None or isinstance(colour, str):
        return "" if value.lower() == "none" else value, 1.0
    channels: Iterable[float] = colour[:3]
    return "#" + "".join(f"{round(255 * min(max(c, 0), 1)):02x}" for c in channels), colour[3]


@lru_cache(1024)
def _declared(text: str) -> Style:
    return {
        item.lower_name: tinycss2.serialize(item.value).strip()
        for item in tinycss2.parse_declaration_list(text, skip_comments=True)
        if item.type == "declaration" and item.lower_name in _PROPERTIES
    }
