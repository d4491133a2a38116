"""Each design option against the existing design."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.design_pairs import design_of
from sightwalk.core.errors import InputError
from sightwalk.core.evidence import rooms_compared
from sightwalk.core.export.comparison_walks import draw_walks
from sightwalk.core.export.plan_drawing import MUTED
from sightwalk.core.export.report.pages import SMALL, ReportPages, cards
from sightwalk.core.export.report.plans import PlanPanel, PlanRows, Wash
from sightwalk.core.export.report.storyboard import draw_cone
from sightwalk.core.export.report.survey import (
    Finding,
    ReportSurvey,
    share_seeing,
    share_with_view_out,
)
from sightwalk.core.export.report.tables import TableColumn, write_table
from sightwalk.core.export.report.words import NONE, decimal, listed, metres, nats, percent
from sightwalk.core.isovist.targets import Target, Targets
from sightwalk.core.layers import ERROR
from sightwalk.core.memory import MemorySettings
from sightwalk.core.study.designs import options_of, paired
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise import WalkSettings
from sightwalk.core.surprise.comparison import ERRORS, Comparison, compare_designs
from sightwalk.core.views import Pose, renderer_of

_CHANGE, _MOST_ROOMS = "Change in surprise (nats)", 6
_CHANCE = 0.15
"""Of a storey's floor: well above what passes for a clear change by chance."""
_LEAD = (
    "Both designs are mapped alike. A change counts only where it is more than twice its standard "
    "error, which a few places pass by chance. Neither more surprise nor less is better in itself."
)


def write_options(pages: ReportPages, survey: ReportSurvey) -> None:
    existing, *others = options_of(survey.study)
    if not others:
        return
    pairs, chosen = [(existing, each) for each in others], paired(survey.study)
    pairs += [chosen] * (existing not in chosen and chosen[0] != chosen[1])
    designs = {each: design_of(survey.building, each) for each in (existing, *others)}
    pages.heading("Options", _LEAD, 8.5)
    for a, b in pairs:
        doubts = {each.text for each in designs[b].building.doubts} - {*survey.doubts}
        survey.doubts += [f"{b.name}: {text}" for text in sorted(doubts)]
        pages.subheading(f"{b.name}, against {a.name}", 8.0)
        try:
            comparison = compare_designs(designs[a], designs[b], partial(survey.map, "surprise"))
        except InputError as error:
            words = f"{b.name} cannot be compared with {a.name}. {error}"
            survey.findings.append(Finding("Options", words, pages.figure))
            pages.write(words)
        else:
            _write_pair(pages, survey, comparison)


def _write_pair(pages: ReportPages, survey: ReportSurvey, comparison: Comparison) -> None:
    (a, b), study = comparison.designs, survey.study
    rooms = _changed_rooms(survey, comparison)
    words, walks = _change_words(comparison, rooms), None
    if survey.has_walk:
        try:
            walks = comparison.walks(
                study.walk, study.get(WalkSettings).stride, study.get(MemorySettings)
            )
        except InputError as error:
            words += f" The walk cannot be made in both. {str(error).rpartition('. ')[0] or error}."
    survey.findings.append(Finding("Options", words, pages.figure))
    pages.write(" ".join([words, *comparison.notes]))
    pose = comparison.telling_pose()
    _plans(pages, survey, comparison, pose).write()
    pictures = [partial(renderer_of(each.building).first_person, *pose) for each in (a, b)]
    where = f"From the dot in the plan, at {survey.place(pose.place)}."
    cards(pages, pictures, [[a.name, where], [b.name, "The same view."]], 2)

    rows: list[list[str] | str] = [*_measures(survey, comparison, walks)]
    rows += ["Mean surprise where it changes most (nats)"] * bool(rooms)
    rows += [[name, decimal(was, 2), decimal(now, 2)] for name, was, now in rooms[:_MOST_ROOMS]]
    pages.need(0.22 * len(rows) + 0.4)
    write_table(pages, [TableColumn(""), TableColumn(a.name, 1.6), TableColumn(b.name, 1.6)], rows)
    if walks:
        curves = [walks["surprise"][walks["design"] == side] for side in "ab"]
        if len(curves[0]) == len(curves[1]) and np.allclose(curves[0], curves[1], atol=1e-3):
            pages.write("Surprise along the walk is the same in both.", colour=MUTED)
            return
        pages.need(2.1)
        axes = pages.axes(pages.x + 0.48, pages.y + 0.45, pages.width - 0.48, 1.1)
        draw_walks(axes, [name[:40] for name, _ in (a, b)], walks, SMALL)
        pages.y += 2.1


