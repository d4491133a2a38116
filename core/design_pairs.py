"""Which two buildings a study compares."""

from dataclasses import replace
from pathlib import Path

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.errors import InputError
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.designs import SecondDesign
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.saved_guesses import released
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.comparison import Design


def second_design(study: Study, source: str) -> SecondDesign:
    """A study is read its own way, and a file of the same kind as the open one is read like it."""
    name = Path(source).name
    if is_study(source):
        building = building_of(open_study(source).study)
        return SecondDesign(name, building.scene, building.settings, building.edits)
    alike = Path(source).suffix.lower() == Path(study.source).suffix.lower()
    settings = released(study).get(ImportSettings) if alike else ImportSettings()
    return SecondDesign(name, open_scene(source), settings, Edits())


def pair_of(building: Building, second: SecondDesign) -> tuple[Design, Design]:
    """A and B: the building and the second design, or else the building before and after edits."""
    if second.scene is not None:
        own = building.settings
        shared = ("eye_height", "horizon", "outdoors", "within")
        settings = replace(second.settings, **{name: getattr(own, name) for name in shared})
        other = Building(second.scene, settings, second.edits)
        return Design.of(building), Design.of(other, second.name)
    if not building.edits.steps:
        raise InputError(
            "There is only one design. Edit the building, or compare it with a second file."
        )
    return Design("Before the edits", building.original), Design("After the edits", building)
