"""A map as GLB or DAE. Each colour is a material, since SketchUp ignores vertex colours."""

import json
import struct
from datetime import UTC, datetime
from typing import Any

import numpy as np
from lxml import etree
from lxml.builder import ElementMaker

from sightwalk.core.arrays import Array
from sightwalk.core.export.geometry.outlines import numerals
from sightwalk.core.export.geometry.painting import Painting, Piece, mesh_of
from sightwalk.core.export.geometry.placing import Placing

_COLLADA = "http://www.collada.org/2005/11/COLLADASchema"
_UNLIT = "KHR_materials_unlit"
_FLOAT, _UINT, _VERTICES, _INDICES = 5126, 5125, 34962, 34963
_X = ElementMaker(namespace=_COLLADA, nsmap={None: _COLLADA})


def glb_bytes(painting: Painting, placing: Placing, record: dict[str, Any]) -> bytes:
    origin, storeys = mesh_of(painting, placing)
    scale, bands = painting.scale, np.unique(painting.band).tolist()
    binary = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def store(values: Array, target: int, **accessor: Any) -> int:
        place = {"buffer": 0, "byteOffset": len(binary), "byteLength": values.nbytes}
        views.append({**place, "target": target})
        accessors.append({"bufferView": len(accessors), "count": len(values), **accessor})
        binary.extend(values.tobytes())
        return len(accessors) - 1

    def primitive(piece: Piece) -> dict[str, Any]:
        points, corners = piece.vertices.astype("<f4"), piece.faces.ravel().astype("<u4")
        box = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
        position = store(points, _VERTICES, componentType=_FLOAT, type="VEC3", **box)
        return {
            "attributes": {"POSITION": position},
            "indices": store(corners, _INDICES, componentType=_UINT, type="SCALAR"),
            "material": bands.index(piece.band),
        }

    shown = scale.colours / 255
    linear = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    meshes = [{"primitives": [primitive(each) for each in pieces]} for pieces in storeys.values()]
    tree = {
        "asset": {"version": "2.0", "generator": "Sightwalk", "extras": record},
        "extensionsUsed": [_UNLIT],
        "scene": 0,
        "scenes": [{"name": scale.title, "nodes": list(range(len(storeys)))}],
        "nodes": [
            {"name": f"Storey {storey}", "mesh": number, "translation": origin.tolist()}
            for number, storey in enumerate(storeys)
        ],
        "meshes": meshes,
        "materials": [
            {
                "name": scale.name(band),
                "pbrMetallicRoughness": {
                    "baseColorFactor": [*linear[band].tolist(), 1.0],
                    "metallicFactor": 0.0,
                },
                "doubleSided": True,
                "extensions": {_UNLIT: {}},
            }
            for band in bands
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return head + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary


def dae_bytes(painting: Painting, placing: Placing, record: dict[str, Any]) -> bytes:
    origin, storeys = mesh_of(painting, placing)
    scale, bands = painting.scale, np.unique(painting.band).tolist()
    now = datetime.now(UTC).isoformat(timespec="seconds")
    materials = [
        _X.material(
            _X.instance_effect(url=f"#effect-{band}"),
            id=f"band-{band}",
            name=_name(scale.name(band)),
        )
        for band in bands
    ]
    nodes = [
        _X.node(
            _X.translate(_words(origin)),
            *(_instance(f"storey-{storey}-{piece.band}", piece.band) for piece in pieces),
            id=f"storey-{storey}",
            name=f"Storey_{storey}",
        )
        for storey, pieces in storeys.items()
    ]
    geometries = [
        _geometry(f"storey-{storey}-{piece.band}", piece)
        for storey, pieces in storeys.items()
        for piece in pieces
    ]
    document = _X.COLLADA(
        _X.asset(
            _X.contributor(_X.authoring_tool("Sightwalk"), _X.comments(json.dumps(record))),
            _X.created(now),
            _X.modified(now),
            _X.unit(meter=repr(float(placing.metres_per_unit)), name="unit"),
            _X.up_axis(f"{placing.up.upper()}_UP"),
        ),
        _X.library_effects(*(_effect(band, scale.colours[band]) for band in bands)),
        _X.library_materials(*materials),
        _X.library_geometries(*geometries),
        _X.library_visual_scenes(_X.visual_scene(*nodes, id="map")),
        _X.scene(_X.instance_visual_scene(url="#map")),
        version="1.4.1",
    )
    return bytes(etree.tostring(document, xml_declaration=True, encoding="utf-8"))


def _name(text: str) -> str:
    """COLLADA allows no spaces or signs in a name."""
    return "".join(mark if mark.isalnum() or mark in ".-" else "_" for mark in text)


def _words(values: Array) -> str:
    return " ".join(numerals(values if values.dtype.kind == "i" else values.astype(float).round(7)))


def _effect(band: int, colour: Array) -> Any:
    paint = _X.lambert(_X.diffuse(_X.color(_words(np.append(colour / 255, 1)))))
    both_sides = _X.extra(_X.technique(_X.double_sided("1"), profile="GOOGLEEARTH"))
    profile = _X.profile_COMMON(_X.technique(paint, sid="common"), both_sides)
    return _X.effect(profile, id=f"effect-{band}")


def _geometry(name: str, piece: Piece) -> Any:
    count = len(piece.vertices)
    axes = (_X.param(name=axis, type="float") for axis in "XYZ")
    source = _X.source(
        _X.float_array(_words(piece.vertices), id=f"{name}-xyz", count=str(3 * count)),
        _X.technique_common(
            _X.accessor(*axes, source=f"#{name}-xyz", count=str(count), stride="3")
        ),
        id=f"{name}-points",
    )
    vertices = _X.vertices(_X.input(semantic="POSITION", source=f"#{name}-points"), id=f"{name}-v")
    triangles = _X.triangles(
        _X.input(semantic="VERTEX", source=f"#{name}-v", offset="0"),
        _X.p(_words(piece.faces)),
        count=str(len(piece.faces)),
        material="paint",
    )
    return _X.geometry(_X.mesh(source, vertices, triangles), id=f"{name}-mesh")


def _instance(name: str, band: int) -> Any:
    paint = _X.technique_common(_X.instance_material(symbol="paint", target=f"#band-{band}"))
    return _X.instance_geometry(_X.bind_material(paint), url=f"#{name}-mesh")
