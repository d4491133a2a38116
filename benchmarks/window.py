"""The real window's start, frame rates and longest stalls, by the clock.

    python benchmarks/window.py [MODEL]

It needs a display, such as xvfb-run's. Run it twice: the very first start compiles.
"""

import os
import sys
import tempfile
import time

STARTED = time.perf_counter()

from PySide6.QtCore import QEvent, QObject, QPoint, QSettings, Qt, QTimer  # noqa: E402
from PySide6.QtTest import QTest  # noqa: E402
from PySide6.QtWidgets import QApplication, QWidget  # noqa: E402

from sightwalk.app.window import launch  # noqa: E402

SECONDS = 3.0


class Meter(QObject):
    """Steps a script on a 1 ms timer, and so sees how long the event loop is kept away."""

    def __init__(self, script):
        super().__init__()
        self.script, self.paints, self.stall, self.last = script(self), 0, 0.0, None
        self.timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()

    def tick(self):
        now = time.perf_counter()
        self.stall, self.last = max(self.stall, now - (self.last or now)), now
        if next(self.script, "done") == "done":
            QApplication.exit()

    def eventFilter(self, widget, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    def report(self, what, figure):
        print(f"| {what} | {figure} | {1000 * self.stall:.0f} ms |", flush=True)
        self.stall = 0.0


def script(meter):
    shell = next(each for each in QApplication.topLevelWidgets() if each.inherits("QMainWindow"))
    plan, jobs, view = shell.plan, shell.workspace.jobs, shell.workspace.view
    meter.report("Window on screen", f"{time.perf_counter() - STARTED:.2f} s")

    def job(what, start):
        began = time.perf_counter()
        start()
        yield
        while not (jobs.is_idle and plan.is_drawn):
            yield
        meter.report(what, f"{time.perf_counter() - began:.2f} s")

    def frames(what, count, each_tick=lambda seconds: None):
        began, before = time.perf_counter(), count()
        while (seconds := time.perf_counter() - began) < SECONDS:
            each_tick(seconds)
            yield
        meter.report(what, f"{(count() - before) / SECONDS:.0f} frames/s")

    while shell.workspace.document.state.subject is None or not plan.is_drawn:
        yield
    meter.report("Start to a drawn plan", f"{time.perf_counter() - STARTED:.2f} s")
    yield from job("The first walk", lambda: None)
    plan.installEventFilter(meter)

    def hover(seconds):
        across = 0.35 + 0.3 * seconds / SECONDS
        QTest.mouseMove(plan, QPoint(int(across * plan.width()), int(across * plan.height())))

    yield from frames("Hovering", lambda: meter.paints, hover)
    yield from edit(meter, shell.workspace)
    yield from job("All else after that wall", lambda: None)
    shell.workspace.document.history.undo()
    yield from job("Undoing it", lambda: None)
    yield from job("Tour of every room", shell.commands["Tour Every Room"].trigger)
    view.playing.set(True)
    places = {}

    def note_place(_):
        places.setdefault(meter.paints, view.cursor.value)

    # Not every paint is a frame: the strip under a message is also painted with the inset.
    yield from frames("Playback", lambda: len(set(places.values())), note_place)

    eye, pictures = shell.findChild(QWidget, "Eye"), []

    def note_picture(_):
        if not pictures or pictures[-1] != eye.picture.cacheKey():
            pictures.append(eye.picture.cacheKey())

    shell.views.setCurrentIndex(2)
    while eye.picture is None:
        yield
    yield from frames("First person", lambda: len(pictures), note_picture)
    view.playing.set(False)
    shell.views.setCurrentIndex(0)
    yield from job("Surprise map", shell.commands["Map Building"].trigger)
    yield from frames("Hovering over the map", lambda: meter.paints, hover)


def edit(meter, workspace):
    """A walk from one end of the largest region to the other, and then a short wall."""
    from sightwalk.app.window.results.models import Models
    from sightwalk.app.window.results.walks import Walks
    from sightwalk.core.building.edits import Edit, Edits

    grid, document = workspace.shared(Models).building.grid(2.0), workspace.document
    places = list(map(tuple, grid.points[grid.region == 0].tolist()))
    document.edit("Walk", document.state.with_waypoints((places[0], places[-1])))
    while not workspace.jobs.is_idle:
        yield
    (x, y, z), walk = places[len(places) // 3], workspace.shared(Walks).experience
    before, began, meter.stall = walk.value, time.perf_counter(), 0.0
    document.put(
        "Wall", document.state.get(Edits).adding(Edit("wall", (x, y), (x + 0.3, y), level=z))
    )
    while walk.value is before or not walk.is_current:
        yield
    meter.report("A walk after a new wall", f"{time.perf_counter() - began:.2f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIGHTWALK_DATA"] = folder
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        application = QApplication([])
        meter = Meter(script)
        meter.setParent(application)
        print("| Step | Result | Longest stall |\n|---|---|---|")
        launch(sys.argv[1] if len(sys.argv) > 1 else None)


if __name__ == "__main__":
    main()
