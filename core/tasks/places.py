"""What is seen from given points."""

import math
from typing import Any

import shapely
from numpy.typing import ArrayLike
from PIL import Image

from sightwalk.core import along as walked
from sightwalk.core import analyses
from sightwalk.core.arrays import Array, Results, Table, settings_in
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.visibility import (
    GRAPH_ERRORS,
    GRAPH_MEASURES,
    GraphSettings,
    graph_measures,
)
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise import explaining
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_walk
from sightwalk.core.surprise.settings import Seed, Spacing
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.tasks.keywords import check_chosen, needs_of, standing, study_with
from sightwalk.core.views import renderer_of


def isovist(building: Building, point: ArrayLike, **settings: Any) -> shapely.Polygon:
    """All that is seen from a point, in metres. Arcs are drawn in chords of 1° at most.

    >>> round(sw.isovist(house, (2, 2), sight_range=1).area, 2)
    3.14
    """
    sight = study_with(building, [SightSettings], settings).get(SightSettings)
    return shapely.Polygon(sight_of(building).isovist(standing(building, point), sight).polygon)


def measure(
    building: Building, points: ArrayLike, *layers: str, along: bool = False, **settings: Any
) -> Table:
    """A table of `layers` other than surprise at points in metres; by default, every flat measure.

    A graph joins just these points. With `along`, the eye faces the way that they go, and the layer
    "area_seen" gives the m² that have been seen up to each.

    >>> table = sw.measure(house, house.grid(1.0).points, "area", "volume", "integration")
    """
    layers, places = layers or ALL_MEASURES, standing(building, points)
    is_summed = along and "area_seen" in layers
    asked = ("area" if is_summed and name == "area_seen" else name for name in layers)
    kinds = [kind for kind in needs_of(asked) if kind is not Spacing]
    study = study_with(building, kinds, settings)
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
        check_chosen(name, study)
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
    (place,), turn, tilt = standing(building, point), math.radians(heading), math.radians(pitch)
    return Image.fromarray(renderer_of(building).first_person(place, turn, tilt, size))
