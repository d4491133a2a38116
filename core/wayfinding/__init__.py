"""The RBMM agent in a building: how hard a way is to learn, and where newcomers go wrong."""

from sightwalk.core.wayfinding.recording import Stop, Trip, Wayfinder, watch_visitor
from sightwalk.core.wayfinding.results import WAYFINDING_LAYERS, Wayfinding, wayfinding_of
from sightwalk.core.wayfinding.settings import (
    Journey,
    Journeys,
    Signs,
    WayfindingSettings,
    journey_in,
)
from sightwalk.core.wayfinding.visitors import NEEDS

__all__ = [
    "NEEDS",
    "WAYFINDING_LAYERS",
    "Journey",
    "Journeys",
    "Signs",
    "Stop",
    "Trip",
    "Wayfinder",
    "Wayfinding",
    "WayfindingSettings",
    "journey_in",
    "watch_visitor",
    "wayfinding_of",
]
