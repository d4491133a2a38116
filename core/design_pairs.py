"""The buildings of a study's options."""

from pathlib import Path

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.designs import Option, parts_of
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.saved_guesses import released
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.comparison import Design


def option_from(study: Study, source: str) -> Option:
    """A study is read its own way, and a file of the same kind as the open one is read like it."""
    name = Path(source).name
    if is_study(source):
        building = building_of(open_study(source).study)
        edits = building.edits
        name += f", {edits.name or 'edited'}" * bool(edits.steps)
        return Option(edits, building.scene, building.settings).named(name)
    alike = Path(source).suffix.lower() == Path(study.source).suffix.lower()
    settings = released(study).get(ImportSettings) if alike else ImportSettings()
    return Option(Edits(name=name), open_scene(source), settings)


def design_of(building: Building, option: Option) -> Design:
    """`building` is the study's, whichever option is on show."""
    parts = parts_of(option, building.scene, building.settings)
    made = (b for b in (building, building.original) if (b.scene, b.settings, b.edits) == parts)
    return Design(option.name, next(made, None) or Building(*parts))


def pair_of(building: Building, a: Option, b: Option) -> tuple[Design, Design]:
    return design_of(building, a), design_of(building, b)
