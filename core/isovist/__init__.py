"""Exact isovists, their rays and their measures."""

from sightwalk.core.isovist.section import MEASURES, RAY_COUNT, Isovist, Section
from sightwalk.core.isovist.sight import Sight, sight_of

__all__ = ["MEASURES", "RAY_COUNT", "Isovist", "Section", "Sight", "sight_of"]
