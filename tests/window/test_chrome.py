import html
import re
import subprocess
import sys
from collections import Counter

import made
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollArea,
    QSlider,
)

from sightwalk.app.window.features.frame.help_menu import KeySheet
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.plan.view import BUSY, COMPILING
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import DARK, LIGHT
from sightwalk.core.surprise import WalkSettings


@pytest.fixture(params=["building", "maze"])
def either(request, user, tmp_path):
    model = made.write_obj(tmp_path / "rooms.obj", made.two_rooms())
    user.shell.open_requested.emit(str(model) if request.param == "building" else "sample:LRRLLR")
    user.wait()
    assert user.view.kind.value == request.param
    return user


@pytest.fixture
def restart(user):
    """Closes the window, and puts the user at a new one."""
    shells = []

    def again():
        user.shell.close_guards.clear()
        user.shell.close()
        user.workspace.jobs.join()
        shells.append(shell := Shell())
        shell.show()
        shell.resize(1366, 768)
        shell.start(None)
        user.__init__(user.qtbot, shell)
        user.wait()

    yield again
    for shell in shells:
        shell.close_guards.clear()
        shell.close()
        shell.workspace.jobs.join()
        shell.deleteLater()


def test_each_key_does_one_thing_and_is_on_the_sheet(either):
    shell = either.shell
    actions = [each for each in shell.findChildren(QAction) if each.isVisible()]
    keys = Counter(key for each in actions for key in {k.toString() for k in each.shortcuts()})
    assert [key for key, count in keys.items() if count > 1] == []
    either.press("Keys")
    listed = {each.text() for each in shell.findChild(KeySheet).findChildren(QLabel)}
    commands = [each for each in shell.commands.values() if each.isVisible()]
    assert {each.shortcut().toString() for each in commands} - listed <= {""}
    assert shell.findChild(KeySheet).height() < 700


def test_every_page_fits_a_small_laptop(either):
    shell = either.shell
    pages = list(filter(shell.pages.isTabVisible, range(shell.pages.count())))
    for index in pages + pages:
        either.click(shell.pages, pos=shell.pages.tabRect(index).center())
        either.qtbot.wait(10)
        assert shell.pages.currentIndex() == index
        least = shell.minimumSizeHint()
        assert least.width() <= 1366 and least.height() <= 700
        for side in shell.sides.values():
            assert side.findChild(QScrollArea).horizontalScrollBar().maximum() == 0, shell.page


def test_every_setting_explains_itself(user):
    kinds = QAbstractSpinBox, QCheckBox, QComboBox, QLineEdit, QSlider
    side = user.shell.sides["right"]
    fields = [each for kind in kinds for each in side.findChildren(kind)]
    fields = [each for each in fields if not isinstance(each.parent(), kinds)]
    assert len(fields) > 25
    tips = {each: each.toolTip() or each.parent().toolTip() for each in fields}
    words = {each: re.sub("<.*?>", " ", tip).split() for each, tip in tips.items()}
    assert [each.objectName() or repr(each) for each in fields if len(words[each]) < 4] == []
    spec = dict(WalkSettings.specs())["stride"]
    assert f"({spec.unit})" in (tip := html.unescape(user.find("stride").toolTip()))
    assert spec.help in tip


def test_theme_layout_and_files_are_remembered(rooms, restart, tmp_path):
    user = rooms
    left, right = user.shell.docks[:2]
    usual = left.width()
    user.press("Dark Theme")
    user.shell.resizeDocks([left], [usual + 70], Qt.Orientation.Horizontal)
    right.toggleViewAction().trigger()
    user.shell.open_requested.emit(str(tmp_path / "missing.obj"))
    user.wait()

    restart()
    left, right = user.shell.docks[:2]
    assert user.workspace.theme.colours is DARK
    user.qtbot.waitUntil(lambda: left.width() == usual + 70)
    assert not right.isVisible()
    assert user.shell.recent == [str(tmp_path / "rooms.obj")]
    user.shell.findChild(QMenu, "recent").actions()[0].trigger()
    user.wait()
    assert user.state.subject.name == "rooms"

    user.press("Reset Layout")
    user.qtbot.waitUntil(lambda: left.width() == usual)
    assert right.isVisible()
    user.press("Dark Theme")
    assert user.workspace.theme.colours is LIGHT


def test_a_guard_holds_the_window_open_until_it_proceeds(user):
    waiting = []
    user.shell.close_guards.append(waiting.append)
    user.shell.close()
    assert user.shell.isVisible()
    waiting[0]()
    assert not user.shell.isVisible()


