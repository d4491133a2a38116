"""The window's own commands: zoom, theme, panels, about and quit."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import DARK, LIGHT

ZOOM_STEP = 1.4


def install(shell: Shell) -> None:
    plan, theme, keys = shell.plan, shell.workspace.theme, QKeySequence.StandardKey
    shell.add_command("View", "Zoom &In", lambda: plan.zoom(ZOOM_STEP), shortcut=keys.ZoomIn)
    shell.add_command("View", "Zoom &Out", lambda: plan.zoom(1 / ZOOM_STEP), shortcut=keys.ZoomOut)
    shell.add_command(
        "View",
        "&Fit",
        plan.fit,
        icon="fit-to-screen-outline",
        shortcut="Ctrl+0",
        tip="Show the whole plan",
        toolbar=True,
    )
    shell.menus["View"].addSeparator()
    dark = shell.add_command(
        "View", "&Dark Theme", lambda: theme.use(LIGHT if theme.colours is DARK else DARK)
    )
    dark.setCheckable(True)
    dark.setChecked(theme.colours is DARK)
    shell.menus["View"].addActions([dock.toggleViewAction() for dock in shell.docks])
    about = (
        f"Sightwalk {version('sightwalk')} shows where a building surprises people. "
        "Rest the pointer on a setting to read what it means."
    )
    shell.add_command("Help", "&About Sightwalk", lambda: shell.workspace.told.emit(about))
    shell.add_command("File", "&Quit", shell.close, shortcut="Ctrl+Q")
