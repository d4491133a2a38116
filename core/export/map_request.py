"""All that was chosen for a map's export, which can be previewed as well as written."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_map, is_figure
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.provenance import recording
from sightwalk.core.export.settings import MM_PER_INCH, FigureSettings
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances
from sightwalk.core.surprise.landmarks import rank_places

if TYPE_CHECKING:
    from sightwalk.core.export.marks import MapMark


@dataclass(frozen=True, eq=False)
class MapRequest:
    building: Building
    cells: CellMap
    layer: str
    storey: int | None
    study: Study
    """Gives the colours, and a DXF file's walks and pinned isovists."""
    page: FigureSettings
    landmarks: bool = False

    def write(self, path: str | Path) -> None:
        marks, style = self._marks() if is_figure(path) else [], self.study.get(MapStyle)
        parts = self.building, self.cells, self.layer, self.storey, style, marks
        export_map(path, *parts, self.page, self.study)

    def preview(self, pixels: int) -> tuple[bytes, str]:
        """A PNG about `pixels` a side, and the real size in words. Or nothing, and why."""
        from sightwalk.core.export.map_figure import map_figure
        from sightwalk.core.export.overlay import Overlay
        from sightwalk.core.export.saving import figure_bytes

        page, style = self.page, self.study.get(MapStyle)
        try:
            if page.overlay:
                real = Overlay.of(self.building, self.storey, page)
                scale = real.size.max() * real.pixel / pixels * 100_000 / MM_PER_INCH
                draft = FigureSettings(dpi=100, overlay=min(max(round(scale), 1), 100_000))
                overlay = Overlay.of(self.building, self.storey, draft)
                figure, words = overlay.figure(self.cells, self.layer, style), str(real)
            else:
                inches = (page.width or 250) / MM_PER_INCH
                draft = replace(page, dpi=max(round(pixels / inches), 30) if inches > 2 else 400)
                parts = self.layer, self.storey, style, self._marks(), draft
                with recording(groups=[self.study.get(Entrances)]):
                    figure = map_figure(self.building, self.cells, *parts).figure
                size = figure.get_size_inches() * page.zoom(figure.get_figwidth())
                page.check_size(*size)
                words = "{:.0f} × {:.0f} mm, or {:,.0f} × {:,.0f} pixels.".format(
                    *size * MM_PER_INCH, *(size * page.dpi + 1e-6) // 1
                )
            with recording(groups=[self.building.edits]):
                return figure_bytes(figure, "png", draft), words
        except InputError as error:
            return b"", str(error)

    def _marks(self) -> "list[MapMark]":
        if not self.landmarks:
            return []
        return marks_of(rank_places(self.cells, self.layer, entrances=self.study.get(Entrances)))
