"""An urban plan's unit, up axis and layer of blocks, which the rules for rooms would misjudge."""

import glob
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.blocks import (
    MOST_LINES,
    ROOM,
    Blocks,
    bare_blocks,
    walls_in_plan,
)
from sightwalk.core.building.interpretation.drawings.measures import measures_of
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.units import UNITS, Frame, unit_name
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Part, Scene

_FEWEST_BLOCKS = 4
_MOST_LAYERS = 12
_SMALLEST_ROOM = 2.5
_USUAL_BLOCK, _USUAL_STREET = 25.0, 14.0


class TownFrame(NamedTuple):
    frame: Frame
    rules: tuple[tuple[str, str], ...] = ()
    """The roles that leave only the blocks standing."""


def find_town_frame(scene: Scene, roles: Array, settings: ImportSettings) -> TownFrame | None:
    """The reading that makes a town of a scene whose parts have these roles, if any does."""
    has_rooms = scene.floor is not None or Role.DOOR in roles or Role.GLASS in roles
    if settings.streets is False or has_rooms:
        return None
    solid = [part for part, role in zip(scene.parts, roles, strict=True) if role == Role.SOLID]
    if not scene.is_drawing:
        return _massing(solid, scene, settings)
    frame = _frame(bare_blocks(_lines(solid)), "z", scene, settings) if solid else None
    town = TownFrame(frame) if frame else _layer_of_blocks(solid, scene, settings)
    return None if town and _has_doorways(solid, town.frame.metres_per_unit) else town


def _has_doorways(solid: list[Part], scale: float) -> bool:
    """Whether a layer is a floor plan, beside which trees or desks would pass for blocks."""
    for layer in {part.layer for part in solid}:
        found = measures_of(_lines([part for part in solid if part.layer == layer]), [], False)
        if len(widths := found.get("doorways", np.empty(0))) > 1:
            width = np.quantile(widths, 0.3)
            if 0.6 < width * scale < 1.3 or 2.5 < width / found.get("walls", np.inf) < 12:
                return True
    return False


def _massing(solid: list[Part], scene: Scene, settings: ImportSettings) -> TownFrame | None:
    if not 0 < sum(len(part.triangles) for part in solid) < MOST_LINES:
        return None
    triangles, known = np.concatenate([part.triangles for part in solid]), settings.up or scene.up
    turned = {up: Frame(1.0, up).to_metres(triangles) for up in known or "zy"}
    towns = {
        up: found for up, own in turned.items() if (found := bare_blocks(walls_in_plan(own, 0)))
    }
    # Seen from the side, rows of blocks hide each other.
    up = max(towns, key=lambda up: towns[up].count, default="z")
    notes = [] if known else [f"The file does not say which way is up; {up} fits its blocks."]
    frame = _frame(towns.get(up), up, scene, settings, *notes)
    if frame and _SMALLEST_ROOM < np.ptp(turned[up][..., 2]) * frame.metres_per_unit < 1000:
        return TownFrame(frame)
    return None


def _layer_of_blocks(solid: list[Part], scene: Scene, settings: ImportSettings) -> TownFrame | None:
    """A layer of blocks between which all other lines run, as roads, kerbs and trees do."""
    layers: dict[str, list[Part]] = {}
    for part in scene.parts:
        if part.layer and not (part.hidden or part.kind):
            layers.setdefault(part.layer, []).append(part)
    for layer, own in layers.items() if len(layers) <= _MOST_LAYERS else ():
        rest, lines = [part for part in solid if part.layer != layer], _lines(own)
        blocks, others = bare_blocks(lines), sorted({part.layer for part in rest})
        said = f'The blocks are on the layer "{layer}", so no other is taken for walls.'
        if not (blocks and (frame := _frame(blocks, "z", scene, settings, said))):
            continue
        # In a guessed unit, the scattered desks of an office would pass for blocks.
        is_sure = frame.metres_per_unit == (settings.scale or scene.metres_per_unit) or (
            frame.metres_per_unit == 1 and blocks.outlines.area > blocks.streets.area / 2
        )
        if not rest or (is_sure and _run_between(_lines(rest), blocks)):
            roles = {layer: "solid"} | dict.fromkeys(others, "ignored")
            rules = ((f"layer:{glob.escape(name)}", role) for name, role in roles.items())
            return TownFrame(frame, tuple(rules))
    return None


def _run_between(lines: Array, blocks: Blocks) -> bool:
    """Walls would lie along the outlines, as round rooms, or beyond them all, as round a hall."""
    shares = np.linspace(0.05, 0.95, 10)[:, None, None]
    points = lines[:, 0] + shares * (lines[:, 1] - lines[:, 0])
    lengths = np.hypot(*(lines[:, 1] - lines[:, 0]).T)
    between, along = (
        shapely.contains_xy(area, points[..., 0], points[..., 1]).mean(axis=0) @ lengths
        for area in (blocks.streets, blocks.outlines.buffer(blocks.street / 12, quad_segs=1))
    )
    return bool(between > 0.5 * lengths.sum() and along < 0.25 * lengths.sum())


def _lines(parts: list[Part]) -> Array:
    return np.concatenate([part.lines for part in parts])


def _frame(
    blocks: Blocks | None, up: str, scene: Scene, settings: ImportSettings, *notes: str
) -> Frame | None:
    if blocks is None or blocks.count < _FEWEST_BLOCKS:
        return None
    stated = scene.metres_per_unit
    if (scale := settings.scale or stated) and blocks.fit(scale):
        return Frame(scale, up, notes)
    is_on_paper = scene.is_picture or scene.paper_metres_per_unit
    # The outlines may be rooms, in the unit that the file states or in the two commonest.
    units = 1.0, 0.001, stated or 1.0
    if (
        settings.scale
        or is_on_paper
        or any(_SMALLEST_ROOM < blocks.width * u < ROOM for u in units)
    ):
        return None
    if stated and 0.2 < blocks.width * stated < ROOM:  # or furniture
        return None
    misfits = {
        unit: np.log(blocks.width * unit / _USUAL_BLOCK) ** 2
        + np.log(blocks.street * unit / _USUAL_STREET) ** 2
        + 3.0 * (unit != 1)
        for unit in UNITS.values()
        if blocks.fit(unit)
    }
    if not misfits:
        return None
    scale = min(misfits, key=misfits.__getitem__)
    said = f"says {unit_name(stated)}, which makes no town of it" if stated else "names no unit"
    note = f"The file {said}; {unit_name(scale)} fit its blocks and streets."
    return Frame(scale, up, (note, *notes))
