"""What a sheet says of its own scale: a scale bar, a ratio, or the size of its paper."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.formats.scene import Caption
from sightwalk.core.formats.units import metres_per

_RATIO = re.compile(
    r"(?:^(?=1\s*:\s*(?:50|75|[1-9]\d?00|125|250|1250)$)"
    r"|\b(?:scale|scala|escala|[ée]chelle|ma(?:ß|ss)stab|schaal|skala|m)\b\W*)"
    r'1\s*[:/]\s*([1-9]\d*+)(?!\s*["”″])',
    re.I,
)
"""A bare ratio counts only if plans are drawn to it: 1:12 is a ramp."""
_INCHES = re.compile(
    r"""(?:^|scale\W*)([1-9]\d*(?:/[1-9]\d*)?)\s*["”″]\s*=\s*([1-9]\d*)\s*['’′][-\s0"”″]*$""", re.I
)
_TICK = re.compile(r"(\d+(?:[.,]\d+)?)\s*([a-z]*|')", re.I)
_A0 = np.array([841, 1189])


class PrintedScale(NamedTuple):
    metres_per_unit: float
    source: str


def printed_scale(captions: Sequence[Caption], paper: float | None) -> PrintedScale | None:
    """None unless it names just one. A bar comes first: it stays true on paper of another size."""
    if bars := list(_bars(captions)):
        is_one = max(bars) < 1.03 * min(bars)
        return PrintedScale(float(f"{bars[0]:.3g}"), "the scale bar") if is_one else None
    ratios = {float(ratio) for each in captions for ratio in _RATIO.findall(each.text)}
    for inches, feet in (found for each in captions for found in _INCHES.findall(each.text)):
        ratios.add(float(12 * int(feet) / Fraction(inches)))
    if not paper or len(ratios) != 1:
        return None
    return PrintedScale(paper * min(ratios), f"the text 1:{min(ratios):g}")


def paper_unit(corners: Array) -> float | None:
    """The metres of paper in a unit, if a drawing is just as large as a sheet from A0 to A4."""
    size = np.sort(np.ptp(corners, axis=0)) if len(corners) else np.zeros(2)
    for unit in 1.0, 0.001:
        for halvings in range(5):
            if np.allclose(size * unit * 1000, _A0 / 2 ** (halvings / 2), 0, 1.5):
                return unit
    return None


def _bars(captions: Sequence[Caption]) -> Iterator[float]:
    """The metres a unit of each row of numbers from 0, spaced by their values, with a unit."""
    ticks = [(each, found) for each in captions if (found := _TICK.fullmatch(each.text))]
    words = [each for each in captions if metres_per(each.text)]
    for zero in (each for each, found in ticks if found[1] == "0" and each.height):
        level = [tick for tick in ticks if abs(tick[0].y - zero.y) < 0.5 * zero.height]
        row: list[tuple[float, float, str]] = []
        unit = ""
        for each, found in sorted(level, key=lambda tick: tick[0].x):
            reach, value = each.x - zero.x, float(found[1].replace(",", "."))
            if reach <= 0:
                continue
            if not value or (row and abs(reach - value * row[-1][0] / row[-1][1]) > 0.08 * reach):
                break
            row.append((reach, value, each.text))
            unit = found[2].replace("'", "ft") or unit
        if len(row) < 2:
            continue
        reach = row[-1][0]
        near = 4 * zero.height
        units = [
            each.text
            for each in words
            if abs(each.y - zero.y) < near and -near < each.x - zero.x < reach + 2 * near
        ]
        if metres := metres_per(unit or "".join(units[:1])):
            # A label as long as the zero lies as far from its tick, however they are aligned.
            alike = [tick for tick in row if len(tick[2]) == len(zero.text) and tick[0] > reach / 3]
            reach, value, _ = (alike or row)[-1]
            yield value * metres / reach
