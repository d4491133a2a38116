"""The report's plan of each storey, and its table of rooms."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Array
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.marks import draw_marks
from sightwalk.core.export.plan_drawing import MUTED, add_path, areas
from sightwalk.core.export.report.pages import ReportPages
from sightwalk.core.export.report.plans import PlanPanel, PlanRows
from sightwalk.core.export.report.survey import Finding, ReportSurvey
from sightwalk.core.export.report.tables import Entry, TableColumn, write_table
from sightwalk.core.export.report.words import NONE, counted, decimal, listed, metres, nats, percent
from sightwalk.core.export.storey_drawing import storey_caption
from sightwalk.core.layers import LAYERS

WARM, COOL = "#f3a268", "#7cc4bd"
_LEAST_ROOM = 4.0  # m², below which a room's mean is only that of its door
_LEAD = (
    "Colour shows surprise: how unlike the view from a place is to the views on the way there. "
    "L marks a landmark, where surprise peaks. M and a dotted line mark a stretch where the "
    "view's outline changes little."
)


def write_storeys(pages: ReportPages, survey: ReportSurvey) -> None:
    building, drawing, count = survey.building, survey.drawing, len(survey.building.storeys)
    pages.use_width(True)
    height = pages.height - 1.8
    alone = PlanRows(pages, [PlanPanel(drawing, 0)], height, survey.settings.plan_scale)
    for layer in ("surprise", *survey.layers):
        is_surprise, wash = layer == "surprise", survey.wash(layer)
        mark = partial(_mark_places, survey) if is_surprise else None
        for first in range(0, count, alone.abreast):
            storeys = range(count)[first : first + alone.abreast]
            panels = [
                PlanPanel(drawing, n, storey_caption(building, n) * (count > 1), wash, mark)
                for n in storeys
            ]
            rows = PlanRows(pages, panels, pages.height, alone.ratio, len(panels))
            if first:
                pages.need(rows.height + 0.4 * is_surprise)
            elif is_surprise:
                pages.heading("Storeys" if count > 1 else "The plan", _LEAD, rows.height)
            else:
                pages.heading(LAYERS[layer].label, LAYERS[layer].help, rows.height)
            rows.write()
            for storey in storeys if is_surprise else ():
                name = f"{building.storey_names[storey]}: " * (count > 1)
                pages.write(name + _storey_words(survey, storey), 8.2)
            pages.y += 0.15
    pages.use_width(False)


def _mark_places(survey: ReportSurvey, axes: Axes, storey: int) -> None:
    origin, marks = survey.drawing.framing.origin, marks_of(survey.ranking)
    draw_marks({storey: axes}, origin, (each._replace(outlines=()) for each in marks))
    cell = survey.map("surprise").grid.spacing
    for each in survey.ranking.stretches:
        if (floor := dict(each.outlines).get(storey)) is not None:
            # Rounded inwards, so that it has no teeth and crosses no wall.
            edge = areas(floor.simplify(cell).buffer(-1.2 * cell).buffer(0.8 * cell), origin)
            add_path(axes, edge, fill=False, ec=MUTED, lw=0.6, ls=(0, (0.1, 3)), zorder=2.2)


def _storey_words(survey: ReportSurvey, storey: int) -> str:
    cells, rooms = survey.map("surprise"), [each for each in survey.rooms if each.storey == storey]
    values = cells.layers["surprise"][cells.grid.storey == storey]
    words = f"{counted(len(rooms), 'room')}, {metres(sum(each.area for each in rooms), '²')}."
    if np.isfinite(values).any():
        words += f" Mean surprise is {nats(float(np.nanmean(values)))}."
    else:
        words += " No visitor reaches this storey."
    own = [each for each in survey.ranking.landmarks if each.storey == storey]
    places = [
        f"{each.name}\u00a0{survey.rooms.place(each.point, with_storey=False)}" for each in own
    ]
    return words + f" Landmarks: {', '.join(places)}." * bool(own)


def surprise_findings(survey: ReportSurvey) -> str:
    ranking, words = survey.ranking, []
    if peaks := list(dict.fromkeys(survey.place(each.point) for each in ranking.landmarks)):
        words.append(f"The view is least expected at {peaks[0]}")
        words[0] += f", and then at {listed(peaks[1:3])}." if peaks[1:] else "."
    else:
        words.append("No place stands out as more surprising than its surroundings.")
    for stretch in ranking.stretches[:1]:
        words.append(
            "The longest stretch where its outline changes little runs for "
            f"{metres(stretch.length)}, through {survey.place(stretch.point, doors=False)}."
        )
    return " ".join(words)


def write_rooms(pages: ReportPages, survey: ReportSurvey) -> None:
    rooms, building = survey.rooms, survey.building
    if not len(rooms):
        return
    in_view, surprise, outlook = map(survey.means, ("area", "surprise", "has_view_out"))
    cells = survey.map("view_out")
    is_open = rooms.means(cells.grid.points, cells.layers["view_out"] >= 360) > 0.5
    most = np.nanmax([*surprise, 1e-9])
    rows: list[list[Entry] | str] = []
    for storey in sorted({room.storey for room in rooms}):
        rows += [building.storey_names[storey]] * (len(building.storeys) > 1)
        rows += [
            [
                room.name,
                decimal(room.area),
                decimal(in_view[index], 0),
                (decimal(surprise[index], 2), surprise[index] / most),
                (NONE, 0.0) if is_open[index] else (percent(outlook[index]), outlook[index]),
            ]
            for index, room in enumerate(rooms)
            if room.storey == storey
        ]
    lead = (
        "Areas run to the walls. The area in view and surprise are means over a room's floor, and "
        "view out is the share of that floor from which one sees outdoors."
    )
    if is_open.any() or np.isnan(surprise).any():
        lead += " A dash means that a room is mostly open air, or that nobody gets there."
    pages.heading("Rooms", lead, min(0.22 * len(rows) + 0.5, 6.5))
    if words := _room_words(survey, np.where(is_open, np.nan, surprise)):
        survey.findings.append(Finding("Rooms", words, pages.figure))
    columns = [
        TableColumn("Room"),
        TableColumn("Area (m²)", 0.75),
        TableColumn("In view (m²)", 0.95),
        TableColumn("Surprise (nats)", 1.4, WARM),
        TableColumn("View out", 1.4, COOL),
    ]
    write_table(pages, columns, rows)


def _room_words(survey: ReportSurvey, surprise: Array) -> str:
    rooms = survey.rooms
    large = [n for n, room in enumerate(rooms) if room.area >= _LEAST_ROOM and surprise[n] >= 0]
    if len(large) < 2:
        return ""
    high, low = (pick(large, key=lambda n: surprise[n]) for pick in (max, min))
    if nats(surprise[high]) == nats(surprise[low]):
        return ""
    which = (
        f"roofed rooms of {_LEAST_ROOM:g}\u00a0m² or more" if rooms.all[len(large) :] else "rooms"
    )
    return (
        f"Of the {len(large):,} {which}, {rooms[high].name} is the most surprising on average "
        f"({nats(surprise[high])}), and {rooms[low].name} the least ({nats(surprise[low])})."
    )
