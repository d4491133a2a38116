"""The Tracks page: which track to replay, and each predictor's score."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from sightwalk.app.window.results.tracks import Following
from sightwalk.app.window.results.walks import free_name
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import MemorySettings
from sightwalk.core.tracks import Track, Tracks
from sightwalk.core.tracks.looks import RESPONSES
from sightwalk.core.tracks.scores import RIVALS, labels_of

_LEADING = 3  # pixels
_MEANING = (
    "AUC is the chance that a look before the response has a higher value than one without. "
    "0.5 is chance. A dot is the mean over people, and a bar its 95% interval."
)


def replaying(state: Study, track: Track | None) -> Study:
    """`state` with the track as its current walk, in place of any other track."""
    kept = [walk for walk in state.walks if not state.get(Tracks).track_of(walk) and walk != Walk()]
    if track is None:
        index = kept.index(state.walk) if state.walk in kept else 0
        return replace(state, walks=tuple(kept) or (Walk(),), current_walk=index)
    walk = Walk(free_name(f"Track {track.name}", kept), track.waypoints, exact=True)
    return replace(state, walks=(*kept, walk), current_walk=len(kept))


class TrackChooser(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(maxVisibleItems=26)
        self.setObjectName("track")
        self.setAccessibleName("Track to replay")
        self.setToolTip("Make one track the current walk. It plays by its own clock.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._document, self._view = workspace.document, workspace.view
        self._listed: tuple[Track, ...] = ()
        self.activated.connect(self._pick)
        follow(self._show, self._document)

    def _pick(self, index: int) -> None:
        track = self._listed[index - 1] if index else None
        self._view.playing.set(False)
        self._document.edit("Replay Track", replaying(self._document.state, track))
        self._view.cursor.set(0.0)

    def _show(self) -> None:
        state = self._document.state
        if (tracks := state.get(Tracks)).tracks != self._listed:
            self._listed = tracks.tracks
            self.clear()
            self.addItem("Choose a track to replay")
            for each in self._listed:
                self.addItem(
                    f"Track {each.name} · {each.walked[-1]:,.0f} m, {each.times[-1]:,.0f} s"
                )
        track = tracks.track_of(state.walk)
        self.setCurrentIndex(self._listed.index(track) + 1 if track else 0)
        self.setItemText(0, "Stop replaying" if track else "Choose a track to replay")


class ScoreChart(QWidget):
    """A dot and a bar for each predictor, against the line of chance."""

    def __init__(self, workspace: Workspace, response: str) -> None:
        super().__init__()
        self._workspace, self._response = workspace, response
        self._scores = workspace.shared(Following).scores
        self.rows: list[tuple[str, float, float, float]] = []
        self.setObjectName(f"scores of {response}")
        self.setToolTip(_MEANING)
        follow(self._read, self._scores, workspace.theme)

    def _read(self) -> None:
        found = self._scores.value if self._scores.is_current else None
        rows = zip(*found.scores.values(), strict=True) if found else ()
        self.rows = [row[1:5] for row in rows if row[0] == self._response]
        self.setFixedHeight((len(self.rows) + 1) * (self.fontMetrics().height() + _LEADING))
        self.setVisible(bool(self.rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = self._workspace.theme.colours, self.fontMetrics().height() + _LEADING
        labels = labels_of(self._workspace.document.state.get(MemorySettings).view)
        left = max(map(self.fontMetrics().horizontalAdvance, labels.values())) + 12
        right = self.width() - self.fontMetrics().horizontalAdvance("0.00") - 12
        values = np.array([0.5, *(value for row in self.rows for value in row[1:])])
        span = np.nanmin(values), max(np.nanmax(values), 0.75)
        chance = float(np.interp(0.5, span, (left, right)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours.faint))
            painter.drawLine(QLineF(chance, line, chance, self.height()))
            painter.setPen(pen(colours.muted))
            top = QRectF(0, 0, self.width(), line)
            painter.drawText(top, Qt.AlignmentFlag.AlignRight, "AUC")
            painter.drawText(top.translated(min(chance - 4, right - 44), 0), "chance")
            for number, (name, *scores) in enumerate(self.rows, 1):
                box = top.translated(0, number * line)
                painter.setPen(pen(colours.text))
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft, labels[name])
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, f"{scores[0]:.2f}")
                ink = colours.muted if name in RIVALS else colours.accent
                (at, low, high), y = np.interp(scores, span, (left, right)), box.center().y()
                painter.setPen(pen(ink, 1.5))
                painter.setBrush(QColor(ink))
                if np.isfinite(low):
                    painter.drawLine(QLineF(low, y, high, y))
                painter.drawEllipse(QPointF(at, y), 2.5, 2.5)
            painter.setPen(pen(colours.text))
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            painter.drawText(top, RESPONSES[self._response])
