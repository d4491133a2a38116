"""Chooses a model's unit and up axis together, by the building that each pair would make."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.human_sizes import likeness, roundness, uprightness
from sightwalk.core.building.interpretation.survey import Survey, survey_of
from sightwalk.core.building.interpretation.units import UNITS, Frame, unit_name
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Scene
from sightwalk.core.work import in_parallel

# What is believed before the model is seen, as odds.
_UNIT_ODDS = {"metres": 0.5, "centimetres": 0.13, "millimetres": 0.2, "inches": 0.1, "feet": 0.07}
_SLIPS = {1e-3: 0.1, 1e3: 0.03, 1e-2: 0.02, 1e2: 0.01}
"""A model drawn in one unit while its program was set to another is out by such a factor."""
_MICRONS = 0.005
_STATED_UNIT = 200.0
_STATED_UP = 3000.0
_USUAL_UP = 3.0
_ANY_SCALE = 0.03
_NO_BUILDING = -18.0
"""A stated unit scores at least this, since the model may be no building in any unit."""

_SCALES = np.geomspace(1e-6, 1e4, 241)
_SAME = 1.35
"""Scales within this ratio make much the same building."""
_SURE = 8.0
"""The odds on a reading, against all the others, at which it raises no doubt."""


class _Candidate(NamedTuple):
    score: float
    scale: float
    up: str
    is_fitted: bool = False
    """The scale is no unit, but whatever suits the model best."""


def find_frame(triangles: Array, scene: Scene, settings: ImportSettings) -> Frame:
    """The frame of a model, from its solid `triangles` in the file's own units."""
    # Exporters write y up for models that they never turned, but z up only when it is so.
    known_up = settings.up or (scene.up if scene.up == "z" or scene.had_x_up else None)
    if settings.scale and known_up:
        return Frame(settings.scale, known_up)
    ranked = _ranked(triangles, scene, settings, [known_up] if known_up else ["z", "y"])
    # A stated axis is what every other program shows, so it is doubted but never overruled.
    best = next(each for each in ranked if each.up == (settings.up or scene.up or each.up))
    stated, notes = scene.metres_per_unit, []
    if not settings.up and scene.up is None:
        notes.append(f"The file does not say which way is up; {best.up} fits its floors and walls.")
    name = unit_name(best.scale)
    fit = f"{name} fit{'' if name in UNITS else 's'} its rooms and walls."
    if best.is_fitted:
        notes.append(f"No usual unit makes a building of this; {name} is assumed.")
    elif not settings.scale and not stated:
        notes.append(f"The file names no unit; {fit}")
    elif not settings.scale and stated and best.scale != stated:
        notes.append(f"The file says {unit_name(stated)}, which makes no building of it; {fit}")
    others = [each for each in ranked if each is not best]
    doubts = _doubts([best, *others], np.ptp(box_of(triangles), axis=0), settings)
    return Frame(best.scale, best.up, tuple(notes), doubts)


def _ranked(
    triangles: Array, scene: Scene, settings: ImportSettings, ups: list[str]
) -> list[_Candidate]:
    odds = _unit_odds(settings.scale or scene.metres_per_unit)
    found = []
    surveys = in_parallel(
        "Understanding the model", lambda up: survey_of(Frame(1.0, up).to_metres(triangles)), ups
    )
    for up, survey in zip(ups, surveys, strict=True):
        belief = np.log(_STATED_UP if up == scene.up else _USUAL_UP if up == scene.usual_up else 1)
        belief += uprightness(survey)
        scales = np.array(list(odds))
        scores = likeness(survey, scales)
        stated = scales == scene.metres_per_unit
        scores[stated] = np.maximum(scores[stated], _NO_BUILDING)
        scores += belief + np.log(list(odds.values()))
        found += [
            _Candidate(score + roundness(survey, scale), scale, up)
            for score, scale in zip(scores.tolist(), odds, strict=True)
        ]
        if not settings.scale and len(survey.heights):
            found += _fitted(survey, up, belief)
    found.sort(key=lambda candidate: -candidate.score)
    if not settings.scale:
        return found
    # Each axis is judged at its best scale, so that a mistyped one does not tip the model over.
    best = {each.up: each._replace(scale=settings.scale) for each in reversed(found)}
    return sorted(best.values(), key=lambda candidate: -candidate.score)


