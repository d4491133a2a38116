"""The journey on show in a building: one visitor's attempts, and the mean of many."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import WAYFINDING, Watched, Workspace
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.arrays import Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.maze.lab import LabSettings
from sightwalk.core.maze.trails import Practice
from sightwalk.core.study.state import Point, Study
from sightwalk.core.wayfinding import (
    Journey,
    Journeys,
    Signs,
    Wayfinder,
    WayfindingSettings,
    watch_visitor,
    wayfinding_of,
)
from sightwalk.core.wayfinding.trails import visit_practice

ANALYSIS = "wayfinding"


@dataclass(frozen=True, eq=False)
class Watching:
    building: Building
    visit: Wayfinder | None = None
    practice: Practice | None = None
    problem: str = ""
    """Why there is no visit, such as a goal that cannot be reached."""


def _watch(building: Building, study: Study, run: int) -> Watching:
    try:
        visit = watch_visitor(building, study, run)
    except InputError as error:
        return Watching(building, problem=str(error))
    return Watching(building, visit, visit_practice(visit))


def _means(building: Building, study: Study) -> dict[str, Table]:
    """The curve with the chosen memory, and then with none."""
    settings = study.get(WayfindingSettings)
    return {
        memory: wayfinding_of(building, study.having(replace(settings, memory=memory))).curve()
        for memory in dict.fromkeys([settings.memory, "none"])
    }


class Journeying(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document, self._view = workspace.document, workspace.view
        self._models = workspace.shared(Models)
        self.chosen = Watched(0, self)
        """The index of the journey on show. One past the last is a new one."""
        self._document.changed.connect(
            lambda: self.chosen.set(min(self.chosen.value, max(len(self.journeys) - 1, 0)))
        )
        follows = self._models.model, self._document, self._view.modes, self.chosen
        self.watching = Derived(
            workspace.jobs, "visitor", self._watch_inputs, _watch, follows, title="Finding the way"
        )
        self.means = Derived(
            workspace.jobs,
            "visitors",
            self._mean_inputs,
            _means,
            [self.watching, self._view.layer, *follows],
            title="Finding the mean curve",
        )

    @property
    def journeys(self) -> tuple[Journey, ...]:
        return self._document.state.get(Journeys).journeys

    @property
    def journey(self) -> Journey | None:
        return next(iter(self.journeys[self.chosen.value :]), None)

    @property
    def signs(self) -> tuple[Point, ...]:
        return self._document.state.get(Signs).places

    @property
    def problem(self) -> str:
        return self.watching.value.problem if self.watching.value else ""

    def put(self, edit: str, journey: Journey | None) -> None:
        """Replace the journey on show, or with None remove it."""
        journeys, index = self.journeys, self.chosen.value
        new = [journey] if journey else []
        self._document.put(edit, Journeys((*journeys[:index], *new, *journeys[index + 1 :])))

    def put_signs(self, edit: str, *places: Point) -> None:
        self._document.put(edit, Signs(tuple(dict.fromkeys(places))))

    def _inputs(self, *journeys: Journey) -> Inputs | None:
        if (building := self._models.building) is None or WAYFINDING not in self._view.modes.value:
            return None
        return building, ANALYSES[ANALYSIS].inputs(self._document.state).having(Journeys(journeys))

    def _watch_inputs(self) -> Inputs | None:
        inputs = self._inputs(self.journey) if self.journey else None
        return inputs and (*inputs, self._document.state.get(LabSettings).run)

    def _mean_inputs(self) -> Inputs | None:
        """Of the journey on show or, beside their map, of all pairs of rooms."""
        if self.journey:
            return self._inputs(self.journey) if self.watching.value and not self.problem else None
        is_mapped = not self.journeys and self._view.layer.value in ANALYSES[ANALYSIS].layers
        return self._inputs() if is_mapped else None
