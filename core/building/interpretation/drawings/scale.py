"""A drawing's unit: the one that gives its doors, walls, rooms and whole a human size."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.interpretation.drawings.measures import Measures, measures_of
from sightwalk.core.building.interpretation.drawings.swings import Swing
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.building.interpretation.units import UNITS, Frame, unit_name
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Scene

DEGREE = 111_195.0
"""The metres in a degree of latitude."""
_USUAL = {
    "walls": (0.17, 0.6),
    "rooms": (3.8, 0.65),
    "columns": (0.45, 0.45),
    "bays": (6.0, 0.4),
    "size": (25.0, 1.0),
}
"""The usual measure in metres, and the spread of its logarithm."""
_OPENINGS = {
    "doors": (1.5, (0.83, 0.13), (0.85, 0.35)),
    "doorways": (0.8, (0.95, 0.2), (1.4, 0.45)),
    "openings": (1.5, (0.81, 0.12), (1.2, 0.45)),
}
"""How much one of them counts, and the measure and spread of most of them and of the rest."""
_RATIOS = (20, 50, 100, 200, 500, 1000)
_FEW_LINES = 20
# Like all scores here, these are logarithms of odds.
_STATED, _IMPERIAL, _ODD, _FREE, _CLOSE = 5.0, -1.3, -4.0, -7.0, 1.2


def _fit(measures: Measures, scales: Array) -> Array:
    """How well each scale suits the measures. Each measure that fits adds to it."""
    fit = np.zeros(len(scales))
    for name, lengths in measures.items():
        metres = np.log(scales[:, None] * lengths)
        if name in _USUAL:
            usual, spread = _USUAL[name]
            # A heavy tail, so that one odd measure does not outvote the rest.
            fit += 2 - 4.5 * np.log1p(((metres[:, 0] - np.log(usual)) / spread) ** 2 / 8)
            continue
        weight, *bells = _OPENINGS[name]
        most, rest = (np.exp(-(((metres - np.log(at)) / wide) ** 2) / 2) for at, wide in bells)
        weight *= min(len(lengths) ** 0.25, 1.8)
        fit += weight * np.log1p((most + 0.25 * rest).mean(axis=1) / 0.02)
    return fit


def find_scale(
    lines: Array,
    readings: Sequence[Array],
    swings: list[Swing],
    scene: Scene,
    settings: ImportSettings,
) -> Frame:
    """The frame of a drawing, from whichever mask of its lines measures most like a building."""
    stated = scene.metres_per_unit
    walls = [lines[mask][without_strays(lines[mask])] for mask in readings if mask.any()]
    measured = [
        (own, found) for own in walls if (found := measures_of(own, swings, scene.is_picture))
    ]
    if len(openings := _openings(scene)):
        for _, found in measured:
            found.pop("doorways", None)
            found |= {"openings": openings, "size": found.pop("size")}
    if not measured:
        return Frame(stated or 1.0, "z")
    lines, measures = max(measured, key=lambda each: _scored(each[0], each[1], scene)[1].max())
    size = float(measures["size"][0])
    # A few lines say too little to overrule the file, unless they are a speck.
    is_sketch = len(lines) < _FEW_LINES and "doors" not in measures
    if stated and is_sketch and 0.9 < size * stated < 2000:
        return Frame(stated, "z")
    odds, scores = _scored(lines, measures, scene)
    order = np.argsort(-scores, kind="stable")
    scale, *others = np.array(list(odds))[order].tolist()
    # Gaps in walls come in all widths, so they leave more room for doubt than swings do.
    close = _CLOSE + ("doorways" in measures and scale != stated)
    rivals = [
        other
        for other, score in zip(others, scores[order[1:]], strict=True)
        if score > scores.max() - close and abs(np.log(other / scale)) > 0.15
    ]
    is_free = odds[scale] == _FREE
    doubt = ""
    if scene.is_picture and scale != stated:
        rivals = []
        if "openings" in measures:
            doubt = "A picture states no scale, so it is guessed from the width of its doors"
        elif "doors" not in measures:
            doubt = "No door swing confirms the scale, which may be out by half or more"
    elif scale == DEGREE:
        rivals = others[:1]
        doubt = "This drawing seems to be in degrees, so it is narrowed to suit its latitude"
    elif is_free:
        rivals, doubt = others[:2], "No usual unit makes a building of this drawing"
    elif rivals:
        doubt = (
            f"This drawing fits {_name(rivals[0], scene)} about as well as {_name(scale, scene)}"
        )
    elif not 2 < size * scale < 5000:
        rivals, doubt = others[:2], "This drawing is an odd size for a building"
    notes = () if scale == stated else (_note(scale, is_free, measures, scene),)
    if not doubt:
        return Frame(scale, "z", notes)
    alternatives = tuple(
        Alternative(
            f"Read as {_name(other, scene)} ({size * other:,.0f} m across)",
            replace(settings, scale=other),
        )
        for other in rivals[:3]
        if 1e-6 <= other <= 1e6
    )
    text = f"{doubt}. It is read as {size * scale:,.1f} m across: check a length that you know."
    return Frame(scale, "z", notes, (Doubt("unit", text, None, alternatives),))


def _openings(scene: Scene) -> Array:
    """The widths of the doors that were traced from a picture, each as a line between jambs."""
    traced = [
        part.lines for part in scene.parts if (part.name, part.kind) == ("doors", "threshold")
    ]
    return np.linalg.norm(
        np.diff(np.concatenate([np.empty((0, 2, 2)), *traced]), axis=1)[:, 0], axis=1
    )


def _scored(lines: Array, measures: Measures, scene: Scene) -> tuple[dict[float, float], Array]:
    """The scales worth trying with their odds beforehand, and the score of each."""
    tried = np.geomspace(1e-3, 1e3, 2001) * 20 / measures["size"]
    free = float(f"{tried[_fit(measures, tried).argmax()]:.3g}")
    odds = {free: _FREE} | _candidates(scene, lines, free, "doors" in measures)
    return odds, _fit(measures, np.array(list(odds))) + list(odds.values())


def _candidates(scene: Scene, lines: Array, free: float, has_doors: bool) -> dict[float, float]:
    """The scales that people draw in, each with its odds before the drawing is measured."""
    stated, paper = scene.metres_per_unit, scene.paper_metres_per_unit
    odds: dict[float, float] = {}
    if not scene.is_picture:
        odd = [sheet * ratio for sheet in (0.001, 1.0, stated or 1.0) for ratio in _RATIOS]
        # Exporters convert to millimetres what already was in a small unit.
        odd += [unit / 1000 for unit in UNITS.values()]
        odds |= {
            round(own, 12): _ODD - (not has_doors) for own in odd if abs(np.log(own / free)) < 0.25
        }
        odds |= {unit: _IMPERIAL * (name in ("feet", "inches")) for name, unit in UNITS.items()}
        place, size = np.abs(lines[0, 0]), np.ptp(lines.reshape(-1, 2), axis=0).max()
        if (place < (180, 85)).all() and size < 0.1 and place.max() > 100 * size:
            odds[DEGREE] = _STATED
    if paper:
        nearest = min(
            (round(paper * ratio, 12) for ratio in _RATIOS), key=lambda own: abs(np.log(own / free))
        )
        if abs(np.log(nearest / free)) < (0.2 if has_doors else 0.4):
            odds[nearest] = 0.0
    if stated:
        odds[stated] = _STATED + 10 * (scene.is_picture or scene.is_unit_typed)
    return odds


def _name(scale: float, scene: Scene) -> str:
    if scale == DEGREE:
        return "degrees of longitude and latitude"
    sheets = [scene.paper_metres_per_unit]
    if not scene.is_picture and scale not in UNITS.values():
        sheets += [scene.metres_per_unit, 0.001, 1.0]
    for sheet in filter(None, sheets):
        if np.isclose(scale / sheet, _RATIOS).any():
            return f"1:{scale / sheet:.0f}"
    return unit_name(scale)


def _note(scale: float, is_free: bool, measures: Measures, scene: Scene) -> str:
    said = "The file gives no true scale"
    if scene.metres_per_unit:
        said = f"The file says {unit_name(scene.metres_per_unit)}, which makes no building of it"
    name, has_doors = _name(scale, scene), "doors" in measures
    evidence = ", ".join(measures).replace(", size", " and size")
    note = f"{said}; {name} {'fits' if name[0].isdigit() else 'fit'} its {evidence}."
    if not name[0].isdigit():
        return note
    if is_free:
        caution = f"That may be out by {'15%' if has_doors else 'half or more'}"
    else:
        caution = f"That is {'likely' if has_doors else 'a rough guess'}"
    return f"{note} {caution}: check it against a length that you know."
