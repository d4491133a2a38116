"""What a sheet says of its own scale: a scale bar, a ratio, or the size of its paper."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.formats.scene import Caption, Part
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


def printed_scale(
    captions: Sequence[Caption], paper: float | None, parts: Sequence[Part] = ()
) -> PrintedScale | None:
    """None unless it names just one. A bar comes first: it stays true on paper of another size."""
    if bars := list(_bars(captions, parts)):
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


def _bars(captions: Sequence[Caption], parts: Sequence[Part]) -> Iterator[float]:
    """The metres a unit of each row of numbers from 0, spaced by their values, with a unit."""
    ticks = [(each, found) for each in captions if (found := _TICK.fullmatch(each.text))]
    words = [each for each in captions if metres_per(each.text)]
    for zero in (each for each, found in ticks if found[1] == "0" and each.height):
        level = [tick for tick in ticks if abs(tick[0].y - zero.y) < 0.5 * zero.height]
        row: list[tuple[float, float]] = []
        unit = ""
        for each, found in sorted(level, key=lambda tick: tick[0].x):
            reach, value = each.x - zero.x, float(found[1].replace(",", "."))
            if reach <= 0:
                continue
            if not value or (row and abs(reach - value * row[-1][0] / row[-1][1]) > 0.08 * reach):
                break
            row.append((reach, value))
            unit = found[2].replace("'", "ft") or unit
        if len(row) < 2:
            continue
        reach, value = row[-1]
        near = 4 * zero.height
        units = [
            each.text
            for each in words
            if abs(each.y - zero.y) < near and -near < each.x - zero.x < reach + 2 * near
        ]
        if metres := metres_per(unit or "".join(units[:1])):
            ends = [_tick_at(zero.x + offset, zero, parts) for offset in (0, reach)]
            reach = ends[1] - ends[0] if ends[1] - ends[0] > 0.8 * reach else reach
            yield value * metres / reach


def _tick_at(x: float, zero: Caption, parts: Sequence[Part]) -> float:
    """Labels lie only roughly over their ticks, so take the nearest corner that is drawn."""
    corners = np.concatenate([np.empty((0, 2, 2)), *(part.lines for part in parts)]).reshape(-1, 2)
    offsets = np.abs(corners - (x, zero.y)) / zero.height
    near = corners[(offsets < (1, 2.5)).all(axis=1), 0]
    return float(near[np.abs(near - x).argmin()]) if len(near) else x
