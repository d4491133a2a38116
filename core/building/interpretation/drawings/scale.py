"""A drawing's unit, from what doors, walls, rooms and buildings usually measure."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import gaps_beside, lengths_of
from sightwalk.core.building.interpretation.drawings.swings import Swing
from sightwalk.core.building.interpretation.units import UNITS, Frame, unit_name
from sightwalk.core.formats.scene import Scene

_USUAL = {
    "doors": (0.83, 0.13),
    "doorways": (1.0, 0.25),
    "walls": (0.17, 0.6),
    "rooms": (3.8, 0.6),
    "size": (22.0, 1.0),
}
"""The usual measure in metres, and the spread of its logarithm."""
_RATIOS = (20, 50, 100, 200, 500, 1000)
_FEW_LINES = 20


def find_scale(lines: Array, swings: list[Swing], scene: Scene) -> Frame:
    """The frame of a drawing, from its walls and swings in the file's own units."""
    stated, paper = scene.metres_per_unit, scene.paper_metres_per_unit
    if not (measures := _measures(lines, swings)):
        return Frame(stated or 1.0, "z")
    # A few lines say too little to overrule the file, unless they are a speck.
    sketch = len(lines) < _FEW_LINES and 0.9 < measures["size"] * (stated or 0) < 2000
    if stated and (sketch or _is_plausible(measures, stated)):
        return Frame(stated, "z")
    said = "The file gives no true scale"
    if stated:
        said = f"The file says {unit_name(stated)}, which makes no building of it"
    evidence = ", ".join(measures).replace(", size", " and size")
    if not scene.is_picture:
        scale = _best(measures, np.array(list(UNITS.values())))
        if _is_plausible(measures, scale):
            doubt = "" if "doors" in measures else " It shows no door swings to confirm that."
            return Frame(scale, "z", (f"{said}; {unit_name(scale)} fit its {evidence}.{doubt}",))
    free = _best(measures, np.geomspace(1e-3, 1e3, 4001) * 20 / measures["size"])
    has_doors, advice = "doors" in measures, "check it against a length that you know."
    if paper:
        scale = _best(measures, paper * np.array(_RATIOS))
        if abs(np.log(scale / free)) < (0.2 if has_doors else 0.4):
            sure = "likely" if has_doors else "a rough guess"
            note = f"{said}; 1:{scale / paper:.0f} fits its {evidence}. That is {sure}: {advice}"
            return Frame(scale, "z", (note,))
    scale, doubt = float(f"{free:.3g}"), "15%" if has_doors else "half or more"
    note = f"{said}; {scale:g} m per unit fits its {evidence}. That may be out by {doubt}: {advice}"
    return Frame(scale, "z", (note,))


def _is_plausible(measures: dict[str, float], scale: float) -> bool:
    if "doors" in measures:
        return 0.4 < measures["doors"] * scale < 1.5
    room = measures.get("rooms", measures["size"]) * scale
    return 2.0 < measures["size"] * scale < 5000 and 0.6 < room < 250


def _best(measures: dict[str, float], scales: Array) -> float:
    # Feet are rare, and hard to tell from metres.
    misfit = 0.6 * (scales == UNITS["feet"])
    for name, measure in measures.items():
        usual, spread = _USUAL[name]
        # A heavy tail, so that one odd measure does not outvote the rest.
        misfit += np.log1p((np.log(measure * scales / usual) / spread) ** 2 / 8)
    return float(scales[misfit.argmin()])


def _measures(lines: Array, swings: list[Swing]) -> dict[str, float]:
    if not len(lines) or not (size := float(np.ptp(lines.reshape(-1, 2), axis=0).max())):
        return {}
    measures = {}
    gaps = gaps_beside(lines, size)
    room = float(np.quantile(gaps, 0.8)) if len(gaps) else size
    widest = float(gaps.max()) if len(gaps) else size
    widths = [
        swing.width for swing in swings if swing.has_leaf and room / 20 < swing.width < widest
    ]
    if widths:
        measures["doors"] = float(np.quantile(widths, 0.6, method="nearest"))
    elif len(jambs := lines[lengths_of(lines) < room / 5]):
        across = gaps_beside(jambs, size)
        across = across[(across > room / 12) & (across < 0.6 * room)]
        if len(across) > 30:
            measures["doorways"] = float(np.median(across))
    thin = gaps < room / 7
    # The two sides of a traced stroke are closer than a wall's.
    walls = thin & (gaps > room / 60)
    if walls.sum() > 0.2 * len(gaps):
        measures["walls"] = float(np.median(gaps[walls]))
    if room < 0.5 * size or "walls" in measures:
        # Tiles and hatching make many narrow gaps, which are no rooms.
        roomy = gaps > room / 4 if room > widest / 12 else gaps > 2 * room
        measures["rooms"] = float(np.median(gaps[roomy]))
    return measures | {"size": size}
