"""Every kind of map. What is registered gets a form, flags, a batch, saving and export."""

from sightwalk.core.analyses import graphs, isovists, seen, surprise, tracks, wayfinding
from sightwalk.core.analyses.registry import (
    ANALYSES,
    Analysis,
    analysis_for,
    analysis_of,
    every_layer,
    map_of,
    register,
    settings_of,
)

__all__ = [
    "ANALYSES",
    "PRESETS",
    "Analysis",
    "analysis_for",
    "analysis_of",
    "every_layer",
    "map_of",
    "register",
    "settings_of",
]

for _each in (
    *surprise.ANALYSES,
    *isovists.ANALYSES,
    *seen.ANALYSES,
    *graphs.ANALYSES,
    *tracks.ANALYSES,
    *wayfinding.ANALYSES,
):
    register(_each)

PRESETS = {
    "isovists": (ANALYSES["isovist"], "area"),
    "volumes": (ANALYSES["volume"], "volume"),
    "graph": (graphs.WHOLE_GRAPH, "integration"),
}
"""The commands and batches that stand for one analysis, with the layer that a figure shows."""
