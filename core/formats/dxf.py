"""DXF, text and binary: a drawing's lines, or the faces of a 3D model."""

import logging
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import ezdxf
import numpy as np
import shapely
from ezdxf import recover

from sightwalk.core.arrays import Array
from sightwalk.core.errors import OWN_FAULTS, InputError, unexplained
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.dxf_blocks import (
    CAPTIONS,
    FACES,
    POINTS,
    SOLIDS,
    STAGE,
    EntityLabel,
    Flattener,
    Groups,
)
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.linework import check_size, packed_lines, polylines_of, segments_of
from sightwalk.core.formats.printed_scale import paper_unit
from sightwalk.core.formats.scene import Caption, Part, Scene
from sightwalk.core.formats.text import KEEP_BYTES, encoding_of
from sightwalk.core.work import Cancelled, checkpoint

MOST_MEGABYTES = 100

_ISOLATED_BYTES = 3_000_000
_AGAIN = "Export or copy the drawing again."
_MESH_SOLIDS = "Turn them into meshes (MESHSMOOTH in AutoCAD), or export the model as OBJ or STL."
METRES_OF_UNIT = {
    1: 0.0254,
    2: 0.3048,
    4: 1e-3,
    5: 0.01,
    6: 1.0,
    7: 1e3,
    10: 0.9144,
    14: 0.1,
    21: 1200 / 3937,
}
"""By the value of $INSUNITS."""

# Without a handler, the library's remarks on each repair would be printed.
logging.getLogger("ezdxf").addHandler(logging.NullHandler())


class DrawnMarks(NamedTuple):
    """What is visible in a drawing, each as its layer and (n, 3) points in the file's units."""

    lines: list[tuple[str, Array]]
    points: list[tuple[str, Array]]
    metres_per_unit: float | None


def read(path: Path) -> Scene:
    check_size(path, MOST_MEGABYTES)
    # The library loads a file in one step, which only ending its process can cancel.
    is_large = path.is_file() and path.stat().st_size > _ISOLATED_BYTES
    return read_isolated(__name__, path) if is_large else parse(path)


def parse(path: Path) -> Scene:
    return scene_of(path, *_load(path))


def scene_of(path: Path, groups: Groups, unread: Counter[str], metres: float | None) -> Scene:
    faces = {
        group: points.reshape(-1, 3, 3) for group, points in groups.items() if group.kind == FACES
    }
    lines = [
        _part(group, lines=segments)
        for group, points in groups.items()
        if group.kind not in (FACES, POINTS, CAPTIONS) and len(segments := segments_of(points))
    ]
    linework = [part.lines for part in lines if not part.hidden and not part.kind]
    is_model = faces_are_model([faces[group] for group in faces if not group.hidden], linework)
    if is_model:
        parts = [_part(group._replace(kind=""), triangles=faces[group]) for group in faces]
    else:
        outlines = [
            _part(group._replace(kind=""), lines=outline_of(faces[group])) for group in faces
        ]
        parts = lines + outlines
    shown = sum(len(part.lines) + len(part.triangles) for part in parts if not part.hidden)
    if unread[SOLIDS] and shown < 10 * unread[SOLIDS]:
        raise InputError(f"{path.name} is made of {SOLIDS}, which cannot be read. {_MESH_SOLIDS}")
    notes = tuple(
        f"Left out: {what} ({count}). {_remedy(what)}" for what, count in unread.items() if count
    )
    if not parts:
        advice = " ".join(notes) or "If the plan is on a layout, move it to model space."
        raise InputError(f"{path.name} has no lines or faces in model space. {advice}")
    scene = Scene(path.stem, tuple(parts), metres, None, notes, captions=_captions(groups))
    if is_model:
        return replace(scene, up="z")
    corners = np.concatenate([part.lines for part in parts]).reshape(-1, 2)
    return replace(scene, paper_metres_per_unit=paper_unit(corners))


def read_marks(path: Path) -> DrawnMarks:
    groups, _, metres = _load(path)

    def visible(*kinds: str) -> list[tuple[str, Array]]:
        return [
            (group.layer, line)
            for group, points in groups.items()
            if group.kind in kinds and not group.hidden and group.layer.casefold() != "defpoints"
            for line in polylines_of(points)
        ]

    return DrawnMarks(visible("", "dashed"), visible(POINTS), metres)


