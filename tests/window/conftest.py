import gc
import logging
import threading

import made
import pytest
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from sightwalk.app.window.jobs import THREAD_PREFIX
from sightwalk.app.window.shell import Shell

PATIENCE = 240_000  # milliseconds: the first test may have to compile the core
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(autouse=True)
def preferences(tmp_path_factory, monkeypatch):
    """Each test has its own, and never touches the real ones."""
    folder = str(tmp_path_factory.mktemp("preferences"))
    monkeypatch.setenv("SIGHTWALK_DATA", folder)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)


@pytest.fixture(autouse=True)
def tidy(qtbot, caplog):
    """Fails on a leaked job thread or a fault in a job. `qtbot` fails on an exception in a slot."""
    gc.collect()
    gc.freeze()  # or each test would sweep all that the libraries hold
    yield
    assert not [each for each in threading.enumerate() if each.name.startswith(THREAD_PREFIX)]
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()  # here, so that no later job's thread destroys widgets


class User:
    """Works the window with the mouse and keys."""

    def __init__(self, qtbot, shell):
        self.qtbot, self.shell, self.workspace = qtbot, shell, shell.workspace
        self.view = self.workspace.view

    @property
    def state(self):
        return self.workspace.document.state

    @property
    def message(self):
        return self.shell.messages.label.text() if self.shell.messages.isVisible() else ""

    @property
    def question(self):
        return next((box for box in self.shell.findChildren(QMessageBox) if box.isVisible()), None)

    def answer(self, text):
        self.click(next(button for button in self.question.buttons() if button.text() == text))
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(
            lambda: self.workspace.jobs.is_idle and self.shell.plan.is_drawn, timeout=PATIENCE
        )

    def find(self, name):
        """Of several with one name, the one on show."""
        return max(self.shell.findChildren(QWidget, name), key=QWidget.isVisible, default=None)

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, LEFT, **where)

    def tick(self, name):
        box = self.find(name)
        self.click(box, pos=QPoint(6, box.height() // 2))

    def press(self, command):
        """Click the button of a command, or its menu item if it has no button."""
        action = self.shell.commands[command]
        owners = action.associatedObjects()
        if buttons := [owner for owner in owners if owner.inherits("QToolButton")]:
            self.click(buttons[0])
        else:
            owners[0].popup(self.shell.pos())
            self.click(owners[0], pos=owners[0].actionGeometry(action).center())

    def choose(self, name, text):
        box = self.find(name)
        box.showPopup()
        view, item = box.view(), box.model().index(box.findText(text), 0)
        view.scrollTo(item)
        self.qtbot.mouseMove(view.viewport(), view.visualRect(item).center())
        self.click(view.viewport(), pos=view.visualRect(item).center())

    def type(self, name, text):
        box = self.find(name)
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)

    def choose_file(self, command, path):
        self.press(command)
        go = self.shell.findChild(QWidget, "export go")
        if go and go.isVisible():
            self.click(go)
        self.name_file(path)

    def name_file(self, path):
        dialog = next(each for each in self.shell.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.click(dialog.findChild(QDialogButtonBox).buttons()[0])
        self.wait()

    def pixel(self, x, y):
        return self.shell.plan.camera.to_screen(x, y).toPoint()

    def click_plan(self, x, y):
        self.click(self.shell.plan, pos=self.pixel(x, y))

    def drag_plan(self, start, end):
        plan = self.shell.plan
        self.qtbot.mousePress(plan, LEFT, pos=self.pixel(*start))
        self.qtbot.mouseMove(plan, self.pixel(*end))
        self.qtbot.mouseRelease(plan, LEFT, pos=self.pixel(*end))

    def lay_out(self, *places):
        self.press("Waypoints")
        for place in places:
            self.click_plan(*place)
            self.wait()

    def colour_at(self, x, y):
        return self.shell.plan.grab().toImage().pixelColor(self.pixel(x, y)).name()


@pytest.fixture
def user(qtbot, tidy):
    """At an empty window."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    shell = Shell()
    shell.resize(1366, 768)
    shell.show()
    shell.start(None)
    user = User(qtbot, shell)
    user.wait()
    yield user
    shell.close_guards.clear()
    shell.close()
    shell.workspace.jobs.join()
    shell.deleteLater()


@pytest.fixture
def rooms(user, tmp_path):
    """At a window on two rooms, 8 × 4 m in all, with a doorway in the wall at x = 4."""
    user.choose_file("Open", made.write_obj(tmp_path / "rooms.obj", made.two_rooms()))
    return user
