"""What was guessed about a file when a study was saved, so that later guesses cannot move it."""

import glob
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.preview import lenient_reading
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import ROLE_NAMES, matching
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import PlanBox
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.study.designs import Options
from sightwalk.core.study.state import Study

_TAG = " (saved as {})"
_RULES = tuple((f"name:*{glob.escape(_TAG.format(role))}", role) for role in ROLE_NAMES)


@dataclass(frozen=True, eq=False)
class Resolved:
    metres_per_unit: float
    up: Literal["y", "z"]
    roles: tuple[Literal["solid", "glass", "door", "ignored"], ...]
    """One for each part."""
    pieces: tuple[Part, ...] | None = None
    """A drawing's parts, if they were split to give walls and door swings their own roles."""
    plans: tuple[PlanBox, ...] | None = None
    """Those of a sheet that became storeys. None in a study from 0.1, which sought none."""


def resolved_from(study: Study, reading: Reading | None = None) -> Resolved | None:
    if study.scene is None:
        return None
    reading = reading or lenient_reading(study.scene, study.get(ImportSettings))
    return Resolved(
        reading.frame.metres_per_unit,
        "y" if reading.frame.up == "y" else "z",
        tuple(ROLE_NAMES[role] for role in reading.roles.tolist()),
        None if reading.parts is study.scene.parts else reading.parts,
        reading.stack.plans,
    )


def held_to(study: Study, saved: Resolved) -> Study:
    """`study`, with a setting in place of each guess that would now come out differently."""
    assert study.scene is not None
    scene, settings = study.scene, study.get(ImportSettings)
    parts = saved.pieces or scene.parts
    if len(parts) != len(saved.roles):
        raise ValueError("its roles do not match its parts")
    if saved.plans is None:
        settings = _as_first_read(scene, settings)
        kept = tuple(
            replace(each, settings=_as_first_read(each.scene, each.settings))
            if each.scene
            else each
            for each in study.get(Options).kept
        )
        study = study.having(replace(study.get(Options), kept=kept))
    now = lenient_reading(scene, settings)
    if saved.plans is not None and now.stack.plans != saved.plans:
        settings = replace(settings, plans=saved.plans, as_drawn=not saved.plans)
        now = lenient_reading(scene, settings)
    if now.frame.up != saved.up or now.frame.metres_per_unit != saved.metres_per_unit:
        settings = replace(settings, scale=saved.metres_per_unit, up=saved.up)
        now = lenient_reading(scene, settings)
    roles = tuple(ROLE_NAMES[role] for role in now.roles.tolist())
    if roles != saved.roles or _sizes(now.parts) != _sizes(parts):
        ruled = np.zeros(len(parts), bool)
        for pattern, _ in settings.roles:
            ruled |= matching(parts, pattern)
        parts = tuple(
            part if is_ruled else replace(part, name=part.name + _TAG.format(role))
            for part, role, is_ruled in zip(parts, saved.roles, ruled, strict=True)
        )
        rules = tuple(rule for rule in _RULES if matching(parts, rule[0]).any())
        settings = replace(
            settings, roles=rules + _own_rules(settings), scale=saved.metres_per_unit
        )
        settings, scene = replace(settings, up=saved.up), replace(scene, parts=parts)
    return replace(study, scene=scene).having(settings)


def _as_first_read(scene: Scene, settings: ImportSettings) -> ImportSettings:
    """Without the guesses about sheets, streets and floors, of which 0.1 kept no record."""
    is_drawing = scene.is_drawing
    return replace(settings, streets=False, as_drawn=is_drawing, plain_floors=not is_drawing)


def released(study: Study) -> Study:
    """`study` without the role rules that `held_to` added, which fit no freshly read part."""
    settings = study.get(ImportSettings)
    return study.having(replace(settings, roles=_own_rules(settings)))


def reframed(study: Study, before: Frame, after: Frame) -> Study:
    """`study` with its walks and other places where they are under another scale or up axis."""
    for group in study.groups:
        if getattr(group, "belongs_to_subject", False):
            study = study.having(group.moved(before, after))
    walks = (replace(walk, waypoints=moved(walk.waypoints, before, after)) for walk in study.walks)
    return replace(study, walks=tuple(walks))


def _own_rules(settings: ImportSettings) -> tuple[tuple[str, str], ...]:
    return tuple(rule for rule in settings.roles if rule not in _RULES)


def _sizes(parts: tuple[Part, ...]) -> list[int]:
    return [len(part.lines) for part in parts]
