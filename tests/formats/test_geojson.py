import json

import numpy as np
import pytest
import shapely
from pytest import approx

import sightwalk as sw
from sightwalk.core.batch.inputs import find_sources
from sightwalk.core.errors import InputError
from sightwalk.core.formats import geojson, read_scene
from sightwalk.core.study.state import Study

AT_45_NORTH = np.array([78_847, 111_132])
"""Metres in a degree of longitude and of latitude, from published tables."""
BLOCKS = [shapely.box(x, y, x + 12, y + 10) for x in (0, 18) for y in (0, 16)]


def collection(shapes, move=lambda xy: xy, tags=None, **members):
    geometries = shapely.to_geojson(shapely.transform(shapes, move))
    features = [
        {"type": "Feature", "geometry": json.loads(each), "properties": own}
        for each, own in zip(geometries, tags or [None] * len(shapes), strict=True)
    ]
    return {"type": "FeatureCollection", "features": features, **members}


def written(folder, document, name="town.geojson", encoding="utf-8"):
    (path := folder / name).write_text(json.dumps(document, ensure_ascii=False), encoding)
    return path


def named(crs):
    return {"type": "name", "properties": {"name": crs}}


def size_of(scene):
    return np.ptp(np.concatenate([part.lines for part in scene.parts]).reshape(-1, 2), axis=0)


def degrees(xy):
    return xy / AT_45_NORTH + (7.3, 45)


def across_the_date_line(xy):
    points = xy / AT_45_NORTH + (179.9998, -45)
    return points - (points > 180) * 360


PLACINGS = {
    "degrees": (degrees, {}),
    "degrees, named": (degrees, {"crs": named("urn:ogc:def:crs:OGC:1.3:CRS84")}),
    "local": (lambda xy: xy, {}),
    "grid": (lambda xy: xy + np.array([530_000, 184_000]), {"crs": named("EPSG:27700")}),
    "mercator": (lambda xy: xy * 2**0.5 + (8e5, 5_621_521), {"crs": named("EPSG:3857")}),
}


@pytest.mark.parametrize(("move", "members"), [*PLACINGS.values(), (across_the_date_line, {})])
def test_lengths_are_true_in_any_coordinates(tmp_path, move, members):
    scene = read_scene(written(tmp_path, collection(BLOCKS, move, **members)))
    assert size_of(scene) == approx([30, 26], rel=1e-3)


@pytest.mark.parametrize("placing", PLACINGS)
def test_the_streets_are_mapped_and_exported_onto_the_source(tmp_path, placing):
    move, members = PLACINGS[placing]
    town = sw.open_building(written(tmp_path, collection(BLOCKS, move, **members)))
    assert town.regions == approx([30 * 26 - 4 * 12.2 * 10.2], rel=0.03)
    assert not town.doubts
    sw.export(tmp_path / "map.geojson", sw.map_of(town, "area", spacing=1))
    text = (tmp_path / "map.geojson").read_text()
    cells = shapely.union_all(shapely.from_geojson(text))
    streets = shapely.transform(shapely.box(0, 0, 30, 26) - shapely.union_all(BLOCKS), move)
    assert cells.symmetric_difference(streets).area < 0.05 * streets.area
    if placing in ("grid", "mercator"):
        assert json.loads(text)["crs"] == members["crs"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_every_kind_of_line_is_a_wall(tmp_path, encoding):
    shapes = [
        shapely.box(0, 0, 10, 10) - shapely.box(4, 4, 6, 6),
        shapely.MultiPolygon([shapely.box(20, 0, 21, 1), shapely.box(22, 0, 23, 1)]),
        shapely.GeometryCollection([shapely.Point(1, 1), shapely.LineString([(0, 0), (3, 4)])]),
        shapely.MultiLineString([[(0, 0), (0, 1)], [(5, 5), (5, 7)]]),
    ]
    document = collection(
        shapes, tags=[{"name": "Café", "height": 9}, None, {}, {"Layer": "Glass"}]
    )
    unclosed = {"type": "Polygon", "coordinates": [[[30, 0, 5], [33, 0, 5], [33, 4]]]}
    document["features"] += [{"type": "Feature", "geometry": each} for each in (None, unclosed)]
    scene = read_scene(written(tmp_path, document, "town.JSON", encoding))
    lengths = {part.layer: shapely.length(shapely.linestrings(part.lines)) for part in scene.parts}
    assert {k: v.sum() for k, v in lengths.items()} == {"Outlines": 68, "Lines": 5, "Glass": 3}
    assert "Heights are not used" in scene.notes[-1]


def test_roads_and_parks_beside_buildings_block_nothing(tmp_path):
    others = [shapely.LineString([(15, -5), (15, 40)]), shapely.box(13, 11, 17, 15)]
    tags = [{"building": "yes"}] * 4 + [{"highway": "residential"}, {"leisure": "park"}]
    town = sw.open_building(written(tmp_path, collection(BLOCKS + others, degrees, tags)))
    assert town.regions == approx([30 * 26 - 4 * 12.2 * 10.2], rel=0.03)


def test_one_outline_is_a_room(tmp_path):
    room = sw.open_building(written(tmp_path, json.loads(shapely.to_geojson(BLOCKS[0]))))
    assert room.regions == approx([11.6 * 9.6], rel=0.02)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("<html>", "not in the GeoJSON format"),
        ('{"theme": "dark"}', "not in the GeoJSON format"),
        ('{"type": "FeatureCollection", "features": [{"type"', "cut short"),
        ("[" * 100_000, "cut short"),
        ('{"type": "Point", "coordinates": [1, 2]}', "no polygons or lines"),
        ('{"type": "LineString", "coordinates": [[0, 0], [NaN, 1]]}', "not numbers"),
        ('{"type": "Polygon", "coordinates": [[0, 0], [1, 1]]}', "could not be read"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_for_its_cause(tmp_path, text, cause):
    (path := tmp_path / "town.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_scene(path)


def test_too_many_points_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(geojson, "MOST_POINTS", 10)
    with pytest.raises(InputError, match="limit"):
        read_scene(written(tmp_path, collection(BLOCKS)))


def test_a_batch_takes_no_other_json_for_a_plan(tmp_path):
    town = written(tmp_path, collection(BLOCKS), "town.json")
    written(tmp_path, {"theme": "dark"}, "settings.json")
    sw.export(tmp_path / "map.geojson", sw.map_of(sw.open_building(town), "area", spacing=2))
    assert find_sources([tmp_path], False, lambda _: False) == [str(town)]


def test_a_study_keeps_its_place_on_the_map(tmp_path):
    scene = read_scene(written(tmp_path, collection(BLOCKS, degrees)))
    sw.save_study(tmp_path / "town.sightwalk", Study("town.geojson", scene))
    assert sw.open_building(tmp_path / "town.sightwalk").scene.georeference == scene.georeference
