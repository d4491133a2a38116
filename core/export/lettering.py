"""Users' text in a figure: every character in a font that has it, and a title that fits."""

import re
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_USUAL = "DejaVu Sans"
_BOX = 1.15  # ems of the box that stands for a letter that no font has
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


def width_of(words: str, size: float, bold: bool = False) -> float:
    """Inches of one line, at `size` points."""
    return sum(_advance(letter, bold) for letter in words) * size / 72


def wrapped(words: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Lines of at most `width` inches. They end between words, unless one word is too long."""
    lines = []
    for paragraph in _UNPRINTABLE.sub(" ", words).splitlines():
        line, left = "", width
        for word in paragraph.split(" "):
            needs = width_of(word, size, bold)
            for piece in [word] if needs <= width else word:
                if (needs := width_of(piece, size, bold)) > left and line:
                    lines.append(line.rstrip(" "))
                    line, left = "", width
                line, left = line + piece, left - needs
            line, left = line + " ", left - width_of(" ", size, bold)
        lines.append(line.rstrip(" "))
    return lines


@cache
def _advance(letter: str, bold: bool) -> float:
    """In ems."""
    family = _USUAL if letter.isascii() else _family_with(letter)
    font = get_font(findfont(FontProperties(family=[family], weight=700 if bold else 400)))
    if not font.get_char_index(ord(letter)):
        return _BOX
    font.set_size(100, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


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
