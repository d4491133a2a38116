"""Rhino's .3dm: a model's surfaces or, if it has only curves, a drawing."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import dist
from pathlib import Path
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats import model_files as checks
from sightwalk.core.formats.assembly import UNPAINTED, Assembly, Instance, Paint, assemble
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.scene import Caption, Part, Scene
from sightwalk.core.formats.units import metres_per
from sightwalk.core.work import checkpoint

_MESH_THEM = "In Rhino, shade the model and save it with Save Small off, or export it as OBJ."
_EMBED = "Embed linked blocks with BlockManager, and save again."
_CURVE, _TEXT = "curve", "text"
"""Kinds of lines. Until they are placed, each segment is a triangle with two corners alike."""


def read(path: Path) -> Scene:
    if not checks.check_file(path).startswith(b"3D Geometry File Format"):
        raise checks.wrong_type(path, "Rhino (3DM)")
    return read_isolated(__name__, path)


def parse(path: Path) -> Scene:
    import rhino3dm

    checkpoint(checks.STAGE)
    if (file := rhino3dm.File3dm.FromByteArray(read_bytes(path))) is None:
        raise checks.damaged(path, "Rhino's own library cannot read it")
    model = _RhinoModel(file)
    with checks.parsing(path):
        root = model.group("", model.placed_objects())
        notes = tuple(
            f"Left out: {what} ({count}). {_EMBED if 'block' in what else _MESH_THEM}"
            for what, count in model.unread.items()
        )
        if not model.has_shapes:
            advice = " ".join(notes) or "Save the model or the plan in model space."
            raise InputError(f"{path.name} has no surfaces or curves to read. {advice}")
        parts = assemble(path, root)
    scene = Scene(path.stem, parts, metres_per(file.Settings.ModelUnitSystem.name), "z", notes)
    faces = tuple(part for part in parts if not part.kind)
    return replace(scene, parts=faces) if len(faces) == len(parts) else _sorted_out(scene)


def _sorted_out(scene: Scene) -> Scene:
    """The surfaces of a model with guide curves, or else the drawing that the curves make."""
    from sightwalk.core.formats.dxf import faces_are_model, outline_of

    faces = [part for part in scene.parts if not part.kind]
    lines: dict[tuple[str, str, str, bool], list[Array]] = defaultdict(list)
    captions = []
    for part in scene.parts:
        if part.kind == _TEXT:
            foot, top, _ = part.triangles[0].tolist()
            captions += (
                [] if part.hidden else [Caption(part.material, foot[0], foot[1], dist(foot, top))]
            )
        elif part.kind:
            name, kind = part.layer if part.is_unnamed else part.name, part.kind
            lines[name, part.layer, kind, part.hidden].append(part.triangles[:, :2, :2])
    drawn = [
        Part(name, lines=np.concatenate(pieces), layer=layer, kind=kind, hidden=hidden)
        for (name, layer, kind, hidden), pieces in lines.items()
    ]
    shown = [part.lines for part in drawn if part.kind == _CURVE and not part.hidden]
    if faces and (
        not shown or faces_are_model([f.triangles for f in faces if not f.hidden], shown)
    ):
        return replace(scene, parts=tuple(faces))
    drawn = [replace(part, kind=part.kind.replace(_CURVE, "")) for part in drawn]
    drawn += [
        Part(face.name, lines=outline_of(face.triangles), layer=face.layer, hidden=face.hidden)
        for face in faces
    ]
    return replace(scene, parts=tuple(drawn), up=None, captions=tuple(captions))


class _RhinoModel:
    def __init__(self, file: Any) -> None:
        self.file, self.unread, self.has_shapes = file, Counter[str](), False
        self._objects = {each.Attributes.ObjectId: each for each in file.Objects}
        self._layers = {layer.LayerIndex: layer for layer in file.Layers}
        self._materials = list(file.Materials)
        self._blocks: dict[Any, Assembly] = {}
        self._done = 0
        off = [layer.FullPath + "::" for layer in file.Layers if not layer.IsVisible]
        self._off = {
            index
            for index, layer in self._layers.items()
            if (layer.FullPath + "::").startswith(tuple(off))
        }

    def placed_objects(self) -> list[Any]:
        return [
            each
            for each in self._objects.values()
            if not each.Attributes.IsInstanceDefinitionObject
            and each.Attributes.Space.name != "PageSpace"
        ]

    def group(self, name: str, objects: list[Any]) -> Assembly:
        return Assembly(name, instances=[self._instance(each, bool(name)) for each in objects])

    def _instance(self, item: Any, in_block: bool) -> Instance:
        self._done += 1
        checkpoint(checks.STAGE, self._done / len(self._objects))
        given, geometry = item.Attributes, item.Geometry
        layer: Any = self._layers.get(given.LayerIndex)
        hidden = not given.Visible or given.LayerIndex in self._off
        # On the first layer, a block's contents say less than the layer of its instance.
        is_plain = layer is None or (in_block and given.LayerIndex == 0)
        matrix = np.eye(4)
        if hasattr(geometry, "ParentIdefId"):
            group = self._block(geometry.ParentIdefId)
            move = geometry.Xform
            matrix = np.array([[getattr(move, f"M{i}{j}") for j in range(4)] for i in range(4)])
        else:
            group = self._shape(geometry, hidden, self._is_dashed(given, layer))
        layer_name = "" if is_plain else layer.FullPath.replace("::", " / ")
        return Instance(
            group, matrix, given.Name or "", self._paint(given, layer), layer_name, hidden
        )

    def _block(self, identity: Any) -> Assembly:
        if identity not in self._blocks:
            block = self.file.InstanceDefinitions.FindId(identity)
            inside = [] if block is None else block.GetObjectIds()
            objects = [self._objects[each] for each in inside if each in self._objects]
            name = "" if block is None else block.Name
            if not objects:
                self.unread[f'the block "{name}", which is not in this file'] += 1
            self._blocks[identity] = self.group(name or "Group", objects)
        return self._blocks[identity]

    def _shape(self, geometry: Any, hidden: bool, is_dashed: bool) -> Assembly:
        from sightwalk.core.formats.rhino_shapes import loops, polyline, surfaces

        match geometry.ObjectType.name if geometry is not None else "Mesh":
            case "Curve":
                kind, pieces = "dashed" if is_dashed else _CURVE, [_strokes(polyline(geometry))]
            case "Hatch":
                faces = () if (patch := geometry.ToBrep()) is None else patch.Faces
                pattern = self.file.HatchPatterns.FindIndex(geometry.PatternIndex)
                kind = (
                    "hatch" if pattern is not None and pattern.FillType.name == "Lines" else "fill"
                )
                pieces = [_strokes(ring) for face in faces for ring in loops(face)]
            case "TextDot":
                return _caption(geometry.Text, geometry.Point, 0)
            case "Annotation" if geometry.AnnotationType.name == "Text":
                return _caption(geometry.PlainText, geometry.Plane.Origin, geometry.TextHeight)
            case "Mesh" | "Brep" | "Extrusion" | "Surface" | "SubD":
                found = surfaces(geometry)
                kind, pieces = "", [face for face in found if face is not None]
                if len(pieces) < len(found) and not hidden:
                    self.unread["faces with no stored mesh"] += len(found) - len(pieces)
            case _:
                return Assembly()
        self.has_shapes |= bool(pieces)
        return Assembly(parts=[Part("", np.concatenate(pieces))] if pieces else [], kind=kind)

    def _is_dashed(self, given: Any, layer: Any) -> bool:
        own = given.LinetypeSource.name == "LinetypeFromObject" or layer is None
        index = (given if own else layer).LinetypeIndex
        linetype = self.file.Linetypes.FindIndex(index) if index >= 0 else None
        return linetype is not None and linetype.SegmentCount > 1

    def _paint(self, given: Any, layer: Any) -> Paint:
        index = given.MaterialIndex if given.MaterialSource.name == "MaterialFromObject" else -1
        if given.MaterialSource.name == "MaterialFromLayer" and layer is not None:
            index = layer.RenderMaterialIndex
        if not 0 <= index < len(self._materials):
            return UNPAINTED
        material = self._materials[index]
        opacity = 1 - material.Transparency
        if material.IsPhysicallyBased:
            opacity = min(opacity, material.PhysicallyBased.Opacity)
        return material.Name or f"Material {index + 1}", opacity


def _strokes(points: Array) -> Array:
    return np.stack([points[:-1], points[1:], points[1:]], axis=1)


def _caption(text: str, at: Any, height: float) -> Assembly:
    stroke = _strokes(np.array([[at.X, at.Y, at.Z], [at.X, at.Y + height, at.Z]]))
    words = " ".join(text.split())
    return Assembly(parts=[Part("", stroke, material=words)] if words else [], kind=_TEXT)
