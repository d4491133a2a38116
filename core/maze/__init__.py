"""The maze lab: layouts, the agent, experiments and fits to people."""

from sightwalk.core.maze.corridors import maze_building, maze_scene
from sightwalk.core.maze.experiment import Experiment, run_experiment
from sightwalk.core.maze.files import MAZE_EXTENSIONS, save_maze
from sightwalk.core.maze.generate import generate_maze
from sightwalk.core.maze.layout import CELL, STEPS, Cell, Maze, centres
from sightwalk.core.maze.opening import is_maze_source, open_maze
from sightwalk.core.maze.recording import Attempt, Moment, Run, watch_run
from sightwalk.core.maze.settings import PRESETS, AgentSettings, ExperimentSettings
from sightwalk.core.maze.turns import TWELVE, turn_maze

__all__ = [
    "CELL",
    "MAZE_EXTENSIONS",
    "PRESETS",
    "STEPS",
    "TWELVE",
    "AgentSettings",
    "Attempt",
    "Cell",
    "Experiment",
    "ExperimentSettings",
    "Maze",
    "Moment",
    "Run",
    "centres",
    "generate_maze",
    "is_maze_source",
    "maze_building",
    "maze_scene",
    "open_maze",
    "run_experiment",
    "save_maze",
    "turn_maze",
    "watch_run",
]
