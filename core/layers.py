"""What each column of results means, for colour bars, axes and tooltips."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class Layer(NamedTuple):
    label: str
    unit: str
    help: str


LAYERS = {
    "surprise": Layer("Overall surprise", "nats", "The mean of IMB and AMB surprise."),
    "imb": Layer("IMB surprise", "nats", "How unlike the remembered views this view's shape is."),
    "amb": Layer(
        "AMB surprise",
        "nats",
        "How unlike the remembered views its area, circularity and eccentricity are.",
    ),
    "area": Layer("Area", "m²", "The floor area in view."),
    "perimeter": Layer("Perimeter", "m", "The length of the isovist's outline."),
    "circularity": Layer("Circularity", "", "4πA/P²: 1 for a disc, near 0 for a spiky view."),
    "eccentricity": Layer(
        "Eccentricity", "", "0 for a round or square view, near 1 for a long one."
    ),
    "occlusivity": Layer("Occlusivity", "m", "The length of the outline that is not wall."),
    "drift": Layer("Drift", "m", "The distance from the viewpoint to the isovist's centroid."),
    "min_radial": Layer("Least radial", "m", "The distance to the nearest thing in view."),
    "max_radial": Layer("Greatest radial", "m", "The distance to the farthest thing in view."),
}

SURPRISES = "surprise", "imb", "amb"
AFTER, ERROR = "after_", "_se"
"""What the names of `SURPRISES` gain after a walk, and for their standard errors."""
for _layer, _name in zip(SURPRISES, ("Overall", "IMB", "AMB"), strict=True):
    LAYERS[AFTER + _layer] = Layer(
        f"{_name.replace('Overall', 'Surprise')} after walk",
        "nats",
        f"{LAYERS[_layer].help} The memory is the one that the walk left.",
    )
    LAYERS[_layer + ERROR] = Layer(
        f"{_name} standard error",
        "nats",
        "How far this place's mean would stray with other visitors. Four times as many halve it.",
    )

USUAL_COLOURS = {start + layer: "inferno" for start in ("", AFTER) for layer in SURPRISES}
"""The colour map of each layer that is not viridis by default."""


SETTLED, NEARLY_SETTLED = 0.95, 0.85


def settling(facts: Mapping[str, float]) -> str:
    """How far an arrival map can be trusted, from its `CellMap.facts`. Empty for other maps."""
    if "visitors" not in facts:
        return ""
    count, agreement = int(facts["visitors"]), facts.get("agreement", math.nan)
    visitors = f"{count:,} visitor{'s' * (count != 1)}"
    if math.isnan(agreement):
        return f"Agreement unknown with {visitors}"
    agreement = round(agreement, 2)
    word = "Nearly settled" if agreement >= NEARLY_SETTLED else "Not settled"
    word = "Settled" if agreement >= SETTLED else word
    return f"{word}: the two halves of {visitors} agree at {agreement:.2f}"


def figure(value: float) -> str:
    """Three significant digits or the whole number, for reading at a glance."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0.0:.3g}"


def reading(layer: str, value: float) -> str:
    """A value with its unit."""
    return f"{figure(value)} {LAYERS[layer].unit}".rstrip()
