"""A drawing's storeys, as the user boxed them or as they are found, and what to say of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.drawings.sheet import find_cutting_border
from sightwalk.core.building.interpretation.sheets.boxes import box_round, upside_down
from sightwalk.core.building.interpretation.sheets.choice import SheetChoice, choose_plans
from sightwalk.core.building.interpretation.sheets.stack import PlanStack, SheetLines, stack_plans
from sightwalk.core.building.interpretation.sheets.titles import title_of
from sightwalk.core.building.settings import ImportSettings, PlanBox
from sightwalk.core.formats.scene import Part, Scene

_POOR_FIT = 0.12
_SMALLEST_SHEET = 40.0
_ADVICE = "To correct it, box each plan with Plans on the Model page, or with --plan."


def find_storeys(
    scene: Scene, parts: tuple[Part, ...], roles: Array, scale: float, settings: ImportSettings
) -> tuple[PlanStack, tuple[str, ...], tuple[Doubt, ...]]:
    """The storeys, with notes and doubts. A crop alone picks a plan from the sheet as drawn."""
    sheet = SheetLines.of(parts, roles, scale)
    as_drawn = PlanStack(names=_sole_name(scene), storeys=((sheet.lines, sheet.part),))
    is_map = scene.floor is not None or scene.is_all_walls or scene.is_footprints
    if settings.as_drawn or (not settings.plans and (is_map or settings.crop)):
        return as_drawn, (), ()
    border = np.zeros(len(sheet.lines), bool)
    if scene.captions or sheet.is_swing.any():
        border[~sheet.is_markup] = find_cutting_border(sheet.lines[~sheet.is_markup])
    border &= (sheet.stands & border).any() & (sheet.stands & ~border).any()
    sheet = sheet.without(border)
    if settings.plans:
        return stack_plans(sheet, settings.plans), (), ()
    # A picture's scale is judged again from its plans alone, and may be far out until then.
    zoom = max(_SMALLEST_SHEET / (np.ptp(box_of(sheet.lines), axis=0).max() or 1), 1)
    zoom = zoom if scene.is_picture and not settings.scale else 1
    choice = choose_plans(replace(sheet, lines=sheet.lines * zoom, scale=scale * zoom), scene)
    if border.any():
        whole = box_round(
            (*as_drawn.names, "Storey 0")[0], box_of(sheet.lines[sheet.stands]).ravel(), scale
        )
        left_out = (*choice.left_out, "a frame")
        choice = choice._replace(plans=choice.plans or (whole,), left_out=left_out)
    stack = stack_plans(sheet, choice.plans) if choice.plans else as_drawn
    return stack, _notes(stack, choice), _doubts(stack, choice, settings)


def narrowed(scene: Scene, plans: tuple[PlanBox, ...]) -> Scene:
    """`scene` without what would mislead a guess at its scale: the pages that hold none of the
    plans and, in a picture, everything else round them."""
    if not plans or not (scene.is_picture or len(scene.pages) > 1):
        return scene
    boxes = np.reshape([plan[1:] for plan in plans], (-1, 2, 2))
    if not scene.is_picture:
        pages = np.reshape(scene.pages, (-1, 1, 2, 2))
        used = ((pages[..., 0, :] < boxes[:, 1]) & (boxes[:, 0] < pages[..., 1, :])).all(axis=2)
        boxes = pages[:, 0][np.any(used, axis=1)]

    def kept(lines: Array) -> Array:
        low, high = lines.min(axis=1)[:, None], lines.max(axis=1)[:, None]
        return ((high >= boxes[:, 0]) & (low <= boxes[:, 1])).all(axis=2).any(axis=1)

    cut = (replace(part, lines=part.lines[kept(part.lines)]) for part in scene.parts)
    if not (parts := tuple(part for part in cut if len(part.lines))):
        return scene
    spots = np.reshape([(each.x, each.y) for each in scene.captions], (-1, 1, 2))
    return replace(scene, parts=parts, captions=tuple(compress(scene.captions, kept(spots))))


def on_storeys(doubts: tuple[Doubt, ...], stack: PlanStack, scale: float) -> Iterator[Doubt]:
    """Doubts about the sheet, each moved with its plan. One about what is left out is dropped."""
    for doubt in doubts:
        if not (doubt.place and stack.plans):
            yield doubt
        elif (storey := stack.storey_under(np.array([doubt.place[:2]]), scale)[0]) >= 0:
            x, y = np.add(doubt.place[:2], stack.shifts[storey]).tolist()
            yield replace(doubt, place=(x, y, float(stack.elevations[storey])))


def _sole_name(scene: Scene) -> tuple[str, ...]:
    titles = [(title, each.height) for each in scene.captions if (title := title_of(each.text))]
    plans = [(title, size) for title, size in titles if title.is_plan and title.level is not None]
    if len({title.level for title, _ in plans}) != 1:
        return ()
    # A note that mentions the attic is in smaller letters than most, and a title never is.
    usual = np.median([caption.height for caption in scene.captions])
    return tuple(title.name for title, size in plans if size >= 0.99 * usual)[-1:]


def _notes(stack: PlanStack, choice: SheetChoice) -> tuple[str, ...]:
    notes = []
    if (count := len(stack.elevations)) > 1:
        still = stack.names[int(np.abs(stack.elevations).argmin())]
        notes.append(f"The sheet's {count} plans are storeys, each moved to lie over {still}.")
    if choice.left_out:
        titles = list(dict.fromkeys(filter(None, choice.left_out)))
        titles = [f"another {each}" if each in stack.names else each for each in titles]
        if untitled := choice.left_out.count(""):
            titles.append(f"{untitled} view{'s' * (untitled > 1)} with no title")
        notes.append(f"Left out of the sheet: {', '.join(titles)}.")
    return tuple(notes)


def _doubts(stack: PlanStack, choice: SheetChoice, settings: ImportSettings) -> tuple[Doubt, ...]:
    def boxing(label: str, plans: tuple[PlanBox, ...]) -> Alternative:
        return Alternative(label, replace(settings, plans=plans))

    as_drawn = Alternative("Leave as drawn", replace(settings, as_drawn=True))
    if "site" in choice.guesses:
        text = "Some plans are alike. They are read as buildings of one site, but may be storeys."
        return (Doubt("storeys", text, None, (boxing("Stack as storeys", choice.others),)),)
    texts, alternatives = [], [as_drawn]
    if "order" in choice.guesses:
        texts.append("No title says in what order the plans stand, so their order is a guess.")
        alternatives.insert(0, boxing("Reverse the order", upside_down(stack.plans)))
    if "left_out" in choice.guesses:
        texts.append("Views that seem to be elevations, roofs or copies are left out.")
    if "frame" in choice.guesses:
        texts.append("The closed outline round the plan is left out as a frame. It may be a wall.")
    if poor := [stack.names[at] for at, fit in enumerate(stack.fits) if fit < _POOR_FIT]:
        texts.append(
            f"Few walls of {' or '.join(poor)} lie over another storey's, so it may be turned, "
            "out of place or at another scale."
        )
    if not texts:
        return ()
    return (Doubt("storeys", " ".join([*texts, _ADVICE]), None, tuple(alternatives)),)
