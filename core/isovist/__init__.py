"""Exact isovists, their rays and their measures."""

from sightwalk.core.isovist.measures import ALL_MEASURES
from sightwalk.core.isovist.section import MEASURES, RAY_COUNT, Isovist, Section
from sightwalk.core.isovist.settings import SightSettings
from sightwalk.core.isovist.sight import Sight, sight_of

__all__ = [
    "ALL_MEASURES",
    "MEASURES",
    "RAY_COUNT",
    "Isovist",
    "Section",
    "Sight",
    "SightSettings",
    "sight_of",
]
