"""The dialog of Export Map: its options beside a live preview."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
)

from sightwalk.app.window.forms import AUTOMATIC, choice_editor, tooltip
from sightwalk.app.window.results.maps import Mapped, Maps
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import label, on_change
from sightwalk.core.export import is_figure
from sightwalk.core.export.map_request import MapRequest
from sightwalk.core.export.settings import MAX_TITLE, FigureSettings
from sightwalk.core.surprise.landmarks import has_landmarks

_SLOT, _PREVIEW = "export preview", (560, 420)
_FORMATS = {
    ".png": ("PNG picture", ""),
    ".svg": ("SVG drawing", ""),
    ".pdf": ("PDF page", ""),
    ".csv": ("CSV table", "A row for each cell, with every layer of this map."),
    ".npz": ("NPZ arrays", "Every layer of this map, for NumPy."),
    ".geojson": ("GeoJSON for GIS", "The cells, with every layer of this map."),
    ".dxf": ("DXF for CAD", "Coloured cells, walks and pinned isovists, on named layers."),
    ".glb": ("GLB mesh", "The coloured floor, in the model's own units and axes."),
    ".dae": ("DAE for SketchUp", "The coloured floor, in the model's own units and axes."),
}


class MapExport(QDialog):
    """Calls `chosen(extension, request)`. Within a study, it starts as it was last left."""

    def __init__(self, shell: Shell, chosen: Callable[[str, MapRequest], None]) -> None:
        super().__init__(shell)
        self.setWindowTitle("Export Map")
        self.setObjectName("map export")
        self._workspace = shell.workspace
        self._subject: tuple[Mapped, str] | None = None
        self._format = choice_editor({name: kind for kind, (name, _) in _FORMATS.items()})
        self._storey = choice_editor({"All storeys": None, "The storey on show": True})
        self._title, self._overlay = QLineEdit(), QCheckBox("Transparent overlay")
        self._landmarks = QCheckBox("Mark landmarks")
        self._title.setMaxLength(MAX_TITLE)
        self._width, self._dpi, self._scale = map(_box, ("width", "dpi", "overlay"))
        self._width.setRange(self._width.minimum() - 1, self._width.maximum())
        self._width.setSpecialValueText(AUTOMATIC)
        self._width.setValue(0)
        self._scale.setPrefix("1:")
        self._scale.setValue(100)
        self._picture, self._remark = label(), label("", "muted", wrap=True)
        self._picture.setFixedSize(*_PREVIEW)
        self._picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture.setObjectName("export preview")
        self._remark.setObjectName("export remark")

        form = QFormLayout()
        for name, caption, widget in (
            ("format", "Format", self._format.widget),
            ("storeys", "Storeys", self._storey.widget),
            ("title", "Title", self._title),
            ("width", "Width", self._width),
            ("dpi", "Resolution", self._dpi),
            ("landmarks", "", self._landmarks),
            ("overlay", "", self._overlay),
            ("scale", "Scale", self._scale),
        ):
            widget.setObjectName(f"export {name}")
            form.addRow(caption, widget)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._go = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setObjectName("export go")
        self._go.setProperty("role", "primary")
        self._go.setDefault(True)
        side, whole = QVBoxLayout(), QHBoxLayout(self)
        side.addLayout(form)
        side.addWidget(self._remark, 1, Qt.AlignmentFlag.AlignTop)
        side.addWidget(buttons)
        self._title.setMinimumWidth(200)
        whole.setSpacing(16)
        whole.addWidget(self._picture)
        whole.addLayout(side)

        edits = [self._format.edited, self._storey.edited, self._title.textChanged]
        edits += [box.valueChanged for box in (self._width, self._dpi, self._scale)]
        on_change(self._refresh, *edits, self._landmarks.toggled, self._overlay.toggled)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._finish)
        self._chosen, self._lineage = chosen, object()

    def ask(self, mapped: Mapped) -> None:
        lineage = self._workspace.document.state.lineage
        if lineage is not self._lineage:
            self._title.clear()
        self._subject, self._lineage = (mapped, self._workspace.view.layer.value), lineage
        self._title.setPlaceholderText(mapped.building.name)
        self._picture.setText("Drawing…")
        self._refresh()
        self.open()

    def _finish(self, accepted: int) -> None:
        self._workspace.jobs.cancel(_SLOT)
        if accepted and (request := self._asked()):
            self._chosen(self._format.read(), request)
        self._subject = None

    def _asked(self) -> MapRequest | None:
        if self._subject is None:
            return None
        (mapped, layer), workspace = self._subject, self._workspace
        figure = is_figure("map" + self._format.read())
        clear = figure and self._overlay.isChecked()
        for widget, applies in (
            (self._title, figure and not clear),
            (self._width, figure and not clear),
            (self._landmarks, figure and not clear and has_landmarks(layer)),
            (self._dpi, figure),
            (self._overlay, figure),
            (self._scale, clear),
            (self._storey.widget, not clear),
        ):
            widget.setEnabled(applies)
        width = self._width.value() if self._width.value() > self._width.minimum() else None
        page = FigureSettings(self._title.text(), width, self._dpi.value())
        return MapRequest(
            mapped.building,
            mapped.cells,
            layer,
            workspace.view.storey.value if clear or self._storey.read() else None,
            workspace.document.state.having(workspace.shared(Maps).style),
            replace(page, title="", width=None, overlay=self._scale.value()) if clear else page,
            self._landmarks.isEnabled() and self._landmarks.isChecked(),
        )

    def _refresh(self) -> None:
        if (request := self._asked()) is None:
            return
        kind, ratio = self._format.read(), self.devicePixelRatioF()
        if not is_figure("map" + kind):
            request = replace(request, page=FigureSettings())

        def show(result: tuple[bytes, str]) -> None:
            picture, remark = QPixmap.fromImage(QImage.fromData(result[0])), result[1]
            if not picture.isNull():
                picture = picture.scaled(
                    self._picture.size() * ratio,
                    Qt.AspectRatioMode.KeepAspectRatio,
                    Qt.TransformationMode.SmoothTransformation,
                )
                picture.setDevicePixelRatio(ratio)
                self._picture.setPixmap(picture)
            self._remark.setText(_FORMATS[kind][1] or remark)
            self._go.setEnabled(bool(result[0]))

        self._go.setEnabled(True)
        pixels = round(1.5 * ratio * _PREVIEW[0])
        self._workspace.jobs.submit(_SLOT, lambda: request.preview(pixels), show, let_finish=True)


def _box(name: str) -> QSpinBox:
    box, spec = QSpinBox(), dict(FigureSettings.specs())[name]
    box.setRange(int(spec.low), int(spec.high))
    box.setValue(getattr(FigureSettings, name) or 0)
    box.setSuffix(f" {spec.unit}".rstrip())
    box.setToolTip(tooltip(spec))
    return box