def _unit_odds(stated: float | None) -> dict[float, float]:
    odds = {UNITS[name]: chance for name, chance in _UNIT_ODDS.items()}
    if not stated:
        return odds | {UNITS["millimetres"] / 1000: _MICRONS}
    for factor, chance in _SLIPS.items():
        if _SCALES[0] <= (slipped := float(f"{stated * factor:.6g}")) <= _SCALES[-1]:
            odds[slipped] = odds.get(slipped, 0) + chance
    others = {scale: odds[scale] for scale in odds if not np.isclose(scale, stated, atol=0)}
    return others | {stated: _STATED_UNIT}


def _fitted(survey: Survey, up: str, belief: float) -> list[_Candidate]:
    """The scales at which the score peaks, each with the odds of all the scales about it."""
    height = survey.size[2] * _SCALES
    is_building = (height > 1.5) & (height < 600)
    scores = np.full(len(_SCALES), -np.inf)
    scores[is_building] = likeness(survey, _SCALES[is_building])
    found: list[_Candidate] = []
    while len(found) < 3 and np.isfinite(scores).any():
        scale = float(f"{_SCALES[scores.argmax()]:.2g}")
        near = np.abs(np.log(_SCALES / scale)) < 2 * np.log(_SAME)
        total = np.logaddexp.reduce(scores[near]) + np.log(_ANY_SCALE / len(_SCALES))
        power = 10.0 ** round(np.log10(scale))
        if abs(np.log(scale / power)) < 0.15 and power not in UNITS.values():
            scale, total = power, total + roundness(survey, power)
        found.append(_Candidate(belief + total, scale, up, is_fitted=True))
        scores[near] = -np.inf
    return found


def _doubts(ranked: list[_Candidate], span: Array, settings: ImportSettings) -> tuple[Doubt, ...]:
    """A doubt about the first of `ranked`, unless it is a known unit and far the likeliest."""
    best = ranked[0]
    rivals: list[_Candidate] = []
    for each in ranked[1:]:
        is_alike = any(
            each.up == other.up and abs(np.log(each.scale / other.scale)) < np.log(_SAME)
            for other in (best, *rivals)
        )
        if not is_alike or (best.is_fitted and not each.is_fitted):
            rivals.append(each)
    against = np.logaddexp.reduce([-np.inf, *(each.score for each in rivals)])
    if best.score - against >= np.log(_SURE) and not best.is_fitted:
        return ()
    rivals = [each for each in rivals[:3] if each.score > rivals[0].score - np.log(50)]
    names_up = any(each.up != best.up for each in rivals)

    def words(each: _Candidate) -> str:
        unit = f"{'in' if unit_name(each.scale) in UNITS else 'at'} {unit_name(each.scale)}"
        return f"{unit} with {each.up} up" if names_up else unit

    def size(each: _Candidate) -> str:
        metres = np.abs(Frame(each.scale, each.up).to_metres(span))
        long, wide, high = (f"{length:,.{int(length < 10)}f}" for length in metres)
        return f"{long} × {wide} m and {high} m high"

    kind = "unit" if best.is_fitted or rivals[0].up == best.up else "up"
    if best.is_fitted:
        text = f"No usual unit makes a building of this model. Read {words(best)}, a rough guess, "
        text += f"it is {size(best)}."
    else:
        text = "This model may be lying on its side." if kind == "up" else "The unit is unsure."
        text += f" Read {words(best)}, the model is {size(best)}; {words(rivals[0])}, "
        text += f"it would be {size(rivals[0])}."
    if kind == "unit":
        text += " Check a length that you know, and set the scale from it."
    alternatives = (
        Alternative(f"Read {words(each)}", replace(settings, scale=each.scale, up=each.up))
        for each in rivals
    )
    return (Doubt(kind, text, None, tuple(alternatives)),)
