"""The numbers of the isovist at the pointer, and the limits of sight that every isovist has."""

from typing import cast

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QToolTip, QWidget

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.results.isovists import Lookout, Lookouts
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, on_change
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.isovist import SightSettings
from sightwalk.core.layers import LAYERS, figure, reading

_ROWS = (
    ("area", "perimeter"),
    ("occlusivity", "closed_perimeter"),
    ("circularity", "jaggedness"),
    ("eccentricity", "elongation"),
    ("convexity", "mean_radial"),
    ("min_radial", "max_radial"),
    ("radial_variance", "radial_skewness"),
    ("drift", "drift_angle"),
)
_SHORT = {
    "closed_perimeter": "Closed",
    "mean_radial": "Mean r",
    "min_radial": "Least r",
    "max_radial": "Greatest r",
    "radial_variance": "Variance",
    "radial_skewness": "Skewness",
    "walking_distance": "Distance",
}
_HINT = "With Explore (E), point at the floor to measure the view from there."
_GUTTER, _GAP = 12, 4  # pixels


def install(shell: Shell) -> None:
    shell.add_panel("right", "Sight", sight_form(shell.workspace), page="Map")
    shell.add_panel("right", "", Measures(shell.workspace), page="Map")


class Measures(QWidget):
    """Painted in two columns, since labels would lay out every frame."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._theme, self._lookouts = workspace.theme, workspace.shared(Lookouts)
        self._pitch = self.fontMetrics().height() + 1
        self.setAccessibleName("Isovist measures")
        lookouts = self._lookouts
        on_change(self.update, lookouts.pointed, lookouts.pinned, lookouts.mapped, self._theme)
        follow(self._fit, workspace.view.layer)

    @property
    def subject(self) -> tuple[str, Lookout | None]:
        return self._lookouts.subject

    @property
    def values(self) -> dict[str, float]:
        _, seen = self.subject
        return seen.measures | (self._lookouts.mapped.value or {}) if seen else {}

    def _fit(self) -> None:
        self.setFixedHeight(round(max(box.bottom() for box in self._boxes().values())))
        self.update()

    def _boxes(self) -> dict[str, QRectF]:
        names = [*(name for row in _ROWS for name in row), *self._lookouts.map_layers]
        width, boxes = (self.width() - _GUTTER) / 2, {}
        for index, name in enumerate(names):
            row, side = divmod(index, 2)
            top = (row + 1) * self._pitch + _GAP * (1 + (row >= len(_ROWS)))
            boxes[name] = QRectF(side * (width + _GUTTER), top, width, self._pitch)
        return boxes

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = (LAYERS[n] for n, box in self._boxes().items() if box.contains(event.pos()))
            tip = "".join(f"{layer.label}. {layer.help}" for layer in under)
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        values, colours, font = self.values, self._theme.colours, self.font()
        with QPainter(self) as painter:
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            letters = painter.fontMetrics()
            if not values:
                painter.setPen(QColor(colours.muted))
                below = self.rect().adjusted(0, self._pitch + _GAP, 0, 0)
                painter.drawText(below, Qt.TextFlag.TextWordWrap, _HINT)
            for name, box in self._boxes().items() if values else ():
                value = "·"
                if name in values:
                    is_long = len(LAYERS[name].unit) > 2
                    value = figure(values[name]) if is_long else reading(name, values[name])
                painter.setPen(QColor(colours.text if name in values else colours.faint))
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, value)
                room = int(box.width()) - letters.horizontalAdvance(value) - 3
                title = _SHORT.get(name, LAYERS[name].label)
                title = letters.elidedText(title, Qt.TextElideMode.ElideRight, room)
                painter.setPen(QColor(colours.muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft, title)
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(colours.text))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, self.subject[0])


def sight_form(workspace: Workspace) -> QWidget:
    """The range, field of view and facing side by side, each under its caption."""
    form = SettingsForm(workspace, SightSettings)
    grid = cast(QGridLayout, form.layout())
    grid.setVerticalSpacing(2)
    items = [grid.takeAt(0) for _ in range(grid.count())]
    for index, widget in enumerate(each.widget() for each in items if each):
        if widget is not None:
            grid.addWidget(widget, index % 2, index // 2)
            widget.setMinimumWidth(60)
            grid.setColumnStretch(index // 2, 1)
    reach, angle, facing = form.findChildren(QDoubleSpinBox)
    reach.setSpecialValueText("No limit")
    reach.setMinimum(0)
    reach.setSingleStep(1)
    for box in (angle, facing):
        box.setSingleStep(15)
        box.setSuffix("°")
    form.show_state()
    document = workspace.document
    follow(
        lambda: facing.setEnabled(document.state.get(SightSettings).field_of_view < 360), document
    )
    return form
