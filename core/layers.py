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
    "closed_perimeter": Layer("Closed perimeter", "m", "The length of the outline that is wall."),
    "elongation": Layer("Elongation", "", "How many times longer than wide the isovist is."),
    "drift_angle": Layer(
        "Drift angle", "°", "The direction of the isovist's centroid, anticlockwise from +x."
    ),
    "mean_radial": Layer("Mean radial", "m", "How far one sees, averaged over all directions."),
    "radial_variance": Layer("Radial variance", "m²", "How much the length of sight varies."),
    "radial_skewness": Layer(
        "Radial skewness", "", "High where a few directions give far longer views than the rest."
    ),
    "jaggedness": Layer("Jaggedness", "", "P²/A: 4π for a disc, and more for a spiky view."),
    "convexity": Layer("Convexity", "", "The share of its convex hull that the isovist fills."),
    "volume": Layer("Volume", "m³", "The volume of the space in view."),
    "sky_share": Layer("Sky share", "", "The share of the directions in view that show sky."),
    "floor_share": Layer(
        "Floor share", "", "The share of the directions in view that end on a floor or the like."
    ),
    "connectivity": Layer("Connectivity", "cells", "How many other cells are in view."),
    "mean_depth": Layer(
        "Mean depth", "steps", "How many lines of sight it takes, on average, to reach a cell."
    ),
    "integration": Layer(
        "Integration", "", "Hillier and Hanson's: high where all else is few lines of sight away."
    ),
    "entropy": Layer("Entropy", "bits", "How evenly the other cells spread over the depths."),
    "clustering": Layer(
        "Clustering", "", "The share of the pairs of cells in view that see each other."
    ),
    "control": Layer("Control", "", "High where the cells in view see little themselves."),
    "controllability": Layer(
        "Controllability", "", "The cells in view, as a share of those within two lines of sight."
    ),
    "step_depth": Layer(
        "Step depth", "steps", "How many lines of sight it takes to get here from the origin."
    ),
    "walking_distance": Layer("Walking distance", "m", "The shortest walk from the origin."),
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


def layer_label(layer: str) -> str:
    """With its unit. A column that is not one of the `LAYERS` goes by its own name."""
    if (known := LAYERS.get(layer)) is None:
        return layer
    return f"{known.label} ({known.unit})" if known.unit else known.label


def figure(value: float) -> str:
    """Three significant digits or the whole number, for reading at a glance."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0.0:.3g}"


def reading(layer: str, value: float) -> str:
    """A value with its unit."""
    unit = LAYERS[layer].unit
    unit = unit.removesuffix("s") if value == 1 else unit
    return f"{figure(value)} {unit}".rstrip().replace(" °", "°")
