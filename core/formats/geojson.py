"""Footprints and walls from GeoJSON, in longitude and latitude or on a survey grid."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.linework import MOST_POINTS
from sightwalk.core.formats.model_files import check_file, damaged, parsing, wrong_type
from sightwalk.core.formats.scene import Georeference, Part, Scene

MOST_MEGABYTES = 100
_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669438  # of WGS 84
_LINE_DEPTHS = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}
_WEB_MERCATOR = re.compile(r":(3857|900913|102100)$")
_LONGEST_SIDE = 0.002
"""In degrees this is 200 m, and in metres 2 mm, so a plan's usual side tells the two apart."""
_HEIGHTS = {"height", "building:height", "building:levels", "levels", "elevation"}

Feature = tuple[dict[str, Any], dict[str, Any]]
"""A single geometry, and its properties."""


def read(path: Path) -> Scene:
    document = _document(path)
    with parsing(path):
        features = [each for each in _features(document, {}) if each[0]["type"] in _LINE_DEPTHS]
        has_buildings = any(_is_building(tags) for _, tags in features)
        groups: dict[tuple[str, bool], list[Array]] = {}
        for geometry, tags in features:
            lines = _lines(geometry["coordinates"], _LINE_DEPTHS[geometry["type"]])
            is_area = "Polygon" in geometry["type"]
            group = groups.setdefault(_layer(tags, is_area, has_buildings), [])
            group += [_segments(line, is_area) for line in lines if len(line)]
        crs = str(((document.get("crs") or {}).get("properties") or {}).get("name") or "")
    layers = {key: np.concatenate(own) for key, own in groups.items() if sum(map(len, own))}
    if not layers:
        raise InputError(
            f"{path.name} has no polygons or lines. Export the buildings' outlines, not points."
        )
    every = np.concatenate(list(layers.values()))
    if len(every) > MOST_POINTS:
        raise InputError(
            f"{path.name} has over {MOST_POINTS:,} points, which is the limit. Export less of it."
        )
    if not np.isfinite(every).all():
        raise damaged(path, "some coordinates are not numbers")
    solid = [own for (_, hidden), own in layers.items() if not hidden]
    place, note = _georeference(np.concatenate(solid or [every]), crs)
    parts = tuple(
        Part(layer, lines=place.to_local(own), layer=layer, hidden=hidden)
        for (layer, hidden), own in layers.items()
    )
    notes = [note]
    if any(_HEIGHTS.intersection(key.lower() for key in tags) for _, tags in features):
        notes.append("Heights are not used: every outline is a wall that blocks sight.")
    return Scene(
        path.stem,
        parts,
        1.0,
        notes=tuple(notes),
        is_all_walls=True,
        is_footprints=any("Polygon" in geometry["type"] for geometry, _ in features),
        georeference=place,
    )


def is_other_json(path: Path) -> bool:
    """Whether it is JSON that holds no plan, such as a program's settings or an exported map."""
    if path.suffix.lower() not in (".json", ".geojson"):
        return False
    try:
        start = check_file(path).replace(b"\0", b"")
    except InputError:
        return path.suffix.lower() == ".json"
    if b',"provenance":{' in start:
        return True
    return path.suffix.lower() == ".json" and not re.search(rb'"(features|coordinates)"', start)


def _document(path: Path) -> dict[str, Any]:
    check_file(path, MOST_MEGABYTES * 10**6)
    data = read_bytes(path)
    text = data.decode(json.detect_encoding(data), "replace")
    if not text.lstrip().startswith(("{", "[")):
        raise wrong_type(path, "GeoJSON")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(path, f"its JSON does not parse ({error})") from None
    if isinstance(document, list):
        document = {"type": "FeatureCollection", "features": document}
    kinds = ("FeatureCollection", "Feature", "GeometryCollection", "Point", "MultiPoint")
    if document.get("type") not in (*kinds, *_LINE_DEPTHS):
        raise wrong_type(path, "GeoJSON")
    return document


def _features(node: dict[str, Any] | None, tags: dict[str, Any]) -> Iterator[Feature]:
    if node is None:
        return
    if node["type"] == "Feature":
        yield from _features(node.get("geometry"), dict(node.get("properties") or {}))
    elif node["type"].endswith("Collection"):
        for member in node["features" if node["type"] == "FeatureCollection" else "geometries"]:
            yield from _features(member, tags)
    else:
        yield node, tags


def _lines(coordinates: list[Any], depth: int) -> list[Any]:
    if not depth:
        return [coordinates]
    return [line for member in coordinates for line in _lines(member, depth - 1)]


def _segments(line: list[Any], is_ring: bool) -> Array:
    points = np.array([(x, y) for x, y, *_ in line + line[:1] * is_ring], float)
    pairs = np.stack([points[:-1], points[1:]], axis=1)
    return pairs[(pairs[:, 0] != pairs[:, 1]).any(axis=1)]


def _is_building(tags: dict[str, Any]) -> bool:
    return tags.get("building") not in (None, "", "no")


def _layer(tags: dict[str, Any], is_area: bool, has_buildings: bool) -> tuple[str, bool]:
    """Its name, and whether it is hidden: OpenStreetMap holds roads and parks beside buildings."""
    if has_buildings:
        if tags.get("building") in ("roof", "carport"):
            return "Canopies", True
        if _is_building(tags):
            return "Buildings", False
        is_wall = tags.get("barrier") in ("wall", "city_wall")
        return ("Walls", False) if is_wall else ("Not buildings", True)
    named = str(tags.get("layer") or tags.get("Layer") or "")
    # In OpenStreetMap, a layer is a number that says what passes over what.
    return named if named.strip("-0123456789") else ("Outlines" if is_area else "Lines"), False


def _georeference(lines: Array, crs: str) -> tuple[Georeference, str]:
    x, y = np.quantile(lines[:, 0], 0.5, axis=0, method="lower").tolist()
    side = np.median(shapely.length(shapely.linestrings(lines)))
    is_small = np.ptp(lines.reshape(-1, 2), axis=0).max() < 0.5 or side < _LONGEST_SIDE
    if is_small and (np.abs(lines) <= (360, 90)).all():
        # A round origin, so that two designs for one site share it.
        x, y = round(x, 2), round(y, 2)
        bulge = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(y)) ** 2
        across = math.radians(_RADIUS) / math.sqrt(bulge)
        metres = across * math.cos(math.radians(y)), across * (1 - _ECCENTRICITY_SQUARED) / bulge
        return Georeference("", (x, y), metres, in_degrees=True), (
            f"Its degrees are turned into metres east and north of longitude {x:g}, latitude {y:g}."
        )
    if _WEB_MERCATOR.search(crs) and abs(y) < 4 * _RADIUS:
        x, y = round(x, -3), round(y, -3)
        true = 1 / math.cosh(y / _RADIUS)
        return Georeference(crs, (x, y), (true, true)), (
            f"Web Mercator stretches lengths, so they are multiplied by {true:.3f}, and measured "
            f"from ({x:.0f}, {y:.0f})."
        )
    return Georeference(crs), "Its coordinates are not degrees, and are taken as metres."
