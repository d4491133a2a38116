"""The window's own controls: layers, zoom, theme and quit."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSizePolicy, QWidget

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import DARK, LIGHT
from sightwalk.app.window.widgets import follow

ZOOM_STEP = 1.4


def install(shell: Shell) -> None:
    plan, theme, keys = shell.plan, shell.workspace.theme, QKeySequence.StandardKey
    shell.add_panel("left", "Layers", shell.layer_switches)
    for index in range(shell.views.count()):
        _add_view_command(shell, index)
    shell.menus["View"].addSeparator()
    closer = shell.add_command(
        "View", "Zoom &In", lambda: plan.zoom(ZOOM_STEP), icon="plus", shortcut=keys.ZoomIn
    )
    closer.setShortcuts([*closer.shortcuts(), QKeySequence("Ctrl+=")])
    farther = shell.add_command(
        "View", "Zoom &Out", lambda: plan.zoom(1 / ZOOM_STEP), icon="minus", shortcut=keys.ZoomOut
    )
    fit = shell.add_command(
        "View",
        "&Fit",
        plan.fit,
        icon="fit-to-screen-outline",
        shortcut="Ctrl+0",
        tip="Show the whole plan",
    )
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
    shell.tool_strip.addWidget(gap)
    shell.tool_strip.addActions([closer, farther, fit])

    def suit_view() -> None:
        """Zooming and the tool's hint are the plan's."""
        for action in (closer, farther, fit):
            action.setEnabled(shell.views.currentIndex() == 0)
        shell.hint.setText(plan.tool.hint if shell.views.currentIndex() == 0 else "")

    shell.views.currentChanged.connect(suit_view)
    shell.menus["View"].addSeparator()
    dark = shell.add_command(
        "View",
        "&Dark Theme",
        lambda: theme.choose(LIGHT if theme.colours is DARK else DARK),
        shortcut="Ctrl+Shift+D",
    )
    dark.setCheckable(True)
    follow(lambda: dark.setChecked(theme.colours is DARK), theme)
    shell.add_command("File", "&Quit", shell.close, shortcut="Ctrl+Q")


def _add_view_command(shell: Shell, index: int) -> None:
    views = shell.views

    def turn() -> None:
        if views.isVisible() and views.isTabEnabled(index):
            views.setCurrentIndex(index)

    action = shell.add_command(
        "View", f"{views.tabText(index)} View", turn, shortcut=f"{index + 1}"
    )
    views.setTabToolTip(index, action.toolTip())
