"""The two sides of the window: columns of panels, which on the right are sorted into pages."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollArea, QTabBar, QWidget

from sightwalk.app.window.widgets import stack
from sightwalk.app.window.workspace import BUILDING, MAZE, WALKING, WAYFINDING, Watched

PAGES = {
    "Agent": MAZE,
    "People": MAZE,
    "Wayfinding": WAYFINDING,
    "Walk": WALKING,
    "Tracks": WALKING,
    "Map": "",
    "Memory": "",
    "Model": BUILDING,
}
"""The order of the pages, and the mode in which each shows."""


class Side(QWidget):
    """Panels that scroll, under an optional `head` that does not."""

    def __init__(self, least_width: int, head: QWidget | None = None) -> None:
        super().__init__()
        content = QWidget()
        self._panels = stack(content, margins=(14, 12, 14, 10))
        self._panels.setSpacing(12)
        self._panels.addStretch(1)
        self._count = 0
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(content)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        stack(self, *([head] if head else []), scroll).setSpacing(0)
        self.setMinimumWidth(least_width)

    def add(self, panel: QWidget) -> None:
        self._panels.insertWidget(self._count, panel)
        self._count += 1

    def add_footnote(self, panel: QWidget) -> None:
        self._panels.addWidget(panel)


class Pages(QTabBar):
    """Offers the pages that hold a panel and apply to what is open."""

    def __init__(self, modes: Watched[tuple[str, ...]]) -> None:
        super().__init__(drawBase=False, usesScrollButtons=False)
        self._modes = modes
        self._filled: set[str] = set()
        self._withheld: set[str] = set()
        for page in PAGES:
            self.addTab(page)
        modes.changed.connect(self._offer)
        self._offer()

    @property
    def current(self) -> str:
        return self.tabText(self.currentIndex())

    def add(self, page: str, panel: QWidget) -> None:
        self.currentChanged.connect(lambda: panel.setVisible(page == self.current))
        if page not in self._filled:
            self._filled.add(page)
            self._offer()
        panel.setVisible(page == self.current)

    def withhold(self, page: str, is_withheld: bool) -> None:
        """Hide a page while it has nothing to show."""
        if is_withheld != (page in self._withheld):
            current = self.current
            self._withheld ^= {page}
            self._offer()
            self.bring_forward(current)

    def bring_forward(self, page: str) -> None:
        if self.isTabVisible(index := list(PAGES).index(page)):
            self.setCurrentIndex(index)

    def _offer(self) -> None:
        offered = [
            page in self._filled - self._withheld and needs in self._modes.value
            for page, needs in PAGES.items()
        ]
        with QSignalBlocker(self):  # hiding the current tab would turn to each of the others
            for index, is_offered in enumerate(offered):
                if is_offered != self.isTabVisible(index):  # else Qt forgets to lay the tabs out
                    self.setTabVisible(index, is_offered)
            self.updateGeometry()
            self.setCurrentIndex(offered.index(True) if any(offered) else 0)
        self.currentChanged.emit(self.currentIndex())
