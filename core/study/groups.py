"""Every group that a study file keeps, under a name that never changes.

A new group is one more line here. A new field needs only a default. Renaming a field, or changing
what it means, would break saved studies.
"""

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.visibility import GraphSettings, Origin
from sightwalk.core.isovist.volume import VolumeSettings
from sightwalk.core.maze import AgentSettings, ExperimentSettings
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.study.designs import SecondDesign
from sightwalk.core.study.looks import MapStyle, Pins
from sightwalk.core.study.observations import Observations, ScatterAxes, Zones
from sightwalk.core.surprise import Entrances, MapSettings, MemorySettings, WalkSettings

GROUPS: dict[str, type] = {
    "import": ImportSettings,
    "edits": Edits,
    "walking": WalkSettings,
    "mapping": MapSettings,
    "entrances": Entrances,
    "memory": MemorySettings,
    "sight": SightSettings,
    "volume": VolumeSettings,
    "graph": GraphSettings,
    "origin": Origin,
    "pins": Pins,
    "map_style": MapStyle,
    "second_design": SecondDesign,
    "observations": Observations,
    "zones": Zones,
    "scatter_axes": ScatterAxes,
    "agent": AgentSettings,
    "experiment": ExperimentSettings,
    "lab": LabSettings,
    "comparisons": Comparisons,
}
