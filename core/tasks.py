"""What `import sightwalk` adds to the core: one call for each task, with settings as keywords."""

import math
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PIL import Image

from sightwalk.core import along as walked
from sightwalk.core import analyses, evidence
from sightwalk.core import export as files
from sightwalk.core.arrays import Array, Results, Table, settings_in
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.edits import Edits
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.export import FigureSettings, designs
from sightwalk.core.export.evidence import export_scatter
from sightwalk.core.export.movie import MOVIE_EXTENSIONS, MovieSettings, film_run, film_walk
from sightwalk.core.export.report import export_report
from sightwalk.core.export.showing import showing
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.targets import Targets, targets_of
from sightwalk.core.isovist.visibility import (
    GRAPH_ERRORS,
    GRAPH_MEASURES,
    GraphSettings,
    Origin,
    graph_measures,
)
from sightwalk.core.layers import AFTER, Quantity, describe
from sightwalk.core.maze import Experiment, Run
from sightwalk.core.maze.fitting import Fit
from sightwalk.core.memory import MemorySettings
from sightwalk.core.memory.associative import with_implied_view
from sightwalk.core.study.designs import switched
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.observations import Observations, ScatterAxes
from sightwalk.core.study.report import CaptionedView, ReportSettings
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import Entrances, WalkSettings, explaining, landmarks
from sightwalk.core.surprise.comparison import Comparison, Design, compare_designs
from sightwalk.core.surprise.explain_arrival import explain_arrival
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_walk
from sightwalk.core.surprise.settings import Seed, Spacing
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.tracks import Tracks, scores
from sightwalk.core.views import renderer_of
from sightwalk.core.wayfinding import (
    NEEDS,
    Journeys,
    Signs,
    Wayfinder,
    Wayfinding,
    journey_in,
    wayfinding_of,
)
from sightwalk.core.wayfinding.settings import End

_PLACES = {
    Entrances: "entrances",
    Origin: "origin",
    Walk: "waypoints",
    Tracks: "tracks",
    Signs: "signs",
}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Map(CellMap):
    """What `map_of` gives: `layers` with a value for each cell. A notebook shows it as a figure.

    >>> mapped = sw.map_of(house, visitors=4)
    >>> cells, places, words = mapped.table(), mapped.landmarks().places, str(mapped.explain(2, 2))
    """

    building: Building
    layer: str
    study: Study

    def __repr__(self) -> str:
        return f"<Map of {self.layer} in {self.building.name}: {len(self.grid.points):,} cells>"

    def _repr_png_(self) -> bytes:
        from sightwalk.core.export.map_figure import map_figure
        from sightwalk.core.export.saving import figure_bytes

        page, style = FigureSettings(dpi=100), self.study.get(MapStyle)
        sheet = map_figure(self.building, self, self.layer, None, style, page=page)
        with files.recording(groups=self.settings):
            return figure_bytes(sheet.figure, "png", page, self.building)

    def landmarks(self, most: int = landmarks.MOST_LANDMARKS) -> landmarks.Ranking:
        """The highest peaks and the steady stretches, as `places` or as a `table()`."""
        ranking = landmarks.rank_places(self, self.layer, most, self.study.get(Entrances))
        return ranking.in_rooms(rooms_of(self.building, self.study.get(RoomChanges)))

    def explain(self, x: float, y: float, storey: int = 0) -> explaining.Explanation:
        """Why a place has its surprise. Print the answer for its words."""
        if not landmarks.has_landmarks(self.layer):
            raise InputError(f"Only surprise can be explained, not {self.layer}.")
        building, study = self.building, self.study
        if (cell := explaining.cell_under(building, self.grid, x, y, storey)) < 0:
            raise InputError(f"There is no mapped floor at ({x:g}, {y:g}) on storey {storey}.")
        if not self.layer.startswith(AFTER):
            settings = analyses.surprise.arrival_settings(study)
            why = explain_arrival(building, self, cell, *settings, layer=self.layer)
        else:
            steps = steps_of(building, study.walk, study.get(WalkSettings).stride)
            walk = remember_walk(building, steps, study.get(MemorySettings))
            why = explaining.explain_after_walk(building, walk, self.grid.points[cell])
        return why.in_rooms(study.get(RoomChanges))


