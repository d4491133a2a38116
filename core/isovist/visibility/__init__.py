"""Visibility graph analysis: which places see which, and what follows from that."""

from sightwalk.core.isovist.visibility.angular import ANGULAR_DEPTH, AngularSettings, angular_map
from sightwalk.core.isovist.visibility.depths import (
    DEPTH_MEASURES,
    Origin,
    depth_map,
    depth_measures,
)
from sightwalk.core.isovist.visibility.graph import MAX_POINTS, VisibilityGraph, visibility_graph
from sightwalk.core.isovist.visibility.measures import (
    GLOBAL_MEASURES,
    GRAPH_ERRORS,
    GRAPH_MEASURES,
    LOCAL_MEASURES,
    GraphSettings,
    error_facts,
    graph_map,
    graph_measures,
    with_errors,
)
from sightwalk.core.isovist.visibility.through_vision import THROUGH_VISION, through_vision_map

__all__ = [
    "ANGULAR_DEPTH",
    "DEPTH_MEASURES",
    "GLOBAL_MEASURES",
    "GRAPH_ERRORS",
    "GRAPH_MEASURES",
    "LOCAL_MEASURES",
    "MAX_POINTS",
    "THROUGH_VISION",
    "AngularSettings",
    "GraphSettings",
    "Origin",
    "VisibilityGraph",
    "angular_map",
    "depth_map",
    "depth_measures",
    "error_facts",
    "graph_map",
    "graph_measures",
    "through_vision_map",
    "visibility_graph",
    "with_errors",
]
