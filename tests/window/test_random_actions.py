"""A seeded user who clicks, drags and types at random, without waiting for anything."""

import os
import random

import made
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QScrollBar,
    QTabBar,
    QToolButton,
    QWidget,
)

from sightwalk.app.window.results.maps import Maps
from sightwalk.core.study import open_study

SEED = int(os.environ.get("SIGHTWALK_TEST_SEED", "0"))
LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key
KEYS = [KEY.Key_Up, KEY.Key_Down, KEY.Key_Left, KEY.Key_Right, KEY.Key_Delete, KEY.Key_Escape]
KEYS += [KEY.Key_Return, KEY.Key_Backspace, KEY.Key_W, KEY.Key_Space]


class Monkey:
    def __init__(self, user):
        self.user, self.shell, self.bot = user, user.shell, user.qtbot
        self.random = random.Random(SEED)

    def act(self):
        ways = {self.command: 20, self.tool: 8, self.click: 24, self.drag: 12, self.hover: 6}
        ways |= {self.wheel: 2, self.key: 6, self.control: 18, self.user.wait: 4}
        self.random.choices(list(ways), list(ways.values()))[0]()
        QApplication.processEvents()
        self.dismiss()

    @staticmethod
    def close_popups():
        while popup := QApplication.activePopupWidget():
            popup.close()

    def dismiss(self):
        self.close_popups()
        for dialog in self.shell.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        if (trial := self.user.find("trial")) and trial.isVisible():
            trial.end()

    def somewhere(self, widget):
        x, y = (self.random.betavariate(2, 2) * side for side in widget.size().toTuple())
        return QPoint(int(x), int(y))

    def command(self):
        commands = [each for name, each in self.shell.commands.items() if name != "Quit"]
        self.random.choice([each for each in commands if each.isEnabled()]).trigger()

    def tool(self):
        self.shell.views.setCurrentIndex(0)
        self.random.choice(self.shell.tool_strip.actions()).trigger()

    @property
    def view(self):
        return self.shell.views.currentWidget()

    def click(self):
        button = self.random.choice([LEFT] * 5 + [Qt.MouseButton.RightButton])
        self.bot.mouseClick(self.view, button, pos=self.somewhere(self.view))

    def drag(self):
        view = self.view
        self.bot.mousePress(view, LEFT, pos=self.somewhere(view))
        for _ in range(2):
            self.bot.mouseMove(view, end := self.somewhere(view))
        self.bot.mouseRelease(view, LEFT, pos=end)

    def hover(self):
        self.bot.mouseMove(self.view, self.somewhere(self.view))

    def wheel(self):
        at, turn = QPointF(self.somewhere(self.view)), QPoint(0, self.random.choice([-120, 120]))
        idle = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(self.view, QWheelEvent(at, at, QPoint(), turn, *idle, False))

    def key(self):
        self.bot.keyClick(self.view, self.random.choice(KEYS))

    def control(self):
        kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox
        widget = self.random.choice(
            [
                each
                for each in self.shell.findChildren(QWidget)
                if isinstance(each, (*kinds, QTabBar)) and not isinstance(each, QScrollBar)
                if each.isVisible() and each.isEnabled()
            ]
        )
        if isinstance(widget, QAbstractSpinBox | QComboBox):
            self.bot.keyClick(widget, self.random.choice(KEYS[:2]))
        elif isinstance(widget, QToolButton) and widget.menu():
            widget.menu().popup(QPoint())  # a click may not return until the menu is shut
        else:
            target = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            QTimer.singleShot(0, self.close_popups)  # a button's menu holds the click till shut
            self.bot.mouseClick(target, LEFT, pos=self.somewhere(target))


@pytest.mark.parametrize(("kind", "actions"), [("building", 2000), ("maze", 400)])
def test_random_actions_break_nothing(user, tmp_path, kind, actions):
    house = made.write_obj(tmp_path / "house.obj", made.straight_stair())
    user.shell.open_requested.emit(str(house) if kind == "building" else "generate:4x4")
    user.wait()
    document, monkey = user.workspace.document, Monkey(user)
    start = user.state
    for _ in range(actions):
        monkey.act()
    user.view.playing.set(False)
    user.wait()
    assert document.history.count() > actions / 200

    user.choose_file("Save As", tmp_path / "random.sightwalk")
    saved, study = open_study(tmp_path / "random.sightwalk"), user.state
    assert (saved.study.walks, saved.study.groups) == (study.walks, study.groups)
    assert saved.study.maze == study.maze
    if study.scene:
        for read, part in zip(saved.study.scene.parts, study.scene.parts, strict=True):
            assert np.array_equal(read.triangles, part.triangles)
    for read, record in zip(saved.maps, user.workspace.shared(Maps).records(), strict=True):
        for layer, values in record.layers.items():
            assert np.array_equal(read.layers[layer], values, equal_nan=True)

    while document.history.canUndo():
        user.shell.commands["Undo"].trigger()
    user.wait()
    assert user.state == start
