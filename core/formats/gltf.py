"""glTF 2 and its binary form, GLB."""

import base64
import codecs
import json
import struct
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

import numpy as np
from scipy.spatial.transform import Rotation

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.assembly import UNPAINTED, Assembly, Instance, Paint, assemble
from sightwalk.core.formats.model_files import (
    STAGE,
    check_file,
    check_size,
    damaged,
    parsing,
    wrong_type,
)
from sightwalk.core.formats.polygons import unroll
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint

_Json = dict[str, Any]
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_DRACO = "KHR_draco_mesh_compression"
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_INSTANCING = "EXT_mesh_gpu_instancing"
_UNDERSTOOD = (_DRACO, *_MESHOPT, _INSTANCING, "KHR_mesh_quantization", "KHR_node_visibility")
_ONLY_LOOKS = ("material", "texture", "light", "technique")


def read(path: Path) -> Scene:
    checkpoint(STAGE)
    with parsing(path):
        tree, binary = _unpack(path)
        if not str(tree.get("asset", {}).get("version")).startswith("2"):
            raise wrong_type(path, "glTF 2")
        for name in tree.get("extensionsRequired", ()):
            if name not in _UNDERSTOOD and not any(word in name for word in _ONLY_LOOKS):
                raise InputError(
                    f"{path.name} needs the glTF extension {name}, which cannot be read. "
                    "Export the model again without compression or extensions."
                )
        return Scene(path.stem, assemble(path, _Gltf(path, tree, binary).scene()), 1.0, "y")


def companions(path: Path) -> dict[str, Path]:
    with parsing(path):
        uris = [buffer.get("uri") for buffer in _unpack(path)[0].get("buffers", ())]
        names = [_file_name(uri) for uri in uris if uri and not uri.startswith("data:")]
    return {name: path.parent / name for name in names}


def _file_name(uri: str) -> str:
    """From the model's folder, which it never leaves."""
    named = PureWindowsPath(unquote(uri))
    is_inside = not named.anchor and ".." not in named.parts and "://" not in uri
    return named.as_posix() if is_inside else named.name


def _unpack(path: Path) -> tuple[_Json, memoryview]:
    start = check_file(path).removeprefix(codecs.BOM_UTF8).lstrip()
    if not start.startswith((b"glTF", b"{")):
        raise wrong_type(path, "glTF")
    text, binary = read_bytes(path), memoryview(b"")
    if start.startswith(b"glTF"):
        _, length, text_length = struct.unpack_from("<3I", text, 4)
        if len(text) < length:
            raise damaged(path, f"it has {len(text):,} of its {length:,} bytes")
        text, binary = text[20 : 20 + text_length], memoryview(text)[28 + text_length :]
    return json.loads(text.rstrip(b"\0")), binary


def _extension(item: _Json, *names: str) -> _Json:
    extensions = item.get("extensions") or {}
    return next((extensions[name] for name in names if name in extensions), {})


