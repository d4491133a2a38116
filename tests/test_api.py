"""`import sightwalk`: its names, their examples, what it opens and what its exports record."""

import contextlib
import doctest
import io
import json
import runpy
import subprocess
import sys
from pathlib import Path

import av
import made
import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

import sightwalk as sw
from sightwalk.core import export, layers, work
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.formats import read_scene
from sightwalk.core.maze import curve_search
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings, arrival_map
from sightwalk.core.surprise.after_walk import after_walk_map

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def house(tmp_path, monkeypatch):
    """In a folder with the files that the examples name. What they change is put back."""
    monkeypatch.chdir(tmp_path)
    made.write_obj(tmp_path / "house.obj", made.two_rooms(0.9))
    building = sw.open_building("house.obj")
    sw.save_study("house.sightwalk", Study(scene=building.scene))
    Path("counts.csv").write_text("x,y,count\n1,1,3\n2,2,8\n3,1,5\n3,3,1\n")
    Path("tracks.csv").write_text("subject,t,x,y\nA,0,1,2\nA,5,7,2\n")
    Path("people.csv").write_text("attempt,error_percent\n1,50\n2,30\n3,20\n")
    monkeypatch.setattr(work, "_threads", work.thread_count())
    monkeypatch.setattr(curve_search, "_ROUNDS", ())  # a rough fit is enough here
    monkeypatch.setattr(curve_search, "_SURVEY_SIDES", (4, 3, 3))
    yield building
    ANALYSES.pop("east", None)
    layers.LAYERS.pop("east", None)


def test_importing_loads_nothing_heavy_until_a_name_needs_it():
    code = (
        "import sys, sightwalk\n"
        "assert not {'numpy', 'numba', 'PySide6'} & sys.modules.keys()\n"
        "sightwalk.open_building('sample:savoye'), sightwalk.map_of\n"
        "assert not {'trimesh', 'PySide6'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_reference_is_current_and_has_every_name():
    script = runpy.run_path(str(DOCS / "make_reference.py"))
    assert sorted(" ".join(script["SECTIONS"].values()).split()) == sorted(sw.__all__)
    assert 20 <= len(sw.__all__) <= 40
    page = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert page == script["page"](), "Run docs/make_reference.py"


@pytest.mark.parametrize("name", sw.__all__)
def test_each_name_has_an_example_that_runs(name, house):
    names = {"sw": sw, "house": house, "shapely": shapely, "contextlib": contextlib}
    example = doctest.DocTestParser().get_doctest(getattr(sw, name).__doc__, names, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.IGNORE_EXCEPTION_DETAIL).run(example)
    assert tried and not failed


ROOM, COLUMN = shapely.box(0, 0, 8, 6), shapely.box(3, 2, 5, 4)
SIDES = [shapely.LineString(ROOM.exterior.coords[at : at + 2]) for at in range(4)]


@pytest.mark.parametrize(
    "walls",
    [
        ROOM - COLUMN,
        (ROOM - COLUMN).boundary,
        [*SIDES, COLUMN],
        np.array([ROOM.exterior, shapely.force_3d(COLUMN), None]),
        shapely.GeometryCollection(
            [shapely.MultiLineString(SIDES), shapely.MultiPolygon([COLUMN])]
        ),
    ],
)
def test_shapely_walls_give_a_shapely_isovist(walls):
    seen = sw.isovist(sw.open_building(walls), (1, 3))
    shadow = shapely.Polygon([(3, 2), (7, 0), (8, 0), (8, 6), (7, 6), (3, 4)])
    assert seen.is_valid
    assert seen.symmetric_difference(ROOM - shadow).area < 1e-6


@pytest.mark.parametrize("source", [[], shapely.Point(1, 1), 7, None, ["house.obj"]])
def test_what_holds_no_walls_is_refused(source):
    with pytest.raises(sw.InputError, match=r"[Ww]alls"):
        sw.open_building(source)


def test_a_trimesh_keeps_its_placement_unit_names_and_opacity(house):
    triangles = np.concatenate(made.two_rooms(0.9))
    mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles * 1000))
    expected = sw.isovist(house, (1, 1)).area
    assert sw.isovist(sw.open_building(mesh), (1, 1)).area == pytest.approx(expected)

    mesh.units, scene = "mm", trimesh.Scene()
    pane = trimesh.creation.box(bounds=[(2000, 0, 0), (2020, 3000, 2400)])
    pane.units, pane.visual.face_colors = "mm", (200, 200, 255, 51)
    for name, part in ("Shell", mesh), ("Pane", pane):
        far = trimesh.transformations.translation_matrix((5e9, 0, 0))
        scene.add_geometry(part, geom_name=name, transform=far)
    building = sw.open_building(scene)
    assert {each.name: each.opacity for each in building.scene.parts} == {"Shell": 1, "Pane": 0.2}
    assert building.scene.metres_per_unit == pytest.approx(0.001)
    assert sw.isovist(building, (5e6 + 1, 1)).area == pytest.approx(expected)


