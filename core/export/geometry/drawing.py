"""Results as a DXF drawing that lies on the source file."""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from ezdxf import colors, zoom
from ezdxf.entities.boundary_paths import BoundaryPaths
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.math import OCS

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.export.geometry.outlines import numerals, outlines_of, ring_areas
from sightwalk.core.export.geometry.painting import BANDS, LIFT, Painting, Scale
from sightwalk.core.export.geometry.patches import STAGE, groups_of
from sightwalk.core.export.geometry.placing import on_source
from sightwalk.core.formats.dxf import METRES_OF_UNIT
from sightwalk.core.isovist import SightSettings, sight_of
from sightwalk.core.layers import figure
from sightwalk.core.work import checkpoint

_COLOURS = {"CELLS": 8, "WALK": 1, "STEPS": 1, "ISOVISTS": 4, "VIEWPOINTS": 4, "LEGEND": 7}
_COLOURS |= {"NEW": 1, "NEW-GLASS": 1, "DEMOLISHED": 2}
_DASHES, _DASH = "SIGHTWALK-DASHED", np.array([0.15, 0.1, -0.05])  # metres: all, drawn and gap
_PATCHES_PER_HATCH = 1000  # CAD programs are slow with very many entities, and with huge hatches
_LONGEST_PROPERTY = 250
_STEP_RADIUS = 0.1
_CORNER = " 10\n%s\n 20\n%s\n"


class _Loops(BoundaryPaths):
    """A hatch's closed polylines, written at once: ezdxf would make an object of each corner."""

    def __init__(self, corners: Array, sizes: Array, is_outer: Array) -> None:
        super().__init__()
        loops = (
            f" 92\n{2 + outer}\n 72\n0\n 73\n1\n 93\n{size}\n" + _CORNER * size + " 97\n0\n"
            for size, outer in zip(sizes.tolist(), is_outer.tolist(), strict=True)
        )
        self._tags = f" 91\n{len(sizes)}\n" + "".join(loops) % numerals(corners.round(8))

    def export_dxf(self, tagwriter: Any, dxftype: str) -> None:
        tagwriter.write_str(self._tags)


