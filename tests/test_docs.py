"""The manual's examples run as printed, and its links lead somewhere."""

import re
from pathlib import Path

import made
import pytest

from sightwalk.core import work
from sightwalk.core.sources import open_scene
from sightwalk.core.study import save_study
from sightwalk.core.study.state import Study

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = {
    page: page.read_text(encoding="utf-8") for page in [README, *sorted(ROOT.glob("docs/*.md"))]
}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(page):
    return [code for language, code in FENCED.findall(PAGES[page]) if language == "python"]


def links(page):
    """The file and the heading that each local link names."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCED.sub("", PAGES[page])):
        name, _, heading = target.partition("#")
        yield (page.parent / name).resolve() if name else page, heading


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """Small stand-ins for the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    made.write_obj(tmp_path / "house.obj", made.two_rooms(0.9))
    save_study("house.sightwalk", Study(scene=open_scene("house.obj")))
    Path("counts.csv").write_text("x,y,count\n1,1,3\n2,2,8\n3,1,5\n3,3,1\n")
    Path("rooms.csv").write_text("zone,x,y\nHall,0,0\nHall,4,0\nHall,4,4\nHall,0,4\n")
    threads = work.thread_count()
    yield
    work.set_threads(threads)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run_and_print_the_tables_that_the_page_shows(page, readers_files, capsys):
    names = {"__name__": "example"}
    for code in examples(page):
        exec(compile(code, page.name, "exec"), names)
    rows = [line for line in capsys.readouterr().out.splitlines() if line.startswith("| ")]
    assert "\n".join(rows) in PAGES[page]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_resolve(page):
    for target, heading in links(page):
        assert target.exists(), target
        assert not heading or heading in anchors(target)


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {README} <= {target for target, _ in links(README)}
    shown = {target for page in PAGES for target, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) <= shown


def test_the_manual_uses_only_the_public_names():
    for page, text in PAGES.items():
        if page.name != "code.md":
            assert not re.search(r"sightwalk\.(core|app)\b|from sightwalk\.", text), page.name


def test_every_page_that_the_code_or_the_changelog_names_exists():
    folders = ("app", "core", "benchmarks")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    for source in [ROOT / "CHANGELOG.md", *sources]:
        named = re.findall(r"(docs/[\w-]+\.md)#?([\w-]*)", source.read_text(encoding="utf-8"))
        for name, heading in named:
            assert ROOT / name in PAGES, source
            assert not heading or heading in anchors(ROOT / name), source
