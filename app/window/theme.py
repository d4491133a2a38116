"""Every colour of the window, in a light and a dark palette."""

from dataclasses import asdict, dataclass
from importlib import resources
from pathlib import Path

import qtawesome
from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from sightwalk.app.window.style import STYLE


@dataclass(frozen=True)
class Palette:
    panel: str
    field: str
    rule: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    problem: str
    problem_tint: str
    paper: str
    floor: str
    wall: str
    glass: str
    low: str
    door: str
    isovist: str
    imb: str
    amb: str
    goal: str
    other: str
    new_wall: str
    demolished: str
    series: tuple[str, ...]


LIGHT = Palette(
    panel="#f4f4f2", field="#ffffff", rule="#dcdcd8", text="#24272b", muted="#666b72",
    faint="#b0b3b6", accent="#1f6f8b", on_accent="#ffffff", tint="#dbe9ee", problem="#b3402e",
    problem_tint="#fcece8", paper="#ffffff", floor="#f1efea", wall="#2b2e33", glass="#62b0d4",
    low="#aaa8a2", isovist="#1f9bb0", imb="#c8502d", amb="#1f6f8b", goal="#3a8f55",
    door="#b99a6b", new_wall="#d7261e", demolished="#ffd91f",
    other="#d98a1f", series=("#c8502d", "#7b57b5", "#3a8f55", "#b58a12", "#c2478f", "#6b7280"),
)  # fmt: skip
DARK = Palette(
    panel="#24272c", field="#1b1d21", rule="#3a3e45", text="#e4e5e7", muted="#9ca2aa",
    faint="#5f646c", accent="#62b8d6", on_accent="#10222a", tint="#2c424c", problem="#f0907e",
    problem_tint="#432b28", paper="#17191c", floor="#272a2f", wall="#d9dadc", glass="#4f9cc0",
    low="#666b73", isovist="#55cfe0", imb="#f2935f", amb="#62b8d6", goal="#6cc48a",
    door="#a08760", new_wall="#f0483e", demolished="#c9a50c",
    other="#e8ab52", series=("#f2935f", "#b49af0", "#6cc48a", "#e0c35a", "#ee8cc3", "#a8b0bc"),
)  # fmt: skip


class Theme(QObject):
    """The palette in use. Views read `colours` as they paint, and repaint on `changed`."""

    changed = Signal()

    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        if QApplication.style().name() != "fusion":
            QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._use_preferred)
        self._use_preferred()

    def choose(self, colours: Palette) -> None:
        """Use a palette from now on, whatever the system does."""
        self._preferences.setValue("dark", colours is DARK)
        self.use(colours)

    def _use_preferred(self) -> None:
        system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.use(DARK if self._preferences.value("dark", system, bool) else LIGHT)

    def use(self, colours: Palette) -> None:
        self.colours = colours
        role = QPalette.ColorRole
        palette = QPalette(QColor(colours.panel), QColor(colours.panel))
        palette.setColor(role.Base, QColor(colours.field))
        palette.setColor(role.Highlight, QColor(colours.accent))
        palette.setColor(role.Accent, QColor(colours.accent))
        palette.setColor(role.HighlightedText, QColor(colours.on_accent))
        palette.setColor(role.PlaceholderText, QColor(colours.muted))
        for text in (role.Text, role.WindowText, role.ButtonText):
            palette.setColor(text, QColor(colours.text))
            palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(colours.faint))
        QApplication.setPalette(palette)
        tick = glyph("tick-dark" if colours is DARK else "tick-light")
        style = STYLE.format(up=glyph("up"), down=glyph("down"), tick=tick, **asdict(colours))
        self._window.setStyleSheet(style)
        self.changed.emit()

    def icon(self, name: str) -> QIcon:
        """A Material Design icon in the colour of text."""
        colours = self.colours
        return qtawesome.icon(f"mdi6.{name}", color=colours.text, color_disabled=colours.faint)


def glyph(name: str) -> str:
    """The path of one of the window's own small pictures."""
    return Path(str(resources.files("sightwalk.assets") / f"glyph-{name}.svg")).as_posix()


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: str | QColor, pixels: float = 1.0) -> QPen:
    """A pen that keeps its width at any zoom."""
    result = QPen(QColor(colour), pixels)
    result.setCosmetic(True)
    result.setCapStyle(Qt.PenCapStyle.RoundCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return result
