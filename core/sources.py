"""Opens whatever users may name as a model: a file, a sample or a maze."""

from pathlib import Path

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.formats import Scene, read_scene
from sightwalk.core.maze import is_maze_source, maze_scene, open_maze


def open_scene(source: str | Path) -> Scene:
    return maze_scene(open_maze(source)) if is_maze_source(source) else read_scene(source)


def open_building(source: str | Path, settings: ImportSettings | None = None) -> Building:
    return Building(open_scene(source), settings)
