"""Users' text in a figure: every character in a font that has it, and a title that fits."""

import re
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_USUAL = "DejaVu Sans"
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # XML forbids most


def set_lettering(figure: Figure) -> None:
    for text in figure.findobj(Text):
        set_family(text)
        if text.get_gid() == "title" and (box := text.get_window_extent()).width:
            room = figure.bbox.width - 2 * min(box.x0, 0.05 * figure.bbox.width)
            room = min(room, 0.97 * figure.bbox.width - box.x0)
            text.set_fontsize(float(text.get_fontsize()) * min(room / box.width, 1.0))


def set_family(text: Text) -> None:
    words = _UNPRINTABLE.sub(" ", text.get_text())
    others = (_family_with(letter) for letter in words if not letter.isascii())
    text.set(text=words, family=list(dict.fromkeys([_USUAL, *others, "sans-serif"])))


@cache
def _family_with(letter: str) -> str:
    fonts = sorted(
        (font for font in fontManager.ttflist if font.style == "normal"),
        key=lambda font: (
            font.name != _USUAL,
            "Sans" not in font.name,
            font.weight != 400,
            font.name,
        ),
    )
    for font in fonts:
        # Last Resort has a box for every character.
        if not font.name.startswith(("Last Resort", ".")) and ord(letter) in _codes(font.fname):
            return font.name
    return _USUAL


@cache
def _codes(file: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(file).get_charmap())
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return frozenset()
