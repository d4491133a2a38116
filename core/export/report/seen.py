"""The report's parts on what can be seen: the outdoors, and each target."""

import numpy as np

from sightwalk.core.building import CellMap
from sightwalk.core.export.legend import TARGET
from sightwalk.core.export.plan_drawing import MUTED
from sightwalk.core.export.report.pages import RULE, SMALL, ReportPages
from sightwalk.core.export.report.plans import PlanPanel, PlanRows
from sightwalk.core.export.report.survey import (
    Finding,
    ReportSurvey,
    share_seeing,
    share_with_view_out,
)
from sightwalk.core.export.report.words import counted, listed, metres, percent
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.target_sight import Sighting, shares_seen, sightings_of
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.view_out import ViewOutSettings


def write_view_out(pages: ReportPages, survey: ReportSurvey) -> None:
    cells, rooms = survey.map("view_out"), survey.rooms
    if np.isnan(share := share_with_view_out(cells)):
        return
    words = f"{percent(share)} of the floor under a roof has a view out."
    shares = survey.means("has_view_out")
    blind = sorted(
        (rooms[n] for n in np.flatnonzero(shares == 0).tolist()), key=lambda room: -room.area
    )
    if blind and share:
        words += f" {counted(len(blind), 'room')} {'have' if blind[1:] else 'has'} none: "
        words += f"{listed(room.name for room in blind)}."
    is_open, least = cells.layers["view_out"] >= 360, survey.study.get(ViewOutSettings).least_view
    lead = (
        "Colour shows how much of the level view leads outdoors, through glass or openings. A "
        f"place has a view out if that is {least:g}° or more."
    ) + " The open air is left blank." * bool(is_open.any())
    roofed = CellMap(cells.grid, {"view_out": np.where(is_open, np.nan, cells.layers["view_out"])})
    wash, storeys = survey.wash("view_out", roofed), np.unique(cells.grid.storey[~is_open]).tolist()
    panels = [PlanPanel(survey.drawing, n, survey.caption(n), wash) for n in storeys]
    # Plans that are a little smaller may share the page with the table of rooms.
    is_shared = pages.room > 5.8 and len(panels) < 3
    plans = PlanRows(pages, panels, (pages.room - 0.3 if is_shared else pages.height) - 1.7)
    pages.heading("View out", lead, plans.keep(0.4))
    survey.findings.append(Finding("View out", words, pages.figure))
    pages.write(words)
    plans.write()


def write_targets(pages: ReportPages, survey: ReportSurvey) -> None:
    building, rooms, targets = survey.building, survey.rooms, survey.study.get(Targets).targets
    for target in targets:
        cells = survey.map("target_seen", target=target)
        sees = cells.layers["target_seen"] > 0
        shares = rooms.means(cells.grid.points, sees)
        best = [n for n in np.argsort(-shares, kind="stable") if shares[n] > 0]
        words = f"{target.name} is seen from {percent(share_seeing(cells))} of the floor"
        words += f", in {counted(len(best), 'room')}." if best else "."
        words = words if sees.any() else f"{target.name} is seen from nowhere on the floor."
        sighting = None
        if survey.has_walk:
            way, sight = survey.way, survey.study.get(SightSettings)
            along = shares_seen(building, [target], way.steps, sight, way.headings)
            (sighting,) = sightings_of([target], along, way.metres)
            words += f" {_sighting_words(sighting)}"

        storeys = sorted({*cells.grid.storey[sees].tolist(), *target.outline(building)}) or [0]
        wash = survey.wash("target_seen", cells)
        panels = [PlanPanel(survey.drawing, n, survey.caption(n), wash) for n in storeys]
        plans = PlanRows(pages, panels, 7.4 if panels[2:] else 5.6)
        keep = plans.keep(0.7 + 0.6 * bool(sighting))
        if target is targets[0]:
            lead = "Colour shows the share of a target that is in view from each place, in 3D."
            pages.heading("Targets", lead, keep + 0.4)
        pages.subheading(target.name, keep)
        survey.findings.append(Finding("Targets", words, pages.figure))
        by_room = listed(f"{rooms[n].name}\u00a0({percent(shares[n])})" for n in best)
        pages.write(words + f" By share of their floor, it is seen in {by_room}." * bool(best))
        if sighting and sighting.stretches:
            _draw_sighting(pages, sighting)
        plans.write()


def _sighting_words(sighting: Sighting) -> str:
    if not sighting.stretches:
        return "It is never in view on the walk."
    first = f"after {metres(sighting.first)}" if sighting.first else "at the start"
    return (
        f"On the walk it is first seen {first}, and is in view for {metres(sighting.metres)} of "
        f"{metres(sighting.length)}."
    )


def _draw_sighting(pages: ReportPages, sighting: Sighting) -> None:
    pages.need(0.55)
    left, length = 1.35, sighting.length or 1.0
    pages.put(pages.x, pages.y, "In view on the walk", SMALL, MUTED)
    axes = pages.axes(pages.x + left, pages.y + 0.02, pages.width - left - 0.15, 0.1)
    axes.set(xlim=(0, length), ylim=(0, 1), yticks=[], facecolor=RULE)
    axes.broken_barh([(a, b - a) for a, b in sighting.stretches], (0, 1), color=TARGET, lw=0.4)
    axes.xaxis.set_major_formatter("{x:,g} m")
    axes.spines[:].set_visible(False)
    pages.y += 0.48
