"""Arrays and shapely geometry as things that Qt can draw. Safe to call from a job."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF, QTransform

from sightwalk.core.arrays import Array

BATCH = 500  # lines a call: Qt holds the GIL while it draws
SEAM = 0.25  # metres


def polygon(points: Array) -> QPolygonF:
    """From (n, 2) points."""
    result = create_qpolygonf(len(points))
    if len(points):
        ndarray_from_qpolygonf(result)[:] = points
    return result


def line_batches(segments: Array) -> list[list[QLineF]]:
    """From (n, 2, 2) segments."""
    lines = [QLineF(*ends) for ends in np.reshape(segments, (-1, 4)).tolist()]
    return [lines[start : start + BATCH] for start in range(0, len(lines), BATCH)]


def draw_lines(painter: QPainter, ink: QPen, batches: Iterable[list[QLineF]]) -> None:
    painter.setPen(ink)
    for batch in batches:
        painter.drawLines(batch)


def paint_rim(
    painter: QPainter, metres: QTransform, lines: list[list[QLineF]], paper: QPen
) -> None:
    """Sets walls off from a map of any colour. Thin pens are far the quickest."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smoothing would dull it
    for shift in ((-1.3, 0), (1.3, 0), (0, -1.3), (0, 1.3)):
        painter.setTransform(metres * QTransform.fromTranslate(*shift))
        draw_lines(painter, paper, lines)
    painter.restore()


def areas(geometry: Any) -> list[QPainterPath]:
    """Paths that fill a shapely geometry, or a sequence of them."""
    pieces = np.array(list(_small_pieces(geometry)), object)
    paths = [QPainterPath() for _ in pieces]
    rings, owners = shapely.get_rings(pieces, return_index=True)
    points, stops = shapely.get_coordinates(rings), shapely.get_num_coordinates(rings).cumsum()
    for owner, (start, stop) in zip(owners.tolist(), pairwise([0, *stops.tolist()]), strict=True):
        paths[owner].addPolygon(polygon(points[start:stop]))
    return paths


def _small_pieces(geometry: Any) -> Iterator[shapely.Polygon]:
    """Polygons, halved until each is quick to fill. Halves overlap, so that no seam shows."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    parts = parts[~shapely.is_empty(parts)]
    boxes = shapely.bounds(parts).reshape(-1, 2, 2)
    is_small = shapely.get_num_coordinates(parts) <= 4 * BATCH
    is_small |= np.ptp(boxes, axis=1).max(axis=1) < 10 * SEAM
    yield from parts[is_small]
    for part, (low, high) in zip(parts[~is_small], boxes[~is_small], strict=True):
        axis = int(np.argmax(high - low))
        stop, start = high + 1, low - 1
        stop[axis], start[axis] = (low + high)[axis] / 2 + np.array([SEAM, -SEAM])
        for corners in ((*low - 1, *stop), (*start, *high + 1)):
            yield from _small_pieces(shapely.clip_by_rect(part, *corners))
