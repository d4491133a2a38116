"""What each column of results means, for colour bars, axes and tooltips."""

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

USUAL_COLOURS = {"surprise": "inferno", "imb": "inferno", "amb": "inferno"}
"""The colour map of each layer that is not viridis by default."""


def figure(value: float) -> str:
    """Three significant digits or the whole number, for reading at a glance."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0.0:.3g}"


def reading(layer: str, value: float) -> str:
    """A value with its unit."""
    return f"{figure(value)} {LAYERS[layer].unit}".rstrip()
