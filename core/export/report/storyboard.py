"""Eye views keyed to plans: those of the walk, and the user's own."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Array
from sightwalk.core.export.framing import scale_of
from sightwalk.core.export.legend import WALK
from sightwalk.core.export.marks import badge
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK
from sightwalk.core.export.report.pages import ReportPages, cards
from sightwalk.core.export.report.plans import PlanPanel, PlanRows
from sightwalk.core.export.report.section import SECTION_HEIGHT, draw_section
from sightwalk.core.export.report.survey import Finding, ReportSurvey
from sightwalk.core.export.report.words import counted, metres
from sightwalk.core.surprise.moments import MOST_MOMENTS, WalkMoment
from sightwalk.core.surprise.polylines import walk_polyline
from sightwalk.core.views import Pose, renderer_of
from sightwalk.core.views.lens import FIELD

_SHOWN = 10
_CONE, _BADGE = 0.28, 0.2  # inches


class Shot(NamedTuple):
    pose: Pose
    caption: Sequence[str]


def write_walk(pages: ReportPages, survey: ReportSurvey) -> None:
    if not survey.has_walk:
        return
    way, moments, place = survey.way, survey.walk.moments, survey.place
    length, shown = float(way.metres[-1]), moments[:_SHOWN]

    def end(step: int, name: str) -> tuple[float, Shot]:
        x, y, z = way.steps[step].tolist()
        pose = Pose((x, y, z), math.radians(way.headings[step]))
        return way.metres[step], Shot(pose, [place(pose.place), name])

    def shot(moment: WalkMoment) -> tuple[float, Shot]:
        facts = f"At {metres(moment.metres)} · {moment.surprise:.1f} nats"
        facts += f" · {moment.held} of {moment.repeats} walks"
        caption = place(moment.point), moment.change.words, facts
        return moment.metres, Shot(moment.change.pose, caption)

    middle = map(shot, sorted(shown, key=lambda each: each.metres))
    stops, shots = zip(
        end(0, "The walk starts."),
        *middle,
        end(-1, f"It ends, after {metres(length)}."),
        strict=True,
    )
    words = f"The walk runs {metres(length)} from {place(way.steps[0])} to {place(way.steps[-1])}. "
    if moments:
        words += (
            f"Its strongest moment comes after {metres(moments[0].metres)}, at "
            f"{place(moments[0].point)}. {moments[0].change.words}"
        )
    else:
        words += "No peak of surprise holds when it is walked again."
    lead = (
        "A moment is a peak of surprise that holds when the route is walked again, slightly moved. "
        f"This walk has {'at least ' * (len(moments) == MOST_MOMENTS)}"
        + counted(len(moments), "moment")
        + f", of which the {len(shown)} strongest are shown" * (len(shown) < len(moments))
        + ". Numbers key the pictures to the plans and the section."
    )
    line = walk_polyline(survey.building, survey.study.walk)
    plans = _key_plans(pages, survey, shots, line, pages.height - SECTION_HEIGHT - 1.7)
    name = survey.study.walk.name
    title = "The walk" + f": {name}" * (name != type(survey.study.walk).name)
    pages.heading(title, lead, plans.height + SECTION_HEIGHT + 0.4)
    survey.findings.append(Finding("The walk", words, pages.figure))
    pages.write(words)
    plans.write()
    draw_section(pages, survey, stops)
    _write_shots(pages, survey, shots, 3 if len(shots) > 4 else 2)


def write_views(pages: ReportPages, survey: ReportSurvey) -> None:
    shots = [
        Shot(
            Pose(view.place, math.radians(view.heading), math.radians(view.pitch)),
            [survey.place(view.place), view.caption],
        )
        for view in survey.settings.views
    ]
    if shots:
        lead = "Numbers key the pictures to the plans. The captions are the author's."
        plans = _key_plans(pages, survey, shots, np.empty((0, 3)), 4.0)
        pages.heading("Views", lead, plans.height + (3.0 if shots[1:] else 5.0))
        _write_shots(pages, survey, shots, min(len(shots), 2))
        plans.write()


def _write_shots(
    pages: ReportPages, survey: ReportSurvey, shots: Sequence[Shot], columns: int
) -> None:
    pictures = [partial(renderer_of(survey.building).first_person, *each.pose) for each in shots]
    drawn = cards(pages, pictures, [each.caption for each in shots], columns)
    for number, axes in enumerate(drawn, 1):
        badge(axes, 0.15, 0.15, str(number), True)


def _key_plans(
    pages: ReportPages, survey: ReportSurvey, shots: Sequence[Shot], line: Array, height: float
) -> PlanRows:
    """Of each storey that the shots or the (n, 3) `line` touch."""
    building = survey.building
    points = np.vstack([[each.pose.place for each in shots], line])
    storeys, drawing = building.storey_of(points[:, 2]), survey.drawing
    corners = np.vstack([building.focus, points[:, :2]])
    if not np.array_equal(bounds := np.array([corners.min(0), corners.max(0)]), building.focus):
        drawing = survey.drawing_of(building, bounds + np.array([[-1], [1]]))

    def mark(axes: Axes, storey: int) -> None:
        drawing.draw_route(axes, storey, line)
        for index in np.flatnonzero(storeys[: len(shots)] == storey).tolist():
            draw_cone(axes, shots[index].pose, drawing.framing.origin, str(index + 1))

    panels = [
        PlanPanel(drawing, n, survey.caption(n), None, mark) for n in np.unique(storeys).tolist()
    ]
    return PlanRows(pages, panels, height)


def draw_cone(axes: Axes, pose: Pose, origin: Array, label: str = "") -> None:
    """Where a picture is taken from, and which way it looks."""
    x, y = np.array(pose.place[:2]) - origin
    turns = pose.heading + np.linspace(-FIELD / 2, FIELD / 2, 12)
    rim = x + 1j * y + np.r_[0, _CONE / scale_of(axes) * np.exp(1j * turns)]
    axes.fill(rim.real, rim.imag, fc=WALK, alpha=0.22, lw=0, zorder=ABOVE_PLAN - 3)
    axes.plot(x, y, "o", ms=3, color=WALK, zorder=ABOVE_PLAN)
    if label:
        # Behind the eye, or as near there as the other numbers allow.
        taken = np.array([complex(*each.get_position()) for each in axes.texts] or [np.inf])
        ways = np.exp(1j * (pose.heading + np.pi + np.radians([0, 45, -45, 90, -90, 135, -135])))
        apart = _BADGE / scale_of(axes)
        spots = x + 1j * y + apart * np.outer([0.6, 1.2, 1.9, 2.6], ways).ravel()
        spot = spots[(np.abs(spots[:, None] - taken).min(axis=1) >= apart).argmax()]
        axes.plot([x, spot.real], [y, spot.imag], color=INK, lw=0.5, zorder=ABOVE_PLAN)
        badge(axes, spot.real, spot.imag, label, True)
