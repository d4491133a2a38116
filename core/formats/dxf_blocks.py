"""Places the blocks of a DXF drawing. Each block is flattened once, however often it is used."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from ezdxf import DXFError
from ezdxf.lldxf.encoding import BACKSLASH_UNICODE, decode_mif_to_unicode
from ezdxf.xclip import XClip

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.dxf_shapes import (
    Point,
    face_corners,
    has_faces,
    lettering,
    polylines,
    wide_outline,
)
from sightwalk.core.formats.linework import check_points, clipped
from sightwalk.core.formats.text import KEEP_BYTES
from sightwalk.core.work import checkpoint

STAGE = "Reading the drawing"
FACES = "faces"
POINTS = "points"
CAPTIONS = "captions"
SOLIDS = "ACIS solids"

_DEEPEST = 64
_POINTS_A_GROUP = 30
"""What a group counts for against the limit on points, since each takes time too."""
_GAP = (math.nan,) * 3
_DASHED_NAME = re.compile("DASH|HIDDEN|CENTER|PHANTOM|DOT")
_KINDS = {"SOLID": "fill", "TRACE": "fill", "LEADER": "dimension", "POINT": POINTS}
NO_OBSTACLE = re.compile(
    "MULTILEADER|MLEADER|TOLERANCE|ACAD_TABLE|VIEWPORT|WIPEOUT|XLINE|RAY|LIGHT|SHAPE|SEQEND|"
    "OLE2?FRAME"
)
_CURVES = re.compile(
    "LINE|(LW)?POLYLINE|CIRCLE|ARC|ELLIPSE|SPLINE|HELIX|HATCH|MPOLYGON|SOLID|TRACE|LEADER|POINT"
)


class EntityLabel(NamedTuple):
    layer: str
    block: str
    kind: str
    linetype: str
    hidden: bool
    text: str = ""


Groups = dict[EntityLabel, Array]
"""Packed (n, 3) polylines or, where the kind is FACES, the corners of triangles."""


class Flattener:
    def __init__(self, document: Any) -> None:
        self.document = document
        self.layers = {_unescaped(each.dxf.name).casefold(): each for each in document.layers}
        self.unread: Counter[str] = Counter()
        self._blocks: dict[str, Groups] = {}
        self._open: list[str] = []
        self._progress = 0.0

    def model(self) -> Groups:
        """Model space, with each layer's state and line type worked into `hidden` and `kind`."""
        merged = defaultdict(list)
        # By its block, since some files have lost the layout that `modelspace()` looks for.
        for group, points in self._block("*Model_Space").items():
            layer = self.layers.get(group.layer.casefold())
            hidden = group.hidden or (layer is not None and (layer.is_off() or layer.is_frozen()))
            kind = group.kind or ("dashed" if self._is_dashed(group) else "")
            name = group.layer if layer is None else _unescaped(layer.dxf.name)
            merged[EntityLabel(name, group.block, kind, "", hidden, group.text)].append(points)
        groups = {group: np.concatenate(pieces) for group, pieces in merged.items()}
        for group, points in groups.items():
            is_lost = np.isinf(points).any() or (group.kind == FACES and np.isnan(points).any())
            if is_lost and group.kind != CAPTIONS:
                raise InputError(
                    f'a point on layer "{group.layer}" has no finite position. '
                    "Repair the drawing with AUDIT."
                )
        return groups

    def _block(self, name: str) -> Groups:
        if name in self._open or len(self._open) > _DEEPEST:
            raise InputError(
                f'the block "{_unescaped(name)}" holds itself, or lies over {_DEEPEST} blocks '
                "deep. Repair the drawing with AUDIT, or explode the block."
            )
        if name not in self._blocks:
            self._open.append(name)
            self._blocks[name] = self._flatten(list(self.document.blocks.get(name)))
            self._open.pop()
        return self._blocks[name]

    def _flatten(self, entities: list[Any]) -> Groups:
        drawn: dict[EntityLabel, list[Point]] = defaultdict(list)
        placed: dict[EntityLabel, list[Array]] = defaultdict(list)
        count = 0
        for done, entity in enumerate(entities):
            if done % 200 == 0:
                if len(self._open) == 1:
                    self._progress = 0.5 + done / len(entities) / 2
                checkpoint(STAGE, self._progress)
            if entity.dxftype() == "INSERT":
                for group, points in self._insert(entity):
                    placed[group].append(points)
                    count += len(points)
                    check_points(count + _POINTS_A_GROUP * len(placed))
                # Attributes are already in place, but hide with their block.
                outer = _group_of(entity)
                for attribute in entity.attribs if not self._hides_all(outer) else ():
                    own = _group_of(attribute)
                    layer = outer.layer if own.layer == "0" else own.layer
                    self._draw(attribute, own._replace(layer=layer), drawn)
            else:
                try:
                    count += self._draw(entity, _group_of(entity), drawn)
                except (DXFError, ArithmeticError, LookupError, ValueError):
                    self.unread[f"damaged {entity.dxftype()} objects"] += 1
                check_points(count)
        for group, corners in drawn.items():
            if corners:
                placed[group].append(np.array(corners, float))
        return {group: np.concatenate(pieces) for group, pieces in placed.items()}

    def _draw(self, entity: Any, group: EntityLabel, drawn: dict[EntityLabel, list[Point]]) -> int:
        """Add the entity's points to its group, and say how many they are."""
        kind = entity.dxftype()
        points: list[Point] = []
        if has_faces(entity):
            group, points = group._replace(kind=FACES), face_corners(entity)
        elif kind in ("TEXT", "MTEXT", "ATTRIB", "ATTDEF"):
            if kind.startswith("ATT") and (
                entity.is_invisible or (kind == "ATTDEF" and not entity.is_const)
            ):
                return 0
            text, stroke = lettering(entity)
            group, points = group._replace(kind=CAPTIONS, text=_unescaped(text)), [*stroke, _GAP]
        elif _CURVES.fullmatch(kind):
            if kind in ("HATCH", "MPOLYGON"):
                group = group._replace(
                    kind=group.kind or ("fill" if entity.dxf.solid_fill else "hatch")
                )
            elif kind in _KINDS:
                group = group._replace(kind=group.kind or _KINDS[kind])
            for line in polylines(entity):
                points += [*line, _GAP] if line else []
                if kind.endswith("POLYLINE") and (band := wide_outline(entity, line)):
                    drawn[group._replace(kind=group.kind or "fill")] += band
        elif not NO_OBSTACLE.fullmatch(kind):
            return sum(self._draw(*piece, drawn) for piece in self._pieces(entity, group))
        drawn[group] += points
        return len(points)

    def _pieces(self, entity: Any, group: EntityLabel) -> list[tuple[Any, EntityLabel]]:
        """The simple entities that draw a dimension, a multiline or an add-on's object."""
        kind = entity.dxftype()
        if kind.endswith("DIMENSION"):
            if entity.get_geometry_block() is None:
                return []
            group = group._replace(kind="dimension")
            return [(e, group) for e in entity.virtual_entities() if e.dxftype() in ("LINE", "ARC")]
        pieces = list(entity.virtual_entities()) if hasattr(entity, "virtual_entities") else []
        if not pieces and not group.hidden and not self._is_frozen(group.layer):
            self.unread[plural_of(kind)] += 1
        return [(piece, group) for piece in pieces]

    def _insert(self, insert: Any) -> Iterable[tuple[EntityLabel, Array]]:
        outer, dxf = _group_of(insert), insert.dxf
        hidden = self._hides_all(outer)
        block = insert.block()
        if block is None or (block.block.is_xref and not len(block)):
            if not hidden:
                self.unread[
                    f'references to "{_unescaped(dxf.name)}", which is not in this file'
                ] += 1
            return
        groups, name = self._block(block.name), _unescaped(self._name_of(block))
        rows = max(dxf.row_count, 1) if dxf.row_spacing else 1
        columns = max(dxf.column_count, 1) if dxf.column_spacing else 1
        if not groups:
            return
        check_points(rows * columns * sum(map(len, groups.values())))
        matrix = np.array(list(insert.matrix44().rows()))[:, :3]
        shifts = matrix[3:]
        if rows * columns > 1:
            # The grid turns with the block, but is not scaled with it.
            row, column = np.divmod(np.arange(rows * columns), columns)
            grid = column * dxf.column_spacing + 1j * row * dxf.row_spacing
            grid, ocs = grid * np.exp(1j * math.radians(dxf.rotation)), insert.ocs()
            shifts = shifts + np.outer(grid.real, ocs.ux.xyz) + np.outer(grid.imag, ocs.uy.xyz)
        window = _window(insert)
        for inner, points in groups.items():
            if window is not None and inner.kind not in (FACES, POINTS):
                points = clipped(points, window)
            linetype = outer.linetype if inner.linetype == "BYBLOCK" else inner.linetype
            if inner.linetype == "BYBLOCK" and linetype == "BYLAYER" and outer.layer != "0":
                linetype = self._linetype_of(outer.layer)
            layer = outer.layer if inner.layer == "0" else inner.layer
            names = f"{name} / {inner.block}" if inner.block else name
            if len(points):
                yield (
                    EntityLabel(
                        layer, names, inner.kind, linetype, hidden or inner.hidden, inner.text
                    ),
                    (points @ matrix[:3] + shifts[:, None]).reshape(-1, 3),
                )

    def _name_of(self, block: Any) -> str:
        """A changed dynamic block is called "*U12" or so, and points to its original."""
        if block.block_record.has_xdata("AcDbBlockRepBTag"):
            handle = block.block_record.get_xdata("AcDbBlockRepBTag").get_first_value(1005, "")
            if (original := self.document.entitydb.get(handle)) is not None:
                return str(original.dxf.name)
        return str(block.name)

    def _hides_all(self, insert: EntityLabel) -> bool:
        return insert.hidden or (insert.layer != "0" and self._is_frozen(insert.layer))

    def _is_frozen(self, name: str) -> bool:
        return (layer := self.layers.get(name.casefold())) is not None and layer.is_frozen()

    def _linetype_of(self, name: str) -> str:
        layer = self.layers.get(name.casefold())
        return "CONTINUOUS" if layer is None else str(layer.dxf.linetype).upper()

    def _is_dashed(self, group: EntityLabel) -> bool:
        name = self._linetype_of(group.layer) if group.linetype == "BYLAYER" else group.linetype
        if name not in self.document.linetypes:
            return bool(_DASHED_NAME.search(name))
        tags = self.document.linetypes.get(name).pattern_tags.tags
        return any(tag.code == 49 and tag.value < 0 for tag in tags)