def _changed_rooms(survey: ReportSurvey, comparison: Comparison) -> list[tuple[str, float, float]]:
    """Each one's name, and its mean in A and in B, from the greatest change down."""
    layers = ["surprise", "surprise" + ERROR]
    table = rooms_compared(comparison, layers, survey.study.get(RoomChanges))
    now, change, error = table["surprise"], table["surprise_change"], table[layers[1]]
    noise = np.hypot(error, error - table[f"{layers[1]}_change"])
    clear = np.flatnonzero(np.abs(change) > np.maximum(ERRORS * noise, 0.01))
    clear = clear[np.argsort(-np.abs(change[clear]), kind="stable")]
    return [(str(table["room"][n]), now[n] - change[n], now[n]) for n in clear]


def _change_words(comparison: Comparison, rooms: list[tuple[str, float, float]]) -> str:
    (a, b), summary = comparison.designs, comparison.summary("surprise")
    ways = [
        f"{verb} surprise on {metres(area, '²')}"
        for verb, area in (("raises", summary.higher), ("lowers", summary.lower))
        if area
    ]
    change = listed(ways).replace("and lowers surprise", "and lowers it")
    change = f"{change}, of" if change else "makes no clear change to surprise on"
    words = f"Against {a.name}, {b.name} {change}"
    words += f" the {metres(summary.shared, '²')} where one can stand in both."
    for name, was, now in rooms[:1]:
        words += f" The room that changes most is {name}, from {decimal(was, 2)} to {nats(now)}."
    return words


def _measures(
    survey: ReportSurvey, comparison: Comparison, walks: Table | None
) -> Iterator[list[str]]:
    both, summary = [each.building for each in comparison.designs], comparison.summary("surprise")

    def seeing(building: Building, target: Target) -> str:
        try:
            return percent(share_seeing(survey.map("target_seen", building, target)))
        except InputError:  # another file has no part of that name
            return NONE

    areas = (sum(room.area for room in rooms_of(b, survey.study.get(RoomChanges))) for b in both)
    yield ["Area of the rooms (m²)", *map(decimal, areas)]
    yield [
        "Mean surprise of the shared floor (nats)",
        decimal(summary.mean_a, 2),
        decimal(summary.mean_b, 2),
    ]
    outlooks = (share_with_view_out(survey.map("view_out", each)) for each in both)
    yield ["Roofed floor with a view out", *map(percent, outlooks)]
    for target in survey.study.get(Targets).targets:
        yield [f"Floor that sees {target.name}", *(seeing(each, target) for each in both)]
    if walks:
        lengths = (walks["metres"][walks["design"] == side][-1] for side in "ab")
        yield ["Length of the walk (m)", *(decimal(each, 0) for each in lengths)]


def _plans(
    pages: ReportPages, survey: ReportSurvey, comparison: Comparison, pose: Pose
) -> PlanRows:
    """A, B and the change, on each storey that has an edit or a clear change."""
    designs, maps, reach = comparison.designs, comparison.maps, comparison.reach("surprise")
    is_alike = np.ptp([each.building.focus for each in designs], axis=0).max() < 0.5
    bounds = None if is_alike else comparison.bounds
    drawings = [survey.drawing_of(each.building, bounds) for each in designs]
    span = survey.study.get(MapStyle).span("surprise", comparison.span("surprise"))
    washes = [survey.wash("surprise", each)._replace(span=span) for each in maps]
    change = comparison.change("surprise")
    is_clear = np.abs(change) > ERRORS * comparison.error("surprise") + 1e-6
    changes = CellMap(maps[1].grid, {_CHANGE: change * is_clear})
    difference = Wash(changes, _CHANGE, MapStyle("tide"), (-reach, reach))

    def mark(side: int, axes: Axes, storey: int) -> None:
        if designs[side].building.storey_of(np.array(pose.place[2])) == storey:
            draw_cone(axes, pose, drawings[0].framing.origin)

    def matters(level: tuple[int | None, ...]) -> bool:
        if None in level or is_clear[maps[1].grid.storey == level[1]].mean() > _CHANCE:
            return True
        return any(b.on_storey(b.edits, n or 0) for (_, b), n in zip(designs, level, strict=True))

    panels = []
    for level in [*filter(matters, comparison.levels)] or comparison.levels[:1]:
        for side, (name, building) in enumerate(designs):
            if (storey := level[side]) is not None:
                caption = name + f", {building.storey_names[storey]}" * bool(comparison.levels[1:])
                panels.append(
                    PlanPanel(drawings[side], storey, caption, washes[side], partial(mark, side))
                )
        if level[0] is not None and level[1] is not None:
            panels.append(PlanPanel(drawings[1], level[1], "The change", difference))
    return PlanRows(pages, panels, 7.9, columns=3 * (len(panels) > 3))
