"""The maps of the visibility graph."""

from collections.abc import Sequence
from functools import partial

from sightwalk.core.analyses.registry import Analysis
from sightwalk.core.building import Building, CellMap
from sightwalk.core.isovist.visibility import (
    DEPTH_MEASURES,
    GLOBAL_MEASURES,
    GRAPH_MEASURES,
    LOCAL_MEASURES,
    GraphSettings,
    Origin,
    depth_map,
    graph_map,
)
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing


def _measures(names: Sequence[str], building: Building, study: Study) -> CellMap:
    return graph_map(building, study.get(Spacing).spacing, study.get(GraphSettings), names)


def _depths(building: Building, study: Study) -> CellMap:
    return depth_map(building, study.get(Spacing).spacing, study.get(Origin))


def _whole(building: Building, study: Study) -> CellMap:
    # The depths go first, so that a misplaced origin is refused before the long work.
    depths = _depths(building, study).layers if study.get(Origin).places else {}
    found = _measures(GRAPH_MEASURES, building, study)
    return CellMap(found.grid, found.layers | depths)


ANALYSES = (
    Analysis(
        "graph",
        "Visibility graph",
        "How each place is joined to all the others by lines of sight.",
        GLOBAL_MEASURES,
        (Spacing, GraphSettings),
        partial(_measures, GLOBAL_MEASURES),
        sees_out=False,
    ),
    Analysis(
        "local",
        "Visibility graph, local",
        "How the places in view from each place are joined to one another.",
        LOCAL_MEASURES,
        (Spacing,),
        partial(_measures, LOCAL_MEASURES),
        sees_out=False,
    ),
    Analysis(
        "depth",
        "From a chosen place",
        "How far each place is from the origin, in lines of sight and on foot.",
        DEPTH_MEASURES,
        (Spacing, Origin),
        _depths,
        sees_out=False,
    ),
)
WHOLE_GRAPH = Analysis(
    "whole_graph",
    "Visibility graph",
    "Every measure of the visibility graph.",
    (*GRAPH_MEASURES, *DEPTH_MEASURES),
    (Spacing, GraphSettings, Origin),
    _whole,
)
"""The three above from one graph. It has depths only if there is an origin."""
