"""An explanation in plain words, and as plain data."""

import math
from typing import Any, NamedTuple

import numpy as np

from sightwalk.core.memory import ADAPT, GROW, RECALL
from sightwalk.core.memory.associative import VOLUME
from sightwalk.core.surprise.explaining import (
    AFTER_WALK,
    ARRIVAL,
    STEP,
    Explanation,
    Features,
    FeaturesWithHeight,
    Recalls,
)
from sightwalk.core.surprise.height import SKY
from sightwalk.core.surprise.remembered import Remembered

CASES = {RECALL: "recalled", ADAPT: "adapted", GROW: "new"}
FEATURE_NAMES = "Area", "Circularity", "Eccentricity", "Volume", "Sky share", "Headroom"
_LAYER_NAMES = {"surprise": "surprise", "imb": "shape surprise", "amb": "feature surprise"}


class Words(NamedTuple):
    place: str
    verdict: str
    numbers: str
    reason: str
    learned: str
    features: list[tuple[str, str, str]]  # name, expected, found
    association: str
    crowd: str
    happened: str


def words_of(why: Explanation) -> Words:
    values, match = why.values, why.match
    x, y, _ = why.point
    subject = {STEP: f"Step {why.step}", AFTER_WALK: "After the walk", ARRIVAL: "On arrival"}
    expected = feature_texts(match.expected) if match else ("–",) * len(why.found)
    verdict = CASES[int(why.imb["case"])].capitalize() if match else "First view"
    facing = "" if why.heading is None else f", facing {why.heading:.0f}°"
    return Words(
        f"{subject[why.kind]}, at {why.place_of(why.point)} ({x:.1f}, {y:.1f}){facing}",
        f"{verdict}: surprise {values['surprise']:.2f} nats",
        f"Surprise is the mean of {values['imb']:.2f} for shape (IMB) and {values['amb']:.2f} for "
        "features (AMB).",
        _reason(why),
        _learned(why),
        list(zip(FEATURE_NAMES, expected, feature_texts(why.found), strict=False)),
        _association(why),
        _crowd(why),
        why.change.words if why.change else "",
    )


def overlay_keys(why: Explanation) -> list[str]:
    """The names of the outlines in `why.overlay`."""
    if (match := why.match) is None:
        return ["Here"]
    if why.walk.memory.settings.view == VOLUME:
        return ["Here, in section", f"Shape {match.unit}"]
    return ["Here, mirrored" if match.mirrored else "Here", f"Shape {match.unit}"]


def feature_texts(features: Features | FeaturesWithHeight) -> tuple[str, ...]:
    units = {"area": "m²", "volume": "m³", "headroom": "m"}
    texts = {
        name: f"{value:,.{int(value < 100)}f} {units[name]}" if name in units else f"{value:.2f}"
        for name, value in features._asdict().items()
    }
    if isinstance(features, FeaturesWithHeight) and math.isclose(features.headroom, SKY):
        texts["headroom"] = "open sky"
    return tuple(texts.values())


def _reason(why: Explanation) -> str:
    if (match := why.match) is None:
        return "The memory is empty, so nothing is expected and nothing can surprise."
    nearest, case = f"shape {match.unit}, at distance {match.distance:.3f}", why.imb["case"]
    if case == RECALL:
        return f"This view is taken for {nearest}."
    unfaded = math.exp(-((match.distance / match.radius) ** 2))
    settings = why.walk.memory.settings
    if case == ADAPT:
        faded = ", which had faded," if unfaded >= settings.imb_best else ","
        return f"This view resembles {nearest}{faded} and the memory bends that shape to fit."
    if match.activation >= settings.imb_average:
        return f"This view resembles {nearest}, but that memory is too wide to adapt further."
    if unfaded >= settings.imb_average:
        return f"This view resembles {nearest}, but that memory has faded."
    return f"No remembered view is like this one. The best match is {nearest}."


