"""The geometry of single DXF entities, in the coordinates of the block that holds them."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from ezdxf import path as paths
from ezdxf.math import Vec3
from ezdxf.render import MeshBuilder

from sightwalk.core.arrays import Array
from sightwalk.core.formats.linework import ARC_STEP, packed_lines
from sightwalk.core.formats.polygons import triangulate

Point = Sequence[float]

_SAG = 2e-4
"""How far a flattened spline may stray, as a share of its size."""
_SPLINE_FRAME = 16


def polylines(entity: Any) -> Iterator[list[Point]]:
    """The entity's curves as lists of (x, y, z). A type that has none gives none."""
    dxf = entity.dxf
    match entity.dxftype():
        case "LINE":
            yield [dxf.start.xyz, dxf.end.xyz]
        case "POINT":
            yield [dxf.location.xyz]
        case "LWPOLYLINE":
            yield _in_world(entity, _bulged(entity.get_points("xyb"), entity.closed), dxf.elevation)
        case "POLYLINE":
            yield _old_polyline(entity)
        case "CIRCLE" | "ARC" as kind:
            ends = (dxf.start_angle, dxf.end_angle) if kind == "ARC" else (0, 360)
            x, y, z = dxf.center.xyz
            turn = _turn(*map(math.radians, ends))
            yield _in_world(entity, (np.array([x, y]) + abs(dxf.radius) * turn).tolist(), z)
        case "ELLIPSE":
            axes = np.array([dxf.major_axis.xyz, entity.minor_axis.xyz])
            yield (_turn(dxf.start_param, dxf.end_param) @ axes + dxf.center.xyz).tolist()
        case "SPLINE" | "HELIX":
            spline = entity.construction_tool()
            sag = _sag(spline.control_points)
            yield [point.xyz for point in spline.flattening(sag)] if sag else []
        case "SOLID" | "TRACE":
            yield [point.xyz for point in entity.wcs_vertices(close=True)]
        case "HATCH" | "MPOLYGON":
            for outline in paths.from_hatch(entity):
                for ring in outline.sub_paths():
                    if sag := _sag(ring.control_vertices()):
                        yield [point.xyz for point in ring.flattening(sag)]
        case "LEADER":
            yield [Vec3(point).xyz for point in entity.vertices]


def lettering(entity: Any) -> tuple[str, list[Point]]:
    """What a text says, and a stroke from its anchor that is as long as its letters are high."""
    dxf = entity.dxf
    if entity.dxftype() == "MTEXT":
        anchor, height = dxf.insert, dxf.char_height
    else:
        anchor, height = entity.ocs().to_wcs(entity.get_placement()[1]), dxf.height
    return entity.plain_text(), [anchor.xyz, (anchor + Vec3(0, height)).xyz]


def wide_outline(entity: Any, middle: list[Point]) -> list[Point]:
    """The packed edge of a polyline that has one width throughout, as a wall may."""
    if entity.dxftype() == "LWPOLYLINE":
        width = entity.dxf.const_width
        widths = {width} if width else set(entity.lwpoints.values[:, 2:4].ravel().tolist())
    else:
        widths = {entity.dxf.default_start_width, entity.dxf.default_end_width}
    # A lone wide arc is a door's swing drawn bold.
    if (
        len(widths) != 1
        or min(widths) <= 0
        or len(middle) < 2
        or (entity.has_arc and len(entity) < 4)
    ):
        return []
    band = shapely.LineString(middle).buffer(min(widths) / 2, cap_style="flat", join_style="mitre")
    return packed_lines(band.boundary, 3).tolist()


def has_faces(entity: Any) -> bool:
    kind = entity.dxftype()
    if kind == "POLYLINE":
        return bool(entity.is_poly_face_mesh or entity.is_polygon_mesh)
    return kind in ("3DFACE", "MESH")


def face_corners(entity: Any) -> list[Point]:
    """The corners of the entity's triangles, three by three."""
    if entity.dxftype() == "3DFACE":
        return _split_quad([point.xyz for point in entity.wcs_vertices()])
    build = MeshBuilder.from_mesh if entity.dxftype() == "MESH" else MeshBuilder.from_polyface
    mesh = build(entity)
    faces = [face for face in mesh.faces if len(face) > 2]
    if not faces:
        return []
    vertices = np.array([Vec3(point).xyz for point in mesh.vertices])
    numbers, _ = triangulate(vertices, np.concatenate(faces), np.array([len(f) for f in faces]))
    return vertices[numbers.ravel()].tolist()


def _split_quad(corners: list[Point]) -> list[Point]:
    if len(corners) < 4:
        return corners
    a, b, c, d = corners
    to_b, to_c, to_d = (Vec3(corner) - a for corner in (b, c, d))
    folded = to_b.cross(to_c).dot(to_c.cross(to_d)) < 0
    return [a, b, d, b, c, d] if folded else [a, b, c, a, c, d]


def _old_polyline(entity: Any) -> list[Point]:
    vertices = [v.dxf for v in entity.vertices if not v.dxf.flags & _SPLINE_FRAME]
    if entity.is_3d_polyline:
        points = [vertex.location.xyz for vertex in vertices]
        return points + points[:1] if entity.is_closed else points
    corners = [(vertex.location.x, vertex.location.y, vertex.bulge) for vertex in vertices]
    return _in_world(entity, _bulged(corners, entity.is_closed), Vec3(entity.dxf.elevation).z)


def _bulged(corners: list[tuple[float, float, float]], closed: bool) -> list[Point]:
    points: list[Point] = [corner[:2] for corner in corners[:1]]
    for (x0, y0, bulge), (x1, y1, _) in pairwise(corners + corners[:1] if closed else corners):
        sweep = 4 * math.atan(bulge)
        steps = _steps(sweep)
        if steps > 1:
            # Measured from the start, since the centre of a flat arc is far away.
            turned = np.expm1(1j * sweep * np.arange(1, steps + 1) / steps)
            arc = complex(x0, y0) + complex(x1 - x0, y1 - y0) * turned[:-1] / turned[-1]
            points += zip(arc.real.tolist(), arc.imag.tolist(), strict=True)
        points.append((x1, y1))
    return points


def _turn(start: float, end: float) -> Array:
    """Points on the unit circle, anticlockwise from one angle to the other."""
    sweep = (end - start) % math.tau
    whole = start != end and min(sweep, math.tau - sweep) < 1e-9
    sweep = math.tau if whole else sweep
    angles = start + np.linspace(0, sweep, _steps(sweep) + 1)
    points = np.column_stack([np.cos(angles), np.sin(angles)]).round(15)
    if whole:
        points[-1] = points[0]
    return points


def _steps(sweep: float) -> int:
    return math.ceil(abs(sweep) / ARC_STEP - 1e-9)


def _sag(controls: Sequence[Vec3]) -> float:
    size = max((point.distance(controls[0]) for point in controls), default=0.0)
    # Below the rounding of the coordinates, halving would never end.
    return size and max(_SAG * size, 1e-12 * controls[0].magnitude)


def _in_world(entity: Any, points: list[Point], height: float) -> list[Point]:
    raised: list[Point] = [(x, y, height) for x, y in points]
    if not entity.dxf.hasattr("extrusion"):
        return raised
    return [point.xyz for point in entity.ocs().points_to_wcs(Vec3.generate(raised))]
