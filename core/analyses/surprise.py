"""The maps of surprise."""

from sightwalk.core.analyses.registry import Analysis
from sightwalk.core.building import Building, CellMap
from sightwalk.core.layers import AFTER, ERROR, SURPRISES
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import (
    Entrances,
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
)
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.settings import Seed, Spacing, Visitors


def arrival_settings(study: Study) -> tuple[MapSettings, MemorySettings, WalkSettings, Entrances]:
    get = study.get
    return get(MapSettings), get(MemorySettings), get(WalkSettings), get(Entrances)


def _after_walk(building: Building, study: Study) -> CellMap:
    steps = steps_of(building, study.walk, study.get(WalkSettings).stride)
    return after_walk_map(building, steps, study.get(MapSettings), study.get(MemorySettings))


ANALYSES = (
    Analysis(
        "arrival",
        "Surprise on arrival",
        "How surprising each place is, on average, to visitors who walk there.",
        (*SURPRISES, *(layer + ERROR for layer in SURPRISES)),
        (Spacing, Visitors, Seed, WalkSettings, MemorySettings, Entrances),
        lambda building, study: arrival_map(building, *arrival_settings(study)),
    ),
    Analysis(
        "after_walk",
        "Surprise after a walk",
        "How surprising each place would be to someone who has just taken the current walk.",
        tuple(AFTER + layer for layer in SURPRISES),
        (Spacing, WalkSettings, MemorySettings, Walk),
        _after_walk,
    ),
)
