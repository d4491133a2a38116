"""Visibility graph analysis: which places see which, and what follows from that."""

from sightwalk.core.isovist.visibility.depths import (
    DEPTH_MEASURES,
    Origin,
    depth_map,
    depth_measures,
)
from sightwalk.core.isovist.visibility.graph import MAX_POINTS, VisibilityGraph, visibility_graph
from sightwalk.core.isovist.visibility.measures import (
    GLOBAL_MEASURES,
    GRAPH_MEASURES,
    LOCAL_MEASURES,
    GraphSettings,
    graph_map,
    graph_measures,
)

__all__ = [
    "DEPTH_MEASURES",
    "GLOBAL_MEASURES",
    "GRAPH_MEASURES",
    "LOCAL_MEASURES",
    "MAX_POINTS",
    "GraphSettings",
    "Origin",
    "VisibilityGraph",
    "depth_map",
    "depth_measures",
    "graph_map",
    "graph_measures",
    "visibility_graph",
]