class DxfDrawing:
    """Of one storey, or of all. Its methods take metres with z up."""

    def __init__(self, building: Building, storey: int | None = None) -> None:
        self._only = storey
        self._building, self._placing = building, on_source(building)
        unit = self._placing.metres_per_unit
        codes = (code for code, size in METRES_OF_UNIT.items() if np.isclose(size, unit, 1e-7, 0))
        self._document = new("R2010", units=next(codes, 0))
        self._space = self._document.modelspace()
        self._lift = 0.0 if building.scene.is_drawing else LIFT
        self._shown, self._on_sheet = building.bounds, building.reading.stack.on_sheet

    def add_cells(self, painting: Painting) -> None:
        """One filled hatch for many cells of a colour that lie in one plane."""
        planes, corner = painting.patches.planes, self._building.bounds[0]
        rise = planes[:, 3:].round(3)
        level = (planes[:, 2] - ((planes[:, :2] - corner) * rise).sum(axis=1)).round(3)
        sets = groups_of(painting.storey, painting.band, level, *rise.T, painting.patches.sheet)
        groups = [
            rows[start : start + _PATCHES_PER_HATCH]
            for rows in sets
            for start in range(0, len(rows), _PATCHES_PER_HATCH)
        ]
        hatch = np.arange(len(groups)).repeat([len(rows) for rows in groups])
        rings = outlines_of(painting.patches.select(np.concatenate(groups)), hatch)
        first = np.searchsorted(rings.group, np.arange(len(groups) + 1))
        starts = np.r_[0, np.cumsum(rings.sizes)][first]
        for number in np.unique(rings.group):
            checkpoint(STAGE, number / len(groups))
            one = groups[number][0]
            self._fill(
                rings.corners[starts[number] : starts[number + 1]],
                rings.sizes[first[number] : first[number + 1]],
                self._layer("CELLS", painting.storey[one]),
                painting.scale.colours[painting.band[one]],
                level[one] + self._lift,
                rise[one],
            )

    def add_walk(self, points: Array) -> None:
        """A polyline for each stay on a storey, which in a model ends where the next begins."""
        storeys = self._building.storey_of(points[:, 2])
        starts = np.flatnonzero(np.diff(storeys, prepend=-1))
        for start, end in zip(starts, np.append(starts, len(points))[1:], strict=True):
            line = points[start : end + (not self._building.reading.stack.plans)]
            if len(line) > 1 and self._only in (None, storeys[start]):
                layer = self._layer("WALK", storeys[start])
                self._space.add_polyline3d(self._placed(line), dxfattribs=layer)

    def add_steps(self, points: Array, values: Array, scale: Scale) -> None:
        for point, value, band in zip(points, values, scale.bands(values), strict=True):
            self._add_ring("STEPS", point, None if np.isnan(value) else scale.colours[band])

    def add_isovists(self, points: Array, settings: SightSettings | None, table: Table) -> None:
        """The table's `facing` and `field_of_view`, if it has them, override the settings."""
        sight, settings = sight_of(self._building), settings or SightSettings()
        wedges = {name: table[name] for name in ("facing", "field_of_view") if name in table}
        for done, point in enumerate(points):
            checkpoint(STAGE, done / len(points))
            if np.isfinite(point).all() and self._only in (None, self._storey(point)):
                own: dict[str, Any] = {name: float(each[done]) for name, each in wedges.items()}
                self._add_isovist(point, sight.isovist(point, replace(settings, **own)).polygon)

    def _add_isovist(self, point: Array, outline: Array) -> None:
        self._add_ring("VIEWPOINTS", point)
        storey = self._storey(point)
        self._space.add_point(self._placed(point), self._layer("VIEWPOINTS", storey))
        if len(outline) > 2:
            self._add_outline(outline, point[2], self._layer("ISOVISTS", storey))

    def _add_outline(self, corners: Array, z: float, layer: dict[str, Any]) -> None:
        normal, flat = self._in_plane(np.insert(corners, 2, z + 2 * self._lift, axis=1))
        where = {"extrusion": normal, "elevation": flat[0, 2], **layer}
        self._space.add_lwpolyline(flat[:, :2].tolist(), "xy", close=True, dxfattribs=where)

    def _add_changes(self, storey: int) -> None:
        """New and demolished walls in outline, and lines for what went and had no thickness."""
        changes, z = self._building.plan(storey).changes, self._building.elevation(storey)
        assert changes is not None
        for kind, area in zip(("NEW", "NEW-GLASS", "DEMOLISHED"), changes[:3], strict=True):
            for ring in shapely.get_rings(shapely.get_parts(area)):
                self._add_outline(shapely.get_coordinates(ring)[:-1], z, self._layer(kind, storey))
        for line in np.insert(changes.lines, 2, z, axis=2):
            start, end = self._placed(line)
            self._space.add_line(start, end, self._layer("DEMOLISHED", storey))

    def add_legend(self, scale: Scale) -> None:
        """A colour bar below the plan."""
        (left, bottom), (right, top) = self._building.bounds
        width, z = max(right - left, top - bottom) / 2, self._building.elevation(self._only or 0)
        size, layer = width / 30, self._layer("LEGEND")
        edges = left + width * np.clip((np.arange(BANDS + 1) - 0.5) / (BANDS - 1), 0, 1)
        boxes = shapely.box(edges[:-1], bottom - 5 * size, edges[1:], bottom - 3.5 * size)
        for band, colour in enumerate(scale.colours):
            corners = shapely.get_coordinates(boxes[band])[:4]
            self._fill(corners, np.array([4]), layer, colour, z, np.zeros(2))
        self._write(scale.title, (left, bottom - 3 * size, z), size, "LEFT")
        for share, side in ((0, "LEFT"), (0.5, "CENTER"), (1, "RIGHT")):
            label = figure(float(np.interp(share, (0, 1), scale.span)))
            self._write(label, (left + share * width, bottom - 6.5 * size, z), size, side)
        self._shown = np.array([(left, bottom - 7 * size), (right, top)])

    def to_bytes(self, record: dict[str, Any]) -> bytes:
        for storey in range(len(self._building.elevations)):
            if self._only in (None, storey) and self._building.on_storey(
                self._building.edits, storey
            ):
                self._add_changes(storey)
        if remark := self._building.caution:
            (left, bottom), (right, top) = self._building.bounds
            size = max(right - left, top - bottom) / 60
            z = self._building.elevation(self._only or 0)
            self._write(remark, (left, top + size, z), size, "LEFT")
            self._shown = np.array([self._shown[0], (right, top + 2.5 * size)])
        text = json.dumps(record, separators=(",", ":"))
        for number, start in enumerate(range(0, len(text), _LONGEST_PROPERTY), 1):
            piece = text[start : start + _LONGEST_PROPERTY]
            self._document.header.custom_vars.append(f"Sightwalk {number}", piece)
        levels = self._building.elevations[slice(None) if self._only is None else [self._only]]
        corners = np.array(self._placed(np.array([(*xy, z) for xy in self._shown for z in levels])))
        zoom.window(self._space, corners.min(axis=0)[:2], corners.max(axis=0)[:2])
        stream = io.StringIO()
        self._document.write(stream)
        return stream.getvalue().encode()

    def _storey(self, point: Array) -> int:
        return int(self._building.storey_of(point[2:])[0])

    def _layer(self, kind: str, storey: int | None = None) -> dict[str, Any]:
        name = f"SIGHTWALK-{kind}" + ("" if storey is None else f"-{storey}")
        if name not in self._document.layers:
            layer = self._document.layers.add(name, color=_COLOURS[kind])
            if kind == "DEMOLISHED":
                if _DASHES not in self._document.linetypes:
                    pattern = (_DASH * self._placing.units_per_metre).tolist()
                    self._document.linetypes.add(_DASHES, pattern)
                layer.dxf.linetype = _DASHES
        return {"layer": name}

    def _placed(self, points: Array) -> Any:
        """Lines lie above the cells."""
        return (
            np.add(self._on_sheet(np.asarray(points)), (0, 0, 2 * self._lift))
            @ self._placing.matrix
        ).tolist()

    def _in_plane(self, points: Array, rise: Any = (0, 0)) -> tuple[list[float], Array]:
        """A plane's normal, and (n, 3) points in the axes that DXF derives from it."""
        normal = np.array([-rise[0], -rise[1], 1.0]) @ self._placing.matrix
        normal = (normal / np.linalg.norm(normal) + 0.0).tolist()
        axes = OCS(normal)
        return normal, self._on_sheet(points) @ self._placing.matrix @ np.array(
            [axes.ux, axes.uy, axes.uz]
        ).T

    def _fill(
        self,
        xy: Array,
        sizes: Array,
        layer: dict[str, Any],
        colour: Array,
        level: float,
        rise: Array,
    ) -> None:
        """Rings of these `sizes`. `level` is the plane's height at the building's low corner."""
        z = level + (xy - self._building.bounds[0]) @ rise
        normal, flat = self._in_plane(np.column_stack([xy, z]), rise)
        where = {"extrusion": normal, "elevation": (0, 0, flat[0, 2]), **layer}
        hatch = self._space.add_hatch(dxfattribs=where)
        hatch.set_solid_fill(style=0, rgb=colors.RGB(*colour.tolist()))
        hatch.paths = _Loops(flat[:, :2], sizes, ring_areas(xy, sizes) > 0)

    def _add_ring(self, kind: str, point: Array, colour: Array | None = None) -> None:
        normal, (centre,) = self._in_plane(np.add([point], (0, 0, 2 * self._lift)))
        where = {"extrusion": normal, **self._layer(kind, self._storey(point))}
        if colour is not None:
            where["true_color"] = colors.rgb2int(tuple(colour.tolist()))
        self._space.add_circle(centre, _STEP_RADIUS * self._placing.units_per_metre, where)

    def _write(self, words: str, point: tuple[float, ...], size: float, side: str) -> None:
        normal, (start, along) = self._in_plane(np.add(point, [(0, 0, 0), (1, 0, 0)]))
        dx, dy, _ = along - start
        where = {"extrusion": normal, **self._layer("LEGEND")}
        height, angle = size * self._placing.units_per_metre, np.degrees(np.arctan2(dy, dx))
        text = self._space.add_text(words, height=height, rotation=angle, dxfattribs=where)
        text.set_placement(start, align=TextEntityAlignment[side])
