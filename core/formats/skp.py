"""Native SketchUp files. openskp is fast and sees what is hidden; skppy reads what it cannot."""

import gc
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import OWN_FAULTS, InputError
from sightwalk.core.formats.assembly import UNPAINTED, Assembly, Instance, Paint, assemble
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.model_files import STAGE, check_file, wrong_type
from sightwalk.core.formats.polygons import triangulate_loops
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import Cancelled, checkpoint

MAX_BYTES = 500_000_000
_INCH = 0.0254
_DEFAULT_TAGS = ("Layer0", "Untagged")
_HIDDEN_SHOWN = (
    "What is hidden in this SketchUp file cannot be told from what is shown, so it may all count. "
    "To leave hidden things out, export the model as DAE."
)

_Tag = tuple[str, bool]
"""A tag's name, and whether it is hidden."""
_UNTAGGED: _Tag = ("", False)
_Face = tuple[list[list[int]], Paint, _Tag]
"""Its loops of vertex ids, the outer one first, with its paint and its tag."""


def read(path: Path) -> Scene:
    if "SketchUp".encode("utf-16-le") not in check_file(path, MAX_BYTES):
        raise wrong_type(path, "SketchUp")
    return read_isolated(__name__, path)


def parse(path: Path) -> Scene:
    checkpoint(STAGE)
    gc.disable()  # this process ends with the reading, which makes millions of small objects
    for load, notes in ((_with_openskp, ()), (_with_skppy, (_HIDDEN_SHOWN,))):
        try:
            root = load(path)
        except (Cancelled, *OWN_FAULTS):
            raise
        except Exception:  # the format is closed, and each library fails in its own ways
            continue
        return Scene(path.stem, assemble(path, root), _INCH, "z", notes)
    raise InputError(
        f"{path.name} is cut short, damaged, or saved by a version of SketchUp that cannot be "
        "read. Copy it again, or in SketchUp choose File > Export > 3D Model and open the DAE."
    )


def _with_openskp(path: Path) -> Assembly:
    # Only the parser's own tables, unlike its public model, say which tag a face has.
    from openskp._core import full_parse

    tables: dict[str, Any] = full_parse(str(path))
    if tables.get("unread_root_entities"):
        raise ValueError("part of the model was skipped")
    put_away = _in_hidden_folders(_tag_folders(path))
    tags = {
        number: _tag(name, tables["layer_hidden"].get(name, False) or number in put_away)
        for number, name in tables["layer_id_to_name"].items()
    }
    materials = {**tables.get("materials_by_folder", {}), **tables["materials"]}
    paints = {
        number: (materials[name]["name"], materials[name].get("transparency", 1.0))
        for number, name in tables["material_id_to_name"].items()
        if name in materials
    }

    def tag_of(entity: dict[str, Any], key: str) -> _Tag:
        name, hidden = tags.get(entity.get(key), _UNTAGGED)
        return name, bool(hidden or entity.get("hidden"))

    def faces(content: Any) -> Iterable[_Face]:
        ends = content.edges
        for face in content.faces.values():
            loops = [_chain([ends[edge] for edge, _ in loop]) for loop in face.get("loops", ())]
            paint = _clearer(paints, face.get("material_id"), face.get("back_material_id"))
            yield loops, paint, tag_of(face, "layer")

    definitions = tables["defs_dict"]
    groups = {number: Assembly(each.get("name") or "") for number, each in definitions.items()}
    for done, (number, definition) in enumerate(definitions.items()):
        checkpoint(STAGE, done / len(definitions))
        group, content = groups[number], definition["builder"]
        if definition.get("always_faces_camera") or definition.get("is_image"):
            group.kind = "cutout"
        group.parts = _parts(content.vertices, faces(content))
        group.instances = [
            Instance(
                groups[use["ref_idx"]],
                _matrix(use.get("matrix") or ()),
                use.get("name") or "",
                paints.get(use.get("material_id"), UNPAINTED),
                *tag_of(use, "layer_id"),
            )
            for use in content.instances
        ]
    groups["ROOT"].name = ""
    return groups["ROOT"]


