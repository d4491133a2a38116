"""A map's colours alone, on a clear ground and at a true scale, to lay over a drawing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export.colours import draw_colours
from sightwalk.core.export.provenance import recording
from sightwalk.core.export.saving import figure_bytes
from sightwalk.core.export.settings import MM_PER_INCH, FigureSettings
from sightwalk.core.files import atomic_write, check_writable
from sightwalk.core.study.looks import MapStyle


@dataclass(frozen=True, eq=False)
class Overlay:
    """Every storey of a building has the same extent, so that their overlays stack."""

    building: Building
    storey: int
    page: FigureSettings
    corner: Array
    """The bottom left, in whole metres."""
    pixel: float
    """Metres."""
    size: Array
    """Pixels across and down."""

    @classmethod
    def of(cls, building: Building, storey: int | None, page: FigureSettings) -> "Overlay":
        assert page.overlay
        if storey is None and (last := len(building.storeys) - 1):
            raise InputError(f"An overlay shows one storey. Choose a storey from 0 to {last}.")
        corner, pixel = np.floor(building.focus[0]), page.overlay * MM_PER_INCH / 1000 / page.dpi
        size = np.maximum(np.ceil((building.focus[1] - corner) / pixel), 1)
        page.check_size(*size / page.dpi)
        return cls(building, storey or 0, page, corner, pixel, size)

    @property
    def extent(self) -> list[float]:
        """Left, bottom, right and top in metres: on a sheet of plans, round the storey's own."""
        level = self.building.elevation(self.storey)
        corner = self.building.reading.stack.on_sheet(np.append(self.corner, level))[:2]
        return np.r_[corner, corner + self.size * self.pixel].round(7).tolist()

    def __str__(self) -> str:
        left, bottom, right, top = self.extent
        across, down = self.size / self.page.dpi * MM_PER_INCH
        return (
            f"At 1:{self.page.overlay} the overlay is {across:.1f} × {down:.1f} mm. It covers "
            f"x from {left + 0:.3f} to {right:.3f} m and y from {bottom + 0:.3f} to {top:.3f} m."
        )

    def figure(self, cell_map: CellMap, layer: str, style: MapStyle) -> Figure:
        # The hair keeps rounding from losing a row of pixels.
        across, down = (self.size + 1e-6) / self.page.dpi
        figure = Figure((across, down), dpi=self.page.dpi, facecolor="none")
        axes, (width, height) = figure.add_axes((0, 0, 1, 1)), self.size * self.pixel
        axes.set(xlim=(0, width), ylim=(0, height))
        axes.set_axis_off()
        shown = cell_map, layer, self.storey, self.page.colouring(style, layer), self.page.is_light
        draw_colours(axes, self.corner, self.building, *shown)
        return figure

    def save(self, path: str | Path, figure: Figure) -> None:
        """A PNG gets a world file, which places the centre of its top left pixel."""
        kind, world = Path(path).suffix[1:].lower(), Path(path).with_suffix(".pgw")
        with recording(options={"extent_metres": self.extent}):
            data = figure_bytes(figure, kind, self.page, self.building)
        with atomic_write(path) as stream:
            stream.write(data)
            stream.flush()
            if kind == "png":
                (left, _, _, top), half = self.extent, self.pixel / 2
                terms = self.pixel, 0, 0, -self.pixel, left + half, top - half
                check_writable(world)
                with atomic_write(world) as beside:
                    beside.write("".join(f"{term:.12f}\n" for term in terms).encode())
