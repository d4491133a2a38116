"""The panel beside the plan, with a page for the scatter plot and one for the rooms."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.scatter_page import ScatterPage
from sightwalk.app.window.widgets import column, follow, stack
from sightwalk.app.window.workspace import Workspace

WIDTH = 376


class EvidencePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        findings = workspace.shared(ScatterState)
        self.setObjectName("evidence")
        self.setFixedWidth(WIDTH)
        self.scatter, self._pages = ScatterPage(findings), QStackedWidget()
        self.tabs = QTabBar(drawBase=False)
        self.tabs.setObjectName("evidence pages")
        self.add_page("Scatter Plot", self.scatter)
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda index: findings.on_rooms.set(index == 1))
        follow(lambda: self.tabs.setCurrentIndex(findings.on_rooms.value), findings.on_rooms)
        self.foot = column()
        layout = stack(self, self.tabs, self._pages, self.foot, margins=(12, 0, 12, 8))
        layout.setStretchFactor(self._pages, 1)
        follow(lambda: self.foot.setVisible(not findings.on_rooms.value), findings.on_rooms)

    def add_page(self, title: str, page: QWidget) -> None:
        self._pages.addWidget(page)
        self.tabs.addTab(title)