def _with_skppy(path: Path) -> Assembly:
    import skppy

    model: Any = skppy.load(path)
    put_away = _in_hidden_folders(model.layer_folders)
    tags = {tag.id: _tag(tag.name, not tag.visible or tag.id in put_away) for tag in model.layers}
    paints = {material.id: (material.name, material.alpha) for material in model.materials}
    groups = {
        each.id: Assembly(each.name, kind="cutout" if each.behavior_always_face_camera else "")
        for each in model.definitions
    }

    def faces(entities: Any) -> Iterable[_Face]:
        ends = {edge.id: (edge.start_vertex_id, edge.end_vertex_id) for edge in entities.edges}
        for face in entities.faces:
            loops = [loop.vertex_ids(ends) for loop in (face.outer_loop, *face.inner_loops)]
            paint = _clearer(paints, face.front_material_id, face.back_material_id)
            yield loops, paint, tags.get(face.layer_id, _UNTAGGED)

    def fill(group: Assembly, entities: Any) -> Assembly:
        points = {vertex.id: vertex.position.to_tuple() for vertex in entities.vertices}
        group.parts = _parts(points, faces(entities))
        group.instances = [
            Instance(
                groups[use.definition_id],
                _matrix(use.transform),
                use.name or "",
                paints.get(use.material_id, UNPAINTED),
                *tags.get(use.layer_id, _UNTAGGED),
            )
            for use in (*entities.component_instances, *entities.groups)
        ]
        return group

    for definition in model.definitions:
        fill(groups[definition.id], definition.entities)
    return fill(Assembly(), model.entities)


def _tag_folders(path: Path) -> list[Any]:
    """openskp passes over them, and skppy's whole parser is slow. Files before 2021 have none."""
    if not zipfile.is_zipfile(path):
        return []
    from skppy.parser.layers import _parse_folder_tree
    from skppy.parser.tlv import TlvTag, find_child, read_record

    with zipfile.ZipFile(path) as archive:
        record = read_record(archive.read("model.dat"), 0)[1]
    for tag in (TlvTag.LAYERS_BLOCK, TlvTag.LAYERS_CONTAINER, TlvTag.LAYER_FOLDER_TREE):
        record = find_child(record, tag) or b""
    return _parse_folder_tree(record)


def _in_hidden_folders(folders: Iterable[Any], is_within_one: bool = False) -> set[int]:
    tags: set[int] = set()
    for folder in folders:
        is_hidden = is_within_one or not folder.visible
        tags.update(folder.child_layer_ids if is_hidden else ())
        tags |= _in_hidden_folders(folder.child_folders, is_hidden)
    return tags


def _tag(name: str, hidden: bool) -> _Tag:
    return _UNTAGGED if name in _DEFAULT_TAGS else (name, hidden)


def _clearer(paints: dict[int, Paint], *sides: int | None) -> Paint:
    """People often paint only one side of a pane."""
    painted = [paints[side] for side in sides if side in paints]
    return min(painted, key=lambda paint: paint[1], default=UNPAINTED)


def _chain(edges: list[tuple[int, int]]) -> list[int]:
    """The vertices of a loop of edges, whichever way each edge points."""
    return [
        start if end in following else end
        for (start, end), following in zip(edges, edges[1:] + edges[:1], strict=True)
    ]


def _matrix(values: Sequence[float]) -> Array:
    """SketchUp keeps three rows, a translation and a scale that applies to both."""
    matrix = np.eye(4)
    if len(values) >= 12:
        matrix[:3, :3], matrix[:3, 3] = np.reshape(values[:9], (3, 3)), values[9:12]
        matrix[:3] *= values[12] if len(values) > 12 else 1
    return matrix


def _parts(points: dict[int, tuple[float, float, float]], faces: Iterable[_Face]) -> list[Part]:
    vertices = np.array(list(points.values()), float).reshape(-1, 3)
    row_of = {number: row for row, number in enumerate(points)}
    alike = defaultdict(list)
    for loops, paint, tag in faces:
        if loops and len(loops[0]) >= 3:
            alike[paint, tag].append([[row_of[number] for number in loop] for loop in loops])
    return [
        Part(
            "",
            vertices[triangulate_loops(vertices, polygons)],
            material=material,
            opacity=opacity,
            layer=layer,
            hidden=hidden,
        )
        for ((material, opacity), (layer, hidden)), polygons in alike.items()
    ]
