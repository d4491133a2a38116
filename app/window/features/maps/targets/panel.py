"""The list of targets, with when the walk sees each, and the chosen one's height."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QWidget,
)

from sightwalk.app.window.features.maps.targets.board import TargetBoard
from sightwalk.app.window.features.maps.targets.tool import MAGENTA
from sightwalk.app.window.plan.marks import use_font
from sightwalk.app.window.widgets import button, column, follow, height_of, label, row
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.targets import Target

MOST_ROWS = 4
_KINDS = {
    "point": "Click a place, then set its height.",
    "wall": "Drag along a wall's face, then set the heights of its bottom and top.",
    "part": "Click a desk, a sign or another part of the model.",
}


def kinds(board: TargetBoard, tool: QAction) -> QWidget:
    """A button for each kind of target, which takes up the tool."""

    def take(kind: str) -> None:
        board.kind.set(kind)
        tool.trigger()
        show()

    def show() -> None:
        for kind, choice in choices.items():
            choice.setChecked(tool.isChecked() and kind == board.kind.value)

    choices = {
        kind: button(kind.title(), partial(take, kind), tip, "option")
        for kind, tip in _KINDS.items()
    }
    for choice in choices.values():
        choice.setCheckable(True)
        choice.setMinimumWidth(50)
    follow(show, tool)
    return row(label("Mark a"), *choices.values())


class _SightingRows(QStyledItemDelegate):
    """Under each name, the walk as a bar that is filled where the target is in view."""

    def __init__(self, board: TargetBoard, parent: QWidget) -> None:
        super().__init__(parent)
        self._board = board

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(0, super().sizeHint(option, index).height() + 24 * self._has_walk)

    @property
    def _has_walk(self) -> bool:
        return self._board.sightings.value is not None

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        if self._has_walk:
            option.displayAlignment = Qt.AlignmentFlag.AlignTop

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        if not (seen := (self._board.sightings.value or {}).get(index.data())):
            return
        colours, box = self._board.workspace.theme.colours, QRectF(option.rect)
        bar = QRectF(box.left() + 5, box.bottom() - 8, box.width() - 10, 4)
        painter.save()
        painter.fillRect(bar, QColor(colours.rule))
        scale = bar.width() / (seen.length or 1)
        for start, end in seen.stretches:
            shown = QRectF(bar.left() + start * scale, bar.top(), max((end - start) * scale, 1), 4)
            painter.fillRect(shown, QColor(MAGENTA))
        use_font(painter, 11)
        painter.setPen(QColor(colours.muted))
        when = f"First at {seen.first:,.1f} m, seen for {seen.metres:,.1f} m"
        painter.drawText(
            bar.topLeft() - QPointF(0, 4), when if seen.stretches else "Not seen on the walk"
        )
        painter.restore()


def target_list(board: TargetBoard) -> QWidget:
    names, view = QListWidget(), board.workspace.view
    names.setObjectName("targets")
    names.setAccessibleName("Targets")
    names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    names.setItemDelegate(_SightingRows(board, names))
    alone = QCheckBox("Map this one alone")
    alone.setObjectName("target alone")
    alone.setToolTip("Colour the plan by the chosen target, and leave the others out.")
    remove = button("Remove", lambda: board.remove(board.chosen.value), "Remove this target.")
    remove.setObjectName("Remove Target")
    go = button("First Sight", lambda: first_sight(), "Go to where the walk first sees it.")

    def fill() -> None:
        targets, sightings = board.targets, board.sightings.value or {}
        listed = [each.name for each in targets.targets]
        if board.current is None and listed:
            board.chosen.set(listed[-1])
        with QSignalBlocker(names):
            if listed != [names.item(n).text() for n in range(names.count())]:
                names.clear()
                names.addItems(listed)
            for number, name in enumerate(listed):
                item = names.item(number)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                words = sightings[name].words if name in sightings else ""
                item.setToolTip(f"{words} Double-click to rename.".lstrip())
                if name == board.chosen.value:
                    names.setCurrentItem(item)
        names.doItemsLayout()
        names.setFixedHeight(height_of(names, MOST_ROWS))
        alone.setVisible(len(listed) > 1)
        alone.setChecked(targets.alone == board.chosen.value)
        seen = sightings.get(board.chosen.value)
        go.setEnabled(bool(seen and seen.stretches))
        panel.setVisible(bool(listed))

    def choose(item: QListWidgetItem | None) -> None:
        if item is not None:
            board.chosen.set(name := item.text())
            storeys = [each.storey for each in board.marks.value or () if each.name == name]
            if storeys and view.storey.value not in storeys:
                view.storey.set(storeys[0])

    def rename(item: QListWidgetItem) -> None:
        old = board.targets.targets[names.row(item)]
        with QSignalBlocker(names):
            item.setText(name := item.text().strip())
        try:
            board.put("Rename Target", board.targets.changing(old.name, replace(old, name=name)))
        except InputError as error:
            board.workspace.warned.emit(str(error))
            name = old.name
            with QSignalBlocker(names):
                item.setText(name)
        board.chosen.set(name)

    def first_sight() -> None:
        view.playing.set(False)
        view.cursor.set((board.sightings.value or {})[board.chosen.value].first)

    names.currentItemChanged.connect(choose)
    names.itemChanged.connect(rename)
    alone.clicked.connect(
        lambda on: board.put("Choose Target", replace(board.targets, alone=board.chosen.value * on))
    )
    panel = column(names, _heights(board), alone, row(go, remove))
    follow(fill, board.workspace.document, board.sightings, board.chosen)
    return panel


def _heights(board: TargetBoard) -> QWidget:
    """A box for each corner of the chosen point or wall, in metres above its storey."""
    boxes = QDoubleSpinBox(), QDoubleSpinBox()

    def floor_of(target: Target) -> float:
        building = board.models.building
        return building.elevation(min(target.outline(building))) if building else 0.0

    def show() -> None:
        target = board.current
        places = target.places if target and not target.part else ()
        heights.setVisible(bool(places))
        boxes[1].setVisible(len(places) > 1)
        for box, (_, _, z) in zip(boxes, places, strict=False):
            with QSignalBlocker(box):
                box.setValue(z - floor_of(target) if target else 0)

    def change(corner: int, height: float) -> None:
        if target := board.current:
            places = list(target.places)
            places[corner] = (*places[corner][:2], floor_of(target) + height)
            changed = replace(target, places=tuple(places))
            board.put("Change Height", board.targets.changing(target.name, changed))

    for corner, (box, name) in enumerate(zip(boxes, ("target height", "target top"), strict=True)):
        box.setObjectName(name)
        box.setAccessibleName(name.capitalize())
        box.setToolTip("Above the floor of its storey.")
        box.setRange(-99, 999)
        box.setSingleStep(0.1)
        box.setSuffix(" m")
        box.setMinimumWidth(80)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda height, corner=corner: change(corner, height))
    heights = row(label("Height"), *boxes)
    follow(show, board.workspace.document, board.chosen, board.models.model)
    return heights
