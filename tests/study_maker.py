"""Studies in which every group differs from its default."""

import json
import zipfile

import made
import numpy as np

from sightwalk.core.analyses import ANALYSES
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.maze import AgentSettings, ExperimentSettings, turn_maze
from sightwalk.core.maze.fitting import PARAMETERS, Fit
from sightwalk.core.maze.lab import Comparisons, KeptCurve, LabSettings
from sightwalk.core.maze.people import People
from sightwalk.core.sources import building_of
from sightwalk.core.study.file import StudyFile
from sightwalk.core.study.looks import MapStyle, Pins
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import MapSettings, WalkSettings

WALKS = (
    Walk("Über", ((1.0, 1.0, 0.0), (7.0, 1.0, 0.0))),
    Walk("Recorded", ((1.0, 1.0, 0.0), (1.0, 3.0, 0.0)), exact=True),
)
BUILDING_GROUPS = frozenset(
    {
        ImportSettings(eye_height=1.2, roles=(("name:pane", "solid"),)),
        Edits((Edit("wall", (6.0, 3.0), (6.0, 4.0)),)),
        WalkSettings(0.5),
        MapSettings(spacing=1.0, visitors=4, seed=3),
        Pins(((2.0, 2.0, 0.0),)),
        MapStyle("magma", (("area", 1.0, 20.0),), 0.5),
    }
)
PEOPLE = People("Class", (("a", 1, 50.0), ("a", 2, 30.0), ("a", 3, 10.0)))
MAZE_GROUPS = frozenset(
    {
        AgentSettings(default_sigma=3.0, features=("percept", "heading")),
        ExperimentSettings(runs=24, attempts=3, seed=5),
        LabSettings(mazes="open", run=2),
        Comparisons((KeptCurve("Before", "LRL", (50.0, 25.0)),), PEOPLE),
    }
)


def rooms_study():
    scene = made.scene(made.two_rooms(), glass=[made.box(1, 2, 3.5, 3.6, 0, 2)])
    return Study("rooms.obj", scene, walks=WALKS, groups=BUILDING_GROUPS)


def mapped(study):
    analysis = ANALYSES["isovist"]
    settings, cells = analysis.inputs(study), analysis.run(building_of(study), study)
    record = MapRecord("isovist", settings, cells.grid.spacing, cells.grid.points, cells.layers)
    return StudyFile(study, (record,))


def maze_study():
    """Its fit is made up: it is there to be stored."""
    curve = {"attempt": np.arange(1, 4), "error_percent": np.array([50.0, 31.0, 12.0])}
    fit = Fit(AgentSettings(), 1.25, curve, dict.fromkeys(PARAMETERS, (0.2, 0.9)), PEOPLE)
    return StudyFile(Study("LRL", maze=turn_maze("LRL"), groups=MAZE_GROUPS), fits={"all": fit})


def members(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("study.json")), archive.read("arrays.bin")


def write_members(path, document, arrays):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("study.json", json.dumps(document))
        archive.writestr("arrays.bin", arrays)
    return path
