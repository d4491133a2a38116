"""The maps of wayfinding."""

from sightwalk.core.analyses.registry import Analysis
from sightwalk.core.surprise.settings import Spacing
from sightwalk.core.wayfinding import NEEDS, WAYFINDING_LAYERS, wayfinding_of

ANALYSES = (
    Analysis(
        "wayfinding",
        "Wayfinding",
        "Where newcomers go wrong, where they walk, and how soon they learn the way to each room.",
        WAYFINDING_LAYERS,
        (Spacing, *NEEDS),
        lambda building, study: wayfinding_of(building, study).cell_map(study.get(Spacing).spacing),
    ),
)
