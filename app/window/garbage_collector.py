"""Python's cycle collector, run on the GUI thread alone.

Left to itself it runs on whichever thread allocates, and a job that destroys a widget crashes Qt.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 200


class Sweeper(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.destroyed.connect(lambda: gc.enable())
        self.timer = QTimer(self, interval=_MILLISECONDS)
        self.timer.timeout.connect(_sweep)
        self.timer.start()


def _sweep() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, limit) in enumerate(counts) if count > limit]
    if due:
        gc.collect(due[-1])
