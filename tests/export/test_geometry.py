"""Each data, CAD and mesh export, read back by another library."""

import json
import struct
from functools import cache, reduce

import collada
import ezdxf
import made
import model_writers
import numpy as np
import pytest
import shapely
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from sightwalk.core.building import Building, CellMap, ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_map, export_table
from sightwalk.core.export.geometry import write_map, write_points, write_walk
from sightwalk.core.export.provenance import provenance
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.isovist import SightSettings
from sightwalk.core.sources import open_building
from sightwalk.core.study.looks import MapStyle, Pins
from sightwalk.core.study.state import Study

FAR = (5_000_000.3, 400_000.7)
ROOMS = np.concatenate(made.two_rooms())
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
X_UP = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])
FLOOR = np.array([(0, 0, 0.01), (8, 4, 0.01)])


def map_of(building, spacing=0.5):
    grid = building.grid(spacing)
    return CellMap(grid, {"area": grid.points[:, 0] - building.bounds[0, 0]})


@cache
def rooms():
    return made.building(made.two_rooms())


def read_dxf(path):
    document = ezdxf.readfile(path)
    audit = document.audit()
    assert not audit.errors and not audit.fixes
    return document


def hatch_corners(hatches):
    return np.array(
        [
            hatch.ocs().to_wcs((x, y, hatch.dxf.elevation.z))
            for hatch in hatches
            for loop in hatch.paths
            for x, y, _ in loop.vertices
        ]
    )


def dae_triangles(path):
    """In double precision, which pycollada's own transforms are not."""
    document = collada.Collada(str(path))
    return document, np.concatenate(
        [
            primitive.vertex[primitive.vertex_index].astype(float) + node.matrix[:3, 3]
            for node in document.scene.nodes
            for use in node.children
            for primitive in use.geometry.primitives
        ]
    )


def glb_triangles(path):
    return trimesh.load(path).to_geometry().triangles


def box_of(points):
    points = np.reshape(points, (-1, 3))
    return np.array([points.min(axis=0), points.max(axis=0)])


def source(kind, folder):
    """A building; the floor in its file and in glTF; and the unit and axis to declare."""
    if kind == "y-up centimetres":
        made.write_obj(folder / "a.obj", [ROOMS @ Y_UP * 100])
        return open_building(folder / "a.obj"), FLOOR @ Y_UP * 100, FLOOR @ Y_UP, 0.01, "Y_UP"
    if kind == "x up":
        (folder / "a.dae").write_bytes(model_writers.dae(ROOMS @ X_UP, up="X_UP"))
        return open_building(folder / "a.dae"), FLOOR @ X_UP, FLOOR @ Y_UP, 1, "X_UP"
    if kind == "far":
        floor = made.moved(FLOOR, 0, FAR)
        return made.building(made.two_rooms(), 0, FAR), floor, floor @ Y_UP, 1, "Z_UP"
    stated, floor = {"inches": 0.0254, "inches called mm": 0.001}[kind], FLOOR / 0.0254
    scene = Scene("a", (Part("a", ROOMS / 0.0254),), stated, "z")
    return Building(scene, ImportSettings()), floor, floor @ Y_UP * stated, stated, "Z_UP"


@pytest.mark.parametrize("kind", ["y-up centimetres", "x up", "far", "inches", "inches called mm"])
def test_exports_land_on_the_source(kind, tmp_path):
    building, floor, in_gltf, unit, up = source(kind, tmp_path)
    for extension in ("dxf", "dae", "glb"):
        write_map(tmp_path / f"map.{extension}", building, map_of(building), "area")
    close = {"rtol": 0, "atol": 1e-3 / building.metres_per_unit}
    drawing = read_dxf(tmp_path / "map.dxf")
    assert drawing.units == {1: 6, 0.01: 5, 0.001: 4, 0.0254: 1}[unit]
    cells = drawing.modelspace().query("HATCH[layer=='SIGHTWALK-CELLS-0']")
    assert_allclose(box_of(hatch_corners(cells)), box_of(floor), **close)
    document, triangles = dae_triangles(tmp_path / "map.dae")
    assert (document.assetInfo.unitmeter, document.assetInfo.upaxis) == (unit, up)
    assert_allclose(box_of(triangles), box_of(floor), **close)
    triangles = glb_triangles(tmp_path / "map.glb")
    assert_allclose(box_of(triangles), box_of(in_gltf), rtol=0, atol=1e-3)
    assert (trimesh.triangles.cross(triangles)[:, 1] > 0).all()


