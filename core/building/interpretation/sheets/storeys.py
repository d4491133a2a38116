"""A drawing's storeys, as the user boxed them or as they are found, and what to say of them."""

from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.interpretation.sheets.boxes import upside_down
from sightwalk.core.building.interpretation.sheets.choice import SheetChoice, choose_plans
from sightwalk.core.building.interpretation.sheets.stack import PlanStack, SheetLines, stack_plans
from sightwalk.core.building.interpretation.sheets.titles import title_of
from sightwalk.core.building.settings import ImportSettings, PlanBox
from sightwalk.core.formats.scene import Part, Scene

_POOR_FIT = 0.12
_ADVICE = "To correct it, box each plan with Plans on the Model page, or with --plan."


def find_storeys(
    scene: Scene, parts: tuple[Part, ...], roles: Array, scale: float, settings: ImportSettings
) -> tuple[PlanStack, tuple[str, ...], tuple[Doubt, ...]]:
    """The storeys, with notes and doubts. A crop alone picks a plan from the sheet as drawn."""
    sheet = SheetLines.of(parts, roles, scale)
    if settings.plans and not settings.as_drawn:
        return stack_plans(sheet, settings.plans), (), ()
    is_map = scene.floor is not None or scene.is_all_walls or scene.is_footprints
    is_chosen = settings.as_drawn or settings.crop
    choice = SheetChoice() if is_map or is_chosen else choose_plans(sheet, scene)
    stack = PlanStack(names=_sole_name(scene), storeys=((sheet.lines, sheet.part),))
    stack = stack_plans(sheet, choice.plans) if choice.plans else stack
    return stack, _notes(stack, choice), _doubts(stack, choice, settings)


def on_pages_of(scene: Scene, plans: tuple[PlanBox, ...]) -> Scene:
    """`scene` without the pages that hold none of the plans, which may be at other scales."""
    if len(scene.pages) < 2 or not plans:
        return scene
    pages = np.reshape(scene.pages, (-1, 1, 2, 2))
    boxes = np.reshape([plan[1:] for plan in plans], (-1, 2, 2))
    used = ((pages[..., 0, :] < boxes[:, 1]) & (boxes[:, 0] < pages[..., 1, :])).all(axis=2)
    if used.any(axis=1).all() or not used.any():
        return scene
    low, high = pages[used.any(axis=1), 0].swapaxes(0, 1)

    def kept(points: Array) -> Array:
        return ((points[:, None] >= low) & (points[:, None] <= high)).all(axis=2).any(axis=1)

    parts = (replace(part, lines=part.lines[kept(part.lines.mean(axis=1))]) for part in scene.parts)
    captions = tuple(each for each in scene.captions if kept(np.array([[each.x, each.y]]))[0])
    return replace(scene, parts=tuple(part for part in parts if len(part.lines)), captions=captions)


def _sole_name(scene: Scene) -> tuple[str, ...]:
    titles = filter(None, (title_of(caption.text) for caption in scene.captions))
    levels = {each.level: each.name for each in titles if each.is_plan and each.level is not None}
    return tuple(levels.values()) if len(levels) == 1 else ()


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
    if poor := [stack.names[at] for at, fit in enumerate(stack.fits) if fit < _POOR_FIT]:
        texts.append(
            f"Few walls of {' or '.join(poor)} lie over another storey's, so it may be turned, "
            "out of place or at another scale."
        )
    if not texts:
        return ()
    return (Doubt("storeys", " ".join([*texts, _ADVICE]), None, tuple(alternatives)),)