def _learned(why: Explanation) -> str:
    if (match := why.match) is None:
        return ""
    storey, apart = why.storey_of(match.point), math.dist(match.point, why.point)
    same = storey == why.storey_of(why.point)
    where = f"at {why.place_of(match.point)}" + f", {apart:.1f} m from here" * same
    whose = " of this visitor" if why.kind == ARRIVAL else ""
    since = " It has been adapted since." if match.adapted else ""
    return f"Shape {match.unit} was learned at step {match.step}{whose}, {where}.{since}"


def _association(why: Explanation) -> str:
    if why.match is None:
        return ""
    if why.amb["case"] == GROW:
        return "The features found are new."
    near = "" if why.amb["case"] == RECALL else "close to "
    if why.amb["unit"] == why.match.linked:
        return f"The memory counts the features found as {near}those expected."
    return f"The features found are not those expected, but are {near}familiar ones."


def _crowd(why: Explanation) -> str:
    if (turning := why.turning) is not None:
        return (
            f"The map's surprise is {turning.mean():.2f}: the mean of {len(turning)} ways to face, "
            f"from {turning.min():.2f} to {turning.max():.2f}. This one is closest to that."
        )
    if (crowd := why.crowd) is None:
        return ""
    count, low, high = len(crowd.values), crowd.values.min(), crowd.values.max()
    looks = f"{count:,} looks" if count > 1 else "1 look"
    spread = f", from {low:.2f} to {high:.2f}" if count > 1 else ""
    source = (
        f"nobody looked in this cell, so it borrows from {looks} nearby"
        if crowd.nearby
        else f"the mean of {looks} here"
    )
    return (
        f"The map's {_LAYER_NAMES[crowd.layer]} is {crowd.mean:.2f}: {source}{spread}. "
        f"Visitor {crowd.visitor + 1} came closest to that, with {why.values[crowd.layer]:.2f} "
        f"at step {why.step}."
    )


def recall_words(found: Recalls, walk: Remembered, unit: int) -> str:
    """How much floor calls up a unit, and on which storeys."""
    (recalling, adapting), memory = found.cells(unit), walk.memory
    if not (either := recalling | adapting).any():
        faded = memory.imb.activation(unit, 0) < memory.settings.imb_average
        return f"No cell recalls shape {unit}" + (": it has faded." if faded else ".")
    exact, near = (cells.sum() * found.grid.spacing**2 for cells in (recalling, adapting))
    storeys = map(found.storey_words.__getitem__, np.unique(found.grid.storey[either]))
    return (
        f"{exact:,.2f} m² of floor recalls shape {unit} (bright), and {near:,.2f} m² would adapt "
        f"it (pale), on {', '.join(storeys)}."
    )


def text_of(why: Explanation) -> str:
    words = words_of(why)
    rows = [("", "Expected", "Found"), *words.features]
    table = "\n".join(f"{name:<13}{expected:>11}{found:>11}" for name, expected, found in rows)
    blocks = (
        (words.place, words.happened, words.crowd),
        (words.verdict, words.numbers, words.reason, words.learned),
        (table, words.association),
    )
    return "\n\n".join("\n".join(filter(None, lines)) for lines in blocks)


def facts_of(why: Explanation) -> dict[str, Any]:
    """What JSON can hold."""
    facts: dict[str, Any] = {
        "kind": why.kind,
        "step": why.step,
        "point": why.point.tolist(),
        "storey": why.storey_of(why.point),
        "place": why.place_of(why.point),
        **why.values,
        "imb_case": CASES[int(why.imb["case"])],
        "amb_case": CASES[int(why.amb["case"])],
        "found": why.found._asdict(),
        "expected": why.match.expected._asdict() if why.match else None,
        "nearest": None,
    }
    if why.change:
        facts["words"] = why.change.words
    if why.heading is not None:
        facts["heading"] = why.heading
    if match := why.match:
        names = "unit", "distance", "activation", "radius", "mirrored"
        facts["nearest"] = {name: getattr(match, name) for name in names} | {
            "learned_step": match.step,
            "learned_point": match.point.tolist(),
            "learned_storey": why.storey_of(match.point),
        }
    if crowd := why.crowd:
        facts["map"] = crowd._asdict() | {"values": np.sort(crowd.values).tolist()}
        facts["way_in"] = why.way.tolist()
    return facts