def test_a_tool_hears_keys_right_clicks_and_its_end(rooms):
    heard = []

    class Listening(Tool):
        def context(self, pixel, camera):
            heard.append(tuple(round(each) for each in camera.to_world(pixel)))

        def key(self, key):
            heard.append(key)
            return True

        def leave(self):
            heard.append("left")

    plan = rooms.shell.plan
    plan.use(Listening())
    rooms.qtbot.mouseClick(plan, Qt.MouseButton.RightButton, pos=rooms.pixel(2, 3))
    rooms.qtbot.keyClick(plan, Qt.Key.Key_W)
    rooms.press("Explore")
    assert heard == [(2, 3), Qt.Key.Key_W, "left"]


def test_the_first_start_says_that_it_compiles(user, restart):
    user.workspace.jobs.submit("start", lambda: None, lambda _: None, title="Starting")
    assert user.shell.plan.notice == COMPILING
    user.wait()
    restart()
    user.workspace.jobs.submit("start", lambda: None, lambda _: None, title="Starting")
    assert user.shell.plan.notice == BUSY
    user.wait()


def test_the_frame_loads_no_heavy_library_and_the_features_no_slow_one():
    code = (
        "import sys, sightwalk.app.window.shell\n"
        "assert not {'numba', 'numpy'} & set(sys.modules)\n"
        "import sightwalk.app.window.features\n"
        "slow = {'scipy.ndimage', 'scipy.linalg', 'scipy.spatial', 'matplotlib', 'ezdxf'}\n"
        "assert not slow & set(sys.modules), slow & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_long_list_has_a_scroll_bar(rooms):
    box = rooms.find("layer")
    box.showPopup()
    bar = box.view().verticalScrollBar()
    assert bar.maximum() > 0 and bar.isVisible()
    box.hidePopup()
    for each in rooms.shell.findChildren(QComboBox):
        each.ensurePolished()
        assert each.view().verticalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAsNeeded


def test_enter_hands_the_keys_from_any_field_to_the_view(rooms):
    shell, tried = rooms.shell, set()
    for page in range(shell.pages.count()):
        shell.pages.setCurrentIndex(page)
        for field in (*shell.findChildren(QAbstractSpinBox), *shell.findChildren(QLineEdit)):
            if field.isVisible() and field.isEnabled() and field.focusProxy() is None:
                field.setFocus()
                rooms.qtbot.keyClick(field, Qt.Key.Key_Return)
                assert shell.focusWidget() is shell.plan, field.objectName()
                tried.add(field.objectName())
    assert {"spacing", "eye_height", "floors"} <= tried


def test_a_message_leaves_the_tabs_free_and_can_be_dismissed(rooms):
    shell = rooms.shell
    rooms.workspace.warned.emit("A long problem. " * 12)
    for widget in (shell.views.tabBar(), shell.messages.dismiss):
        assert shell.childAt(widget.mapTo(shell, widget.rect().center())) is widget


def test_a_long_name_in_a_note_does_not_widen_its_panel(user, tmp_path):
    path = made.write_obj(tmp_path / "rooms.obj", made.two_rooms())
    path.write_text(f"mtllib {'House' * 20}.mtl\nusemtl brick\n{path.read_text()}")
    user.choose_file("Open", path)
    side = user.shell.sides["right"]
    assert any("HouseHouse" in each.text() for each in side.findChildren(QLabel))
    assert side.findChild(QScrollArea).horizontalScrollBar().maximum() == 0


def test_the_export_button_offers_the_map_first(rooms):
    menu = rooms.find("export").menu()
    for _ in range(2):
        menu.aboutToShow.emit()
    commands = rooms.shell.commands
    assert menu.actions()[0] is commands["Export Map"]
    assert len(menu.actions()) == sum(name.startswith("Export ") for name in commands)


@pytest.mark.parametrize(("spare", "is_maximised"), [(0, True), (100, False)])
def test_a_window_as_tall_as_the_screen_is_maximised(user, spare, is_maximised):
    shell = user.shell
    shell.resize(shell.width(), shell.screen().availableSize().height() - spare)
    shell.show_on_screen()
    assert shell.isMaximized() == is_maximised


def test_a_tool_that_edits_is_put_down_when_another_file_opens(rooms, tmp_path):
    rooms.press("Erase")
    rooms.choose_file("Open", made.write_obj(tmp_path / "other.obj", made.shell(5, 5)))
    assert rooms.shell.commands["Explore"].isChecked()
