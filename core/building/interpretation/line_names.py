"""What the name of a layer, a block or an object says that it is. The noun decides."""

import re
from enum import Enum, auto
from functools import lru_cache
from unicodedata import normalize


class Noun(Enum):
    WALL = auto()
    DOOR = auto()
    GLASS = auto()
    OPENING = auto()
    """Doors and windows alike."""
    LEVEL = auto()
    """A floor, a roof, a stair: matter in a model, but not at eye level in a plan."""
    CLUTTER = auto()
    """Markup, furniture, planting and what lies underground or overhead."""


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


_WALL = _any_of(
    r"(dry|fire|side|party|ext|int|inner|outer|new)?wall(s|ing)? partitions? columns? cols? "
    r"pillars? \w*w[aä]nde? mauer(werk|n)? murs? muros? mur[ie] muren pared(es)? paredes? "
    r"paret[eis]? cloisons? tabiques? стен[аы]? 墙体? 壁"
)
_DOOR = _any_of(
    r"doors? \w*tür(en)? \w*tuer(en)? portes? puertas? portas? deur(en)? dörr drzwi двер\w+ 门 "
    r"on\shinge on\srail"
)
_WINDOW = _any_of(
    r"windows? fenster fen[eê]tres? ventanas? finestr[ae] janelas? окн[оа] 窗 curtain\swalls?"
)
_GLASS = _any_of(
    r"glass(?!\s(wool|fib)) glas glaz(ed|ing)? translucent cr[iy]stal(es)? "
    r"(?<!laine\sde\s)verre vitre (?<!lana\sde\s)vidrio vetro vidro"
)
_WATER = _any_of(r"water(?!\s(resist|proof|repel|tight)) wasser agua eau acqua")
_OPENING = re.compile(r"opening|opng|öffnung|ouverture|hueco")
_LEVEL = _any_of("floors? slabs? roofs? ceilings? stairs? ramps?")
_ABOVE_OR_BELOW = _any_of("slabs? roofs? ceilings? clng stairs? strs area toilets? wc flooring")
_MARKUP = _any_of(
    r"anno(tations?)? dims? dimensions? (ann|m)?te?xt notes? labels? tags? iden hatch(ing|es)? "
    r"patt defpoints grids? axis axes title(block)? ttlb symb(ols?)? legend viewports? "
    r"cotas? cotes? bema(ss|ß)ung schraffur footers? footings? fndn foundations? stem\swalls? "
    "overhead ovhd headers?"
)
_FURNISHINGS = (
    "furn(itures?|ishings?)? fixt(ures?)? fittings? case(work)? appl(iances?)? sanitary plumbing "
    r"möbel mobilier mobiliario sinks? basins? bath\s?tubs? chairs? tables? desks? sofas? beds?"
)
_SERVICES = "elec(trical)? lite lighting beams? footprints? tiles? tiling"
_FITTING, _SERVICE = _any_of(f"{_FURNISHINGS} {_SERVICES}"), _any_of(_SERVICES)
_FURNITURE = _any_of(f"{_FURNISHINGS} stairs? strs")
_STOREY = _any_of(r"(ground|first|second|third|upper|lower|top|main|st|nd|rd|th)\sfloor")
_PREPOSITION = _any_of("with without no to for in on(?!\\s(hinge|rail)) at mit ohne avec con sin")


@lru_cache(maxsize=2**14)
def words_of(label: str) -> str:
    """ "xref|A-DoorFrame_02" as "a door frame"."""
    own = re.split(r"\||\$\d+\$", normalize("NFKC", label))[-1]
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own))).lower()


@lru_cache(maxsize=2**14)
def noun_of(label: str, is_drawn: bool = False) -> Noun | None:
    """What a label names: doors in "Ground Floor Doors", and a wall in "Wall with door"."""
    words = _STOREY.sub("", words_of(label))
    if is_drawn and _MARKUP.search(words):
        return Noun.CLUTTER
    return _noun(_PREPOSITION.split(words)[0], is_drawn) or _noun(words, is_drawn)


def _noun(words: str, is_drawn: bool) -> Noun | None:
    door, window, glass = _DOOR.search(words), _WINDOW.search(words), _GLASS.search(words)
    wall = _WALL.search(_WINDOW.sub(lambda found: " " * len(found[0]), words))
    fitting = _FITTING.search(words) if is_drawn else None
    if wall:
        # A singular before another noun only describes it, as in "wall tiles" and "wall doors".
        describes = not wall[0].endswith("s")
        if fitting and describes and fitting.start() > wall.start():
            return Noun.CLUTTER
        opening = door or window
        if not (opening and describes and opening[0].endswith("s")):
            return Noun.GLASS if glass and not door else Noun.WALL
    if fitting:
        return Noun.CLUTTER
    if door or window:
        return Noun.DOOR if door else Noun.GLASS
    level = (_ABOVE_OR_BELOW if is_drawn else _LEVEL).search(words)
    if glass and not (level and level.start() > glass.start()):
        return Noun.GLASS
    if level:
        return Noun.LEVEL
    return Noun.OPENING if _OPENING.search(words) else None


def names_walls(label: str) -> bool:
    return noun_of(label, True) is Noun.WALL


@lru_cache(maxsize=2**14)
def names_furniture(label: str) -> bool:
    """Or fittings or stairs: what a printed plan shows in thin lines."""
    words = words_of(label)
    return bool(_FURNITURE.search(words)) and not (_MARKUP.search(words) or _SERVICE.search(words))


def names_glass(material: str) -> bool:
    return bool(_GLASS.search(words := words_of(material)) or _WINDOW.search(words))


def names_water(material: str) -> bool:
    return bool(_WATER.search(words_of(material)))


def is_only_nouns(words: str) -> bool:
    for pattern in (_DOOR, _WINDOW, _GLASS, _WALL, _LEVEL):
        words = pattern.sub("", words)
    return not words.strip()
