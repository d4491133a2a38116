"""What each column of results means, for colour bars, axes and tooltips."""

import math
from collections.abc import Mapping
from typing import NamedTuple


class Quantity(NamedTuple):
    label: str
    unit: str
    help: str


LAYERS: dict[str, Quantity] = {}


def describe(**layers: Quantity) -> tuple[str, ...]:
    """Add to `LAYERS`, beside the code that computes them. Returns their names."""
    LAYERS.update(layers)
    return tuple(layers)


SURPRISES = describe(
    surprise=Quantity("Overall surprise", "nats", "The mean of IMB and AMB surprise."),
    imb=Quantity("IMB surprise", "nats", "How unlike the remembered views this view's shape is."),
    amb=Quantity(
        "AMB surprise",
        "nats",
        "How unlike the remembered views its features are, such as area and circularity.",
    ),
)
AFTER, ERROR = "after_", "_se"
"""What the names of `SURPRISES` gain after a walk, and for their standard errors."""
for _layer, _name in zip(SURPRISES, ("Overall", "IMB", "AMB"), strict=True):
    LAYERS[AFTER + _layer] = Quantity(
        f"{_name.replace('Overall', 'Surprise')} after walk",
        "nats",
        f"{LAYERS[_layer].help} The memory is the one that the walk left.",
    )
    LAYERS[_layer + ERROR] = Quantity(
        f"{_name} standard error",
        "nats",
        "How far this place's mean would stray with other visitors. Four times as many halve it.",
    )

USUAL_COLOURS = {start + layer: "inferno" for start in ("", AFTER) for layer in SURPRISES}
"""The colour map of each layer that is not viridis by default."""


SETTLED, NEARLY_SETTLED = 0.95, 0.85


def settling(facts: Mapping[str, float], layer: str = "") -> str:
    """How far a map, or one layer, can be trusted, from `CellMap.facts`. Empty if it is exact."""
    if "newcomers" in facts:
        apart = int(facts["rooms_left_out"])
        lost = f", leaving out {apart} room{'s' * (apart != 1)} that no way reaches" * (apart > 0)
        return f"From {facts['newcomers']:,.0f} simulated newcomers{lost}"
    if "visitors" not in facts:
        errors = [
            f"{share:.2%}" + ("" if layer else f" in {name.removesuffix(ERROR)}")
            for name, share in facts.items()
            if name.endswith(ERROR) and layer in ("", name, name.removesuffix(ERROR))
        ]
        return f"Estimated, with a median standard error of {', '.join(errors)}" if errors else ""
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
