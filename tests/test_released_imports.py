"""The imports that the first release's manual shows, which programs in use rely on."""

import pytest

LINES = """
from sightwalk.core import evidence
from sightwalk.core.along import area_seen, isovists_along
from sightwalk.core.batch import run_batch
from sightwalk.core.building import Building
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.errors import InputError
from sightwalk.core.export import FigureSettings, recording
from sightwalk.core.export import export_map, export_walk
from sightwalk.core.export.movie import MovieSettings, film_run, film_walk
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.visibility import graph_measures
from sightwalk.core.isovist.volume import volume_measures
from sightwalk.core.maze import PRESETS, TWELVE, ExperimentSettings
from sightwalk.core.maze import run_experiment, turn_maze, watch_run
from sightwalk.core.memory import AssociativeMemory
from sightwalk.core.memory import RBMM, Minerva2
from sightwalk.core.sources import building_of
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.sources import open_building
from sightwalk.core.sources import open_scene
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.observations import ScatterAxes
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, MapSettings, arrival_map
from sightwalk.core.surprise import MemorySettings, steps_along, walk_surprise
from sightwalk.core.surprise import arrival_map
from sightwalk.core.surprise import random_tour
from sightwalk.core.surprise.comparison import Design, compare_designs
from sightwalk.core.surprise.explain_words import text_of
from sightwalk.core.surprise.explaining import explain_step
from sightwalk.core.surprise.landmarks import rank_places
from sightwalk.core.surprise.remembered import remember_walk
from sightwalk.core.views import renderer_of, step
from sightwalk.core.work import Cancelled
from sightwalk.core.work import Watcher, set_threads, watching
"""


@pytest.mark.parametrize("line", LINES.strip().splitlines())
def test_it_still_imports(line):
    exec(line, names := {})
    assert names.keys() >= set(line.partition(" import ")[2].split(", "))
