"""The dialog that every figure is exported through: its choices beside a live preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from sightwalk.app.window.forms import AUTOMATIC, choice_editor, suffix_of, tooltip
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import label, on_change
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.export import FIGURE_EXTENSIONS
from sightwalk.core.export.settings import MAX_TITLE, PAPERS, FigureSettings, ratio_of
from sightwalk.core.study.looks import Pins
from sightwalk.core.study.report import ReportSettings

_SLOT, _PREVIEW = "export preview", (620, 520)
_SPECS = dict(FigureSettings.specs())
_FORMATS = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF page",
    ".csv": "CSV table",
    ".npz": "NPZ arrays",
    ".geojson": "GeoJSON for GIS",
    ".dxf": "DXF for CAD",
    ".glb": "GLB mesh",
    ".dae": "DAE for SketchUp",
}
_TICKS = {
    "square": "Turn square to the page",
    "room_names": "Room names",
    "pins": "Pins",
    "walks": "Walks",
    "landmarks": "Landmarks",
    "overlay": "Transparent overlay",
}


class ExportChoice(NamedTuple):
    page: FigureSettings
    storey: int | None = None
    landmarks: bool = False


@dataclass(frozen=True)
class ExportOffer:
    what: str
    extensions: Sequence[str]
    write: Callable[[str, ExportChoice], object]
    has_plans: bool
    mapped: Building | None = None
    """Of a map, which may show one storey and be an overlay."""
    has_landmarks: bool = False


class ExportDialog(QDialog):
    """Within a study, it starts as it was last left."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("export dialog")
        self._workspace = shell.workspace
        self._offer: ExportOffer | None = None
        self._chosen: Callable[[str, ExportChoice], None]
        self._last: tuple[object, str] = object(), ""
        self._format, self._scale, self._title = QComboBox(), QComboBox(), QLineEdit()
        self._title.setMaxLength(MAX_TITLE)
        self._title.setMinimumWidth(220)
        self._scale.setEditable(True)
        self._scale.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._scale.addItems([AUTOMATIC, *(f"1:{n}" for n in (20, 50, 100, 200, 500, 1000))])
        self._paper = choice_editor({"Fit to the figure": None} | {name: name for name in PAPERS})
        ways = {way.capitalize(): way for way in _SPECS["orientation"].choices}
        self._way = choice_editor({AUTOMATIC: None} | ways)
        self._style = choice_editor({"Light, for print": "print", "As on screen": "screen"})
        self._storey = choice_editor({"All storeys": False, "The storey on show": True})
        self._width, self._dpi = _number_box("width", AUTOMATIC), _number_box("dpi")
        self._north = _number_box("north", "From the file, if it says", 0)
        self._first_north = self._north.value()
        self._ticks = {name: QCheckBox(text) for name, text in _TICKS.items()}
        self._ticks["room_names"].setChecked(True)
        self._rows: dict[str, QWidget] = {
            "format": self._format,
            "title": self._title,
            "paper": self._paper.widget,
            "orientation": self._way.widget,
            "width": self._width,
            "dpi": self._dpi,
            "plan_scale": self._scale,
            "style": self._style.widget,
            "storeys": self._storey.widget,
            "north": self._north,
            **self._ticks,
        }
        self._picture, self._remark = label(), label("", "muted", wrap=True)
        self._picture.setFixedSize(*_PREVIEW)
        self._picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture.setObjectName("export preview")
        self._picture.setStyleSheet("background: rgba(128, 128, 128, 50);")  # so that paper shows
        self._remark.setObjectName("export remark")
        self._remark.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._go = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setObjectName("export go")
        self._go.setProperty("role", "primary")
        self._go.setDefault(True)
        self._arrange(buttons)

        edits = [each.edited for each in (self._paper, self._way, self._style, self._storey)]
        edits += [box.valueChanged for box in (self._width, self._dpi, self._north)]
        edits += [self._format.activated, self._scale.currentTextChanged, self._title.textChanged]
        on_change(self._refresh, *edits, *(tick.toggled for tick in self._ticks.values()))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._finish)

    def ask(self, offer: ExportOffer, chosen: Callable[[str, ExportChoice], None]) -> None:
        """Calls `chosen(extension, choice)`, unless it is cancelled."""
        self._offer, study, kind = None, self._workspace.document.state, self._format.currentData()
        north = study.get(ReportSettings).north
        self._north.setValue(self._north.minimum() if north is None else round(north) % 360)
        self._first_north = self._north.value()
        if study.lineage is not self._last[0]:
            self._scale.setCurrentIndex(0)
        if study.lineage is not self._last[0] or offer.what != self._last[1]:
            self._title.clear()
        self._format.clear()
        for extension in offer.extensions:
            self._format.addItem(_FORMATS.get(extension, extension[1:].upper()), extension)
        self._format.setCurrentIndex(max(self._format.findData(kind), 0))
        for name in ("plan_scale", "style", "north", "square", "room_names", "pins", "walks"):
            self._form.setRowVisible(self._rows[name], offer.has_plans)
        for name in ("storeys", "landmarks", "overlay"):
            self._form.setRowVisible(self._rows[name], offer.mapped is not None)
        self._title.setPlaceholderText(offer.mapped.name if offer.mapped else AUTOMATIC)
        self._offer, self._chosen, self._last = offer, chosen, (study.lineage, offer.what)
        self.setWindowTitle(f"Export {offer.what}")
        self._picture.setText("Drawing…")
        self._remark.clear()
        self._refresh()
        self.open()

    def _arrange(self, buttons: QWidget) -> None:
        self._form = QFormLayout()
        self._form.setVerticalSpacing(5)
        for name, widget in self._rows.items():
            spec = _SPECS.get(name)
            widget.setObjectName(f"export {name.removeprefix('plan_')}")
            widget.setToolTip(tooltip(spec) if spec else "")
            caption = spec.label if spec else name.capitalize()
            self._form.addRow("" if name in _TICKS else caption, widget)
        left, side, whole = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        left.addWidget(self._picture)
        left.addWidget(self._remark, 1, Qt.AlignmentFlag.AlignTop)
        side.addLayout(self._form)
        side.addStretch()
        side.addWidget(buttons)
        whole.setSpacing(16)
        whole.addLayout(left)
        whole.addLayout(side)

    def _finish(self, accepted: int) -> None:
        self._workspace.jobs.cancel(_SLOT)
        if self._north.value() != self._first_north:  # figures and the report share one north
            document = self._workspace.document
            kept = replace(document.state.get(ReportSettings), north=_number(self._north))
            document.put("Set North", kept)
        if accepted and self._offer:
            self._chosen(self._format.currentData(), self._choice(self._offer))
        self._offer = None

    def _applying(self, offer: ExportOffer) -> dict[str, bool]:
        """Which rows have an effect, given the others."""
        study, is_map = self._workspace.document.state, offer.mapped is not None
        is_figure = self._format.currentData() in FIGURE_EXTENSIONS
        is_clear = is_figure and is_map and self._ticks["overlay"].isChecked()
        is_page, has_paper = is_figure and not is_clear, bool(self._paper.read())
        has_plans = is_page and offer.has_plans
        return {
            **dict.fromkeys(("title", "paper"), is_page),
            **dict.fromkeys(("north", "square", "room_names"), has_plans),
            **dict.fromkeys(("plan_scale", "style"), is_figure and offer.has_plans),
            "orientation": is_page and has_paper,
            "width": is_page and not has_paper and not (has_plans and self._scale_text()),
            "dpi": is_figure,
            "storeys": is_map and not is_clear,
            "pins": has_plans and bool(study.get(Pins).places),
            "walks": has_plans and any(walk.waypoints for walk in study.walks),
            "landmarks": has_plans and offer.has_landmarks,
            "overlay": is_figure and is_map,
        }

    def _scale_text(self) -> str:
        return self._scale.currentText().strip().removeprefix(AUTOMATIC)

    def _choice(self, offer: ExportOffer) -> ExportChoice:
        applies, scale = self._applying(offer), self._scale_text()
        values: dict[str, Any] = {
            "title": self._title.text(),
            "paper": self._paper.read(),
            "orientation": self._way.read(),
            "width": _number(self._width),
            "dpi": self._dpi.value(),
            "plan_scale": ratio_of(scale) if scale and applies["plan_scale"] else None,
            "style": self._style.read(),
            "storeys": self._storey.read(),
            "north": _number(self._north),
            **{name: tick.isChecked() for name, tick in self._ticks.items()},
        }
        values = {name: value for name, value in values.items() if applies[name]}
        is_one, landmarks = values.pop("storeys", False), values.pop("landmarks", False)
        if values.pop("overlay", False):
            is_one, values["overlay"] = True, values.pop("plan_scale") or 100
        storey = self._workspace.view.storey.value if is_one else None
        return ExportChoice(FigureSettings(**values), storey, landmarks)

    def _refresh(self) -> None:
        if (offer := self._offer) is None:
            return
        for name, applies in self._applying(offer).items():
            self._rows[name].setEnabled(applies)
        try:
            choice = self._choice(offer)
        except InputError as error:
            self._workspace.jobs.cancel(_SLOT)
            self._show((b"", str(error)))
            return
        kind, pixels = self._format.currentData(), 1.5 * self.devicePixelRatioF() * _PREVIEW[0]
        self._go.setEnabled(True)
        if kind in FIGURE_EXTENSIONS:
            self._workspace.jobs.submit(
                _SLOT, lambda: _preview(offer, choice, kind[1:], round(pixels)), self._show
            )
        else:
            self._workspace.jobs.cancel(_SLOT)
            self._picture.setText(f"{self._format.currentText()}: data, with no picture.")
            self._remark.clear()

    def _show(self, drawn: tuple[bytes, str]) -> None:
        """With no picture, the words say what is wrong."""
        picture, ratio = QPixmap.fromImage(QImage.fromData(drawn[0])), self.devicePixelRatioF()
        if picture.isNull():
            self._picture.setText("These choices make no figure.")
        else:
            picture = picture.scaled(
                self._picture.size() * ratio * 0.96,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            picture.setDevicePixelRatio(ratio)
            self._picture.setPixmap(picture)
        self._remark.setText(drawn[1])
        self._go.setEnabled(bool(drawn[0]))


def _preview(offer: ExportOffer, choice: ExportChoice, kind: str, pixels: int) -> tuple[bytes, str]:
    from sightwalk.core.export.overlay import Overlay
    from sightwalk.core.export.preview import preview, preview_overlay

    def write(path: str, page: FigureSettings) -> None:
        offer.write(path, choice._replace(page=page))

    try:
        if offer.mapped and choice.page.overlay:
            overlay = Overlay.of(offer.mapped, choice.storey, choice.page)
            return preview_overlay(write, overlay, pixels)
        return preview(write, choice.page, kind, pixels)
    except InputError as error:
        return b"", str(error)


def _number_box(name: str, unset: str = "", low: int | None = None) -> QSpinBox:
    """Below its range it shows `unset`, if there is that."""
    box, spec = QSpinBox(), _SPECS[name]
    box.setRange((int(spec.low) if low is None else low) - bool(unset), int(spec.high))
    box.setSpecialValueText(unset)
    box.setValue(getattr(FigureSettings, name) or box.minimum())
    box.setSuffix(suffix_of(spec.unit))
    return box


def _number(box: QSpinBox) -> int | None:
    return box.value() if box.value() > box.minimum() else None
