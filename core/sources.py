"""Opens whatever users may name as a model: a file, a sample, a maze or a study."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.building.interpretation.preview import lenient_reading
from sightwalk.core.building.interpretation.scenes import scene_from_geometry
from sightwalk.core.errors import InputError
from sightwalk.core.formats import Scene, read_scene
from sightwalk.core.maze import is_maze_source, maze_scene, open_maze
from sightwalk.core.study.designs import switched
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.saved_guesses import released
from sightwalk.core.study.state import Study

if TYPE_CHECKING:
    import shapely
    import trimesh

    Source = str | Path | trimesh.Trimesh | trimesh.Scene | Iterable[shapely.Geometry]


def open_scene(source: str | Path) -> Scene:
    return maze_scene(open_maze(source)) if is_maze_source(source) else read_scene(source)


def open_building(
    source: "Source | shapely.Geometry",
    settings: ImportSettings | None = None,
    option: str | None = None,
) -> Building:
    """Open a model, drawing, maze, study or sample, a trimesh mesh or scene, or shapely walls.

    Walls are lines and the outlines of polygons, in metres. A study's building is the `option` of
    that name, or the one that was on show. Unless `settings` are given, it has the study's own.

    >>> room = sw.open_building(shapely.box(0, 0, 4, 3))
    >>> round(sw.isovist(room, (1, 1)).area, 6)
    12.0
    """
    if option is not None and not (isinstance(source, str | Path) and is_study(source)):
        raise InputError("Only a study has options. Open one, or leave `option` out.")
    if not isinstance(source, str | Path):
        return Building(scene_from_geometry(source), settings)
    if not is_study(source):
        return Building(open_scene(source), settings)
    study = open_study(source).study
    study = study if option is None else switched(study, option)
    return building_of(study.having(settings) if settings else study)


def building_of(study: Study) -> Building:
    scene = maze_scene(study.maze) if study.maze else study.scene
    assert scene is not None
    return Building(scene, study.get(ImportSettings), study.get(Edits))


def reloaded(study: Study, source: str) -> Study:
    """`study` with the geometry that `source` has now, and all else as it was."""
    if study.scene is None:
        return replace(study, source=source, maze=open_maze(source))
    scene, settings = open_scene(source), released(study).get(ImportSettings)
    before, after = (lenient_reading(each, settings).frame for each in (study.scene, scene))
    # Units differ by more than twice. Less is only a new estimate, which would shift the walks.
    ratio = after.metres_per_unit / before.metres_per_unit
    if ratio != 1 and 0.5 < ratio < 2:
        settings = replace(settings, scale=before.metres_per_unit)
    return replace(study, source=source, scene=scene).having(settings)
