"""The manual's pages in a window of their own, so that they can be read offline."""

import re
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QPushButton, QTextBrowser

from sightwalk import assets
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import Theme
from sightwalk.app.window.widgets import column

FOLDER = Path(assets.__file__).parents[1] / "docs"
"""Beside the assets, in a checkout and in a wheel."""
PAGES = (
    "tutorial", "installing", "window", "glossary", "importing", "buildings", "walks", "maps",
    "reading-a-map", "comparing", "evidence", "tracks", "wayfinding", "mazes", "reports",
    "exporting", "commands", "python", "reference", "surprise-model", "maze-model", "measures",
    "validation", "benchmarks", "code",
)  # fmt: skip
PICTURE_WIDTH = 680
_STYLE = """
p, li {{ line-height: 125%; }} h2, h3 {{ margin-top: 22px; }} a {{ color: {c.accent}; }}
pre {{ background: {c.panel}; white-space: pre-wrap; font-size: 12px; }}
table {{ border-collapse: collapse; }}
th, td {{ padding: 5px 8px; border-bottom: 1px solid {c.rule}; text-align: left; }}
"""


def page_text(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _anchored(heading: re.Match[str]) -> str:
    """With the name that GitHub gives it, which the pages' links use."""
    name = re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading[2].lower()).replace(" ", "-")
    return f'{heading[1]}<a name="{name}">{heading[2]}</a></h'


class PageView(QTextBrowser):
    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self._theme = theme
        self.setStyleSheet("QTextBrowser { font-size: 14px; border: none; }")
        self.document().setDocumentMargin(24)
        self.anchorClicked.connect(self.follow)
        theme.changed.connect(self.reload)

    def follow(self, link: QUrl) -> None:
        if link.isRelative():
            link = QUrl(link.toString() if link.path() else self.source().path() + link.toString())
            self.setSource(link, QTextDocument.ResourceType.HtmlResource)
        else:
            QDesktopServices.openUrl(link)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        path = QUrl(name).path()
        if path.endswith(".md"):
            html = MarkdownIt().enable("table").render(page_text(path))
            html = re.sub(r"(<h\d>)(.*)</h", _anchored, html).replace("\n</code>", "</code>")
            # A picture's line would be 125% of its height.
            html = html.replace("<p><img", '<p style="line-height: 100%"><img')
            return f"<style>{_STYLE.format(c=self._theme.colours)}</style>{html}"
        ratio, smooth = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = QImage(str(FOLDER / path)).scaledToWidth(round(PICTURE_WIDTH * ratio), smooth)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, Qt.WindowType.Window)
        self.setWindowTitle("Sightwalk Manual")
        self.resize(1060, 680)
        self.view, self.contents = PageView(shell.workspace.theme), QListWidget()
        self.contents.addItems([page_text(f"{each}.md").split("\n")[0][2:] for each in PAGES])
        self.contents.setFixedWidth(270)
        self.contents.currentRowChanged.connect(
            lambda row: self.view.follow(QUrl(f"{PAGES[row]}.md"))
        )
        self.view.sourceChanged.connect(self._mark)
        back = QPushButton("Back", autoDefault=False)
        back.clicked.connect(self.view.backward)
        self.view.backwardAvailable.connect(back.setEnabled)
        self.contents.setCurrentRow(0)
        row = QHBoxLayout(self)
        row.addWidget(column(self.contents, back))
        row.addWidget(self.view, 1)

    def _mark(self, source: QUrl) -> None:
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(PAGES.index(Path(source.path()).stem))
