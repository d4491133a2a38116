import numpy as np
import pytest
from model_writers import area, bounds
from numpy.testing import assert_allclose

from sightwalk.core.errors import InputError
from sightwalk.core.formats import ifc, read_scene

api = pytest.importorskip("ifcopenshell.api")
FAR = np.array([5e6, 4e5, 0])


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """In millimetres, at map coordinates."""
    model = api.run("project.create_file")

    def run(action, **arguments):
        return api.run(action, model, **arguments)

    run("root.create_entity", ifc_class="IfcProject")
    run("unit.assign_unit")
    context = run("context.add_context", context_type="Model")
    body = run(
        "context.add_context",
        context_type="Model",
        context_identifier="Body",
        target_view="MODEL_VIEW",
        parent=context,
    )

    def block(kind, name, corner, length, thickness, height):
        product = run("root.create_entity", ifc_class=kind, name=name)
        size = {"length": length, "thickness": thickness, "height": height}
        shape = run("geometry.add_wall_representation", context=body, **size)
        run("geometry.assign_representation", product=product, representation=shape)
        matrix = np.eye(4)
        matrix[:3, 3] = FAR + corner
        run("geometry.edit_object_placement", product=product, matrix=matrix)
        return product, shape

    wall, _ = block("IfcWall", "Wall", (0, 0, 0), 5, 0.2, 3)
    opening, _ = block("IfcOpeningElement", "Hole", (1, -0.1, 1), 1, 0.4, 1)
    run("feature.add_feature", feature=opening, element=wall)
    pane, shape = block("IfcPlate", "Pane", (0, 3, 0), 1, 0.02, 2)
    style = run("style.add_style", name="Clear")
    shading = {"SurfaceColour": {"Red": 0.0, "Green": 0.0, "Blue": 1.0}, "Transparency": 0.75}
    run("style.add_surface_style", style=style, attributes=shading)
    run("style.assign_representation_styles", shape_representation=shape, styles=[style])
    step, _ = block("IfcBuildingElementProxy", "Step", (0, 6, 0), 1, 0.3, 0.2)
    for kind, name, piece in (("IfcCurtainWall", "Front", pane), ("IfcStair", "Stair", step)):
        whole = run("root.create_entity", ifc_class=kind, name=name)
        run("aggregate.assign_object", products=[piece], relating_object=whole)
    # None of these is matter, so the tests find no part for them.
    block("IfcExternalSpatialElement", "Outside", (0, 0, 0), 9, 9, 9)
    void, _ = block("IfcBuildingElementProxy", "Void", (0, 1, 0), 1, 1, 2)
    void.PredefinedType = "PROVISIONFORSPACE"
    for identifier in ("Clearance", "Lighting"):
        volume = run("geometry.add_wall_representation", context=body, length=2, thickness=2)
        volume.RepresentationIdentifier = identifier
        run("geometry.assign_representation", product=wall, representation=volume)
    block("IfcBuildingStorey", "Upper", (0, 0, 3), 5, 7, 3)
    block("IfcBuildingStorey", "Lower", (0, 0, 0), 5, 7, 3)
    block("IfcBuilding", "Neighbour", (20, 0, 0), 5, 7, 3)
    path = tmp_path_factory.mktemp("ifc") / "дом 1.ifc"
    model.write(str(path))
    return path


def test_openings_styles_children_and_map_coordinates(house):
    scene = read_scene(house)
    assert (scene.metres_per_unit, scene.up, scene.notes) == (0.001, "z", ())
    assert [(part.name, part.kind, part.material, part.opacity) for part in scene.parts] == [
        ("Wall", "IfcWall", "", 1),
        ("Front / Pane", "IfcPlate", "Clear", 0.25),
        ("Stair / Step", "IfcStair", "", 1),
        ("Neighbour", "IfcBuilding", "", 1),
    ]
    assert scene.storey_names == ((0, "Lower"), (3000, "Upper"))
    wall = scene.parts[0]
    assert_allclose(bounds(wall) - 1000 * FAR, [(0, 0, 0), (5000, 200, 3000)], atol=1e-3)
    assert area(wall) / 1e6 == pytest.approx(2 * (15 - 1) + 0.2 * (16 + 4))


def test_bad_files(house, tmp_path):
    whole, path = house.read_bytes(), tmp_path / "bad.ifc"
    for data, message in [
        (b"", "empty"),
        (b"<html>", "not in the IFC format"),
        (whole[:-500], "cut short"),
        (whole.replace(b"'IFC4'", b"'IFC9'"), "version of IFC"),
    ]:
        path.write_bytes(data)
        with pytest.raises(InputError, match=message):
            read_scene(path)


def test_the_missing_extra_is_named(house, monkeypatch):
    monkeypatch.setattr(ifc, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"sightwalk\[ifc\]"):
        read_scene(house)
