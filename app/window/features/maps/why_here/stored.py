"""The memory itself: its stored shapes, and the counts that link them to features."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QToolTip, QWidget

from sightwalk.app.window.features.maps.why_here.inquiry import Inquiry
from sightwalk.app.window.features.maps.why_here.reasons import paint_shapes
from sightwalk.app.window.plan.marks import use_font
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import follow, label, stack
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.surprise.explain_words import FEATURE_NAMES, feature_texts, recall_words
from sightwalk.core.surprise.explaining import stored_features, stored_outline

TILE = QSize(60, 58)


class Units(QAbstractListModel):
    count = 0

    def rowCount(self, parent: Any = None) -> int:
        return self.count

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        named = role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole)
        return f"Shape {index.row()}: click to light the places that recall it" if named else None


class Tile(QStyledItemDelegate):
    """Decodes a shape only when it scrolls into view."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._inquiry, self._theme = workspace.shared(Inquiry), workspace.theme

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return TILE

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        if (mind := self._inquiry.mind.value) is None:
            return
        colours, box = self._theme.colours, QRectF(option.rect).adjusted(1, 1, -1, -1)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if chosen:
            painter.setPen(pen(colours.other, 1.5))
            painter.drawRoundedRect(box, 5, 5)
        shape = stored_outline(mind.walk.memory, index.row())
        ink = colours.other if chosen else colours.muted
        paint_shapes(painter, box.adjusted(5, 4, -5, -14), (shape, ink))
        use_font(painter, 10)
        bottom = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        painter.drawText(box, bottom, str(index.row()))
        painter.restore()


class Matrix(QWidget):
    """Shapes across and feature units down, so that thousands of shapes still fit."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._inquiry, self._theme = workspace.shared(Inquiry), workspace.theme
        self.counts = np.zeros((0, 0), int)
        self.setObjectName("association matrix")
        self.setFixedHeight(96)
        self._inquiry.unit.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts.size:
            return
        colours, (shapes, features) = self._theme.colours, self.counts.shape
        # Where a pixel holds several shapes, it shows the greatest of their counts.
        firsts = np.arange(self.width()) * shapes // self.width()
        counts = np.maximum.reduceat(self.counts, firsts).T
        pixels = np.empty((features, self.width(), 4), np.uint8)
        pixels[:] = np.array(QColor(colours.accent).getRgb())
        pixels[..., 3] = (counts > 0) * 70 + 185 * np.log(counts.clip(1)) / np.log(counts.max() + 1)
        image = QImage(pixels.data, self.width(), features, QImage.Format.Format_RGBA8888)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            painter.drawImage(self.rect(), image)
            painter.setPen(pen(colours.rule))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if (unit := self._inquiry.unit.value) is not None:
                width = self.width() / shapes
                painter.setPen(pen(colours.other))
                painter.drawRect(QRectF(unit * width - 1, 0, width + 1, self.height() - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.counts.size:
            self._inquiry.unit.set(self._pair_at(event.pos().x(), 0)[0])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (mind := self._inquiry.mind.value):
            shape, linked = self._pair_at(event.x(), event.y())
            texts = feature_texts(stored_features(mind.walk.memory)[linked])
            features = ", ".join(map(" ".join, zip(FEATURE_NAMES, texts, strict=False))).lower()
            tip = f"Shape {shape} came {self.counts[shape, linked]} times with {features}"
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def _pair_at(self, x: int, y: int) -> tuple[int, int]:
        shapes, features = self.counts.shape
        across, down = x * shapes // self.width(), y * features // self.height()
        return min(max(across, 0), shapes - 1), min(max(down, 0), features - 1)


class Stored(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._inquiry = inquiry = workspace.shared(Inquiry)
        self._storey = workspace.view.storey
        self._summary = label(role="muted", wrap=True)
        self._places = label(wrap=True, name="recalling places")
        self._units, self._matrix = Units(self), Matrix(workspace)
        self._grid = grid = QListView(uniformItemSizes=True)
        grid.setObjectName("stored shapes")
        grid.setAccessibleName("Stored shapes")
        grid.setFlow(QListView.Flow.LeftToRight)
        grid.setWrapping(True)
        grid.setResizeMode(QListView.ResizeMode.Adjust)
        grid.setFrameShape(QListView.Shape.NoFrame)
        grid.setFixedHeight(round(4.5 * TILE.height()))
        grid.setModel(self._units)
        grid.setItemDelegate(Tile(workspace, grid))
        grid.selectionModel().selectionChanged.connect(self._choose)
        caption = label("Association: shapes across, features down", "muted", wrap=True)
        self._parts = grid, caption, self._matrix, self._places
        stack(self, self._summary, *self._parts, margins=(0, 4, 0, 0))
        follow(self._fill, inquiry.mind, inquiry.browsing)
        follow(self._describe, inquiry.answer, inquiry.active)
        follow(self._show_unit, inquiry.unit, inquiry.recalls)

    def _fill(self) -> None:
        mind = self._inquiry.mind.value if self._inquiry.browsing.value else None
        self._units.beginResetModel()
        self._matrix.counts = mind.walk.memory.weights if mind else np.zeros((0, 0), int)
        self._units.count = len(self._matrix.counts)
        self._units.endResetModel()
        self._matrix.update()
        for part in self._parts:
            part.setVisible(mind is not None)
        self._describe()
        self._show_unit()

    def _describe(self) -> None:
        why, (shapes, features) = self._inquiry.answer.value, self._matrix.counts.shape
        if why is None:
            self._summary.setText(self._inquiry.advice)
            return
        whose = f"visitor {why.crowd.visitor + 1}'s way in" if why.crowd else "the whole walk"
        self._summary.setText(f"After {whose}. Shapes: {shapes:,}. Sets of features: {features:,}.")

    def _choose(self) -> None:
        if chosen := self._grid.selectionModel().selectedIndexes():
            self._inquiry.unit.set(chosen[0].row())

    def _show_unit(self) -> None:
        inquiry = self._inquiry
        unit, found, mind = inquiry.unit.value, inquiry.recalls.value, inquiry.mind.value
        if unit is None or mind is None:
            self._places.setText("Choose a shape to light the places that a visitor could confuse.")
            return
        self._grid.setCurrentIndex(self._units.index(unit))
        if found is None or (lit := inquiry.lit) is None:
            self._places.setText("Looking…")
            return
        self._places.setText(recall_words(found, mind.walk, unit))
        storeys = found.grid.storey[lit[0] if lit[0].any() else lit[1]]
        if len(storeys) and self._storey.value not in storeys:
            self._storey.set(int(np.bincount(storeys).argmax()))
