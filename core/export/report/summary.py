"""The first page: what was found, in plain words, and whatever is in doubt."""

from datetime import date
from typing import Any

import numpy as np

from sightwalk.core.export import legend
from sightwalk.core.export.lettering import width_of, wrapped
from sightwalk.core.export.plan_drawing import MUTED
from sightwalk.core.export.provenance import CAUTION
from sightwalk.core.export.report.pages import ACCENT, BODY, DPI, SMALL, ReportPages, leading
from sightwalk.core.export.report.storeys import surprise_findings
from sightwalk.core.export.report.survey import Finding, ReportSurvey
from sightwalk.core.export.report.words import counted, metres
from sightwalk.core.study.looks import colours_of
from sightwalk.core.views.cutaway import Cutaway, Drape, Orbit

_TOPIC, _PAGE, _MOST = 1.0, 0.6, 3
_TONES = np.array([(238, 238, 235), (255, 255, 255), (70, 76, 84), (95, 192, 234), (255, 255, 255)])
_TINT = "#fcefe8"
_CAVEAT = (
    "Surprise comes from a model of memory that sees only shape. It is not a measure of what "
    "people feel, and in its one test against people a simpler measure did better."
)


def write_summary(pages: ReportPages, body: ReportPages, survey: ReportSurvey) -> None:
    """`body` holds the pages that follow."""
    building, rooms, today = survey.building, survey.rooms, date.today()
    pages.need(pages.height)
    pages.bookmarks.append(("Summary", pages.figure))
    pages.write(f"What a visitor sees  ·  {today.day} {today:%B %Y}", colour=MUTED, after=0.04)
    # However long the title, the doubts stay on the first page.
    size = next((n for n in (26, 18) if width_of(survey.title, n) < 1.8 * pages.width), 13)
    lines = wrapped(survey.title, pages.width, size)
    pages.write(" ".join(lines[:7]) + "…" if lines[8:] else survey.title, size, ACCENT, after=0.03)
    facts = (
        counted(len(building.storeys), "storey"),
        counted(len(rooms), "room"),
        metres(sum(room.area for room in rooms), "²"),
        building.edits.remark,
    )
    pages.write("  ·  ".join(filter(None, facts)), 10, MUTED, after=0.1)
    pages.rule(ACCENT, 0.8)
    pages.y += 0.2
    if doubts := survey.doubts:
        tinted: dict[str, Any] = {"indent": 0.12, "right": 0.12, "tint": _TINT, "after": 0.03}
        pages.write("Check before you rely on this report", BODY, CAUTION, bold=True, **tinted)
        for text in doubts[:_MOST]:
            pages.write(text, 8, **tinted)
        if doubts[_MOST:]:
            pages.write(f"The method lists {len(doubts) - _MOST} more.", 8, **tinted)
        pages.y += 0.15

    plans = body.figures[0] if "storeys" in survey.settings.parts else None
    findings = [
        Finding("Surprise", surprise_findings(survey), plans),
        *survey.findings,
        Finding("Limits", _CAVEAT, body.bookmarks[-1][1]),
    ]
    room = pages.width - _TOPIC - _PAGE
    tall = sum(len(wrapped(each.words, room, BODY)) * leading(BODY) + 0.17 for each in findings)
    _draw_cutaway(pages, survey, pages.room if pages.paper == "A3" else max(pages.room - tall, 2.6))
    for before, (topic, words, page) in zip([None, *findings], findings, strict=False):
        lines = wrapped(words, room, BODY)
        if (
            pages.need(min(len(lines), 6) * leading(BODY) + 0.08)
            or not before
            or before.topic != topic
        ):
            pages.rule()
            pages.put(pages.x, pages.y + 0.08, topic, colour=ACCENT, weight=700)
        pages.y += 0.08
        if page:
            at = pages.x + pages.width, pages.y + 0.02
            pages.references.append((pages.put(*at, "page {}", SMALL, MUTED, ha="right"), page))
        pages.write(words, indent=_TOPIC, right=_PAGE, after=0.07)


def _draw_cutaway(pages: ReportPages, survey: ReportSurvey, height: float) -> None:
    cells, layer, style, span = survey.wash("surprise")
    if (tall := min(height, pages.room) - 0.62) < 1.0:
        return
    size = round(1.4 * DPI * pages.width), round(1.4 * DPI * tall)
    drape = Drape(cells.grid, colours_of(style, layer, cells.layers[layer], span))
    cutaway = Cutaway(survey.building)
    headings = np.radians(np.array([58, -32]) - survey.drawing.framing.turn)
    front, side = (_filling(cutaway, Orbit(each, spread=0.55), size) for each in headings)
    orbit = side if side.zoom > 1.05 * front.zoom else front
    pixels = cutaway.draw(orbit, size, _TONES, drape).rgba
    pages.picture(pages.x, pages.y, pages.width, tall, pixels)
    pages.y += tall + 0.08
    bar = pages.axes(pages.x + pages.width - 1.9, pages.y, 1.8, 0.07)
    legend.draw_colour_bar(bar, style, layer, span, cells.layers[layer])
    bar.xaxis.label.set(size=SMALL, color=MUTED)
    words = (
        "The stronger the colour, the more the view from a place is unlike the views on the way "
        "there. This report calls that surprise, and counts it in nats."
    )
    top = pages.y
    pages.write(words, SMALL, MUTED, right=2.3)
    pages.y = top + 0.52


def _filling(cutaway: Cutaway, orbit: Orbit, size: tuple[int, int]) -> Orbit:
    """So that the building fills the picture, as judged from a small one."""
    small = size[0] // 8, size[1] // 8
    for _ in range(2):  # coming nearer changes the perspective
        seen = np.argwhere(cutaway.draw(orbit, small, _TONES, None).nearness > 0)[:, ::-1]
        if len(seen):
            low, high = seen.min(axis=0), seen.max(axis=0) + 1
            orbit = cutaway.panned(orbit, small, *(np.subtract(small, low + high) / 2))
            orbit = orbit._replace(zoom=orbit.zoom * 0.9 * float(np.min(small / (high - low))))
    return orbit
