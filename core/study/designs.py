"""A study's design options. The one on show is the study's `Edits`, which carry its name."""

from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, ClassVar, Self

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import EXISTING, NO_EDITS, Edits
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene
from sightwalk.core.study.state import Study

ONLY_ONE = "There is only one design. Edit the building, or compare it with a second file."
_ON_SHOW = ""
_USUAL_PAIR = EXISTING, _ON_SHOW


@dataclass(frozen=True)
class Option:
    edits: Edits = NO_EDITS
    scene: Scene | None = None
    """Of an option that came from another file, kept whole. The others edit the study's own."""
    settings: ImportSettings = field(default_factory=ImportSettings)
    """How `scene` is read."""

    @property
    def name(self) -> str:
        return self.edits.title

    def named(self, name: str) -> Self:
        return replace(self, edits=replace(self.edits, name=name))


@dataclass(frozen=True)
class Options:
    belongs_to_subject: ClassVar[bool] = True
    kept: tuple[Option, ...] = ()
    """Each as it was last left. Read them through `options_of`."""
    pair: tuple[str, str] = _USUAL_PAIR
    """The names of the two that are compared. An empty one means the option on show."""

    def moved(self, before: Frame, after: Frame) -> Self:
        """Another file has a scale of its own."""
        kept = (
            each if each.scene else Option(each.edits.moved(before, after)) for each in self.kept
        )
        return replace(self, kept=tuple(kept))


def options_of(study: Study) -> tuple[Option, ...]:
    """The existing design, and then each option."""
    shown = Option(study.get(Edits))
    return tuple({each.name: each for each in (Option(), *study.get(Options).kept, shown)}.values())


def option_named(study: Study, name: str) -> Option:
    """In any letter case. "2" finds "Option 2"."""
    known = {each.name.casefold(): each for each in options_of(study)}
    wanted = " ".join(name.split()).casefold()
    if found := known.get(wanted) or known.get(f"option {wanted}"):
        return found
    names = ", ".join(f'"{each.name}"' for each in known.values())
    raise InputError(f'There is no option called "{name}". Choose from {names}.')


def switched(study: Study, name: str) -> Study:
    """`study` with that option on show. One from another file takes the place of its model."""
    option = option_named(study, name)
    if option.scene:
        alone = replace(study, scene=option.scene).having(Options())
        return alone.having(_read_like(option, study.get(ImportSettings))).having(option.edits)
    return _listing(study, options_of(study), option.edits)


def added(study: Study, option: Option) -> Study:
    """The option comes last, under a free name, and is compared with the existing design."""
    option = option.named(_free_name(option.edits.name, options_of(study)))
    pair = (_ON_SHOW, option.name) if option.scene else _USUAL_PAIR
    return _listing(study, (*options_of(study), option), study.get(Edits), pair)


def begun(study: Study, edits: Edits = NO_EDITS) -> Study:
    """`study` with a new option on show."""
    study = added(study, Option(edits))
    return switched(study, options_of(study)[-1].name)


def changed(study: Study, name: str, edits: Edits) -> Study:
    """`study` with other edits for an option, which takes their name if they have one."""
    old = _own(study, name, "changed")
    others = tuple(each for each in options_of(study) if each != old)
    new = replace(old, edits=edits).named(_free_name(edits.name or old.name, others))
    listed = tuple(new if each == old else each for each in options_of(study))
    a, b = (new.name if each == old.name else each for each in study.get(Options).pair)
    shown = study.get(Edits)
    return _listing(study, listed, new.edits if shown.title == old.name else shown, (a, b))


def without(study: Study, name: str) -> Study:
    gone, shown, pair = _own(study, name, "deleted"), study.get(Edits), study.get(Options).pair
    rest = tuple(each for each in options_of(study) if each != gone)
    shown = NO_EDITS if shown.title == gone.name else shown
    return _listing(study, rest, shown, _USUAL_PAIR if gone.name in pair else pair)


def comparing(study: Study, a: str, b: str) -> Study:
    pair = option_named(study, a).name, option_named(study, b).name
    return study.having(replace(study.get(Options), pair=pair))


def paired(study: Study) -> tuple[Option, Option]:
    """A and B: the chosen pair, or else the existing design and the option on show, or the last."""
    listed, shown, names = options_of(study), Option(study.get(Edits)), study.get(Options).pair
    if len(listed) == 1:
        raise InputError(ONLY_ONE)
    a, b = (next((each for each in listed if each.name == name), shown) for name in names)
    return (a, b) if a != b or all(names) else (listed[0], listed[-1])


def _read_like(option: Option, own: ImportSettings) -> ImportSettings:
    shared = ("eye_height", "horizon", "outdoors", "within")
    return replace(option.settings, **{name: getattr(own, name) for name in shared})


def parts_of(
    option: Option, scene: Scene, settings: ImportSettings
) -> tuple[Scene, ImportSettings, Edits]:
    """What makes an option's building, in a study of this `scene`."""
    if option.scene:
        return option.scene, _read_like(option, settings), option.edits
    return scene, settings, option.edits


def from_second_design(plain: Any) -> dict[str, Any]:
    """The `Options`, as plain data, of a study from 0.1, which compared with one other file."""
    rest = {**plain}
    name = rest.pop("name", "") or "Second design"
    if rest.get("scene") is None:
        return {}
    edits = {**rest.get("edits", {})}
    edits["name"] = name + ", edited" * bool(edits.get("steps"))
    return {"kept": [rest | {"edits": edits}], "pair": [_ON_SHOW, edits["name"]]}


def _own(study: Study, name: str, verb: str) -> Option:
    if (option := option_named(study, name)).name == EXISTING:
        raise InputError(f"The existing design cannot be {verb}. Choose an option, or add one.")
    return option


def _listing(
    study: Study, listed: tuple[Option, ...], shown: Edits, pair: tuple[str, str] | None = None
) -> Study:
    """Edits that have no name yet keep the title that they went by."""
    kept = tuple(each.named(each.name) for each in listed[1:])
    shown = replace(shown, name=shown.title) if shown.steps else shown
    return study.having(Options(kept, pair or study.get(Options).pair)).having(shown)


def _free_name(wanted: str, others: tuple[Option, ...]) -> str:
    taken, wanted = {each.name.casefold() for each in others}, " ".join(wanted.split())
    numbered = (f"{wanted or 'Option'} {number}" for number in count(1 + bool(wanted)))
    return next(name for name in chain([wanted], numbered) if name and name.casefold() not in taken)
