"""COLLADA. It is read directly, because libraries for it round coordinates to float32."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from lxml.etree import ParseError, XMLParser
from lxml.etree import _Element as Element
from scipy.spatial.transform import Rotation

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.assembly import (
    UNPAINTED,
    Assembly,
    Instance,
    Paint,
    assemble,
    transformed,
)
from sightwalk.core.formats.model_files import STAGE, check_file, damaged, parsing, wrong_type
from sightwalk.core.formats.polygons import triangulate, triangulate_loops, unroll
from sightwalk.core.formats.scene import X_TO_Y, Part, Scene
from sightwalk.core.work import checkpoint

_PRIMITIVES = ("triangles", "polylist", "polygons", "tristrips", "trifans")
_LUMINANCE = (0.212671, 0.715160, 0.072169)
_UP_AXES = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}
_TO_Y_UP = {"x": X_TO_Y, "y": np.eye(4), "z": np.eye(4)[[0, 2, 1, 3]] * [[1], [1], [-1], [1]]}
_TURNED = "The file has x up, so the model was given a quarter turn about z to put y up."


class _Asset(NamedTuple):
    """What an asset states. It holds for all within its parent, up to the next that does."""

    metres: float | None = None
    up: str | None = None

    def within(self, element: Element) -> "_Asset":
        axes = self
        for asset in element.xpath("ancestor-or-self::*[parent::*]/asset"):
            axes = axes.stated_by(asset)
        return axes

    def stated_by(self, asset: Element) -> "_Asset":
        unit = asset.find("unit")
        metres = 0.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
        up = _UP_AXES.get(asset.findtext("up_axis", "").strip().upper(), self.up)
        return _Asset(metres if 0 < metres < np.inf else self.metres, up)

    def into(self, outer: "_Asset") -> Array:
        matrix = _TO_Y_UP[outer.up or "y"].T @ _TO_Y_UP[self.up or "y"]
        matrix[:3, :3] *= (self.metres or 1) / (outer.metres or 1)
        return matrix


def read(path: Path) -> Scene:
    root = _xml(path)
    with parsing(path):
        asset = root.find("asset")
        metres, up = axes = _Asset() if asset is None else _Asset().stated_by(asset)
        document = _Collada(path, root)
        whole = document.scene(axes)
        whole.matrix = X_TO_Y @ whole.matrix if up == "x" else whole.matrix
        parts = assemble(path, Assembly(instances=[whole]))
    if up == "x":
        return Scene(path.stem, parts, metres, "y", (_TURNED,), had_x_up=True)
    return Scene(path.stem, parts, metres, up)


def _xml(path: Path) -> Element:
    """The document, without namespaces, which differ between versions."""
    if b"COLLADA" not in check_file(path).replace(b"\0", b""):
        raise wrong_type(path, "COLLADA (DAE)")
    parser = XMLParser(
        resolve_entities="internal", remove_comments=True, remove_pis=True, huge_tree=True
    )
    size = path.stat().st_size
    try:
        with path.open("rb") as stream:
            block = stream.read(2**19).lstrip()
            while block:
                checkpoint(STAGE, stream.tell() / size)
                parser.feed(block)
                block = stream.read(2**19)
        root: Element = parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise damaged(path, f"its XML is broken ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _numbers(element: Element | None, dtype: type = float) -> Array:
    text = "" if element is None else (element.text or "").strip()
    # Some exporters write the decimal comma of the computer's language.
    return np.fromstring(text.replace(",", "."), dtype, sep=" ")


class _Collada:
    def __init__(self, path: Path, root: Element) -> None:
        self.path, self.root = path, root
        self.elements = {(e.tag, e.get("id")): e for e in root.iter() if "id" in e.attrib}
        self.has_inner_axes = bool(root.xpath("*//asset[unit or up_axis]"))
        self.groups: dict[tuple[Element, _Asset], Assembly] = {}
        self.meshes: dict[Element, list[tuple[str, Array]]] = {}
        self.points: dict[Element, Array] = {}
        self.paints: dict[str, Paint] = {}

    def find(self, tag: str, url: str) -> Element:
        file, mark, name = url.partition("#")
        if file and mark and unquote(file) != self.path.name:
            raise InputError(
                f"{self.path.name} keeps part of the model in another file, {file}. "
                "Export the model as one file."
            )
        for spelling in (name or file, unquote(name)):
            if (tag, spelling) in self.elements:
                return self.elements[tag, spelling]
        raise damaged(self.path, f"the {tag} {url} is missing")

    def scene(self, axes: _Asset) -> Instance:
        if (chosen := self.root.find("scene/instance_visual_scene")) is not None:
            return self.instance(self.find("visual_scene", chosen.attrib["url"]), axes)
        if (first := self.root.find("*/visual_scene")) is not None:
            return self.instance(first, axes)
        shapes = [self.shape(each, {}, axes, "") for each in self.root.iter("geometry")]
        return Instance(Assembly(instances=shapes))

    def instance(self, node: Element, outer: _Asset) -> Instance:
        axes = outer.within(node) if self.has_inner_axes else outer
        matrix = _matrix(node) if axes == outer else axes.into(outer) @ _matrix(node)
        return Instance(self.group(node, axes), matrix, layer=node.get("layer", ""))

    def shape(self, geometry: Element, bound: dict[str, str], outer: _Asset, name: str) -> Instance:
        """It goes by its own name where its node has no `name`."""
        group = Assembly("" if name else geometry.get("name", ""), self.parts(geometry, bound))
        axes = outer.within(geometry) if self.has_inner_axes else outer
        return Instance(group, axes.into(outer))

    def group(self, node: Element, axes: _Asset) -> Assembly:
        if (node, axes) in self.groups:
            return self.groups[node, axes]
        checkpoint(STAGE, 1.0)
        group = Assembly(node.get("name", "") if node.tag == "node" else "")
        self.groups[node, axes] = group
        for child in node:
            if child.tag in ("node", "instance_node"):
                inner = child if child.tag == "node" else self.find("node", child.attrib["url"])
                group.instances.append(self.instance(inner, axes))
            elif child.tag in ("instance_geometry", "instance_controller"):
                bound = {
                    use.get("symbol", ""): use.get("target", "")
                    for use in child.iter("instance_material")
                }
                shape = self.shape(self.geometry(child), bound, axes, group.name)
                if shape.group.name:
                    group.instances.append(shape)
                else:
                    group.parts += [
                        replace(part, triangles=transformed(part.triangles, shape.matrix))
                        if self.has_inner_axes
                        else part
                        for part in shape.group.parts
                    ]
        return group

    def geometry(self, use: Element) -> Element:
        if use.tag == "instance_geometry":
            return self.find("geometry", use.attrib["url"])
        controller = self.find("controller", use.attrib["url"])
        return self.find("geometry", controller.findall("*[@source]")[0].attrib["source"])

    def parts(self, geometry: Element, bound: dict[str, str]) -> list[Part]:
        if geometry not in self.meshes:
            self.meshes[geometry] = [
                (primitive.get("material", ""), self.triangles(primitive))
                for primitive in geometry.iterfind("mesh/*")
                if primitive.tag in _PRIMITIVES and primitive.get("count") != "0"
            ]
        parts = []
        for symbol, triangles in self.meshes[geometry]:
            material, opacity = self.paint(bound.get(symbol, symbol).removeprefix("#"))
            parts.append(Part("", triangles, material=material, opacity=opacity))
        return parts

    def vertices(self, url: str) -> Array:
        position = self.find("vertices", url).findall("input[@semantic='POSITION']")[0]
        source = self.find("source", position.attrib["source"])
        if source not in self.points:
            layout = next(source.iter("accessor"), source.makeelement("accessor"))
            values = _numbers(source.find("float_array"))[int(layout.get("offset", 0)) :]
            self.points[source] = values.reshape(-1, int(layout.get("stride", 3)))[:, [0, 1, 2]]
        return self.points[source]

    def triangles(self, primitive: Element) -> Array:
        checkpoint(STAGE, 1.0)
        stride = 1 + max(int(each.get("offset", 0)) for each in primitive.findall("input"))
        vertex = primitive.findall("input[@semantic='VERTEX']")[0]
        vertices, offset = self.vertices(vertex.attrib["source"]), int(vertex.get("offset", 0))

        def corners(element: Element) -> Array:
            return _numbers(element, np.int64).reshape(-1, stride)[:, offset]

        runs = [corners(run) for run in primitive.findall("p")]
        if primitive.tag == "polygons":
            holed = [[corners(loop).tolist() for loop in face] for face in primitive.findall("ph")]
            plain = [[run.tolist()] for run in runs if len(run) >= 3]
            return vertices[triangulate_loops(vertices, plain + holed)]
        if primitive.tag in ("tristrips", "trifans"):
            runs = [unroll(run, primitive.tag == "trifans").ravel() for run in runs]
        joined = np.concatenate([np.empty(0, np.int64), *runs])
        if primitive.tag != "polylist":
            return vertices[joined.reshape(-1, 3)]
        sizes = _numbers(primitive.find("vcount"), np.int64)
        if sizes.sum() != len(joined):
            raise damaged(self.path, "a list of polygons is incomplete")
        return vertices[triangulate(vertices, joined, sizes)[0]]

    def paint(self, name: str) -> Paint:
        if name not in self.paints:
            self.paints[name] = UNPAINTED
            if (material := self.elements.get(("material", name))) is not None:
                opacity = 1.0
                with suppress(IndexError, InputError):  # a material without its effect is opaque
                    url = material.findall("instance_effect")[0].attrib["url"]
                    opacity = _opacity(self.find("effect", url))
                self.paints[name] = material.get("name") or name, opacity
        return self.paints[name]


def _opacity(effect: Element) -> float:
    transparent = effect.find(".//transparent")
    factor = float([*_numbers(effect.find(".//transparency/float")), 1.0][0])
    colour = _numbers(effect.find(".//transparent/color"))
    colour = np.r_[colour, np.ones(4)][:4]
    mode = "A_ONE" if transparent is None else transparent.get("opaque", "A_ONE")
    amount = factor * float(colour[:3] @ _LUMINANCE if mode.startswith("RGB") else colour[3])
    if transparent is not None and transparent.find("texture") is not None:
        amount = 0.0 if mode.endswith("ZERO") else factor
    opacity = 1 - amount if mode.endswith("ZERO") else amount
    # Several exporters write a transparency of 0 for an opaque surface, against the standard.
    if factor == 0:
        opacity = 1.0
    diffuse = _numbers(effect.find(".//diffuse/color"))
    if opacity == 1 and len(diffuse) == 4 and diffuse[3] > 0:
        opacity = diffuse[3]
    return float(np.clip(opacity, 0, 1))


def _unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1)


def _matrix(node: Element) -> Array:
    matrix = np.eye(4)
    for child in node:
        step = np.eye(4)
        if child.tag == "matrix":
            step = _numbers(child).reshape(4, 4)
        elif child.tag == "translate":
            step[:3, 3] = _numbers(child)
        elif child.tag == "scale":
            step[:3, :3] *= _numbers(child)
        elif child.tag == "rotate":
            *axis, degrees = _numbers(child)
            turn = _unit(np.array(axis)) * np.radians(degrees)
            step[:3, :3] = Rotation.from_rotvec(turn).as_matrix()
        elif child.tag == "lookat":
            eye, interest, up = _numbers(child).reshape(3, 3)
            back = _unit(eye - interest)
            right = _unit(np.cross(up, back))
            step[:3] = np.column_stack([right, np.cross(back, right), back, eye])
        elif child.tag == "skew":
            values = _numbers(child)
            turned, along = values[1:4], _unit(values[4:7])
            across = _unit(turned - (turned @ along) * along)
            before = np.arctan2(turned @ along, turned @ across)
            shear = np.tan(before + np.radians(values[0])) - np.tan(before)
            step[:3, :3] += shear * np.outer(along, across)
        else:
            continue
        matrix = matrix @ step
    return matrix
