"""Where the names of rooms go on a plan, at whatever size it is drawn."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely
from shapely import affinity

from sightwalk.core.building.rooms.room import Room, Rooms

_LEAST_INSIDE = 0.97
"""The share of a label that must lie in its own room."""
_SHIFTS = (0, 0), (0, -1.1), (0, 1.1), (-0.6, 0), (0.6, 0), (0, -2.2), (0, 2.2), (0, -3.3), (0, 3.3)
"""The places that it tries, in its own widths and heights from the room's middle."""


def room_labels(
    rooms: Rooms,
    storey: int,
    size_of: Callable[[str], tuple[float, float]],
    avoid: Sequence[shapely.Geometry] = (),
    turn: float = 0.0,
    numbered: bool = False,
    within: shapely.Geometry | None = None,
    margin: float = 0.0,
) -> list[tuple[str, float, float]]:
    """The text, with line breaks, and the centre of each label that fits and touches no other.

    `size_of` gives a text's width and height in metres, and the text runs at `turn` radians from
    the x axis. Rooms that have only a number are left out, unless `numbered`, and so are those
    that are not `within` what is on show. Labels keep `margin` metres from what they `avoid`.
    """
    avoided, labels = shapely.STRtree(avoid), []
    taken: list[shapely.Geometry] = []
    shown = [room for room in rooms if room.storey == storey and (numbered or room.is_named)]
    shown = [room for room in shown if within is None or within.intersects(room.outline)]
    for room in sorted(shown, key=lambda room: -room.area):
        for text, box in _choices(room, size_of, turn):
            fits = room.outline.intersection(box).area >= _LEAST_INSIDE * box.area
            fits = fits and not len(avoided.query(box, "dwithin", margin))
            if fits and not shapely.intersects(box, np.array(taken, object)).any():
                taken.append(box)
                labels.append((text, box.centroid.x, box.centroid.y))
                break
    return labels


def _choices(
    room: Room, size_of: Callable[[str], tuple[float, float]], turn: float
) -> Iterator[tuple[str, shapely.Geometry]]:
    words = room.name.split()
    breaks = [f"{' '.join(words[:at])}\n{' '.join(words[at:])}" for at in range(1, len(words))]
    texts = [room.name, *sorted(breaks, key=lambda text: max(map(len, text.split("\n"))))[:1]]
    sizes = [(text, *size_of(text)) for text in texts]
    for across, up in _SHIFTS:
        for text, width, height in sizes:
            if width * height * _LEAST_INSIDE <= room.area:
                left, bottom = (across - 0.5) * width, (up - 0.5) * height
                box = shapely.box(left, bottom, left + width, bottom + height)
                box = affinity.rotate(box, turn, (0, 0), use_radians=True)
                yield text, affinity.translate(box, *room.middle)