def test_a_mesh_follows_ramps_and_stairs(tmp_path):
    ramp = np.array([[(1, 3, 0), (7, 3, 0.9), (7, 5, 0.9)], [(1, 3, 0), (7, 5, 0.9), (1, 5, 0)]])
    solids = [*made.straight_stair(), ramp]
    building = made.building(solids)
    write_map(tmp_path / "map.dae", building, map_of(building), "area")
    middles = dae_triangles(tmp_path / "map.dae")[1].mean(axis=1)
    x, y, z = middles.T
    on_ramp = (x > 1.5) & (x < 6.5) & (y > 3.3) & (z < 2)
    on_stair = (x > 2) & (x < 5.5) & (y < 0.7) & (z < 2.9)
    assert on_ramp.sum() > 20 and len(np.unique(z[on_stair].round(2))) == 14
    assert_allclose(z[on_ramp], 0.15 * (x[on_ramp] - 1) + 0.01, atol=4e-3)
    assert_allclose(z[on_stair], 0.2 * np.ceil((x[on_stair] - 2) / 0.25) + 0.01, atol=1e-3)


def test_cells_stop_at_a_thin_slanting_wall_and_keep_their_values(tmp_path):
    wall = made.prism([(3, 0), (3.004, 0), (4.304, 3), (4.3, 3)], 0, 3)
    building = made.building([*made.shell(8, 4), wall])
    cell_map = map_of(building)
    cell_map.layers["area"][3] = np.nan
    write_map(tmp_path / "map.geojson", building, cell_map, "area")
    tree = json.loads((tmp_path / "map.geojson").read_text(), parse_constant=pytest.fail)
    shapes = shapely.get_parts(shapely.from_geojson((tmp_path / "map.geojson").read_text()))
    assert shapely.is_valid(shapes).all() and "metres" in tree["note"]
    assert shapely.intersects_xy(shapes, cell_map.grid.points[:, :2]).all()
    assert not shapely.intersects(shapes, shapely.LineString([(3.002, 0), (4.289, 2.97)])).any()
    assert shapely.area(shapes).sum() == pytest.approx(32, abs=0.15)
    values = [feature["properties"]["area"] for feature in tree["features"]]
    assert values[3] is None
    assert_array_equal(np.array(values, float), cell_map.layers["area"])


def test_colours_and_provenance(tmp_path):
    cell_map, style = map_of(rooms()), MapStyle("gray", (("area", 3.0, 3.1),))
    for extension in ("dxf", "dae", "glb", "npz", "geojson"):
        write_map(tmp_path / f"m.{extension}", rooms(), cell_map, "area", 0, style)
    drawing, document = read_dxf(tmp_path / "m.dxf"), dae_triangles(tmp_path / "m.dae")[0]
    dark, light = drawing.modelspace().query("HATCH[layer=='SIGHTWALK-CELLS-0']")
    assert (dark.rgb, light.rgb) == ((51,) * 3, (255,) * 3)
    assert hatch_corners([dark])[:, 0].max() == hatch_corners([light])[:, 0].min() == 3
    assert_allclose([each.effect.diffuse[0] for each in document.materials], [0.2, 1])
    glb = (tmp_path / "m.glb").read_bytes()
    records = [
        json.loads("".join(value for _, value in drawing.header.custom_vars)),
        json.loads(document.assetInfo.contributors[0].comments),
        json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["asset"]["extras"],
        json.loads(np.load(tmp_path / "m.npz")["provenance"].item()),
        json.loads((tmp_path / "m.geojson").read_text())["provenance"],
    ]
    assert [record["version"] for record in records] == [provenance()["version"]] * 5


def test_walks_and_viewpoints(tmp_path):
    building = made.building(made.shell(8, 4))
    points = np.array([(1, 1, 0), (2, 1, 0), (3, 2, 0.0)])
    table = {**dict(zip("xyz", points.T, strict=True)), "surprise": np.array([np.nan, 1, 2])}
    for extension in ("dxf", "geojson"):
        write_walk(tmp_path / f"walk.{extension}", building, table)
        write_points(tmp_path / f"points.{extension}", building, table)
    line, *steps = shapely.from_geojson((tmp_path / "walk.geojson").read_text()).geoms
    seen_from = shapely.from_geojson((tmp_path / "points.geojson").read_text())
    for shapes in (line, steps, seen_from):
        assert_array_equal(shapely.get_coordinates(shapes), points[:, :2])
    (walk,) = read_dxf(tmp_path / "walk.dxf").modelspace().query("POLYLINE")
    assert_allclose(list(walk.points()), points + np.array([0, 0, 0.02]))
    outlines = read_dxf(tmp_path / "points.dxf").modelspace().query("LWPOLYLINE")
    assert_allclose([shapely.Polygon(each.get_points("xy")).area for each in outlines], [32] * 3)


