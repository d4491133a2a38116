"""Which of a drawing's words are the names of rooms."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.interpretation.sheets.titles import title_of
from sightwalk.core.formats.scene import Caption

ROOM_WORDS = re.compile(
    r"(room|zimmer|raum|kamer)\b|\b(kitchen|living|dining|bed|bath|hall|hallway|corridor|lobby|foyer"
    r"|entrance|entry|office|study|store|storage|closet|pantry|utility|laundry|garage|porch|lounge"
    r"|reception|toilets?|w\.?c|ward|lab|library|gallery|terrace|balcony|landing|küche|bad|flur"
    r"|diele|büro|wohnen|cuisine|chambre|salle|salon|séjour|bureau|couloir|cocina|baño|dormitorio"
    r"|sala|comedor|aula|pasillo|cucina|bagno|camera|soggiorno|cozinha|quarto|keuken)\b",
    re.I,
)
"""They show which size of lettering names rooms, so a caption need not be among them."""
_NO_NAME = re.compile(
    r"^(up|dn|down|north)\W*$|[:=@%\"]|\d\s*(['\u2019x\u00d7]|(sq|sf|ft|m|m2|m²|mm|cm)\b)|\d[.,]\d+\s*$|^\d{4}",
    re.I,
)
_LONGEST, _MOST_WORDS = 32, 4
_SAME_SIZE = 0.04
_REACH = 0.8


def named_places(building: Building) -> tuple[list[str], Array]:
    """The names of rooms that are written on the mapped floor, and the surface node at each."""
    captions = _joined([each for each in building.scene.captions if _may_name(each.text)])
    if not captions or not building.scene.is_drawing:
        return [], np.empty(0, int)
    stack, scale = building.reading.stack, building.metres_per_unit
    xy = np.array([(each.x, each.y) for each in captions]) * scale
    storey = stack.storey_under(xy, scale) if stack.plans else np.zeros(len(xy), int)
    points = np.column_stack([xy + stack.shifts[storey], stack.elevations[storey]])
    nodes = building.surface.nearest(points, _REACH, among=building.layout.mapped)
    is_short = np.array([len(each.text.split()) <= _MOST_WORDS for each in captions])
    placed = np.flatnonzero((nodes >= 0) & (storey >= 0) & is_short)
    known = [at for at in placed if ROOM_WORDS.search(captions[at].text)]
    sizes = Counter(float(f"{captions[at].height:.3g}") for at in known or placed)
    # A size that only a stray note has, such as "fit to kitchen wall", is not that of the names.
    usual = [size for size, count in sizes.items() if 3 * count > max(sizes.values())]
    kept = [at for at in placed if any(_is_like(captions[at].height, size) for size in usual)]
    if not known and len({captions[at].text for at in kept}) < 2:
        return [], nodes[:0]
    kept += [at for at in known if at not in kept and len(captions[at].text.split()) <= 2]
    return [_unshouted(captions[at].text) for at in kept], nodes[kept]


def _unshouted(text: str) -> str:
    """Drawings are lettered in capitals. "TV ROOM" is "TV room", and "W.I.C." stays as it is."""
    if not text.isupper():
        return text
    name = re.sub(r"[^\W\d_]{3,}", lambda word: _unless_initials(word[0]), text)
    return name[0].upper() + name[1:]


def _unless_initials(word: str) -> str:
    return word if re.fullmatch("[B-DF-HJ-NP-TV-XZ]{,3}", word) else word.lower()


def _may_name(text: str) -> bool:
    is_words = re.search(r"[^\W\d_]\.?[^\W\d_]", text) and len(text) <= _LONGEST
    return bool(is_words) and not _NO_NAME.search(text) and not title_of(text)


def _is_like(height: float, other: float) -> bool:
    return abs(height - other) <= _SAME_SIZE * other


def _joined(captions: list[Caption]) -> list[Caption]:
    """Lines of one size, each just under the last, are one name."""
    names: list[Caption] = []
    last = np.empty((len(captions), 3))
    for each in sorted(captions, key=lambda each: -each.y):
        x, y, height = last[: len(names)].T
        above = (np.abs(height - each.height) <= _SAME_SIZE * each.height) & (
            np.abs(x - each.x) < 4 * each.height
        )
        above = np.flatnonzero(above & (y - each.y < 1.9 * each.height))
        at = above[0] if len(above) else len(names)
        if not len(above):
            names.append(each)
        elif each.text not in names[at].text:
            names[at] = replace(names[at], text=f"{names[at].text} {each.text}")
        last[at] = each.x, each.y, each.height
    return names
