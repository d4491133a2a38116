"""The report's part on wayfinding: how soon the journeys are learned, and where they go wrong."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Table
from sightwalk.core.errors import InputError
from sightwalk.core.export.marks import MapMark, draw_marks, name_place
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK, MUTED
from sightwalk.core.export.report.pages import ACCENT, SMALL, ReportPages
from sightwalk.core.export.report.plans import PlanPanel, PlanRows
from sightwalk.core.export.report.survey import Finding, ReportSurvey
from sightwalk.core.export.report.tables import TableColumn, write_table
from sightwalk.core.export.report.words import NONE, counted, decimal, listed, metres
from sightwalk.core.wayfinding import Journeys, Signs, Wayfinding, wayfinding_of

_LAYER, _WORST, _CURVE = "wrong_turns_first", 5, 1.75


def write_wayfinding(pages: ReportPages, survey: ReportSurvey) -> None:
    journeys, building = survey.study.get(Journeys).journeys, survey.building
    if not journeys:
        return
    try:
        result = wayfinding_of(building, survey.study)
    except InputError as error:  # as when an edit has cut a journey off
        survey.findings.append(Finding("Wayfinding", f"It could not be measured. {error}", None))
        return
    curve, worst, origin = result.curve(), result.worst(_WORST), survey.drawing.framing.origin
    ends = {each.start: "Start" for each in journeys} | {each.goal: "Goal" for each in journeys}
    spots: dict[tuple[float, ...], str] = dict.fromkeys(survey.study.get(Signs).places, "Sign")
    spots |= ends
    spots.pop((), None)

    def mark(axes: Axes, storey: int) -> None:
        rows = zip(*(worst[name] for name in ("rank", "x", "y", "storey")), strict=True)
        draw_marks(
            {storey: axes}, origin, (MapMark(str(n), x, y, z, (), True) for n, x, y, z in rows)
        )
        for point, name in spots.items():
            if building.storey_of(np.array(point[2])) == storey:
                axes.plot(*point[:2] - origin, "o", ms=4, mfc="white", mec=INK, zorder=ABOVE_PLAN)
                name_place(axes, point[:2] - origin, name, 6.5)

    wash = survey.wash(_LAYER)
    storeys = {*wash.cells.grid.storey[wash.cells.layers[_LAYER] > 0].tolist()}
    storeys |= {int(building.storey_of(np.array(point[2]))) for point in spots}
    panels = [
        PlanPanel(survey.drawing, n, survey.caption(n), wash, mark) for n in sorted(storeys) or [0]
    ]
    plans = PlanRows(pages, panels, 5.4)
    ways = (
        " to ".join(survey.place(end) if end else "every room" for end in (each.start, each.goal))
        for each in journeys
    )
    lead = (
        f"{counted(len(result.metres), 'simulated newcomer')}, with no map, each made "
        f"{counted(len(curve['attempt']), 'attempt')} at a journey: {listed(ways)}. Colour shows "
        "their wrong turns at the first."
    )
    pages.heading("Wayfinding", lead, plans.keep(0.6))
    words = _words(survey, result, curve, worst)
    survey.findings.append(Finding("Wayfinding", words, pages.figure))
    pages.write(words)
    plans.write()
    if len(worst["rank"]):
        columns = [
            TableColumn("The costliest choices"),
            TableColumn("Confused with"),
            TableColumn("Wrong turns in 100 walks", 1.0),
            TableColumn("Metres lost a walk", 0.95),
        ]
        names = "rank", "place", "confused_with", "wrong_turns", "metres_lost"
        rows = [
            [f"{rank}  {place}", rival or NONE, decimal(turns, 0), decimal(lost)]
            for rank, place, rival, turns, lost in zip(*map(worst.__getitem__, names), strict=True)
        ]
        write_table(pages, columns, rows)
    if len(curve["attempt"]) > 1:
        _draw_curve(pages, curve, float(result.shortest.mean()))


def _words(survey: ReportSurvey, result: Wayfinding, curve: Table, worst: Table) -> str:
    words = (
        f"On average the shortest way is {metres(result.shortest.mean())}, and a simulated "
        f"newcomer walks {metres(curve['metres'][0])} at the first attempt"
    )
    if len(curve["attempt"]) > 1:
        words += f" and {metres(curve['metres'][-1])} at attempt {curve['attempt'][-1]}"
    if not len(worst["rank"]):
        return f"{words}. Nobody takes a wrong turn."
    place = survey.place(tuple(worst[axis][0] for axis in "xyz"))
    return f"{words}. Wrong turns cost most at {place}."


def _draw_curve(pages: ReportPages, curve: Table, shortest: float) -> None:
    pages.need(_CURVE)
    axes = pages.axes(pages.x + 0.5, pages.y + 0.05, pages.width - 0.6, _CURVE - 0.6)
    axes.plot(curve["attempt"], curve["metres"], "o-", color=ACCENT, lw=1.1, ms=3, clip_on=False)
    axes.axhline(shortest, color=MUTED, lw=0.6, ls=(0, (4, 2)))
    axes.set_ylim(0, 1.1 * curve["metres"].max())
    axes.set_xlabel("Attempt. The dashed line is the shortest way.", size=SMALL, color=MUTED)
    axes.set_ylabel("Walked (m)", size=SMALL, color=MUTED)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    pages.y += _CURVE
