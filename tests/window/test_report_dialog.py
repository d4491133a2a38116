"""The report from the window."""

from pypdf import PdfReader
from PySide6.QtWidgets import QLineEdit

from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.report import ReportSettings
from sightwalk.core.surprise import MapSettings


def test_a_report_has_the_title_parts_and_views_that_the_study_keeps(rooms, tmp_path):
    user = rooms
    user.workspace.document.put("Quick", MapSettings(spacing=0.5, visitors=4))
    user.press("Export Report")
    user.wait()
    assert not user.find("report walk part").isEnabled()
    user.type("report title", "A house")
    for part in ("storeys", "rooms", "outlook"):
        user.tick(f"report {part} part")
    for caption in ("Unwanted", "The hall"):
        user.click(user.find("Add the Eye's View"))
        editor = next(e for e in user.find("report views").findChildren(QLineEdit) if e.isVisible())
        user.qtbot.keyClicks(editor, f"{caption}\r")
        user.qtbot.waitUntil(
            lambda c=caption: user.state.get(ReportSettings).views[-1].caption == c
        )
    user.find("report views").setCurrentRow(0)
    user.click(user.find("Remove View"))
    user.click(user.find("report go"))
    user.name_file(tmp_path / "house.pdf")

    document = PdfReader(tmp_path / "house.pdf")
    assert [each.title for each in document.outline] == ["Summary", "Views", "Method and limits"]
    assert document.metadata.title == "A house"
    words = document.pages[1].extract_text()
    assert "The hall" in words
    assert "Unwanted" not in words
    save_study(tmp_path / "house.sightwalk", user.state)
    saved = open_study(tmp_path / "house.sightwalk").study
    assert saved.get(ReportSettings) == user.state.get(ReportSettings)
