"""The maps of the visibility graph."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sightwalk.core.analyses.registry import Analysis
from sightwalk.core.building import Building, CellMap
from sightwalk.core.isovist.visibility import (
    ANGULAR_DEPTH,
    DEPTH_MEASURES,
    GLOBAL_MEASURES,
    GRAPH_ERRORS,
    GRAPH_MEASURES,
    LOCAL_MEASURES,
    THROUGH_VISION,
    AngularSettings,
    GraphSettings,
    Origin,
    angular_map,
    depth_map,
    graph_map,
    through_vision_map,
    with_errors,
)
from sightwalk.core.layers import ERROR
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Seed, Spacing


def _measures(names: Sequence[str], building: Building, study: Study) -> CellMap:
    get = study.get
    return graph_map(building, get(Spacing).spacing, get(GraphSettings), names, get(Seed).seed)


def _angular(building: Building, study: Study) -> CellMap:
    get = study.get
    return angular_map(building, get(Spacing).spacing, get(AngularSettings), get(Seed).seed)


def _through(building: Building, study: Study) -> CellMap:
    return through_vision_map(building, study.get(Spacing).spacing, study.get(Seed).seed)


def _depths(building: Building, study: Study) -> CellMap:
    return depth_map(building, study.get(Spacing).spacing, study.get(Origin))


def _whole(building: Building, study: Study) -> CellMap:
    # The depths go first, so that a misplaced origin is refused before the long work.
    depths = _depths(building, study).layers if study.get(Origin).places else {}
    found = _measures(GRAPH_MEASURES, building, study)
    return replace(found, layers=found.layers | depths)


ANALYSES = (
    Analysis(
        "graph",
        "Visibility graph",
        "How each place is joined to all the others by lines of sight.",
        with_errors(GLOBAL_MEASURES),
        (Spacing, GraphSettings, Seed),
        partial(_measures, with_errors(GLOBAL_MEASURES)),
        sees_out=False,
    ),
    Analysis(
        "local",
        "Visibility graph, local",
        "How the places in view from each place are joined to one another.",
        with_errors(LOCAL_MEASURES),
        (Spacing, Seed),
        partial(_measures, with_errors(LOCAL_MEASURES)),
        sees_out=False,
    ),
    Analysis(
        "angular",
        "Visibility graph, angular",
        "How much turning it takes to get from each place to the others on its storey.",
        ANGULAR_DEPTH,
        (Spacing, AngularSettings, Seed),
        _angular,
        sees_out=False,
    ),
    Analysis(
        "through",
        "Visibility graph, through vision",
        "Where the lines of sight between the places of a storey run.",
        THROUGH_VISION,
        (Spacing, Seed),
        _through,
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
    "The usual measures of the visibility graph.",
    (*GRAPH_MEASURES, *DEPTH_MEASURES),
    (Spacing, GraphSettings, Seed, Origin),
    _whole,
)
"""The table of the `graph` command. It has depths only if there is an origin."""


def for_figure(analysis: Analysis, layer: str) -> Analysis:
    """As little of an analysis as will draw one layer."""
    if layer in (*GRAPH_MEASURES, *GRAPH_ERRORS):
        names = dict.fromkeys([layer.removesuffix(ERROR), layer])
        return replace(analysis, compute=partial(_measures, tuple(names)))
    return replace(analysis, compute=_depths) if layer in DEPTH_MEASURES else analysis
