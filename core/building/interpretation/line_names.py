"""What the name of a layer or a block says about a drawing's lines."""

import re
from collections.abc import Sequence

_MARKUP = (
    r"anno(tations?)? dims? dimensions? (ann|m)?te?xt notes? labels? tags? iden "
    "hatch(ing|es)? patt "
    r"defpoints grids? axis axes title(block)? ttlb symb(ols?)? legend viewports? "
    r"cotas? cotes? bema(ss|ß)ung schraffur"
)
_NOT_AT_EYE_LEVEL = (
    "furn(iture|ishings?)? fixt(ures?)? case(work)? appl(iances?)? sanitary plumbing "
    "elec(trical)? lite lighting footers? footings? fndn foundations? slabs? roofs? ceilings? "
    "clng overhead ovhd headers? beams? stairs? strs area möbel mobilier mobiliario "
    r"footprints? stem\swalls? toilets? wc sinks? basins? bath\s?tubs? chairs? tables? desks? "
    "sofas? beds? tiles? tiling"
)
_NO_OBSTACLE = re.compile(rf"\b(?:{'|'.join(f'{_MARKUP} {_NOT_AT_EYE_LEVEL}'.split())})\b")
_WALLS = re.compile(r"wall|wand|wände|\bmur|pared|paret", re.IGNORECASE)
_OPENINGS = re.compile(r"opening|opng|öffnung|ouverture|hueco", re.IGNORECASE)


def names_walls(label: str) -> bool:
    return bool(_WALLS.search(label))


def names_openings(label: str) -> bool:
    """Whether a layer holds doors and windows alike."""
    return bool(_OPENINGS.search(label))


def names_no_obstacle(named: Sequence[str]) -> bool:
    """Whether any label, given as lower-case words, names markup or something out of the way."""
    return any(_NO_OBSTACLE.search(words) for words in named)