def map_of(
    building: Building, layer: str = "surprise", study: Study | None = None, **settings: Any
) -> Map:
    """Map any layer on every storey, with the settings of a saved `study` or the usual ones.

    `entrances`, `origin` and `waypoints` are lists of points in metres. `targets` is a list, or a
    dict by name, of points (x, y, z), pairs of a wall's opposite corners, and names of parts.

    >>> area = sw.map_of(house, "area", spacing=0.5, sight_range=10).layers["area"]
    >>> depth = sw.map_of(house, "step_depth", spacing=0.5, origin=[(1, 1)])
    >>> seen = sw.map_of(house, "target_seen", spacing=0.5, targets=[(1, 1, 1.5)])
    """
    study = _study(building, _needs([layer]), settings, study)
    _check_chosen(layer, study)
    cells = analyses.map_of(building, layer, study)
    return Map(**vars(cells), building=building, layer=layer, study=study)


def add_layer(
    name: str,
    measure: Callable[[Building, Array], ArrayLike],
    label: str,
    unit: str = "",
    help: str = "",
) -> None:
    """Add a layer to all that this program maps. `measure` gives a value for each of (n, 3) points.

    For a batch, define `measure` and call this in one module, which your program imports.

    >>> sw.add_layer("east", lambda building, points: points[:, 0], "Distance east", "m")
    >>> east = sw.map_of(house, "east")
    """

    def at(building: Building, study: Study, points: Array, headings: Array | None = None) -> Table:
        values = np.array(measure(building, points.copy()), float)
        if values.shape != (len(points),):
            raise InputError(f"{name} needs a value for each point, not the shape {values.shape}.")
        return {name: values}

    def compute(building: Building, study: Study) -> CellMap:
        grid = building.grid(study.get(Spacing).spacing)
        return CellMap(grid, at(building, study, grid.points))

    compute.__module__ = getattr(measure, "func", measure).__module__  # for a batch's workers
    analyses.register(analyses.Analysis(name, label, help, (name,), (Spacing,), compute, at))
    describe(**{name: Quantity(label, unit, help)})


def compare(a: Building, b: Building, layer: str = "surprise", **settings: Any) -> Comparison:
    """Map two designs alike. A change is B minus A, in the layer's unit, and areas are m².

    >>> walled = house.edited(sw.Edit("wall", (2, 0), (2, 2)))
    >>> sw.compare(house, walled, "area").summary("area").mean_change < 0
    True
    """
    study = _study(a, _needs([layer]), settings)
    return compare_designs(Design.of(a), Design.of(b), lambda each: map_of(each, layer, study))


def room_table(
    building: Building,
    *layers: str,
    other: Building | None = None,
    study: Study | None = None,
    **settings: Any,
) -> Table:
    """A row for each room: its name, storey, area in m², and the mean of each of `layers`.

    With an `other` design, it has that one's values, each followed by its change. A saved `study`
    gives its settings and its renamed, merged, split and drawn rooms.

    >>> table = sw.room_table(house, "drift", spacing=0.5)
    >>> walled = house.edited(sw.Edit("wall", (2, 0), (2, 2)))
    >>> lost = -sw.room_table(house, other=walled)["area_change"].sum()
    """
    study = _study(building, _needs(layers), settings, study)
    for layer in layers:
        _check_chosen(layer, study)
    return evidence.mapped_rooms([building, *filter(None, [other])], layers, study)


class Findings(NamedTuple):
    sample: evidence.Sample
    correlations: Table
    statistics: Table
    notes: list[str]


def correlate(
    building: Building,
    x: str,
    y: str,
    observed: str | Path | None = None,
    zones: str | Path | None = None,
    study: Study | None = None,
    log_x: bool = False,
    log_y: bool = False,
    **settings: Any,
) -> Findings:
    """Set two layers, or columns of an `observed` file, against each other.

    It gives the `sample` of pairs, tables of `correlations` and `statistics` for each of a file's
    `zones`, and `notes` on what was assumed or left out.

    >>> pearson = sw.correlate(house, "area", "count", "counts.csv").sample.correlation.pearson
    """
    study, notes = study or Study(), list[str]()
    if observed:
        observations, notes = evidence.read_observations(observed, building)
        study = study.having(observations)
    x, y = (evidence.variable_named(each, study.get(Observations)) for each in (x, y))
    needs = Spacing, *_needs(filter(analyses.analysis_of, (x, y)))
    found = evidence.evidence_of(building, _study(building, needs, settings, study), (x, y))
    sample = found.sample(ScatterAxes(x, y, log_x, log_y))
    areas = evidence.read_zones(zones, building) if zones else study.get(RoomChanges)
    within = Results(evidence.zone_correlations(found, sample, areas), *sample.settings)
    by_zone = Results(evidence.zone_statistics(found, areas), *sample.settings)
    return Findings(sample, within, by_zone, [*notes, *filter(None, [sample.omissions])])