class _Gltf:
    def __init__(self, path: Path, tree: _Json, binary: memoryview) -> None:
        self.path, self.tree, self.binary = path, tree, binary
        self.buffers: dict[int, memoryview] = {}
        self.views: dict[int, memoryview] = {}
        self.meshes: dict[int, Assembly] = {}
        self.nodes: dict[int, Instance] = {}

    def scene(self) -> Assembly:
        nodes = self.tree.get("nodes", [])
        if self.tree.get("scenes"):
            roots = self.tree["scenes"][self.tree.get("scene", 0)].get("nodes", [])
        else:
            children = {child for node in nodes for child in node.get("children", ())}
            roots = sorted(set(range(len(nodes))) - children)
        return Assembly(instances=[self.node(number) for number in roots])

    def node(self, number: int) -> Instance:
        if number in self.nodes:
            return self.nodes[number]
        checkpoint(STAGE, len(self.nodes) / len(self.tree["nodes"]))
        node = self.tree["nodes"][number]
        group = Assembly(instances=[self.node(child) for child in node.get("children", ())])
        if "mesh" in node:
            mesh = self.mesh(node["mesh"])
            if copies := _extension(node, _INSTANCING).get("attributes"):
                columns = {key.lower(): self.accessor(value) for key, value in copies.items()}
                count = len(next(iter(columns.values())))
                check_size(self.path, 0, count)
                group.instances += [Instance(mesh, matrix) for matrix in _matrices(columns, count)]
            elif group.instances:
                group.instances.append(Instance(mesh))
            else:
                group = mesh
        matrix = np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else _matrices(node, 1)[0]
        hidden = not _extension(node, "KHR_node_visibility").get("visible", True)
        self.nodes[number] = Instance(group, matrix, str(node.get("name") or ""), hidden=hidden)
        return self.nodes[number]

    def mesh(self, number: int) -> Assembly:
        if number not in self.meshes:
            mesh = self.tree["meshes"][number]
            group = self.meshes[number] = Assembly(str(mesh.get("name") or ""))
            for primitive in mesh.get("primitives", ()):
                has_faces = primitive.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN)
                if has_faces and "POSITION" in primitive["attributes"]:
                    material, opacity = self.paint(primitive.get("material"))
                    triangles = self.triangles(primitive)
                    group.parts.append(Part("", triangles, material=material, opacity=opacity))
        return self.meshes[number]

    def triangles(self, primitive: _Json) -> Array:
        if packed := _extension(primitive, _DRACO):
            import DracoPy

            data = bytes(self.view(packed["bufferView"]))
            try:
                mesh = DracoPy.decode(data)
            except (DracoPy.FileTypeException, ValueError) as error:
                raise damaged(self.path, "a Draco mesh cannot be unpacked") from error
            points, number = np.asarray(mesh.points, float), primitive["attributes"]["POSITION"]
            if accessors := self.tree.get("accessors"):
                points = _normalized(points, accessors[number])
            return points[mesh.faces]
        vertices = self.accessor(primitive["attributes"]["POSITION"]).astype(float)[:, [0, 1, 2]]
        indexed = "indices" in primitive
        corners = self.accessor(primitive["indices"])[:, 0] if indexed else np.arange(len(vertices))
        mode = primitive.get("mode", _TRIANGLES)
        faces = corners.reshape(-1, 3) if mode == _TRIANGLES else unroll(corners, mode == _FAN)
        return vertices.take(faces, axis=0)

    def paint(self, number: int | None) -> Paint:
        if number is None:
            return UNPAINTED
        material = self.tree["materials"][number]
        older = _extension(material, "KHR_materials_pbrSpecularGlossiness")
        colour = material.get("pbrMetallicRoughness", {}).get("baseColorFactor")
        alpha = (colour or older.get("diffuseFactor") or [1.0] * 4)[3]
        masked = float(alpha >= material.get("alphaCutoff", 0.5))
        opacity = {"BLEND": alpha, "MASK": masked}.get(material.get("alphaMode"), 1.0)
        passed = _extension(material, "KHR_materials_transmission").get("transmissionFactor", 0)
        return str(material.get("name") or f"Material {number + 1}"), float(opacity * (1 - passed))

    def accessor(self, number: int) -> Array:
        accessor = self.tree["accessors"][number]
        dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
        count, width = accessor["count"], _WIDTHS[accessor["type"]]
        check_size(self.path, count // 3)
        stored = "bufferView" in accessor
        rows = (
            self.rows(accessor, dtype, count, width) if stored else np.zeros((count, width), dtype)
        )
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            changed = self.rows(sparse["indices"], index_type, sparse["count"], 1)[:, 0]
            rows = rows.copy()
            rows[changed] = self.rows(sparse["values"], dtype, sparse["count"], width)
        return _normalized(rows, accessor)

    def rows(self, place: _Json, dtype: np.dtype, count: int, width: int) -> Array:
        number = place["bufferView"]
        stride = self.tree["bufferViews"][number].get("byteStride") or width * dtype.itemsize
        offset = place.get("byteOffset", 0)
        if min(offset, stride) < 0:
            raise damaged(self.path, "an offset is negative")
        return np.ndarray(
            (count, width), dtype, self.view(number), offset, (stride, dtype.itemsize)
        )

    def view(self, number: int) -> memoryview:
        if number not in self.views:
            view = self.tree["bufferViews"][number]
            packed = _extension(view, *_MESHOPT)
            place = packed or view
            data = self.buffer(place["buffer"])[place.get("byteOffset", 0) :][: place["byteLength"]]
            if len(data) < place["byteLength"]:
                raise damaged(self.path, "some of its geometry is missing")
            self.views[number] = self.decompress(data, packed) if packed else data
        return self.views[number]

    def decompress(self, data: memoryview, packed: _Json) -> memoryview:
        import meshopt

        check_size(self.path, packed["count"] // 3)
        layout = packed["count"], packed["byteStride"], packed["mode"], packed.get("filter", "NONE")
        try:
            return memoryview(meshopt.decode_gltf_buffer(bytes(data), *layout).tobytes())
        except (RuntimeError, ValueError) as error:
            raise damaged(self.path, "a meshopt buffer cannot be unpacked") from error

    def buffer(self, number: int) -> memoryview:
        if number not in self.buffers:
            uri = self.tree["buffers"][number].get("uri")
            self.buffers[number] = self.binary if uri is None else memoryview(self.fetch(uri))
        return self.buffers[number]

    def fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        file = self.path.parent / _file_name(uri)
        if not file.is_file():
            raise InputError(
                f"{self.path.name} keeps its geometry in {file.name}, which is not in its "
                "folder. Copy that file there, or export the model as one GLB file."
            )
        check_file(file)
        return read_bytes(file)


def _normalized(rows: Array, accessor: _Json) -> Array:
    dtype = np.dtype(_COMPONENTS[accessor["componentType"]])
    if accessor.get("normalized") and dtype.kind != "f":
        return np.maximum(rows / np.iinfo(dtype).max, -1.0)
    return rows


def _matrices(given: _Json, count: int) -> Array:
    """(count, 4, 4) from any of translation, rotation and scale."""
    matrices = np.eye(4)[None].repeat(count, axis=0)
    if "rotation" in given:
        matrices[:, :3, :3] = Rotation.from_quat(np.array(given["rotation"], float)).as_matrix()
    if "scale" in given:
        matrices[:, :3, :3] *= np.reshape(given["scale"], (-1, 1, 3))
    if "translation" in given:
        matrices[:, :3, 3] = given["translation"]
    return matrices