def _load(path: Path) -> tuple[Groups, Counter[str], float | None]:
    check_size(path, MOST_MEGABYTES)
    checkpoint(STAGE)
    data = read_bytes(path)
    _check_ends(path.name, data)
    try:
        document = _document(path, data)
        flattener = Flattener(document)
        groups = flattener.model()
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (Cancelled, MemoryError, *OWN_FAULTS):
        raise
    except Exception as error:  # The library raises errors of many types on damaged data.
        raise unexplained(path.name, error, _AGAIN) from error
    # The library makes up a header, in metres, for a file that has none.
    unit = document.header.get("$INSUNITS", 0) if b"$INSUNITS" in data else 0
    return groups, flattener.unread, METRES_OF_UNIT.get(unit)


def _check_ends(name: str, data: bytes) -> None:
    if data.startswith(b"AC1"):
        raise InputError(f"{name} is a DWG file under another name. End its name in .dwg.")
    if b"SECTION" not in data[:65536]:
        problem = "is not a DXF drawing" if data.strip() else "is empty"
        raise InputError(f"{name} {problem}. {_AGAIN}")
    is_whole = b"ENTITIES" in data and data.rstrip(b"\0\x1a \t\r\n0").endswith(b"ENDSEC")
    if not is_whole and b"EOF" not in data[-1024:]:
        raise InputError(f"{name} is cut short. {_AGAIN}")


def _document(path: Path, data: bytes) -> Any:
    is_binary = data.startswith(b"AutoCAD Binary")
    encoding = None if is_binary or b"$DWGCODEPAGE" in data else encoding_of(data)
    try:
        return ezdxf.readfile(path, encoding, KEEP_BYTES)
    except (ezdxf.DXFError, OSError, ValueError):
        if is_binary:
            raise
        return recover.readfile(path, KEEP_BYTES)[0]


def _remedy(what: str) -> str:
    if what == SOLIDS:
        return _MESH_SOLIDS
    if what.startswith("damaged"):
        return "Repair the drawing with AUDIT."
    if what.startswith("the clipping"):
        return "Save the drawing as DXF to keep it."
    if what.startswith("references"):
        return "Bind external references before you export."
    return "If they show walls, explode or trace them before you export."


def _part(group: EntityLabel, **geometry: Any) -> Part:
    name = group.block or group.layer
    return Part(name, layer=group.layer, kind=group.kind, hidden=group.hidden, **geometry)


def _captions(groups: Groups) -> tuple[Caption, ...]:
    return tuple(
        Caption(" ".join(group.text.split()), foot[0], foot[1], math.dist(foot, top))
        for group, points in groups.items()
        if group.text.strip() and not group.hidden
        for foot, top in segments_of(points).tolist()
    )


def faces_are_model(faces: list[Array], linework: list[Array]) -> bool:
    """Whether the faces are the building, and not flat patches or 3D furniture on a plan."""
    if not faces:
        return False
    triangles = np.concatenate(faces)
    size = np.ptp(triangles, axis=(0, 1))
    if size[2] <= 1e-6 * size.max():
        return False
    if not linework:
        return True
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    wall_length = np.hypot(normals[:, 0], normals[:, 1]).sum() / 2 / size[2]
    lines = np.concatenate(linework)
    lengths = np.hypot(*(lines[:, 1] - lines[:, 0]).T)
    span = np.ptp(np.percentile(lines.reshape(-1, 2), [20, 80], axis=0), axis=0).max()
    return bool(wall_length > 0.08 * lengths.sum() and size[:2].max() > 0.5 * span)


def outline_of(triangles: Array) -> Array:
    """The edges of the faces' shadow on the plan."""
    shadows = shapely.convex_hull(shapely.multipoints(triangles[..., :2]))
    flat = shapely.area(shadows) > 0
    area = shapely.union_all(shadows[flat])
    edges = [area.boundary, *shadows[~flat & ~shapely.covers(area, shadows)]]
    return segments_of(packed_lines(np.array(edges, object)))