def test_text_meshes_keep_every_digit_and_any_name(tmp_path):
    corners = np.array([[5000000.125, 0, 0], [5000001.001, 0, 0], [5000000.125, 1, 0]])
    rows = [" ".join(map(str, each)) for each in corners.tolist()]
    facet = f"facet normal 0 0 1 outer loop vertex {' vertex '.join(rows)} endloop endfacet"
    names = ["faceted_house", "solid vertex", "faceted_house"]
    (tmp_path / "a.stl").write_text("".join(f"solid {n}\n{facet}\nendsolid {n}\n" for n in names))
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    (tmp_path / "a.ply").write_text(
        f"ply\ncomment first\nformat ascii 1.0\nelement vertex 3\n{axes}element face 1\n"
        "property list uchar int vertex_index\nend_header\n" + "\n\n".join([*rows, "3 0 1 2"])
    )
    stl, ply = (read_scene(tmp_path / name).parts for name in ("a.stl", "a.ply"))
    assert [each.name for each in stl] == names
    assert all(np.array_equal(each.triangles, [corners]) for each in (*stl, *ply))


def test_keywords_are_the_settings_of_the_core(house):
    expected = arrival_map(house, MapSettings(0.5, 3, 7), sw.MemorySettings(forget=0.1))
    mapped = sw.map_of(house, spacing=0.5, visitors=3, seed=7, forget=0.1)
    assert np.array_equal(mapped.layers["surprise"], expected.layers["surprise"])
    assert Image.open(io.BytesIO(mapped._repr_png_())).width > 400
    with pytest.raises(sw.InputError, match=r'"visitors".*sight_range'):
        sw.map_of(house, "area", visitors=3)
    with pytest.raises(sw.InputError, match="origin="):
        sw.map_of(house, "step_depth")
    after = sw.map_of(house, "after_surprise", spacing=0.5, waypoints=[(1, 1), (3, 3)])
    why = after.explain(6.1, 3.1)
    (cell,) = np.flatnonzero((after.grid.points == why.point).all(axis=1))
    assert why.values["surprise"] == pytest.approx(after.layers["after_surprise"][cell], abs=1e-5)


def test_measures_along_a_walk_face_its_way():
    room, points = sw.open_building(ROOM), [(2, 3), (1, 3)]
    for along, areas in (False, [36, 42]), (True, [12, 6]):
        table = sw.measure(room, points, "area", along=along, field_of_view=180)
        assert table["area"] == pytest.approx(areas)


def record_of(path):
    if path.endswith(".csv"):
        return json.loads(Path(f"{path}.json").read_text())
    if path.endswith(".mp4"):
        with av.open(path) as movie:
            return json.loads(movie.metadata["comment"])
    with Image.open(path) as image:
        return next(json.loads(each) for each in image.text.values() if each.startswith("{"))


SMALL, AGENT = {"spacing": 0.5, "visitors": 2, "seed": 7}, sw.AgentSettings()
RESULTS = {
    "arrival": lambda house: arrival_map(house, MapSettings(**SMALL)),
    "after": lambda house: after_walk_map(house, sw.random_tour(house, 5, seed=7)),
    "cells": lambda house: sw.map_of(house, **SMALL).table(0),
    "walk": lambda house: sw.walk_surprise(house, sw.random_tour(house, 9, seed=7)[:3]),
    "measures": lambda house: sw.measure(house, sw.random_tour(house, 3, seed=7)),
    "why": lambda house: sw.map_of(house, **SMALL).explain(2, 2),
    "landmarks": lambda house: sw.map_of(house, **SMALL).landmarks(),
    "comparison": lambda house: sw.compare(house, house, **SMALL),
    "scatter": lambda house: sw.correlate(house, "area", "surprise", **SMALL).sample,
    "curves": lambda _: sw.run_experiment(
        sw.twelve_mazes(), AGENT, sw.ExperimentSettings(12, 2, 7)
    ),
    "fits": lambda _: sw.fit_groups(sw.read_people("people.csv"), AGENT, seed=7),
    "run": lambda _: sw.watch_run(sw.open_maze("L"), AGENT, 1, seed=7),
}
KINDS = {"after": "csv", "cells": "csv", "measures": "csv", "why": "png", "run": "mp4"}


@pytest.mark.parametrize("name", RESULTS)
def test_every_export_records_its_seed(name, house):
    result = RESULTS[name](house)
    for kind in KINDS.get(name, "csv png" + " mp4" * (name == "walk")).split():
        settings = {"mp4": {"speed": 10}, "png": {"dpi": 72}}.get(kind, {})
        sw.export(f"out.{kind}", result, house, **settings)
        assert record_of(f"out.{kind}")["seed"] == 7


def test_a_walk_records_its_stride_and_memory_and_no_seed_that_it_lacks(house):
    steps = sw.steps_along(house.route([(1, 1), (3, 3)]), 0.4)
    assert type(steps.max()) is np.float64
    export.export_walk("w.csv", house, sw.walk_surprise(house, steps, sw.MemorySettings(0.2)))
    record = record_of("w.csv")
    assert record["seed"] is None
    assert record["settings"]["walking"]["stride"] == 0.4
    assert record["settings"]["memory"]["forget"] == 0.2
