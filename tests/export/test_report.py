"""The report, read and measured on the PDF itself."""

import re
from dataclasses import replace
from pathlib import Path

import made
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from pypdf import PdfReader
from scipy.ndimage import minimum_filter

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.building.doubt import UNSURE, Doubt
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.export.legend import TARGET
from sightwalk.core.export.lettering import width_of, wrapped
from sightwalk.core.export.plan_drawing import WALL
from sightwalk.core.export.report import method
from sightwalk.core.export.report.pages import ReportPages
from sightwalk.core.export.report.tables import TableColumn, write_table
from sightwalk.core.export.report.words import listed, percent
from sightwalk.core.study.report import CaptionedView, ReportSettings
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding import Journey, Journeys, WayfindingSettings
from sightwalk.core.work import Cancelled

BOX = np.array([(0, 0), (8, 0), (8, 4), (0, 4)], float)
WALLS = np.array([*zip(BOX, np.roll(BOX, 1, axis=0), strict=True), [(4, 0), (4, 3)]])
QUICK = {"spacing": 0.5, "visitors": 4}
PIXELS_PER_MM = 5
WORDS = "Дом $x_1$ <b> {0} Σπίτι 家"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("pages", "summary"):  # coarse pictures are quicker
        monkeypatch.setattr(f"sightwalk.core.export.report.{module}.DPI", 50)


def flat(turn=0.0):
    """8 by 4 m, with a wall across most of the middle."""
    lines = made.moved(np.dstack([WALLS, np.zeros((5, 2))]), turn)[..., :2]
    return Building(scene_from_segments(lines), ImportSettings(scale=1.0))


def texts(path):
    pages = pypdfium2.PdfDocument(Path(path).read_bytes())
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pages]


def parts(path):
    document = PdfReader(path)
    return {each.title: document.get_destination_page_number(each) for each in document.outline}


def inked(path, page, colour, run=(1, 1), slack=100):
    """Millimetres down and across to each pixel of a colour, in a `run` of so many or more."""
    drawn = pypdfium2.PdfDocument(Path(path).read_bytes())[page].render(PIXELS_PER_MM * 25.4 / 72)
    off = np.array(drawn.to_pil().convert("RGB"), np.int16) - list(bytes.fromhex(colour[1:]))
    return np.argwhere(minimum_filter((np.abs(off) < slack).all(axis=2), run)) / PIXELS_PER_MM


def walls(path, page):
    """Millimetres to the left and right walls, and to the top and bottom ones."""
    upright, level = (inked(path, page, WALL, run) for run in ((100, 1), (1, 100)))
    down = level[:, 0][np.abs(level[:, :1] - np.unique(upright[:, 0])).min(axis=1) < 12]  # no rules
    return np.array([(each.min(), each.max()) for each in (upright[:, 1], down)])


@pytest.mark.filterwarnings("ignore:Glyph")  # the computer may have no font for Chinese
def test_a_whole_report_has_measured_words_true_scales_and_the_users_text():
    option = flat().edited(sw.Edit("wall", (2, 0), (2, 2)), name=WORDS)
    mapped = sw.map_of(option, **QUICK)
    sw.report(
        "r.pdf",
        option,
        **QUICK,
        title=WORDS,
        study=Study()
        .having(Journeys((Journey((1, 1, 0), (7, 1, 0)),)))
        .having(WayfindingSettings(runs=20)),
        waypoints=[(1, 1), (7, 1)],
        targets={"Clock": (7, 1, 1.5)},
        views=[((6, 2), 90, f"Caption {WORDS}")],
    )
    pages, found = texts("r.pdf"), parts("r.pdf")
    assert list(found) == [
        *(
            "Summary",
            "The plan",
            "Rooms",
            "View out",
            "The walk",
            "Targets",
            "Wayfinding",
            "Options",
            "Views",
        ),
        "Method and limits",
    ]
    assert all(WORDS in page for page in pages)
    assert f"Caption {WORDS}" in pages[found["Views"]]
    assert re.findall(r"page (\d+)", pages[0]) == [
        str(n + 1) for name, n in found.items() if name not in ("Summary", "Views")
    ]
    assert "the shortest way is" in pages[0]
    assert f"Mean surprise is {mapped.layers['surprise'].mean():.2f} nats" in pages[1]
    seen = sw.map_of(option, "target_seen", spacing=0.5, targets=[(7, 1, 1.5)]).layers
    assert f"Clock is seen from {(seen['target_seen'] > 0).mean():.0%} of the floor" in pages[0]
    assert "0% of the floor under a roof has a view out" in pages[0]
    assert "no glass" in pages[0]
    assert "worse than the free distance ahead" in pages[-1]
    ratio = int(re.search(r"1:(\d+) at A4", pages[1])[1])
    assert np.ptp(walls("r.pdf", 1), axis=1) == pytest.approx([8000 / ratio, 4000 / ratio], abs=0.5)


