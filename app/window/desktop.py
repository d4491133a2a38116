"""Starts Qt, or says what this computer lacks for a window."""

import os
import shutil
import sys
from typing import TYPE_CHECKING

from sightwalk.core.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtCore import QCoreApplication

INSTALL_LINES = {
    "apt-get": "sudo apt-get install libglib2.0-0 libgl1 libegl1 libfontconfig1 libdbus-1-3 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0",
    "dnf": "sudo dnf install glib2 mesa-libGL mesa-libEGL fontconfig dbus-libs libxkbcommon-x11 "
    "xcb-util-cursor xcb-util-wm xcb-util-keysyms",
    "pacman": "sudo pacman -S glib2 libglvnd fontconfig dbus libxkbcommon-x11 xcb-util-cursor "
    "xcb-util-wm xcb-util-keysyms",
}
_COMMANDS_WORK = "The commands need no window: see sightwalk --help."


def start_qt() -> "QCoreApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_lacks_libraries(str(error))) from None
    if running := QApplication.instance():
        return running
    said: list[str] = []

    def listen(kind: QtMsgType, _: object, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            print(f"Error: {_cause(said)}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(listen)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    for text in said:
        print(text, file=sys.stderr)
    return application


def _cause(said: list[str]) -> str:
    if any("Could not find the Qt platform plugin" in text for text in said) and (
        asked := os.environ.get("QT_QPA_PLATFORM")
    ):
        return f"The window cannot open: Qt has no platform {asked!r}. Unset QT_QPA_PLATFORM."
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    is_refused = any("could not connect to display" in text for text in said)
    if sys.platform == "linux" and (is_refused or not has_display):
        return (
            "The window cannot open, because there is no display to connect to. Start it from a "
            f"desktop, or log in with ssh -X.\n{_COMMANDS_WORK}"
        )
    return _lacks_libraries("its platform plugin did not load")


def _lacks_libraries(detail: str) -> str:
    if sys.platform == "linux":
        manager = next(filter(shutil.which, INSTALL_LINES), "apt-get")
        remedy = f"Install the system libraries that it needs:\n\n    {INSTALL_LINES[manager]}\n"
    else:
        remedy = "Install Sightwalk again, in a new environment."
    return f"The window cannot open, because Qt cannot start ({detail}). {remedy}\n{_COMMANDS_WORK}"
