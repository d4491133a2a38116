"""Rhino files. The library stores no render meshes, so these are as "Save Small" leaves them."""

import numpy as np
import pytest
import rhino3dm as r

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene, rhino
from sightwalk.core.formats.rhino_shapes import _curved_face, _flat_face, surfaces

P = r.Point3d


def area(triangles):
    sides = triangles[:, 1:] - triangles[:, :1]
    return np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2


def ring(*corners):
    return r.PolylineCurve([P(x, y, 0) for x, y in (*corners, corners[0])])


def box():
    return r.Brep.CreateFromBox(r.Box(r.BoundingBox(0, 0, 0, 1, 2, 3)))


def on_layer(file, name, parent=None, **settings):
    layer, attributes = r.Layer(), r.ObjectAttributes()
    for key, value in {"Name": name, **settings}.items():
        setattr(layer, key, value)
    if parent is not None:
        layer.ParentLayerId = file.Layers.FindIndex(parent.LayerIndex).Id
    attributes.LayerIndex = len(file.Layers)
    file.Layers.Add(layer)
    return attributes


@pytest.fixture
def file():
    made = r.File3dm()
    on_layer(made, "Default")
    return made


def saved(file, folder):
    (path := folder / "модель.3dm").write_bytes(bytes(file.ToByteArray()))
    return path


def test_surfaces_with_no_stored_mesh_have_their_true_area():
    room = r.Extrusion.Create(ring((0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)), 3, True)
    court = r.Extrusion.Create(ring((0, 0), (6, 0), (6, 6), (0, 6)), 3, True)
    court.AddInnerProfile(ring((2, 2), (2, 4), (4, 4), (4, 2)))
    column = r.Brep.CreateFromCylinder(r.Cylinder(r.Circle(2), 3), True, True)
    dome = r.Sphere(P(0, 0, 0), 2)
    for shape, expected in (
        (box(), 22),
        (room, 2 * 12 + 16 * 3),
        (court, 2 * 32 + 32 * 3),
        (column, 20 * np.pi),
        (dome.ToBrep(), 16 * np.pi),
        (dome.ToNurbsSurface(), 16 * np.pi),
    ):
        assert area(np.concatenate(surfaces(shape))) == pytest.approx(expected, rel=0.02)


def test_a_mesh_keeps_concave_quads_and_its_digits_far_from_the_origin(file, tmp_path):
    mesh = r.Mesh()
    mesh.Vertices.UseDoublePrecisionVertices = True
    for x, y in (0, 0), (1, 1), (2, 0), (1, 3):
        mesh.Vertices.Add(P(5e6 + 0.001 + x, y, y))
    mesh.Faces.AddFace(0, 1, 2, 3)
    mesh.Faces.AddFace(0, 1, 2)
    file.Objects.AddMesh(mesh)
    (part,) = rhino.parse(saved(file, tmp_path)).parts
    assert area(part.triangles) == pytest.approx(3 * np.sqrt(2))
    assert part.triangles[..., 0].min() == pytest.approx(5e6 + 0.001, abs=1e-6)


def test_blocks_layers_materials_and_units(file, tmp_path):
    glass = r.Material()
    glass.Name, glass.Transparency = "Clear", 0.75
    file.Settings.ModelUnitSystem = r.UnitSystem.Feet
    file.Materials.Add(glass)
    panes = on_layer(file, "Panes", on_layer(file, "Shell"), RenderMaterialIndex=0)
    file.Objects.AddBrep(box(), panes)
    file.Objects.AddBrep(box(), on_layer(file, "Sheds", on_layer(file, "Old", IsVisible=False)))
    index = file.InstanceDefinitions.Add(
        "Door", "", "", "", P(0, 0, 0), (box(),), (r.ObjectAttributes(),)
    )
    block = file.InstanceDefinitions.FindIndex(index).Id
    use = r.InstanceReferenceGeometry(block, r.Transform.Translation(10, 0, 0))
    file.Objects.Add(use, on_layer(file, "Joinery"))
    file.Objects.AddLine(P(0, 0, 0), P(1, 0, 0))
    scene = read_scene(saved(file, tmp_path))
    assert (scene.metres_per_unit, scene.up, scene.notes) == (0.3048, "z", ())
    parts = {part.layer: part for part in scene.parts}
    assert {layer: (part.material, part.opacity, part.hidden) for layer, part in parts.items()} == {
        "Shell / Panes": ("Clear", 0.25, False),
        "Old / Sheds": ("", 1, True),
        "Joinery": ("", 1, False),
    }
    assert (parts["Joinery"].name, parts["Joinery"].triangles[..., 0].min()) == ("Door", 10)


def test_curves_alone_are_a_drawing(file, tmp_path):
    file.Objects.AddCurve(ring((0, 0), (4, 0), (4, 3)), on_layer(file, "Walls"))
    file.Objects.AddCircle(r.Circle(2), on_layer(file, "Columns"))
    file.Objects.AddTextDot("Hall", P(1, 2, 0))
    file.Objects.AddText(
        "Plan", r.Plane.WorldXY, 0.5, "Arial", False, False, r.TextJustification.Left
    )
    scene = rhino.parse(saved(file, tmp_path))
    assert scene.is_drawing
    lengths = {p.layer: np.linalg.norm(np.diff(p.lines, axis=1), axis=2).sum() for p in scene.parts}
    assert lengths == pytest.approx({"Walls": 12, "Columns": 4 * np.pi}, rel=1e-3)
    assert {(c.text, c.x, c.y) for c in scene.captions} == {("Hall", 1, 2), ("Plan", 0, 0)}


def test_dashes_and_hatches_keep_their_kind(file, tmp_path):
    dashes = r.Linetype()
    dashes.Name = "Above"
    dashes.AppendSegment(2, True)
    dashes.AppendSegment(1, False)
    file.Linetypes.Add(dashes)
    file.Objects.AddCurve(ring((0, 0), (4, 0), (4, 3)), on_layer(file, "Beams", LinetypeIndex=0))
    patch = r.Brep.CreateTrimmedPlane(r.Plane.WorldXY, ring((0, 0), (4, 0), (4, 3)))
    file.Objects.AddHatch(r.Hatch.CreateFromBrep(patch, 0, 0, 0, 1, P(0, 0, 0)))
    scene = rhino.parse(saved(file, tmp_path))
    assert {(part.kind, len(part.lines)) for part in scene.parts} == {("dashed", 3), ("fill", 3)}


def test_bad_files_say_what_is_wrong(file, tmp_path):
    blank = saved(file, tmp_path).read_bytes()
    for _ in range(20):
        file.Objects.AddBrep(box())
    whole = (path := saved(file, tmp_path)).read_bytes()
    for data, words in (
        (b"", "empty"),
        (b"<html>", "not in the Rhino"),
        (blank, "no surfaces or curves"),
        (whole[: len(whole) // 2], "cut short"),
    ):
        path.write_bytes(data)
        with pytest.raises(InputError, match=words):
            read_scene(path)


def test_our_triangles_cover_what_rhinos_own_meshes_do(shared):
    file = r.File3dm.Read(str(shared / "buildings/family_3dm/single_family.3dm"))
    breps = [each.Geometry for each in file.Objects if isinstance(each.Geometry, r.Brep)]
    assert len(breps) == 13
    for brep in breps:
        for face, stored in zip(brep.Faces, surfaces(brep), strict=True):
            for ours in [_curved_face, _flat_face][: 1 + face.IsPlanar()]:
                assert area(ours(face)) == pytest.approx(area(stored), rel=0.02)