def test_a_target_is_marked_where_it_stands_on_a_plan_turned_square():
    target = made.moved((6, 1, 1.5), 20)
    sw.report("r.pdf", flat(20), paper="A3", parts=["targets"], targets=[tuple(target)], **QUICK)
    assert list(parts("r.pdf")) == ["Summary", "Targets", "Method and limits"]
    size = PdfReader("r.pdf").pages[0].mediabox
    assert [size.width * 25.4 / 72, size.height * 25.4 / 72] == pytest.approx([420, 297])
    ratio = int(re.search(r"1:(\d+) at A3", texts("r.pdf")[1])[1])
    (left, _), (_, bottom) = walls("r.pdf", 1)
    dot = inked("r.pdf", 1, TARGET, slack=20)
    y, x = dot[dot[:, 0] < bottom].mean(axis=0)
    place = np.array([x - left, bottom - y]) * ratio / 1000
    assert place == pytest.approx([6, 1], abs=0.05)


def test_the_command_leaves_out_what_is_empty_and_puts_a_doubt_on_the_first_page(monkeypatch):
    doubts = property(lambda _: (Doubt("unit", "The doors are 9 m wide."),))
    monkeypatch.setattr(Building, "known_doubts", doubts)
    settings = ReportSettings(
        "Saved " * 400, parts=("storeys", "walk", "targets", "options", "views")
    )
    study = Study(scene=flat().scene).having(ImportSettings(scale=1.0)).having(settings)
    sw.save_study("flat.sightwalk", study)
    words = "report flat.sightwalk -o r.pdf --spacing 0.5 --visitors 4 --plan-scale"
    result = CliRunner().invoke(main, [*words.split(), "1:100"])
    assert result.exit_code == 0, result.output
    pages = texts("r.pdf")
    assert list(parts("r.pdf")) == ["Summary", "The plan", "Method and limits"]
    assert "Saved Saved" in pages[0]
    assert "The doors are 9 m wide." in pages[0]
    assert all(UNSURE in page for page in pages)
    assert np.ptp(walls("r.pdf", 1), axis=1) == pytest.approx([80, 40], abs=0.5)

    before = Path("r.pdf").read_bytes()
    result = CliRunner().invoke(main, [*words.split(), "1:10"])
    assert "At 1:10 the plans do not fit A4. Choose 1:50, or A3 paper." in result.output
    assert Path("r.pdf").read_bytes() == before


def test_a_cancelled_report_leaves_the_old_file():
    Path("r.pdf").write_text("old")
    watcher = sw.Watcher(lambda stage, done: "Writing" in stage and done and watcher.cancel.set())
    with pytest.raises(Cancelled), sw.watching(watcher):
        sw.report("r.pdf", flat(), parts=[], **QUICK)
    assert [each.read_text() for each in Path().iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"views": [((90, 90), 0, "Far")]}, "nowhere to stand"),
        ({"views": ["Hall"]}, "Give each view as"),
        ({"parts": ["plans"]}, "Parts must be one of"),
        ({"paper": "A5"}, "Paper must be one of"),
    ],
)
def test_a_bad_choice_is_named(choices, words):
    with pytest.raises(sw.InputError, match=words):
        sw.report("r.pdf", flat(), **choices)


def test_long_tables_and_long_names_flow_over_pages_and_lose_nothing():
    names = [f"Room {n}" for n in range(70)] + ["W" * 3000]
    pages = ReportPages("A4")
    write_table(pages, [TableColumn("Name"), TableColumn("Area", 1)], [[n, "1"] for n in names])
    assert len(pages.figures) > 2
    written = []
    for figure in pages.figures:
        assert figure.texts[0].get_text() == "Name"
        for text in figure.texts:
            assert text.get_position()[1] > 0.06
            assert text.get_window_extent().x1 < 0.93 * figure.bbox.width
        written += [each.get_text() for each in figure.texts[2:] if each.get_text() != "1"]
    assert "".join(written) == "".join(names)


def test_lines_break_between_words_and_where_the_user_broke_them():
    assert wrapped("one two three\nfour", width_of("one two ", 9), 9) == [
        "one two",
        "three",
        "four",
    ]


def test_shares_and_lists_never_round_to_a_falsehood():
    assert [*map(percent, (0, 0.004, 0.5, 0.996, 1))] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [listed("A"), listed("ABC"), listed("ABCD", 2)] == ["A", "A, B and C", "A, B and 2 more"]


def test_views_scale_with_the_model():
    settings = ReportSettings(views=(view := CaptionedView((1, 2, 0), 30, caption="Hall"),))
    assert settings.moved(Frame(1, "z"), Frame(2, "z")).views == (replace(view, place=(2, 4, 0)),)


def test_the_scores_that_it_quotes_are_those_of_the_validation():
    page = (Path(__file__).parents[2] / "docs/validation.md").read_text(encoding="utf-8")
    rows = "Surprise all round", "Surprise ahead", "Surprise with height", "Short way ahead"
    scores = [float(re.search(rf"\| {row} \| ([\d.]+)", page)[1]) for row in rows]
    assert [*method.PAUSE_SCORES.values(), method.RIVAL_SCORE] == pytest.approx(scores, abs=0.0051)
