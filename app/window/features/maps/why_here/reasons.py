"""The answer to Why Here: two shapes aligned, and what the memory made of them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from sightwalk.app.window.features.maps.why_here.inquiry import Inquiry
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import button, column, follow, label, row, stack
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.surprise.explain_words import FEATURE_NAMES, overlay_keys, words_of


def paint_shapes(painter: QPainter, box: QRectF, *shapes: tuple[Array, str]) -> None:
    """Complex outlines, each in its colour, together as large as fits."""
    every = np.concatenate([outline for outline, _ in shapes])
    low, high = (complex(pick(every.real), pick(every.imag)) for pick in (np.min, np.max))
    size = high - low + 1e-9 * (1 + 1j)
    scale = min(box.width() / size.real, box.height() / size.imag)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for outline, colour in shapes:
        pixels = (outline - (low + high) / 2).conj() * scale + complex(*box.center().toTuple())
        painter.setPen(pen(colour, 1.5 if box.height() > 60 else 1))
        painter.setBrush(translucent(colour, 0.22))
        painter.drawPolygon(polygon(np.column_stack([pixels.real, pixels.imag])))


class AlignedShapes(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._answer, self._theme = workspace.shared(Inquiry).answer, workspace.theme
        self.setObjectName("aligned shapes")
        self.setFixedHeight(190)
        self.setToolTip("This isovist, turned, scaled and perhaps mirrored onto the remembered one")
        self._answer.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (why := self._answer.value) is None:
            return
        colours, (here, there), keys = self._theme.colours, why.overlay, overlay_keys(why)
        shapes = [(here, colours.isovist)]
        if there is not None:
            shapes.append((there, colours.other))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours.rule))
            painter.setBrush(QColor(colours.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            paint_shapes(painter, QRectF(self.rect()).adjusted(12, 10, -12, -30), *shapes[::-1])
            x, y = 12, self.height() - 10
            for (_, colour), key in zip(shapes, keys, strict=True):
                painter.fillRect(x, y - 9, 9, 9, QColor(colour))
                painter.setPen(pen(colours.muted))
                painter.drawText(x + 14, y, key)
                x += 28 + painter.fontMetrics().horizontalAdvance(key)


class Reasons(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        workspace = shell.workspace
        self._shell, self._inquiry = shell, workspace.shared(Inquiry)
        self._advice = label(role="muted", wrap=True, name="why advice")
        roles = {"verdict": "heading", "place": "muted", "numbers": "muted", "association": "muted"}
        self._texts = {}
        for name in ("happened", "reason", "learned", "crowd", *roles):
            self._texts[name] = label(role=roles.get(name, ""), wrap=True)
            self._texts[name].setObjectName(f"why {name}")
        self._cells = [[label(role="" if n else "muted") for n in range(3)] for _ in FEATURE_NAMES]
        self._go = button("Go There", self._travel, "Show in the plan where this shape was learned")
        self._away = False
        texts = self._texts
        self._body = column(
            *(texts[name] for name in ("happened", "verdict", "place", "crowd")),
            AlignedShapes(workspace),
            *(texts[name] for name in ("numbers", "reason")),
            learned := row(texts["learned"], self._go),
            self._table(),
            texts["association"],
        )
        self._go.setFixedWidth(self._go.sizeHint().width())
        self._learned = learned
        stack(self, self._advice, self._body, margins=(0, 4, 0, 0))
        inquiry = self._inquiry
        follow(self._show, inquiry.answer, inquiry.active, workspace.jobs)

    def _table(self) -> QWidget:
        table = QWidget()
        table.setToolTip("Expected: the features that most often came with the remembered shape")
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setVerticalSpacing(2)
        heads = [label(text, "muted") for text in ("", "Expected", "Found")]
        for line, cells in enumerate([heads, *self._cells]):
            for place, cell in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(cell, line, place, side)
        return table

    def _show(self) -> None:
        why = self._inquiry.answer.value
        self._advice.setVisible(why is None)
        self._body.setVisible(why is not None)
        if why is None:
            self._advice.setText(self._inquiry.advice)
            return
        inquiry, words = self._inquiry, words_of(why)
        self._body.setEnabled(inquiry.spot.value is None or inquiry.answer.is_current)
        if words.place != self._texts["place"].text():
            self._set_away(False)
        for name, text in self._texts.items():
            text.setText(getattr(words, name))
            text.setVisible(bool(text.text()))
        for line, cells in enumerate(self._cells):
            texts = words.features[line] if line < len(words.features) else ("",) * 3
            for cell, value in zip(cells, texts, strict=True):
                cell.setText(value)
                cell.setVisible(bool(value))
        self._learned.setVisible(why.match is not None)

    def _set_away(self, away: bool) -> None:
        self._away = away
        self._go.setText("Go Back" if away else "Go There")

    def _travel(self) -> None:
        why, plan = self._inquiry.answer.value, self._shell.plan
        if why and why.match:
            point = why.point if self._away else why.match.point
            self._shell.views.setCurrentIndex(0)
            self._shell.workspace.view.storey.set(why.storey_of(point))
            plan.look(replace(plan.camera, x=float(point[0]), y=float(point[1])))
            self._set_away(not self._away)