def plural_of(kind: str) -> str:
    return SOLIDS if re.fullmatch("3DSOLID|BODY|.*SURFACE", kind) else f"{kind} objects"


def _group_of(entity: Any) -> EntityLabel:
    given = vars(entity.dxf)
    linetype = given.get("linetype", "BYLAYER").upper()
    layer = _unescaped(given.get("layer", "0"))
    return EntityLabel(layer, "", "", linetype, bool(given.get("invisible")))


@lru_cache(maxsize=4096)
def _unescaped(name: str) -> str:
    r"""Before 2007, a letter outside the drawing's code page is \U+0414 or \M+18FE3."""
    name = BACKSLASH_UNICODE.sub(lambda code: chr(int(code[0][3:], 16)), name)
    # A rare letter takes two escapes, as in UTF-16.
    return decode_mif_to_unicode(
        name.encode("utf-16", "surrogatepass").decode("utf-16", KEEP_BYTES)
    )


def _window(insert: Any) -> shapely.Geometry | None:
    """What XCLIP leaves of a block, in the block's own coordinates."""
    clip = XClip(insert)
    if not clip.has_clipping_path or not clip.is_clipping_enabled or clip.is_inverted_clip:
        return None
    corners = [(point.x, point.y) for point in clip.get_block_clipping_path().vertices]
    return shapely.Polygon(corners).buffer(0) if len(corners) > 2 else None
