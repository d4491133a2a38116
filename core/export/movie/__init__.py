"""A walk or an agent's run as an MP4 or a GIF. A failed or cancelled movie leaves no file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sightwalk.core.arrays import Array, Table, settings_in
from sightwalk.core.building import Building
from sightwalk.core.export import check_output
from sightwalk.core.export.movie.settings import FORMATS, SIZES, MovieSettings
from sightwalk.core.export.provenance import provenance, recording
from sightwalk.core.files import atomic_write
from sightwalk.core.maze import CELL, Run, maze_building
from sightwalk.core.maze.trails import maze_practice
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.views import memory_in, sight_in
from sightwalk.core.wayfinding import Wayfinder
from sightwalk.core.wayfinding.trails import visit_practice

if TYPE_CHECKING:
    from sightwalk.core.export.movie.run_film import RunFilm
    from sightwalk.core.export.movie.walk_film import WalkFilm

__all__ = ["MOVIE_EXTENSIONS", "MovieSettings", "film_run", "film_walk"]

MOVIE_EXTENSIONS = tuple(FORMATS)
_LAST_FRAME_SECONDS = 1.0
_PALETTE_SAMPLES = np.linspace(0, 1, 9).tolist()


def film_walk(
    path: str | Path,
    building: Building,
    table: Table,
    settings: MovieSettings | None = None,
    style: MapStyle | None = None,
) -> None:
    """`table` is from `walk_surprise`. The isovist that is drawn is the one that it remembered."""
    from sightwalk.core.export.movie.walk_film import WalkFilm

    film = WalkFilm(building, table, style or MapStyle(), sight_in(memory_in(table)))
    with recording(groups=settings_in(table)):
        _write(path, film, settings or MovieSettings(), building)


def film_run(path: str | Path, run: Run | Wayfinder, settings: MovieSettings | None = None) -> None:
    """`run` is from `watch_run` in a maze, or from `watch_visitor` in a building."""
    from sightwalk.core.export.movie.backdrop import around
    from sightwalk.core.export.movie.run_film import RunFilm

    if isinstance(run, Run):
        building, cells = maze_building(run.maze), np.argwhere(run.maze.distances() >= 0)[:, ::-1]
        bounds = CELL * np.array([cells.min(axis=0), cells.max(axis=0) + 1])
        film = RunFilm(run.maze.name, building, maze_practice(run), bounds)
        record = recording(groups=[run.agent], seed=run.seed, options={"run": run.number})
    else:
        building, walked = run.building, np.vstack([each.path for each in run.attempts])
        film = RunFilm(building.name, building, visit_practice(run), around(building, walked))
        record = recording(groups=run.settings, options={"run": run.number})
    with record:
        _write(path, film, settings or MovieSettings(), building)


def _write(
    path: str | Path, film: "WalkFilm | RunFilm", settings: MovieSettings, building: Building
) -> None:
    from sightwalk.core.export.movie.backdrop import WIDTH
    from sightwalk.core.export.movie.encoding import write_gif, write_mp4

    check_output(path, MOVIE_EXTENSIONS)
    extension = Path(path).suffix.lower()
    seconds = settings.seconds(extension, film.metres, film.usual_speed)
    rate, size = FORMATS[extension].rate, SIZES[settings.size_for(extension)]
    shares = np.linspace(0, 1, max(round(seconds * rate), 2)).tolist()
    frames = _held(film.frames(shares, size[0] / WIDTH), round(_LAST_FRAME_SECONDS * rate))
    with recording(groups=[settings]):
        note = json.dumps(provenance(building))
    with atomic_write(path) as stream:
        if extension == ".gif":
            write_gif(stream, frames, film.frames(_PALETTE_SAMPLES, size[0] / WIDTH), rate, note)
        else:
            write_mp4(stream, frames, size, rate, note)


def _held(frames: Iterator[Array], count: int) -> Iterator[Array]:
    """The last frame comes `count` more times."""
    for frame in frames:
        yield frame
    yield from [frame] * count
