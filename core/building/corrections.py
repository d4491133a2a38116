"""Changes to `ImportSettings` from what people type and point at."""

import math
import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.regions import (
    ENTRANCE_REACH,
    PLACE_REACH,
    PLACE_RISE,
    WAYPOINT_RISE,
)
from sightwalk.core.building.interpretation.sheets.carrying import carried
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings, Place
from sightwalk.core.errors import InputError
from sightwalk.core.formats.units import metres_per


def parse_numbers(text: str) -> tuple[float, ...]:
    """From "0,2.8", "0, 2.8" or "0; 2,8"."""
    words = re.split(r",?[;\s]+", text.strip().removesuffix("m").strip(" ,;"))
    if len(words) == 1 or "." in text:
        words = re.split(r"[,;\s]+", " ".join(words))
    try:
        return tuple(float(word.replace(",", ".")) for word in words if word)
    except ValueError:
        raise InputError(f'"{text}" is not a list of numbers, such as 0, 2.8.') from None


def parse_length(text: str) -> float:
    """Metres, from "3.5", "3,5 m" or "12 ft"."""
    if re.search(r"[1-9],\d{3}(?!\d)", text) and not text.strip().startswith("0"):
        raise InputError(f'The comma in "{text}" could mean two things. Use a point, or none.')
    found = re.fullmatch(
        r"(\d*\.?\d+(?:e[-+]?\d+)?)\s*([a-z]*)", text.replace(",", ".").strip().lower()
    )
    unit = metres_per(found[2] or "m") if found else None
    if not (found and unit and float(found[1]) > 0):
        raise InputError(f'"{text}" is not a length. Type one such as 3.5 m, 900 mm or 12 ft.')
    return float(found[1]) * unit


def scale_between(start: Sequence[float], end: Sequence[float], metres: float) -> float:
    """Metres per unit, from two points in the file's units and their true distance."""
    if not (units := math.dist(start, end)) > 0:
        raise InputError("The two points are the same. Choose the two ends of a known length.")
    return float(f"{metres / units:.9g}")


def moved(places: tuple[Place, ...], old: Frame, new: Frame) -> tuple[Place, ...]:
    """Places scale with the model. Under another up axis they are on no floor."""
    if old.up != new.up:
        return ()
    points = carried(np.reshape(places, (-1, 3)).astype(float), old, new)
    return tuple((x, y, z) for x, y, z in points.tolist())


def has_places(settings: ImportSettings) -> bool:
    boxes = settings.crop or settings.within
    return bool(settings.floors or boxes or settings.include or settings.exclude or settings.links)


def carried_over(settings: ImportSettings, old: Frame, new: Frame) -> ImportSettings:
    """`settings` whose storeys, crop and regions were chosen in `old`, for use in `new`."""
    if old.up != new.up:
        return replace(
            settings, floors=(), crop=None, within=None, include=(), exclude=(), links=()
        )
    ratio = new.metres_per_unit / old.metres_per_unit
    if settings.crop:
        left, bottom, right, top = (side * ratio for side in settings.crop)
        settings = replace(settings, crop=(left, bottom, right, top))
    if settings.within:
        left, bottom, right, top = (side * ratio for side in settings.within)
        settings = replace(settings, within=(left, bottom, right, top))
    return replace(
        settings,
        floors=tuple(floor * ratio for floor in settings.floors),
        include=moved(settings.include, old, new),
        exclude=moved(settings.exclude, old, new),
        links=tuple((a, b) for a, b in (moved(link, old, new) for link in settings.links)),
    )


def with_link(settings: ImportSettings, start: Place, end: Place) -> ImportSettings:
    if math.dist(start, end) < PLACE_REACH:
        raise InputError("Both ends are at one place. Change storey between the two clicks.")
    a, b = ((round(x, 3), round(y, 3), round(z, 3)) for x, y, z in (start, end))
    return replace(settings, links=(*settings.links, (a, b)))


