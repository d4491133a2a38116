"""Writing any result, and the report."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sightwalk.core import evidence
from sightwalk.core import export as files
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.edits import Edits
from sightwalk.core.errors import InputError
from sightwalk.core.export import FigureSettings, designs
from sightwalk.core.export.evidence import export_scatter
from sightwalk.core.export.movie import MOVIE_EXTENSIONS, MovieSettings, film_run, film_walk
from sightwalk.core.export.report import export_report
from sightwalk.core.export.showing import showing
from sightwalk.core.maze import Experiment, Run
from sightwalk.core.maze.fitting import Fit
from sightwalk.core.study.designs import switched
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.report import CaptionedView, ReportSettings
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import explaining, landmarks
from sightwalk.core.surprise.comparison import Comparison
from sightwalk.core.tasks.keywords import check_chosen, needs_of, standing, study_with
from sightwalk.core.tasks.maps import Map
from sightwalk.core.wayfinding import (
    Wayfinder,
)


def export(
    path: str | Path,
    result: Any,
    building: Building | None = None,
    layer: str | None = None,
    storey: int | None = None,
    study: Study | None = None,
    **settings: Any,
) -> None:
    """Write a result, with its seed and settings, in the format that the extension picks.

    It takes a map, its landmarks, a comparison, a sample, an explanation, a table, an experiment,
    fits or a maze run. A walk needs its `building` to become a figure, geometry or a movie.
    Pins, walks and the names of rooms are those of `study`, or else of the map's own.

    >>> sw.export("area.png", sw.map_of(house, "area"), dpi=100, colour_map="cividis")
    >>> sw.export("area.pdf", sw.map_of(house, "area"), paper="A4", plan_scale=50, north=30)
    >>> sw.export("walk.svg", sw.walk_surprise(house, sw.random_tour(house, 20)), house)
    """
    is_movie = Path(path).suffix.lower() in MOVIE_EXTENSIONS
    kinds = (MovieSettings if is_movie else FigureSettings,)
    cells = (
        result.maps[1] if isinstance(result, Comparison) else getattr(result, "cell_map", result)
    )
    shown = "surprise"
    if isinstance(cells, Map):
        building, study, shown = cells.building, study or cells.study, cells.layer
    study, layer = study_with(None, (*kinds, MapStyle), settings, study), layer or shown
    style, page, film = study.get(MapStyle), study.get(FigureSettings), study.get(MovieSettings)
    if page.north is None:
        page = replace(page, north=study.get(ReportSettings).north)
    with showing(study):
        match result:
            case CellMap() if building:
                files.export_map(
                    path, building, result, layer, storey, style, page=page, study=study
                )
            case landmarks.Ranking() if building:
                designs.export_landmarks(path, building, cells, result, storey, style, page)
            case Comparison():
                designs.export_comparison(path, result, layer, storey, style, page)
            case evidence.Sample():
                export_scatter(path, result, page=page)
            case explaining.Explanation():
                from sightwalk.core.export.explanation_figure import export_explanation

                export_explanation(path, result, page)
            case Experiment():
                files.export_curves(path, result, page=page)
            case Run() | Wayfinder():
                film_run(path, result, film)
            case dict() if any(isinstance(each, Fit) for each in result.values()):
                files.export_fits(path, None, result, page)
            case {"step": _} if building and is_movie:
                film_walk(path, building, result, film, style)
            case {"step": _} if building:
                files.export_walk(path, building, result, style, page, layer)
            case {"step": _} if not files.is_table(path):
                raise InputError(f"Cannot write {path} without the walk's building. Give that too.")
            case dict():
                files.export_table(path, result, building if "x" in result else None)
            case _:
                raise InputError(f"Cannot export this {type(result).__name__}. See help(export).")


def report(
    path: str | Path,
    building: Building,
    *layers: str,
    study: Study | None = None,
    views: Iterable[Any] = (),
    **settings: Any,
) -> None:
    """Write a PDF report, with all that a saved `study` has. `layers` add maps of each storey.

    It takes `title`, `paper`, `plan_scale`, `north` and `parts`, `waypoints` for a walk, `targets`,
    and the settings of `map_of`. Each of `views` is a point, a heading in degrees and a caption.

    >>> sw.report("house.pdf", house, parts=["views"], views=[((1, 1), 45, "Hall")], visitors=4)
    """
    kinds = ReportSettings, Walk, *needs_of(["surprise", "view_out", "target_seen", *layers])
    study = study_with(building, kinds, settings, study)
    for layer in layers:
        check_chosen(layer, study)
    try:
        given = [(at, float(heading), str(caption)) for at, heading, caption in views]
    except (TypeError, ValueError):
        raise InputError("Give each view as ((x, y), heading, caption).") from None
    own = [
        CaptionedView(tuple(standing(building, at)[0]), way, 0.0, text) for at, way, text in given
    ]
    study = study.having(study.get(ReportSettings).adding(own, building))
    # The building may be another option than the one that was on show.
    study = switched(study, study.get(Edits).title).having(building.edits)
    export_report(path, building, study, layers=layers)
