"""What the title of a view says: which level it shows, or that it is no floor plan."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_FLOOR = (
    r"floors?|fl|flr|level|lvl|stor(?:e?y)|plantas?|pisos?|pis|nivel|nivell|niveau|etage|piano"
    r"|livello|andar|pavimento|\w*geschoss|stock|og|verdieping|etasje|etaz|pietro|patro|vaning|sal"
    r"|kerros|kat|этаж\w*|поверх|층|階|层|層|楼"
)
_PLAN = r"plan|plano|planol|pianta|grundriss|plattegrond|rzut|план"
_NO_PLAN = re.compile(
    r"\b(elevations?|sections?|facades?|details?|roof|site plan|(location|key|block) plan|legend"
    r"|ceiling|foundations?|alzados?|alcats?|fachadas?|facanas?|seccion?(es)?|cortes?|cubiertas?"
    r"|coberta|cobertura|techos?|azotea|situacion|emplazamiento|detalles?|coupes?|toitures?|masse"
    r"|\w*ansicht|\w*schnitt|dach(aufsicht)?|lageplan|prospett[oi]|sezion[ei]|copertur[ae]"
    r"|\w*gevel|doorsnede|dak|elewacja|przekroj|фасад|разрез|кровли)\b|立面|断面|剖面|屋根|屋顶"
)
_PASSING = re.compile(r"\b(to|from|up|down|dn|see|ffl|drain|finish|tiles?|hacia|vers|zum|nach)\b")
"""Words of a note that only mentions a level."""
_BELOW = (
    r"basement|cellar|sotano|semisotano|soterrani|subsuelo|sous sol|keller(geschoss)?|ug|kg"
    r"|untergeschoss|souterrain|(semi)?interrato|subsolo|kelder|piwnica|kallare|подвал\w*|地下"
)
_NAMED = (
    (r"lower ground", -0.5),
    (r"upper ground|mezzanine?|entresol|entresuelo|entreplanta|altillo|ammezzato", 0.5),
    (r"rez de chaussee|rdc|erdgeschoss|eg|gf|begane grond|parter|terreo|res do chao|pb", 0.0),
    (r"attic|loft|penthouse|atico|combles|dachgeschoss|dg|sottotetto|zolder|poddasze", 99.0),
)
_WITH_FLOOR = (
    (r"ground|main|entry|entrance|baja|baixa|terra|terreno|principal", 0.0),
    (r"lower", -0.5),
    (r"first|primer[ao]?|premier|primo|primeiro|erste[sr]?|eerste|перв\w+", 1.0),
    (r"second[oa]?|segund[ao]|segona?|deuxieme|zweite[sr]?|tweede|втор\w+", 2.0),
    (r"third|tercer[ao]?|terceiro|troisieme|terzo|dritte[sr]?|derde|трет\w+", 3.0),
    (r"fourth|[cq]uart[ao]|quatrieme|vierte[sr]?|vierde", 4.0),
    (r"fifth|quint[ao]|cinquieme", 5.0),
    *((word, float(at)) for at, word in enumerate(("sixth", "seventh", "eighth", "ninth"), 6)),
    *((word, float(at)) for at, word in enumerate(("one", "two", "three", "four", "five"), 1)),
    (r"upper|alta|superior", 1.5),
    (r"top", 98.0),
)
_NUMBER = r"(?<![\w.,])(-?\d{1,2})(?![.,]?\d)"
_MOST_WORDS = 7


class Title(NamedTuple):
    name: str
    is_plan: bool
    level: float | None = None
    """Zero for the ground floor. It only puts storeys in order."""


def title_of(text: str) -> Title | None:
    """None for text that is no title, such as a room's name or a note."""
    first = re.split(r"[\r\n]|\s{3,}|\s\(", text.strip())[0]
    name = re.sub(r"(?i)[\s,-]*(\b(scale|escala|echelle|esc|m|e)\W*)?\b1\s?[:/]\s?\d+.*", "", first)
    name = re.sub(r"(?i)\s+((un)?finished|gross|net|total)?\s*area\b.*", "", name)
    name, words = " ".join(name.split()).strip(" :"), _plain(name)
    if not words or len(words.split()) > _MOST_WORDS or _PASSING.search(words):
        return None
    level = level_of(name)
    if _NO_PLAN.search(words):
        return Title(name, False)
    if level is None and not _has(f"{_FLOOR}|{_PLAN}", words):
        return None
    return Title(name.capitalize() if name.isupper() and len(name) > 5 else name, True, level)


def level_of(name: str) -> float | None:
    words = _plain(name)
    number = re.search(_NUMBER, words)
    if _has(_BELOW, words):
        return -abs(float(number[1])) if number and int(number[1]) else -1.0
    for pattern, level in _NAMED:
        if _has(pattern, words):
            return level
    if short := re.fullmatch(rf"(?:([lbp]) ?(\d\d?)|(\d\d?) ?f)(?: (?:{_PLAN}))?", words):
        return -float(short[2]) if short[1] == "b" else float(short[2] or short[3])
    if not _has(f"{_FLOOR}|{_PLAN}", words):
        return None
    for pattern, level in _WITH_FLOOR:
        if _has(pattern, words):
            return level
    if number and _has(_FLOOR, words):
        return float(number[1])
    return 1.0 if _has("og|obergeschoss|etage|verdieping|pietro", words) else None


def rising(names: Sequence[str]) -> list[int]:
    """The order of storeys by their names. One that says no level follows the one before it."""
    levels, last = [], -float("inf")
    for name in names:
        levels.append(last := last if (level := level_of(name)) is None else level)
    return sorted(range(len(names)), key=levels.__getitem__)


def _has(pattern: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-zа-я])({pattern})(?![a-zа-я])", words))


def _plain(text: str) -> str:
    """Lower case, with no accents, and with hyphens only as minus signs."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("−", "-"))
    bare = unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))
    bare = re.sub(r"(?<=[^\x00-\u2e7f])(?=\d)", " ", bare)
    return " ".join(re.sub(r"_|(?<=\w)-|-(?!\d)", " ", bare).split())
