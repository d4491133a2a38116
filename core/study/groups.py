"""Every group that a study file keeps, under a name that never changes.

A new group is one more line here, unless an analysis needs it. A new field needs only a default.
Renaming a field or an analysis's group, or changing what it means, would break saved studies.
"""

from sightwalk.core.analyses import ANALYSES
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.maze import AgentSettings, ExperimentSettings
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.maze.protocol import MazeProtocol
from sightwalk.core.settings import whole_of
from sightwalk.core.study.designs import Options
from sightwalk.core.study.looks import MapStyle, Pins
from sightwalk.core.study.observations import Observations, ScatterAxes, Zones
from sightwalk.core.study.report import ReportSettings
from sightwalk.core.surprise import MapSettings, WalkSettings

GROUPS: dict[str, type] = {
    "import": ImportSettings,
    "edits": Edits,
    "walking": WalkSettings,
    "mapping": MapSettings,
    "pins": Pins,
    "map_style": MapStyle,
    "options": Options,
    "observations": Observations,
    "zones": Zones,
    "scatter_axes": ScatterAxes,
    "agent": AgentSettings,
    "experiment": ExperimentSettings,
    "lab": LabSettings,
    "comparisons": Comparisons,
    "protocol": MazeProtocol,
    "report": ReportSettings,
}


def name_of(kind: type) -> str:
    """A group that is not listed goes by the name of its class."""
    whole = whole_of(kind)
    listed = (name for name, each in GROUPS.items() if each is whole)
    return next(listed, whole.__name__.removesuffix("Settings").lower())


def saved_groups() -> dict[str, type]:
    needed = (kind for analysis in ANALYSES.values() for kind in analysis.groups)
    return GROUPS | {name_of(kind): whole_of(kind) for kind in needed}
