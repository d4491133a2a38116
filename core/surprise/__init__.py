"""Walks and maps: isovists fed to the memory."""

from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.arrival import arrival_map
from sightwalk.core.surprise.settings import MapSettings, WalkSettings
from sightwalk.core.surprise.starts import Entrances
from sightwalk.core.surprise.walks import random_tour, steps_along, walk_surprise

__all__ = [
    "Entrances",
    "MapSettings",
    "MemorySettings",
    "WalkSettings",
    "arrival_map",
    "random_tour",
    "steps_along",
    "walk_surprise",
]
