"""The comparison of two designs, which is made only while it is on show."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.analyses import Analysis
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.design_pairs import option_from, pair_of
from sightwalk.core.errors import InputError
from sightwalk.core.evidence import rooms_compared
from sightwalk.core.study.designs import Option, added, options_of, paired
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.comparison import Comparison, compare_designs

MAPS, ROOMS, EYE_AND_WALK = "Maps", "Rooms", "Eye and Walk"


@dataclass(frozen=True, eq=False)
class Compared:
    comparison: Comparison | None = None
    problem: str = ""
    """Why there is none."""


class Comparer(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._document = workspace, workspace.document
        self._models, self._maps = workspace.shared(Models), workspace.shared(Maps)
        self._known: dict[tuple[Any, ...], CellMap] = {}
        """The last two maps, since an edit leaves one design as it was."""
        self.on_show = Watched(False, self)
        self.aspect = Watched(MAPS, self)
        sources = self.on_show, self._models.model, self._document, workspace.view.layer
        self.result = Derived(
            workspace.jobs,
            "comparison",
            self._inputs,
            self._compare,
            sources,
            title="Comparing the designs",
        )
        follows = self.result, self.aspect, self._document, workspace.view.layer
        self.rooms = Derived(
            workspace.jobs,
            "compared rooms",
            self._room_inputs,
            rooms_compared,
            follows,
            title="Comparing the rooms",
        )

    @property
    def pair(self) -> tuple[Option, Option] | None:
        state = self._document.state
        return paired(state) if len(options_of(state)) > 1 else None

    @property
    def comparison(self) -> Comparison | None:
        """The one on show, if it has the chosen layer. It may be about to be replaced."""
        found = self.result.value and self.result.value.comparison
        return found if found and self._workspace.view.layer.value in found.maps[0].layers else None

    def choose(self, source: str) -> None:
        before = self._document.state

        def keep(option: Option) -> None:
            if (state := self._document.state).subject is before.subject:
                self._document.edit(f"Compare with {option.name}", added(state, option))

        self._workspace.jobs.submit(
            "second design", lambda: option_from(before, source), keep, title="Reading design B"
        )

    def _inputs(self) -> Inputs | None:
        building, analysis, pair = self._models.building, self._maps.analysis, self.pair
        if building is None or pair is None or not self.on_show.value:
            return None
        return building, pair, analysis, analysis.inputs(self._document.state)

    def _room_inputs(self) -> Inputs | None:
        if self.comparison is None or self.aspect.value != ROOMS:
            return None
        layers = (self._workspace.view.layer.value,)
        return self.comparison, layers, self._document.state.get(RoomChanges)

    def _compare(
        self, building: Building, pair: tuple[Option, Option], analysis: Analysis, settings: Study
    ) -> Compared:
        known, used = dict(self._known), {}

        def key(of: Building, made_with: Study) -> tuple[Any, ...]:
            return of.scene, of.settings, of.edits.steps, analysis.key, made_with

        if made := self._maps.results[analysis.key].value:
            known[key(made.building, made.settings)] = made.cells

        def make_map(of: Building) -> CellMap:
            cells = known.get(key(of, settings)) or analysis.run(of, settings)
            used[key(of, settings)] = cells
            for storey in range(len(of.storeys)):  # so that drawing need not wait for them
                cells.grid.raster(storey)
                of.plan(storey)
            return cells

        try:
            comparison = compare_designs(*pair_of(building, *pair), make_map)
        except InputError as error:
            return Compared(problem=str(error))
        self._known = used
        return Compared(comparison)
