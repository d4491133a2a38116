"""Run and killed by window/test_experiment.py: one subject finishes, and the next has begun."""

import faulthandler
import sys
import time
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sightwalk.core.maze import centres
from sightwalk.core.maze.layout import beside
from sightwalk.core.maze.traversal import COMPASS

PATHS = {
    "L": ["NNEWWWNNW", "NNWWNNW"],
    "R": ["NNWEEENNE", "NNEENNE"],
    "LL": ["NNWWNNWWNSSSWWS", "NNWWNNWWSSWWS"],
}
"""For each maze, a first attempt with one wrong turn and a second with none."""


def enter(screen, until):
    """Press Enter on every card, up to the next attempt."""
    while not screen.eye.isVisible():
        QTest.keyClick(screen.go, Qt.Key.Key_Return)
        until(lambda: screen.eye.isVisible() or screen.go.text() != "Getting ready…")


def walk(screen, path):
    for cell in accumulate(map(COMPASS.index, path), beside, initial=screen.trial.cells[-1]):
        screen.eye.pose = screen.eye.pose._replace(place=(*centres(cell).tolist(), 0.0))
        screen.eye.moved.emit()


def main():
    faulthandler.dump_traceback_later(400, exit=True)  # or a fault would hang the test
    from sightwalk.app.window.desktop import start_qt

    application = start_qt()
    from sightwalk.app.window.shell import Shell

    def until(is_done):
        while not is_done():
            application.processEvents()
            time.sleep(0.005)  # QTest.qWait would keep the GIL from the jobs

    shell = Shell()
    shell.show()
    shell.start("L")
    until(lambda: shell.workspace.document.state.maze)
    shell.commands["Run an Experiment"].trigger()
    dialog = shell.findChild(object, "protocol")
    dialog.mazes.setPlainText("\n".join(PATHS))
    dialog.numbers["scored"].setValue(2)
    dialog.numbers["attempts"].setValue(2)
    dialog.go.click()
    screen = shell.findChild(object, "trial")
    for left in range(8, -1, -1):
        enter(screen, until)
        latest = screen.trial.latest
        walk(screen, PATHS[latest.maze_name][latest.attempt - 1][: None if left else 3])
        print(repr(screen.trial.latest), flush=True)
    print(flush=True)
    sys.stdin.read()  # with no further turn of the event loop, in which to save


if __name__ == "__main__":
    main()