def score_tracks(
    building: Building,
    *files: str | Path,
    storey: int | None = None,
    study: Study | None = None,
    **settings: Any,
) -> scores.TrackScores:
    """Score surprise and its plain rivals against the tracks in `files`, or else in `study`.

    It gives tables of `scores` and of all the `looks`, and `notes`. Rows with no height are on
    `storey`. To map the tracks, give `map_of` or `correlate` their files as `tracks`.

    >>> auc = sw.score_tracks(house, "tracks.csv", pause_time=2).scores["auc"]
    """
    kinds = [kind for kind in scores.NEEDS if kind is not Tracks]
    study, notes = _study(building, kinds, settings, study), list[str]()
    if files or not study.get(Tracks).tracks:
        tracks, notes = read_tracks(files, building, storey)
        study = study.having(tracks)
    found = scores.score(building, study)
    return found._replace(notes=notes + found.notes)


def wayfind(
    building: Building,
    start: End = None,
    goal: End = None,
    study: Study | None = None,
    **settings: Any,
) -> Wayfinding:
    """Let newcomers learn the way between two points or rooms. An end left out is every room.

    `journeys` is a list of (start, goal), and `signs` a list of points; `map_of` takes both too.
    The result has the tables `curve()`, `worst()`, `by_room()` and `look_alikes((x, y, z))`, and
    `watch(number)` gives one visitor's attempts.

    >>> detours = sw.wayfind(house, (1, 1), (6, 3), runs=20, signs=[(2, 2)]).curve()["detour"]
    """
    if start is not None or goal is not None:
        settings["journeys"] = [(start, goal), *settings.get("journeys", ())]
    return wayfinding_of(building, _study(building, NEEDS, settings, study))


def isovist(building: Building, point: ArrayLike, **settings: Any) -> shapely.Polygon:
    """All that is seen from a point, in metres. Arcs are drawn in chords of 1° at most.

    >>> round(sw.isovist(house, (2, 2), sight_range=1).area, 2)
    3.14
    """
    sight = _study(building, [SightSettings], settings).get(SightSettings)
    return shapely.Polygon(sight_of(building).isovist(_stand(building, point), sight).polygon)


def measure(
    building: Building, points: ArrayLike, *layers: str, along: bool = False, **settings: Any
) -> Table:
    """A table of `layers` other than surprise at points in metres; by default, every flat measure.

    A graph joins just these points. With `along`, the eye faces the way that they go, and the layer
    "area_seen" gives the m² that have been seen up to each.

    >>> table = sw.measure(house, house.grid(1.0).points, "area", "volume", "integration")
    """
    layers, places = layers or ALL_MEASURES, _stand(building, points)
    is_summed = along and "area_seen" in layers
    asked = ("area" if is_summed and name == "area_seen" else name for name in layers)
    kinds = [kind for kind in _needs(asked) if kind is not Spacing]
    study = _study(building, kinds, settings)
    headings = headings_along(places, study.get(SightSettings).facing) if along else None
    graph = [name for name in layers if name in (*GRAPH_MEASURES, *GRAPH_ERRORS)]
    reach, seed = study.get(GraphSettings), study.get(Seed).seed
    table = graph_measures(building, places, reach, graph, seed) if graph else {}
    layers += tuple(name for name in table if name not in layers)  # the errors of estimates
    if is_summed:
        table["area_seen"] = walked.area_seen(building, places, study.get(SightSettings))
    for name in (each for each in layers if each not in table):
        if not (at := analyses.analysis_for(name).measure):
            raise InputError(f"{name} exists only as a map. Use map_of.")
        _check_chosen(name, study)
        table |= at(building, study, places, headings)
    columns = dict(zip("xyz", places.T, strict=True)) | {name: table[name] for name in layers}
    return Results(columns, *settings_in(points), *map(study.get, dict.fromkeys(kinds)))


