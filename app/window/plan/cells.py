"""A grid's cells as a picture with a sample for each pixel: a scaled one would cross thin walls."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.cell_lookup import cells_at


def cells_in_view(
    painter: QPainter, camera: Camera, building: Building, grid: Grid, storey: int
) -> Array:
    """The cell under each of the painter's pixels, or -1."""
    ratio, (left, _, _, top) = painter.device().devicePixelRatioF(), camera.extent()
    xs, ys = (
        (np.arange(round(side * ratio)) + 0.5) / (ratio * camera.scale)
        for side in (camera.width, camera.height)
    )
    return cells_at(building, grid, storey, left + xs, top - ys)


def cell_image(painter: QPainter, cells: Array, inks: Array) -> QImage:
    """`inks` holds a row of RGBA bytes for each cell, and a last one for where there is none."""
    pixels = inks.view(np.uint32)[:, 0][cells]
    image = QImage(pixels.data, cells.shape[1], len(cells), QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(painter.device().devicePixelRatioF())
    return image
