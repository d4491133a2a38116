"""A drawing's unit, from what doors, walls, rooms and buildings usually measure."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.drawings.lines import PARALLEL, cross, directions_of, lengths_of
from sightwalk.core.building.drawings.swings import Swing
from sightwalk.core.building.frame import UNITS, Frame, unit_name

_USUAL = {
    "doors": (0.8, 0.13),
    "walls": (0.17, 0.6),
    "rooms": (3.8, 0.6),
    "size": (22.0, 1.0),
}
"""The usual measure in metres, and the spread of its logarithm."""
_RATIOS = (20, 25, 48, 50, 96, 100, 200, 250, 500, 1000)
_PAPER = (0.05, 1.5)
_PROBES = 120


def find_scale(lines: Array, swings: list[Swing], stated: float | None, on_paper: bool) -> Frame:
    """`on_paper` says that the unit is one of a page or a picture, and so may be any length."""
    measures = _measures(lines, swings)
    if not measures:
        return Frame(stated or 1.0, "z")
    if stated and not on_paper and _is_plausible(measures, stated):
        return Frame(stated, "z")
    free = _best(measures, np.geomspace(1e-3, 1e3, 4001) * 20 / measures["size"])
    evidence = ", ".join(measures).replace(", size", " and size")
    doubt = "It may be 15% out" if "doors" in measures else "It may be out by half or more"
    advice = f"{doubt}: check it against a length that you know."
    if not on_paper:
        scale = _best(measures, np.array(list(UNITS.values())))
        if _is_plausible(measures, scale):
            said = (
                f"says {unit_name(stated)}, which makes no building of it"
                if stated
                else "names no unit"
            )
            note = f"The file {said}; {unit_name(scale)} fit its {evidence}."
            return Frame(scale, "z", (note,))
    if stated and _PAPER[0] < measures["size"] * stated < _PAPER[1]:
        scale = _best(measures, stated * np.array(_RATIOS))
        if abs(np.log(scale / free)) < (0.2 if "doors" in measures else 0.45):
            note = (
                f"The page is taken to be drawn at 1:{scale / stated:.0f}, which fits its "
                f"{evidence}. Check it against a length that you know."
            )
            return Frame(scale, "z", (note,))
    scale = float(f"{free:.3g}")
    note = f"The drawing gives no true scale; {unit_name(scale)} fits its {evidence}. {advice}"
    return Frame(scale, "z", (note,))


def _is_plausible(measures: dict[str, float], scale: float) -> bool:
    if "doors" in measures:
        return 0.55 < measures["doors"] * scale < 1.4
    room = measures.get("rooms", measures["size"]) * scale
    return 2.0 < measures["size"] * scale < 5000 and 0.3 < room < 250


def _best(measures: dict[str, float], scales: Array) -> float:
    misfit = np.zeros(len(scales))
    for name, measure in measures.items():
        usual, spread = _USUAL[name]
        # A heavy tail, so that one odd measure does not outvote the rest.
        misfit += np.log1p((np.log(measure * scales / usual) / spread) ** 2 / 8)
    return float(scales[misfit.argmin()])


def _measures(lines: Array, swings: list[Swing]) -> dict[str, float]:
    if not len(lines) or not (size := float(np.ptp(lines.reshape(-1, 2), axis=0).max())):
        return {}
    measures = {}
    gaps = _gaps(lines, size)
    room = float(np.quantile(gaps, 0.8)) if len(gaps) else size
    widths = [swing.width for swing in swings if swing.has_leaf and room / 20 < swing.width < room]
    if widths:
        measures["doors"] = float(np.quantile(widths, 0.6, method="nearest"))
    thin = gaps < room / 7
    if thin.sum() > 0.25 * len(gaps):
        measures["walls"] = float(np.median(gaps[thin]))
    if len(gaps):
        measures["rooms"] = float(np.median(gaps[~thin]))
    return measures | {"size": size}


def _gaps(lines: Array, size: float) -> Array:
    """Distances from places spread along the lines to the next parallel line on either side."""
    length, heading = lengths_of(lines), directions_of(lines)
    ends = np.cumsum(length)
    stops = (np.arange(_PROBES) + 0.5) / _PROBES * ends[-1]
    gaps = []
    for stop, line in zip(stops, np.searchsorted(ends, stops), strict=True):
        place = lines[line, 1] - heading[line] * (ends[line] - stop)
        others = lines[np.abs(cross(heading, heading[line])) < PARALLEL] - place
        facing = (others[:, 0] @ heading[line]) * (others[:, 1] @ heading[line]) < 0
        aside = cross(heading[line], others[facing, 0])
        gaps += [side[side > 1e-4 * size].min(initial=np.inf) for side in (aside, -aside)]
    return np.array(gaps)[np.isfinite(gaps)]
