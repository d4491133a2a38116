"""How the window speaks: a message that blocks nothing, and the progress of jobs."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QToolButton, QWidget

from sightwalk.app.window.jobs import JobRunner, compiling
from sightwalk.app.window.widgets import follow, label
from sightwalk.app.window.workspace import Workspace

QUIET_SECONDS = 0.2  # quicker jobs would only flicker


class MessageBar(QFrame):
    """Floats over the top of `host`. News fades; a problem stays until closed or the next edit."""

    def __init__(self, workspace: Workspace, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        self.label = label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss = QToolButton()
        self.dismiss.setToolTip("Dismiss")
        self.dismiss.clicked.connect(self.hide)
        theme = workspace.theme
        follow(lambda: self.dismiss.setIcon(theme.icon("close")), theme)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 6, 6)
        row.addWidget(self.label, 1)
        row.addWidget(self.dismiss)
        self._fade = QTimer(self, singleShot=True, interval=6000)
        self._fade.timeout.connect(self.hide)
        workspace.told.connect(lambda text: self._say(text, problem=False))
        workspace.warned.connect(lambda text: self._say(text, problem=True))
        workspace.document.changed.connect(self.hide)
        host.installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _say(self, text: str, problem: bool) -> None:
        self.label.setText(text)
        self.setProperty("problem", problem)
        self.style().polish(self)
        self._place()
        self.show()
        self.raise_()
        if problem:
            self._fade.stop()
        else:
            self._fade.start()

    def _place(self) -> None:
        width = min(self._host.width() - 24, 660)
        left, top = (self._host.width() - width) // 2, self.fontMetrics().height() + 20
        self.setGeometry(left, top, width, self.heightForWidth(width))  # under the views' tabs


class JobProgress(QWidget):
    """Shows the newest job that has a title, and cancels it."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self._slot = ""
        self.label = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(160)
        self.cancel = QToolButton()
        self.cancel.setText("Cancel")
        self.cancel.setStyleSheet("padding: 0 6px")
        self.cancel.clicked.connect(lambda: jobs.cancel(self._slot))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.label, self.bar, self.cancel):
            row.addWidget(widget)
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._update)
        jobs.changed.connect(self._update)

    def _update(self) -> None:
        titled = [job for job in self._jobs.active() if job.title]
        if titled:
            self._poll.start()
        else:
            self._poll.stop()
        slow = [job for job in titled if time.monotonic() - job.asked > QUIET_SECONDS]
        self.setVisible(bool(slow))
        if slow:
            job = slow[-1]
            stage, fraction = job.progress
            stage = "Compiling, this once" if compiling.is_set() else stage
            self._slot = job.slot
            self.label.setText(f"{job.title} · {stage}" if stage else job.title)
            self.bar.setRange(0, 1000 if fraction else 0)
            self.bar.setValue(round(1000 * fraction))
            self.cancel.setVisible(job.slot != "start")
