"""Writers of small 3D files, from (n, 3, 3) triangles."""

import json
import struct

import numpy as np


def words(values):
    return " ".join(map(repr, np.ravel(values).tolist()))


def obj(triangles):
    lines = [f"v {words(point)}" for point in triangles.reshape(-1, 3)]
    lines += [f"f {k + 1} {k + 2} {k + 3}" for k in range(0, len(lines), 3)]
    return "\n".join([*lines, ""]).encode()


def binary_stl(triangles, header=b"solid, though binary"):
    facets = np.zeros(len(triangles), [("n", "<f4", 3), ("v", "<f4", (3, 3)), ("c", "<u2")])
    facets["v"] = triangles
    return header.ljust(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def text_stl(triangles, name="walls"):
    facet = "facet normal 0 0 0\n outer loop\n" + 3 * "  vertex {} {} {}\n" + " endloop\nendfacet\n"
    facets = "".join(facet.format(*row) for row in triangles.reshape(-1, 9).tolist())
    return f"solid {name}\n{facets}endsolid {name}\n".encode()


def ply(points, faces, encoding="ascii"):
    header = (
        f"ply\nformat {encoding} 1.0\ncomment a test\nelement vertex {len(points)}\n"
        "property double x\nproperty double y\nproperty float64 z\nproperty uchar red\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    rows = [("dddB", (*point, 7)) for point in np.asarray(points).tolist()]
    rows += [(f"B{len(face)}i", (len(face), *face)) for face in faces]
    if encoding == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = ">" if "big" in encoding else "<"
    return header.encode() + b"".join(struct.pack(order + form, *row) for form, row in rows)


USE_MESH = (
    '<instance_geometry url="#mesh"><bind_material><technique_common>'
    '<instance_material symbol="skin" target="#paint"/>'
    "</technique_common></bind_material></instance_geometry>"
)
VERTEX_INPUT = '<input semantic="VERTEX" source="#corners" offset="0"/>'


def dae(points, faces=None, nodes=f"<node>{USE_MESH}</node>", metres=1, up="Z_UP", effect=""):
    corners = words(np.arange(np.size(points) // 3))
    faces = faces or f'<triangles material="skin">{VERTEX_INPUT}<p>{corners}</p></triangles>'
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{metres}"/><up_axis>{up}</up_axis></asset>
<library_effects><effect id="look"><profile_COMMON><technique><phong>{effect}</phong></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="paint" name="Paint"><instance_effect url="#look"/></material>
</library_materials>
<library_geometries><geometry id="mesh"><mesh>
<source id="xyz"><float_array>{words(points)}</float_array></source>
<vertices id="corners"><input semantic="POSITION" source="#xyz"/></vertices>{faces}
</mesh></geometry></library_geometries>
<library_nodes><node id="leaf" name="Leaf">{USE_MESH}</node></library_nodes>
<library_visual_scenes><visual_scene id="all">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene></COLLADA>""".encode()


def gltf_tree(triangles):
    """The JSON and the buffer of a model with one mesh, to be changed at will."""
    data = np.asarray(triangles, "<f4").tobytes()
    position = {"bufferView": 0, "componentType": 5126, "count": len(data) // 12, "type": "VEC3"}
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [position],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }, data


def glb(tree, data):
    chunks = b""
    for kind, body, pad in ((b"JSON", json.dumps(tree).encode(), b" "), (b"BIN\0", data, b"\0")):
        body += pad * (-len(body) % 4)
        chunks += struct.pack("<I", len(body)) + kind + body
    return b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks


def area(*parts):
    corners = np.concatenate([part.triangles for part in parts])
    sides = corners[:, 1:] - corners[:, :1]
    return np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2


def bounds(*parts):
    points = np.concatenate([part.triangles for part in parts]).reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])