def explain_step(
    building: Building, steps: Array, step: int, memory: MemorySettings = DEFAULT_MEMORY
) -> explaining.Explanation:
    """Why a step of a walk, counted from 0, has its surprise. Its `values` are in nats.

    >>> words = str(sw.explain_step(house, sw.random_tour(house, 20), 12))
    """
    return explaining.explain_step(building, remember_walk(building, steps, memory), step)


def first_person(
    building: Building,
    point: ArrayLike,
    heading: float = 0.0,
    pitch: float = 0.0,
    size: tuple[int, int] = (800, 450),
) -> Image.Image:
    """The view from a point, `heading` degrees anticlockwise from +x and `pitch` degrees up.

    >>> sw.first_person(house, (1, 1), heading=45, size=(320, 180)).save("view.png")
    """
    (place,), turn, tilt = _stand(building, point), math.radians(heading), math.radians(pitch)
    return Image.fromarray(renderer_of(building).first_person(place, turn, tilt, size))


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
    study, layer = _study(None, (*kinds, MapStyle), settings, study), layer or shown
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
    kinds = ReportSettings, Walk, *_needs(["surprise", "view_out", "target_seen", *layers])
    study = _study(building, kinds, settings, study)
    for layer in layers:
        _check_chosen(layer, study)
    try:
        given = [(at, float(heading), str(caption)) for at, heading, caption in views]
    except (TypeError, ValueError):
        raise InputError("Give each view as ((x, y), heading, caption).") from None
    own = [CaptionedView(tuple(_stand(building, at)[0]), way, 0.0, text) for at, way, text in given]
    study = study.having(study.get(ReportSettings).adding(own, building))
    # The building may be another option than the one that was on show.
    study = switched(study, study.get(Edits).title).having(building.edits)
    export_report(path, building, study, layers=layers)


def _needs(layers: Iterable[str]) -> list[type]:
    return [kind for layer in layers for kind in analyses.analysis_for(layer).needs]


def _check_chosen(layer: str, study: Study) -> None:
    if (kind := analyses.analysis_for(layer).missing(study)) is Targets:
        raise InputError(f"{layer} needs a target. Give targets=[(x, y, z), ...].")
    if kind:
        if kind is Tracks:
            raise InputError(f'{layer} needs people\'s tracks. Give tracks=["tracks.csv", ...].')
        raise InputError(f"{layer} needs points. Give {_PLACES.get(kind)}=[(x, y), ...].")


def _stand(building: Building, points: ArrayLike) -> Array:
    rows = np.array(points, float, ndmin=2)
    if rows.shape[1:] not in ((2,), (3,)) or not np.isfinite(rows[:, :2]).all():
        raise InputError("Give each point as (x, y) or (x, y, z), in finite numbers.")
    return building.stand(rows)


def _study(
    where: Building | None, kinds: Iterable[type], given: dict[str, Any], study: Study | None = None
) -> Study:
    """`study` with the `given` settings, each of which must belong to one of `kinds`."""
    study = study or Study()
    known = {n: k for k in kinds for n in ([_PLACES[k]] if k in _PLACES else vars(k()))}
    for name, value in with_implied_view(given).items():
        if not (kind := known.get(name)):
            raise InputError(f'There is no setting "{name}" here. Choose from: {", ".join(known)}.')
        if where and kind is Tracks:
            tracks, notes = read_tracks([value] if isinstance(value, str | Path) else value, where)
            for note in notes:
                warnings.warn(note, stacklevel=3)
            study = study.having(tracks)
        elif where and kind in _PLACES:
            places = tuple(map(tuple, _stand(where, value).tolist())) if len(value) else ()
            study = study.with_waypoints(places) if kind is Walk else study.having(kind(places))
        elif where and kind is Journeys:
            if any(isinstance(ends, str) or len(ends) != 2 for ends in value):
                raise InputError("Give journeys as a list of (start, goal).")
            found = (journey_in(where, study.get(RoomChanges), *ends) for ends in value)
            study = study.having(Journeys(tuple(found)))
        elif name == "targets":
            study = study.having(targets_of(value))
        else:
            study = study.having(replace(study.get(kind), **{name: value}))
    return study
