"""Maps set against each other and against what was observed, over a building and by room."""

from sightwalk.core.evidence.correlation import Correlation, correlation
from sightwalk.core.evidence.observed import read_observations
from sightwalk.core.evidence.room_tables import mapped_rooms, rooms_compared, table_of_rooms
from sightwalk.core.evidence.samples import Evidence, Sample, evidence_of, variable_named
from sightwalk.core.evidence.zone_files import read_zones
from sightwalk.core.evidence.zones import zone_correlations, zone_statistics

__all__ = [
    "Correlation",
    "Evidence",
    "Sample",
    "correlation",
    "evidence_of",
    "mapped_rooms",
    "read_observations",
    "read_zones",
    "rooms_compared",
    "table_of_rooms",
    "variable_named",
    "zone_correlations",
    "zone_statistics",
]
