"""The frame of the window. It knows no analysis: features fill its menus, panels and plan."""

import time
from collections.abc import Callable, Iterator
from html import escape
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDockWidget,
    QHBoxLayout,
    QLineEdit,
    QMainWindow,
    QTabWidget,
    QToolBar,
    QWidget,
)

from sightwalk.app.window.garbage_collector import Sweeper
from sightwalk.app.window.plan.parts import Layer, Tool
from sightwalk.app.window.plan.view import PlanView
from sightwalk.app.window.sides import Pages, Side
from sightwalk.app.window.status import JobProgress, MessageBar
from sightwalk.app.window.theme import glyph
from sightwalk.app.window.widgets import column, follow, label, stack
from sightwalk.app.window.workspace import MAZE, Workspace

Shortcut = str | QKeySequence.StandardKey
Area = Qt.DockWidgetArea
MOST_RECENT = 8
SLICE_SECONDS = 0.025
TITLE_BAR = 40  # pixels


class Shell(QMainWindow):
    open_requested = Signal(str)
    remembered = Signal()
    closing = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Sightwalk")
        self.close_guards: list[Callable[[Callable[[], None]], None]] = []
        """Each is given `proceed`, and calls it, at once or later, to let the window close."""
        self._may_close = False
        self.sweeper = Sweeper(self)
        self.workspace = Workspace(self)
        self.preferences = self.workspace.preferences
        room = self.screen().availableSize()
        self.resize((room * 0.88).expandedTo(QSize(1366, 768)).boundedTo(room))
        self.restoreGeometry(cast(QByteArray, self.preferences.value("geometry", QByteArray())))
        self.setWindowIcon(QIcon(glyph("sightwalk")))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # it would hide the toolbar
        self.plan = PlanView(self.workspace)
        self.views = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self.views.addTab(self.plan, "Plan")
        self.views.tabBar().setDrawBase(False)
        self.views.tabBar().setExpanding(False)
        self.views.setObjectName("views")
        self.views.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tool_strip = QToolBar(orientation=Qt.Orientation.Vertical, iconSize=QSize(22, 22))
        self.tool_strip.setObjectName("tools")
        centre, frame = QWidget(), QWidget()
        self.above_views = stack(frame, centre)
        self.above_views.setSpacing(0)
        self.above_views.setStretch(0, 1)
        self.beside_views = QHBoxLayout(centre)
        self.beside_views.setContentsMargins(0, 0, 0, 0)
        self.beside_views.setSpacing(0)
        self.beside_views.addWidget(self.tool_strip)
        self.beside_views.addWidget(self.views, 1)
        self.setCentralWidget(frame)
        self.messages = MessageBar(self.workspace, centre)
        self.commands: dict[str, QAction] = {}
        self.menus = {
            name.replace("&", ""): self.menuBar().addMenu(name)
            for name in ("&File", "&Edit", "&View", "&Walk", "Ma&ze", "&Map", "&Help")
        }
        self.toolbar = self.addToolBar("Toolbar")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setMinimumHeight(38)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tools = QActionGroup(self)
        self.docks: list[QDockWidget] = []
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.pages = Pages(self.workspace.view.modes)
        self.sides = {"left": Side(208), "right": Side(300, self.pages)}
        self.add_dock("Storeys and Layers", self.sides["left"], Area.LeftDockWidgetArea)
        self.add_dock("Settings", self.sides["right"], Area.RightDockWidgetArea)
        self.only_for(MAZE, self.menus["Maze"].menuAction())
        self.layer_switches = column()
        self.hint = label(role="muted")
        self.hint.setIndent(8)
        self.hint.setMinimumWidth(1)
        self.progress = JobProgress(self.workspace.jobs)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().setSizeGripEnabled(False)
        self.progress.hide()

    def start(self, source: str | None) -> None:
        """Import the features, and with them the core, in the background. Then open `source`."""
        jobs = self.workspace.jobs

        def load() -> ModuleType:
            import_module(f"{__package__}.compiler").prepare()
            return import_module(f"{__package__}.features")

        def install(steps: Iterator[bool]) -> None:
            self.setUpdatesEnabled(False)  # or the panels would be seen arriving one by one
            until = time.monotonic() + SLICE_SECONDS
            if any(time.monotonic() > until for _ in steps):
                jobs.submit("start", lambda: steps, install, title="Starting")
                return
            self.setUpdatesEnabled(True)
            self.plan.setFocus()
            jobs.submit("start", lambda: None, lambda _: begin(), title="Starting")

        def begin() -> None:
            if source:
                self.open_requested.emit(source)

        jobs.submit("start", lambda: load().install(self), install, title="Starting")

    def show_on_screen(self) -> None:
        """Maximised where its title bar would push the status bar off the screen."""
        if self.height() + TITLE_BAR > self.screen().availableSize().height():
            self.setWindowState(self.windowState() | Qt.WindowState.WindowMaximized)
        self.show()

    def add_command(
        self,
        menu: str,
        text: str,
        run: Callable[[], object],
        *,
        icon: str = "",
        shortcut: Shortcut = "",
        tip: str = "",
        toolbar: bool = False,
    ) -> QAction:
        """Add a menu item, which `commands` lists under its bare text."""
        action = QAction(text, self)
        action.triggered.connect(lambda: run())
        if isinstance(shortcut, str):
            action.setShortcut(QKeySequence(shortcut))
        else:
            action.setShortcuts(shortcut)
        name = action.iconText().removesuffix("…")
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setIconText(name)
        action.setToolTip(f"{tip or name} ({keys})" if keys else tip or name)
        if icon:
            theme = self.workspace.theme
            follow(lambda: action.setIcon(theme.icon(icon)), theme)
        action.setIconVisibleInMenu(False)
        self.menus[menu].addAction(action)
        if toolbar:
            self.toolbar.addAction(action)
        self.commands[name] = action
        return action

    def add_tool(
        self, menu: str, text: str, tool: Tool, *, icon: str = "", shortcut: str = ""
    ) -> QAction:
        """Offer one more use of the mouse in the plan. With an icon, it is in the tool strip."""

        def use() -> None:
            self.plan.use(tool)
            self.hint.setText(tool.hint)
            self.views.setCurrentIndex(0)

        action = self.add_command(menu, text, use, icon=icon, shortcut=shortcut)
        action.setToolTip(f"<b>{escape(action.toolTip())}</b><br>{escape(tool.hint)}")
        if icon:
            self.tool_strip.addAction(action)
        action.setCheckable(True)
        self._tools.addAction(action)
        return action

    def add_layer(self, layer: Layer) -> None:
        """Draw `layer` in the plan. One with a title gets a switch in the Layers panel."""
        self.plan.add(layer)
        if layer.title and (layout := self.layer_switches.layout()) is not None:
            layout.addWidget(switch := layer.switch())
            self.only_for(layer.only_for, switch)

    def only_for(self, mode: str, *parts: QWidget | QAction) -> None:
        """Show `parts` only in one mode, such as `BUILDING` or `MAZE`. "" stands for all."""
        modes = self.workspace.view.modes

        def show() -> None:
            for part in parts:
                part.setVisible(mode in modes.value)

        follow(show, modes)

    def add_panel(self, side: str, title: str, *widgets: QWidget, page: str = "") -> QWidget:
        """Add a section to the "left" or "right" side, or to one of the right side's pages."""
        heading = [label(title, "heading")] if title not in ("", page) else []
        panel = column(*heading, *widgets)
        self.sides[side].add(panel)
        if page:
            self.pages.add(page, panel)
        return panel

    @property
    def page(self) -> str:
        return self.pages.current

    def show_page(self, page: str) -> None:
        """Bring a page of the right side forward, if it applies to what is open."""
        self.pages.bring_forward(page)

    @property
    def recent(self) -> list[str]:
        return cast(list[str], self.preferences.value("recent", [], list))

    def remember(self, path: str | Path) -> None:
        """Put a file at the head of the recent ones."""
        files = dict.fromkeys([str(Path(path).absolute()), *self.recent])
        self.preferences.setValue("recent", list(files)[:MOST_RECENT])
        self.remembered.emit()

    def add_dock(self, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setTitleBarWidget(QWidget())
        dock.setWidget(widget)
        self.addDockWidget(area, dock)
        self.docks.append(dock)
        return dock

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing in any field, so that the next keys go to the view."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(self.focusWidget(), QAbstractSpinBox | QLineEdit):
            if (view := self.views.currentWidget()).isVisible():
                view.setFocus()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._ask_to_close(self.close_guards)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.closing.emit()
            self.workspace.view.playing.set(False)
            self.workspace.jobs.close()

    def _ask_to_close(self, guards: list[Callable[[Callable[[], None]], None]]) -> None:
        if guards:
            guards[0](lambda: self._ask_to_close(guards[1:]))
        else:
            self._may_close = True
            self.close()  # Qt ignores this while it is closing already