def with_region_toggled(
    settings: ImportSettings, building: Building, x: float, y: float, storey: int
) -> ImportSettings:
    """The floor at a point of a storey's plan, left out if it is mapped and mapped if not."""
    surface, layout, level = building.surface, building.layout, building.elevation(storey)
    shown = layout.mapped & (building.storey_of(surface.nodes.z) == storey)
    shown |= layout.spare & (np.abs(surface.nodes.z - level) < PLACE_RISE)
    node = surface.nearest(np.array([[x, y, level]]), PLACE_REACH, np.inf, shown)[0]
    if node < 0:
        raise InputError("There is no floor there. Click a region, or the floor that is dotted.")
    is_mapped = layout.mapped[node]
    patch = surface.graph.components(layout.mapped == is_mapped)
    undone, added = ("include", "exclude") if is_mapped else ("exclude", "include")
    earlier = getattr(settings, undone)
    nodes = surface.nearest(np.reshape(earlier, (-1, 3)), PLACE_REACH, PLACE_RISE)
    kept = tuple(
        place
        for place, at in zip(earlier, nodes, strict=True)
        if at < 0 or patch[at] != patch[node]
    )
    if kept != earlier:
        return replace(settings, **{undone: kept})  # type: ignore[arg-type]
    if is_mapped and len(building.regions) == 1:
        raise InputError("This is the only region, so it stays. Drag a box to map less of it.")
    place = tuple(surface.points[node].round(3).tolist())
    return replace(settings, **{added: (*getattr(settings, added), place)})  # type: ignore[arg-type]


def check_places(building: Building) -> None:
    """Refuses a link's end, or a place to include or exclude, that is on no floor."""
    if building.settings.links:
        _ = building.surface
    for x, y, z in building.settings.include + building.settings.exclude:
        if building.surface.nearest(np.array([[x, y, z]]), PLACE_REACH, PLACE_RISE)[0] < 0:
            raise InputError(
                f"There is no floor at ({x:g}, {y:g}, {z:g}) to include or exclude. "
                "Give x, y and the floor's height, in metres."
            )


def sealed_nodes(building: Building, entrances: ArrayLike = ()) -> Array:
    """A mask of the surface nodes with no way in, not even by the (n, 3) `entrances`."""
    surface, layout = building.surface, building.layout
    places = np.reshape(entrances, (-1, 3))
    nodes = surface.nearest(places, ENTRANCE_REACH, WAYPOINT_RISE, layout.mapped)
    return layout.sealed & ~np.isin(surface.pieces, surface.pieces[nodes[nodes >= 0]])


def sealed_floor(building: Building, storey: int, entrances: ArrayLike) -> shapely.Geometry:
    """What of `Plan.sealed` none of the (n, 3) `entrances` leads to."""
    floor = building.plan(storey).sealed
    if floor.is_empty or not np.size(entrances):
        return floor
    return building.floor_raster(storey).outline(sealed_nodes(building, entrances))


def sealed_regions(building: Building, entrances: ArrayLike = ()) -> list[tuple[int, Place]]:
    """The index of each region with no way in, and a place in its midst."""
    sealed = np.flatnonzero(sealed_nodes(building, entrances))
    sealed = sealed[np.argsort(-building.surface.clearance[sealed], kind="stable")]
    regions, first = np.unique(building.layout.label[sealed], return_index=True)
    places = building.surface.points[sealed[first]].round(2).tolist()
    return [(region, (x, y, z)) for region, (x, y, z) in zip(regions.tolist(), places, strict=True)]


def typed(flags: Sequence[str]) -> str:
    """Quoted for this system's command line."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(flags)


def as_flags(settings: ImportSettings) -> list[str]:
    """The command line's words for `settings`."""

    def numbers(*values: float) -> str:
        return ",".join(f"{value:.12g}" for value in values)

    usual_eye = settings.eye_height == ImportSettings().eye_height
    flags = [
        ("scale", settings.scale and numbers(settings.scale)),
        ("up", settings.up),
        ("eye-height", not usual_eye and numbers(settings.eye_height)),
        ("horizon", settings.horizon != ImportSettings().horizon and numbers(settings.horizon)),
        *(("checked", kind) for kind in settings.checked),
        *(("role", f"{pattern}={role}") for pattern, role in settings.roles),
        ("floors", numbers(*settings.floors)),
        *(("plan", f"{name}={numbers(*box)}") for name, *box in settings.plans),
        ("crop", numbers(*settings.crop or ())),
        ("within", numbers(*settings.within or ())),
        *(("include", numbers(*place)) for place in settings.include),
        *(("exclude", numbers(*place)) for place in settings.exclude),
        *(("link", f"{numbers(*a)}:{numbers(*b)}") for a, b in settings.links),
    ]
    switches = {
        "--as-drawn": settings.as_drawn,
        "--outdoors": settings.outdoors,
        "--plain-floors": settings.plain_floors,
        "--streets": settings.streets,
        "--no-streets": settings.streets is False,
    }
    words = [word for flag, value in flags if value for word in (f"--{flag}", str(value))]
    return words + [flag for flag, is_on in switches.items() if is_on]
