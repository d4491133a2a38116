"""What can be shown of a file under any settings, even those that make no building of it."""

from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.sections import HAIR, cut
from sightwalk.core.building.geometry.triangles import spans
from sightwalk.core.building.interpretation.reading import Reading, by_label, interpret
from sightwalk.core.building.interpretation.roles import overruled
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene

_TRIED_HEIGHTS = (0.1, 0.3, 0.5, 0.7)
_MOST_EDGES = 60_000


def lenient_reading(scene: Scene, settings: ImportSettings) -> Reading:
    """Like `interpret`, but it accepts a file in which nothing is solid."""
    try:
        return interpret(scene, settings)
    except InputError:
        suggested = by_label(scene.parts, scene.name)
        roles = overruled(scene.parts, suggested, settings.roles)
    try:
        frame = interpret(scene, replace(settings, roles=(("*", "solid"),))).frame
    except InputError:
        frame = Frame(settings.scale or scene.metres_per_unit or 1.0, settings.up or "z")
    return Reading(frame, scene.parts, suggested, roles, frame.notes)


def outline(scene: Scene, reading: Reading) -> tuple[Array, Array]:
    """(n, 2, 2) segments in metres that give an idea of the plan, and the part of each."""
    shapes = [part.lines if scene.is_drawing else part.triangles for part in reading.parts]
    part = np.repeat(np.arange(len(shapes)), [len(each) for each in shapes])
    if scene.is_drawing:
        return np.concatenate(shapes) * reading.frame.metres_per_unit, part
    triangles = reading.frame.to_metres(np.concatenate(shapes))
    bottom, top = spans(triangles, 2)
    heights = np.quantile((bottom + top) / 2, _TRIED_HEIGHTS)
    crossings = [(bottom <= height + HAIR) & (height + HAIR < top) for height in heights]
    best = int(np.argmax([crossing.sum() for crossing in crossings]))
    if crossings[best].any():
        return cut(triangles, crossings[best], heights[best]), part[crossings[best]]
    step = 1 + 3 * len(triangles) // _MOST_EDGES
    edges = triangles[::step, [0, 1, 1, 2, 2, 0], :2].reshape(-1, 2, 2)
    return edges, np.repeat(part[::step], 3)
