"""DWG. Its entities are copied into a DXF document, so that both formats are read alike."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from sightwalk.core.errors import InputError
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.linework import check_size
from sightwalk.core.formats.model_files import check_file
from sightwalk.core.formats.scene import Scene
from sightwalk.core.work import checkpoint

MOST_MEGABYTES = 50

_AS_DXF = "Copy it again, or save it as DXF from your CAD program."
_OLDEST, _NEWEST = b"AC1012", b"AC1032"
_FORBIDDEN = re.compile(r'[<>/\\":;?*=`]')
_FIELDS = {
    "LINE": "start end",
    "POINT": "location",
    "CIRCLE": "center radius extrusion",
    "ARC": "center radius start_angle end_angle extrusion",
    "TEXT": "text insert align_point height halign valign extrusion",
    "ATTRIB": "text insert align_point height halign valign extrusion",
    "MTEXT": "text insert char_height",
    "INSERT": "name insert xscale yscale zscale rotation extrusion "
    "column_count row_count column_spacing row_spacing",
}
"""What both libraries call by the same names."""
_HELD_BY_OTHERS = re.compile("VERTEX.*|BLOCK|ENDBLK|ATTDEF|DIM_.*|.*DIMENSION")


def read(path: Path) -> Scene:
    check_size(path, MOST_MEGABYTES)
    start = check_file(path)
    if not start.startswith(b"AC"):
        if b"SECTION" in start:
            raise InputError(f"{path.name} is a DXF file under another name. End its name in .dxf.")
        raise InputError(f"{path.name} is not a DWG drawing. {_AS_DXF}")
    if not _OLDEST <= start[:6] <= _NEWEST:
        raise InputError(
            f"{path.name} is in a version of DWG that cannot be read. Save it as DXF, or as "
            "AutoCAD 2018 DWG."
        )
    if start[:6] >= b"AC1018" and len(start) > 0x18 and start[0x18] & 1:
        raise InputError(f"{path.name} is protected by a password. Save a copy without one.")
    return read_isolated(__name__, path)


def parse(path: Path) -> Scene:
    from sightwalk.core.formats import dxf
    from sightwalk.core.formats.dxf_blocks import STAGE, Flattener

    checkpoint(STAGE)
    try:
        copy = _DxfCopy(str(path))
    except (ValueError, OSError, RuntimeError) as error:
        raise InputError(f"{path.name} is cut short or damaged ({error}). {_AS_DXF}") from error
    flattener = Flattener(copy.document)
    try:
        groups = flattener.model()
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    return dxf.scene_of(path, groups, flattener.unread + copy.unread, copy.metres)


class _DxfCopy:
    def __init__(self, path: str) -> None:
        import ezdwg
        import ezdxf
        from ezdwg import raw

        from sightwalk.core.formats.dxf import METRES_OF_UNIT
        from sightwalk.core.formats.dxf_blocks import NO_OBSTACLE, STAGE, plural_of

        self.document, self.unread = ezdxf.new(), Counter[str]()
        # Unlike a query, this fails on a damaged file.
        kinds = {
            handle: kind
            for handle, _, _, _, kind, family in raw.list_object_headers_with_type(path)
            if family == "E" or kind == "SPATIAL_FILTER"
        }
        self._source = source = ezdwg.read(path)
        self.metres = METRES_OF_UNIT.get(source.insunits or 0)
        self._layers = self._copy_tables()
        self._block_names = dict(raw.decode_block_header_names(path))
        self._bases = {row["handle"]: row["base_point"] for row in raw.decode_write_blocks(path)}
        self._blocks: dict[int | None, Any] = {}
        self._inserted = {row[0]: row[2] for row in raw.decode_insert_write_properties(path)}
        entities = list(source.entities().query())
        done, uses = set(), []
        for count, entity in enumerate(entities):
            if count % 500 == 0:
                checkpoint(STAGE, count / len(entities) / 2)
            try:
                made = self._copy(entity)
            except (ezdxf.DXFError, LookupError, TypeError, ValueError):
                continue
            if made is not None:
                done.add(entity.handle)
                if made.dxftype() == "INSERT":
                    uses.append((made, self._inserted.get(entity.handle)))
        for insert, block in uses:
            if block in self._blocks:
                insert.dxf.name = self._blocks[block].name
        for handle, kind in kinds.items():
            if kind == "SPATIAL_FILTER":
                self.unread["the clipping of blocks"] += 1
            elif not (
                handle in done
                or _HELD_BY_OTHERS.fullmatch(kind)
                or NO_OBSTACLE.fullmatch(kind)
                or self._layout_of(handle) is None
            ):
                self.unread[plural_of(kind)] += 1

    def _copy_tables(self) -> dict[int, str]:
        for name, linetype in self._source.linetypes().items():
            if (name := _legal(name)) not in self.document.linetypes:
                self.document.linetypes.add(name, [linetype["pattern_length"], *linetype["dashes"]])
        names, layers = {}, self.document.layers
        for layer in self._source.layers:
            name = names[layer.handle] = _legal(layer.name)
            copy = layers.get(name) if name in layers else layers.add(name)
            copy.dxf.linetype = _legal(layer.linetype or "Continuous")
            copy.dxf.flags, copy.dxf.color = int(layer.frozen), 7 if layer.on else -7
        return names

    def _layout_of(self, handle: int, depth: int = 0) -> Any:
        """Model space or the block that holds an entity. None on paper."""
        mode, owner = self._source.entity_placement(handle) or (2, None)
        if mode == 0 and owner not in self._bases and owner and not depth:
            return self._layout_of(owner, 1)  # an attribute lies where its block does
        name = self._block_names.get(owner, "*Model_Space")
        if mode == 1 or name.lower().startswith("*paper_space"):
            return None
        if mode == 2 or name.lower() == "*model_space":
            return self.document.modelspace()
        if owner not in self._blocks:
            name = "*" + _legal(name[1:]) if name.startswith("*") else _legal(name)
            name += f" {owner}" if name in self.document.blocks else ""
            self._blocks[owner] = self.document.blocks.new(name, self._bases.get(owner, (0, 0)))
        return self._blocks[owner]

    def _copy(self, entity: Any) -> Any:
        kind, given = entity.dxftype.replace("MINSERT", "INSERT"), entity.dxf
        if (layout := self._layout_of(entity.handle)) is None:
            return None
        fields = {
            "layer": self._layers.get(given.get("layer_handle"), "0"),
            "linetype": _legal(given.get("linetype") or "BYLAYER"),
            "invisible": int(given.get("invisible") or given.get("attribute_flags", 0) & 1),
        }
        if kind not in _FIELDS:
            return _add_shape(layout, kind, given, fields)
        fields |= {key: given[key] for key in _FIELDS[kind].split() if given.get(key) is not None}
        if fields.get("extrusion") == (0, 0, 1):
            del fields["extrusion"]
        if kind == "INSERT":
            fields["name"] = _legal(given.get("name") or "a block")
        made = layout.new_entity("TEXT" if kind == "ATTRIB" else kind, fields)
        if kind == "MTEXT":
            made.text = given["text"]
        return made


def _add_shape(layout: Any, kind: str, given: dict[str, Any], fields: dict[str, Any]) -> Any:
    """The copy of an entity that the libraries describe differently. None if it is unknown."""
    points = given.get("points", [])
    planar = fields | {"extrusion": given.get("extrusion") or (0, 0, 1)}
    match kind:
        case "LWPOLYLINE" | "POLYLINE_2D":
            count = len(points)
            corners = zip(
                points,
                given.get("widths") or [(0, 0)] * count,
                given.get("bulges") or [0] * count,
                given.get("vertex_flags") or [0] * count,
                strict=False,
            )
            rows = [(*at[:2], *width, bulge) for at, width, bulge, flag in corners if not flag & 16]
            planar["elevation"] = given.get("elevation") or 0
            planar["const_width"] = given.get("const_width") or 0
            return layout.add_lwpolyline(rows, close=given["closed"], dxfattribs=planar)
        case "POLYLINE_3D":
            return layout.add_polyline3d(points, close=given["closed"], dxfattribs=fields)
        case "SOLID" | "TRACE":
            return layout.add_solid(points, planar)
        case "3DFACE":
            return layout.add_3dface(points, fields)
        case "LEADER":
            return layout.add_leader(points, dxfattribs=fields)
        case "ELLIPSE":
            keys = "center", "major_axis", "axis_ratio", "start_angle", "end_angle"
            return layout.add_ellipse(*(given[key] for key in keys), planar)
        case "SPLINE":
            spline = layout.add_spline(given["fit_points"], given["degree"], fields)
            spline.control_points, spline.knots = given["control_points"], given["knots"]
            spline.weights = given["weights"]
            return spline
        case "HATCH":
            hatch = layout.add_hatch(dxfattribs=planar | {"elevation": (0, 0, given["elevation"])})
            hatch.dxf.solid_fill = int(given["solid_fill"])
            for outline in given["paths"]:
                hatch.paths.add_polyline_path([at[:2] for at in outline["points"]])
            return hatch
        case "MLINE" if given["line_count"] == 2:
            # The library gives no styles. The standard one has its lines one unit apart.
            fields |= {"scale_factor": given["scale"], "justification": given["justification"]}
            return layout.add_mline(points, close=given["closed"], dxfattribs=fields)
        case "POLYLINE_PFACE":
            mesh = layout.add_mesh(fields)
            mesh.vertices = given["vertices"]
            mesh.faces = [[abs(number) - 1 for number in face if number] for face in given["faces"]]
            return mesh
        case "POLYLINE_MESH":
            size = given["m_vertex_count"], given["n_vertex_count"]
            grid = layout.add_polymesh(size, fields | {"flags": given["flags"]})
            for number, point in enumerate(points):
                grid.set_mesh_vertex(divmod(number, size[1]), point)
            return grid
    return None


def _legal(name: str) -> str:
    return _FORBIDDEN.sub("_", name)