def test_any_table_is_an_npz_without_pickles(tmp_path):
    table = {"file": np.array(["é", "建"], object), "provenance": np.array([1.5, np.nan])}
    write_points(tmp_path / "t.NPZ", None, table)
    with np.load(tmp_path / "t.NPZ", allow_pickle=False) as arrays:
        for name, column in table.items():
            assert_array_equal(arrays[name], column)


def test_a_refused_export_keeps_the_earlier_file(tmp_path):
    (path := tmp_path / "map.dxf").write_text("earlier")
    with pytest.raises(InputError, match="has no drift"):
        write_map(path, rooms(), map_of(rooms()), "drift")
    with pytest.raises(InputError, match="no x, y and z"):
        write_points(path, rooms(), {"a": np.ones(2)})
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_drawing_that_misnames_its_inches_is_overlaid_flat(tmp_path):
    plan = ezdxf.new(units=4)
    plan.modelspace().add_lwpolyline([(0, 0), (400, 0), (400, 200), (0, 200)], close=True)
    plan.saveas(tmp_path / "plan.dxf")
    building = open_building(tmp_path / "plan.dxf", ImportSettings(scale=0.0254))
    write_map(tmp_path / "map.dxf", building, map_of(building), "area")
    drawing = read_dxf(tmp_path / "map.dxf")
    corners = hatch_corners(drawing.modelspace().query("HATCH[layer=='SIGHTWALK-CELLS-0']"))
    assert drawing.units == 4 and not corners[:, 2].any()
    assert_allclose(box_of(corners), [(0, 0, 0), (400, 200, 0)], atol=1)


def filled(hatch):
    """By the odd-parity rule, as a CAD program fills it."""
    loops = [shapely.Polygon([corner[:2] for corner in loop.vertices]) for loop in hatch.paths]
    return reduce(shapely.symmetric_difference, shapely.make_valid(loops))


@pytest.mark.parametrize("turn", [0, 27])
def test_hatches_cells_and_triangles_cover_the_same_floor(turn, tmp_path):
    """Random values give holes and areas that touch at a corner."""
    wall = made.prism([(3, 0), (3.004, 0), (4.304, 3), (4.3, 3)], 0, 3)
    building = made.building([*made.shell(8, 4), wall, made.box(6, 6.13, 2, 2.13, 0, 3)], turn)
    grid = building.grid(0.3)
    values = (np.random.default_rng(0).random(len(grid.points)) < 0.7) * 1.0
    cell_map = CellMap(grid, {"area": values, '50% "of"\nit': values})
    for extension in ("dxf", "geojson", "dae"):
        write_map(tmp_path / f"m.{extension}", building, cell_map, "area")
    cells = shapely.get_parts(shapely.from_geojson((tmp_path / "m.geojson").read_text()))
    hatches = read_dxf(tmp_path / "m.dxf").modelspace().query("HATCH[layer=='SIGHTWALK-CELLS-0']")
    assert shapely.is_valid(cells).all()
    for value, hatch in zip((0, 1), hatches, strict=True):
        assert (filled(hatch) ^ shapely.union_all(cells[values == value])).area < 1e-5
    triangles = shapely.polygons(dae_triangles(tmp_path / "m.dae")[1][:, :, :2])
    assert shapely.area(triangles).sum() == pytest.approx(shapely.area(cells).sum(), abs=1e-4)
    walls = shapely.multilinestrings(building.plan(0).lines)
    assert not shapely.intersects(shapely.buffer(cells, -3e-4), walls).any()


def test_exported_isovists_keep_to_the_range_and_the_field_of_view(tmp_path):
    building, sight = (
        made.building(made.shell(8, 4)),
        SightSettings(sight_range=1, field_of_view=90),
    )
    table = {"x": np.array([4.0]), "y": np.array([2.0]), "z": np.zeros(1)}
    export_table(tmp_path / "points.dxf", table, building, sight)
    study = Study().having(sight).having(Pins(((4.0, 2.0, 0.0),)))
    export_map(tmp_path / "map.dxf", building, map_of(building), "area", study=study)
    for name in ("points.dxf", "map.dxf"):
        (outline,) = read_dxf(tmp_path / name).modelspace().query("LWPOLYLINE")
        assert shapely.Polygon(outline.get_points("xy")).area == pytest.approx(np.pi / 4, rel=0.01)
