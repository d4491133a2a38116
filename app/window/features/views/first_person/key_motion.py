"""Held keys as smooth motion."""

import math

import numpy as np
from PySide6.QtCore import Qt

KEYS: dict[int, tuple[int, int, int]] = {
    Qt.Key.Key_Up: (1, 0, 0),
    Qt.Key.Key_W: (1, 0, 0),
    Qt.Key.Key_Down: (-1, 0, 0),
    Qt.Key.Key_S: (-1, 0, 0),
    Qt.Key.Key_A: (0, 1, 0),
    Qt.Key.Key_D: (0, -1, 0),
    Qt.Key.Key_Left: (0, 0, 1),
    Qt.Key.Key_Right: (0, 0, -1),
}
"""Forwards, to the left, and turning left."""
PACE = 2.0  # metres a second
TURN = math.radians(100)  # a second
HURRY = 2.2
_EASE = 0.08  # seconds


class Legs:
    def __init__(self) -> None:
        self.hurry = False
        self._held: set[int] = set()
        self._tapped: set[int] = set()
        """Pressed since the last frame, so that the briefest tap counts."""
        self._speed = np.zeros(3)

    @property
    def is_still(self) -> bool:
        return not (self._held or self._tapped) and bool(np.abs(self._speed).max() < 0.02)

    def press(self, key: int) -> None:
        self._held.add(key)
        self._tapped.add(key)

    def release(self, key: int) -> None:
        self._held.discard(key)

    def advance(self, heading: float, seconds: float) -> tuple[float, float, float]:
        """The new heading, and the metres to step in x and y."""
        wish = sum((np.array(KEYS[key]) for key in self._held | self._tapped), np.zeros(3))
        self._tapped.clear()
        wish = np.sign(wish)
        wish[:2] *= (HURRY if self.hurry else 1) / max(math.hypot(*wish[:2]), 1)
        self._speed += (wish - self._speed) * (1 - math.exp(-seconds / _EASE))
        ahead, left, turn = (self._speed * (PACE, PACE, TURN) * seconds).tolist()
        cos, sin = math.cos(heading + turn), math.sin(heading + turn)
        return heading + turn, ahead * cos - left * sin, ahead * sin + left * cos
