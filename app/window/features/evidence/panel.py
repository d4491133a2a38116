"""The panel beside the plan, with a page for the scatter plot and one for the zones."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.scatter_page import ScatterPage
from sightwalk.app.window.features.evidence.zones_page import ZonesPage
from sightwalk.app.window.widgets import column, stack
from sightwalk.app.window.workspace import Workspace

WIDTH = 376


class EvidencePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        findings = workspace.shared(ScatterState)
        self.setObjectName("evidence")
        self.setFixedWidth(WIDTH)
        self.scatter, self.zones = ScatterPage(findings), ZonesPage(findings)
        self.tabs, pages = QTabBar(drawBase=False), QStackedWidget()
        self.tabs.setObjectName("evidence pages")
        for title, page in (("Scatter Plot", self.scatter), ("Zones", self.zones)):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda index: self.zones.on_show.set(index == 1))
        self.foot = column()
        stack(self, self.tabs, pages, self.foot, margins=(12, 0, 12, 8)).setStretchFactor(pages, 1)
