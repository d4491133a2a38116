"""Help > Manual shows every page, with its links and pictures."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument
from PySide6.QtWidgets import QPushButton

from sightwalk.app.window.features.frame.manual import FOLDER, PAGES, PICTURE_WIDTH, Manual
from sightwalk.app.window.theme import DARK, LIGHT


@pytest.fixture
def manual(user):
    user.press("Manual")
    return user.shell.findChild(Manual)


def test_the_contents_are_the_readmes():
    table = (FOLDER.parent / "README.md").read_text(encoding="utf-8").split("## The manual")[1]
    assert list(PAGES) == re.findall(r"\(docs/([\w-]+)\.md\)", table)


def test_every_link_has_its_anchor_and_every_picture_loads(manual):
    links, anchors, pictures = set(), set(), 0
    for row, page in enumerate(PAGES):
        manual.contents.setCurrentRow(row)
        assert manual.view.toPlainText().startswith(manual.contents.currentItem().text())
        html, name = manual.view.toHtml(), f"{page}.md"
        anchors |= {name, *(f"{name}#{each}" for each in re.findall(r'<a name="(.*?)"', html))}
        for link in re.findall(r'<a href="(?!https:)(.*?)"', html):
            links.add(name + link if link.startswith("#") else link)
        for source in re.findall(r'<img src="(.*?)"', html):
            picture = manual.view.loadResource(QTextDocument.ResourceType.ImageResource, source)
            assert round(picture.deviceIndependentSize().width()) == PICTURE_WIDTH
            pictures += 1
    assert links and links <= anchors
    assert pictures >= len(list(FOLDER.glob("images/*")))


def test_links_lead_to_their_heading_and_back(manual, user, qtbot, monkeypatch):
    view, opened = manual.view, []
    assert view.find("Start the window")
    middle = view.cursorRect().center() - QPoint(20, 0)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert manual.contents.currentItem().text() == "Installing"
    user.click(manual.findChild(QPushButton))
    assert manual.contents.currentRow() == 0
    for link, heading in (("exporting.md#movies", "Movies"), ("#figures", "Figures")):
        view.anchorClicked.emit(QUrl(link))
        assert view.cursorForPosition(QPoint(40, 10)).block().text() == heading
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    view.anchorClicked.emit(QUrl("https://example.org"))
    assert opened == [QUrl("https://example.org")] and view.source().path() == "exporting.md"
    for _ in range(2):
        user.click(manual.findChild(QPushButton))
    assert manual.contents.currentRow() == 0 and not manual.findChild(QPushButton).isEnabled()
    user.press("Manual")
    assert user.shell.findChildren(Manual) == [manual]


def test_it_follows_the_theme(manual, user):
    for colours in (DARK, LIGHT):
        user.shell.workspace.theme.use(colours)
        assert colours.accent in manual.view.toHtml()
        assert manual.view.viewport().grab().toImage().pixelColor(3, 3).name() == colours.field
