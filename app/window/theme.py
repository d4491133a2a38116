"""Every colour of the window, in a light and a dark palette."""

from dataclasses import asdict, dataclass
from functools import cache

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

COLOUR_MAP = "inferno"
_RAMP_START = 0.1  # its blackest part would swallow the walls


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
    series: tuple[str, ...]


LIGHT = Palette(
    panel="#f4f4f2", field="#ffffff", rule="#dcdcd8", text="#24272b", muted="#666b72",
    faint="#b0b3b6", accent="#1f6f8b", on_accent="#ffffff", tint="#dbe9ee", problem="#b3402e",
    problem_tint="#fcece8", paper="#ffffff", floor="#f1efea", wall="#2b2e33", glass="#62b0d4",
    low="#aaa8a2", isovist="#1f9bb0", imb="#c8502d", amb="#1f6f8b", goal="#3a8f55",
    door="#b99a6b",
    other="#d98a1f", series=("#c8502d", "#7b57b5", "#3a8f55", "#b58a12", "#c2478f", "#6b7280"),
)  # fmt: skip
DARK = Palette(
    panel="#24272c", field="#1b1d21", rule="#3a3e45", text="#e4e5e7", muted="#9ca2aa",
    faint="#5f646c", accent="#62b8d6", on_accent="#10222a", tint="#2c424c", problem="#f0907e",
    problem_tint="#432b28", paper="#17191c", floor="#272a2f", wall="#d9dadc", glass="#4f9cc0",
    low="#666b73", isovist="#55cfe0", imb="#f2935f", amb="#62b8d6", goal="#6cc48a",
    door="#a08760",
    other="#e8ab52", series=("#f2935f", "#b49af0", "#6cc48a", "#e0c35a", "#ee8cc3", "#a8b0bc"),
)  # fmt: skip

_STYLE = """
QMainWindow::separator {{ background: {rule}; width: 1px; height: 1px; }}
QMenuBar {{ background: {panel}; border: none; }}
QMenuBar::item:selected {{ background: {tint}; }}
QToolBar {{ background: {panel}; border: none; border-bottom: 1px solid {rule};
            padding: 3px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {rule}; width: 1px; margin: 6px; }}
QToolButton {{ border: none; border-radius: 5px; padding: 4px 6px; }}
QToolButton:hover {{ background: {rule}; }}
QToolButton:checked, QToolButton:pressed {{ background: {tint}; }}
QStatusBar {{ border-top: 1px solid {rule}; }}
QStatusBar::item, QScrollArea, QTabWidget::pane {{ border: none; }}
QListWidget {{ background: transparent; border: none; outline: none; }}
QListWidget::item {{ padding: 5px 4px; border-radius: 5px; }}
QListWidget::item:selected {{ background: {tint}; color: {text}; }}
QTabBar::tab {{ color: {muted}; padding: 3px 8px 6px; border-bottom: 2px solid {rule}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTableView {{ background: {panel}; border: none; }}
QHeaderView, QHeaderView::section {{ background: {panel}; color: {muted}; border: none; }}
QHeaderView::section {{ border-bottom: 1px solid {rule}; padding: 2px 3px; }}
QScrollBar:vertical {{ background: {panel}; width: 8px; }}
QScrollBar::handle:vertical {{ background: {faint}; border-radius: 3px; min-height: 24px;
                               margin-left: 2px; }}
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
QPushButton[role="option"] {{ background: {field}; border: 1px solid {rule}; border-radius: 5px;
                              padding: 4px; }}
QPushButton[role="option"]:checked {{ background: {tint}; border-color: {accent}; }}
MindPanel {{ border-left: 1px solid {rule}; }}
QProgressBar {{ background: {rule}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QToolTip {{ background: {field}; color: {text}; border: 1px solid {rule}; padding: 5px; }}
QCheckBox::indicator:unchecked {{ background: {field}; border: 1px solid {faint};
                                  border-radius: 2px; width: 12px; height: 12px; }}
QRadioButton::indicator {{ background: {field}; border: 1px solid {faint};
                           border-radius: 7px; width: 12px; height: 12px; }}
QRadioButton::indicator:checked {{ border: 4px solid {accent}; width: 6px; height: 6px; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="problem"] {{ color: {problem}; }}
QTableView#parts {{ background: {field}; border: 1px solid {rule}; outline: none;
                    selection-background-color: {tint}; selection-color: {text}; }}
QLabel[role="muted"] {{ color: {muted}; }}
QPushButton[role="primary"] {{ background: {accent}; color: {on_accent}; border: none;
                               border-radius: 5px; padding: 7px; font-weight: 600; }}
QPushButton[role="primary"]:disabled {{ background: {rule}; color: {muted}; }}
MessageBar {{ background: {tint}; border: 1px solid {accent}; border-radius: 6px; }}
MessageBar[problem="true"] {{ background: {problem_tint}; border-color: {problem}; }}
"""


class Theme(QObject):
    """The palette in use. Views read `colours` as they paint, and repaint on `changed`."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        system = QGuiApplication.styleHints().colorScheme()
        QApplication.setStyle("Fusion")
        self.use(DARK if system == Qt.ColorScheme.Dark else LIGHT)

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
        self._window.setStyleSheet(_STYLE.format(**asdict(colours)))
        self.changed.emit()

    def icon(self, name: str) -> QIcon:
        """A Material Design icon in the colour of text."""
        colours = self.colours
        return qtawesome.icon(f"mdi6.{name}", color=colours.text, color_disabled=colours.faint)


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


@cache
def ramp() -> tuple[QColor, ...]:
    """The colours of values, from low to high. There are 255, to leave an index for "none"."""
    from pyqtgraph import colormap

    return tuple(colormap.get(COLOUR_MAP).getLookupTable(_RAMP_START, 1, 255, mode="qcolor"))
