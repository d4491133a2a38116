"""Tells the user which lines were not taken for walls, and asks about those in doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.interpretation.roles import matching
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Part

CLUTTER, MAYBE_CLUTTER, MAYBE_WALL = "clutter", "maybe-clutter", "maybe-wall"
_DOUBTS = {
    MAYBE_CLUTTER: ("are ignored, but may be walls", "Make them walls", "solid"),
    MAYBE_WALL: ("are taken for walls, but may be marks on the floor", "Ignore them", "ignored"),
}
_MOST_NAMED = 3


def with_clutter_told(frame: Frame, parts: Sequence[Part], settings: ImportSettings) -> Frame:
    """`frame` with a note of the clutter and a doubt of close choices, unless a rule decides."""
    ruled = np.zeros(len(parts), bool)
    for pattern, _ in settings.roles:
        ruled |= matching(parts, pattern)
    guessed = [part for part, is_ruled in zip(parts, ruled, strict=True) if not is_ruled]
    notes, doubts = frame.notes, frame.doubts
    if clutter := [part for part in guessed if part.kind == CLUTTER]:
        notes += (f"Some lines{_where(clutter)} do not look like walls, and are ignored.",)
    for kind, (text, label, role) in _DOUBTS.items():
        if unsure := [part for part in guessed if part.kind == kind]:
            lines = np.concatenate([part.lines for part in unsure]) * frame.metres_per_unit
            x, y = lines[len(lines) // 2].mean(axis=0).tolist()
            other = replace(settings, roles=(*settings.roles, (f"kind:{kind}", role)))
            text = f"Some lines{_where(unsure)} {text}."
            doubts += (Doubt("walls", text, (x, y, 0.0), (Alternative(label, other),)),)
    return replace(frame, notes=notes, doubts=doubts)


def _where(parts: Sequence[Part]) -> str:
    layers = [f'"{name}"' for name in dict.fromkeys(part.layer for part in parts) if name]
    more = f" and {len(layers) - _MOST_NAMED} more" if len(layers) > _MOST_NAMED else ""
    return f" on {', '.join(layers[:_MOST_NAMED])}{more}" if layers else ""
