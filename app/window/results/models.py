"""The open building, and the edits that replace it. Each is built before it is made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainterPath

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.drawn_plans import (
    DrawnPlan,
    Model,
    build_model,
    draft_building,
    sealed_areas,
)
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.corrections import carried_over, has_places
from sightwalk.core.building.edits import Edits
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.interpretation.preview import lenient_reading
from sightwalk.core.formats import sample_walk
from sightwalk.core.formats.scene import Scene
from sightwalk.core.maze import is_maze_source, open_maze
from sightwalk.core.sources import open_scene
from sightwalk.core.study.saved_guesses import reframed
from sightwalk.core.study.state import Point, Study
from sightwalk.core.surprise import Entrances

Change = Callable[[ImportSettings], ImportSettings]


class Models(QObject):
    settled = Signal()
    """A change of import settings has been made, refused or cancelled."""
    drawn = Signal()
    """The storey on show has got its `sheet`, after its `model`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._changes: tuple[Change, ...] = ()
        self._workspace = workspace
        self._document = workspace.document
        self.model = Derived(
            workspace.jobs,
            "model",
            lambda: _inputs(self._document.state) if self._document.state.subject else None,
            build_model,
            [self._document],
            title="Building",
        )
        self.draft = Derived(
            workspace.jobs, "draft", self._draft_inputs, draft_building, [self.model]
        )
        """The edited building while its floor and plans are still being made."""
        self.sealed = Derived(
            workspace.jobs,
            "sealed",
            self._sealed_inputs,
            sealed_areas,
            [self.model, self._document],
        )
        """Each storey's floor that has no way in, not even by a chosen entrance."""
        self.model.changed.connect(self._keep_storey_in_range)
        self.model.changed.connect(self._draw_next_sheet)
        workspace.view.storey.changed.connect(self._draw_next_sheet)

    @property
    def building(self) -> Building | None:
        """The building of the document's present state, once it is ready."""
        return self.model.value.building if self.model.value and self.model.is_current else None

    @property
    def sighted(self) -> Building | None:
        """Like `building`, but ready sooner after an edit. Only jobs may look into it."""
        return self.building or (self.draft.value if self.draft.is_current else None)

    @property
    def sheet(self) -> DrawnPlan | None:
        """The plan of the storey on show, once it is drawn. `Building.plan` then has it too."""
        model = self.model.value
        return model.sheets[self._workspace.view.storey.value] if model else None

    @property
    def hatched(self) -> list[QPainterPath]:
        """The sealed floor of the storey on show."""
        sealed, storey = self.sealed.value or (), self._workspace.view.storey.value
        return sealed[storey] if storey < len(sealed) else []

    def here(self, places: Sequence[Point]) -> dict[int, Point]:
        """Those of `places` that are on the storey on show, by index."""
        model = self.model.value
        if model is None or model.building is None or not places:
            return {}
        storeys = model.building.storey_of(np.array([z for _, _, z in places]))
        shown = np.flatnonzero(storeys == self._workspace.view.storey.value).tolist()
        return {index: places[index] for index in shown}

    def storey_at(self, level: float) -> int:
        """The storey on which something drawn at `level` belongs."""
        storeys = self.model.value.storeys if self.model.value else ()
        return int(nearest_storey(np.array([each.elevation for each in storeys]), np.array(level)))

    def load(
        self,
        title: str,
        make: Callable[[], Study],
        done: Callable[[Study], None] = lambda state: None,
        keep_view: bool = False,
    ) -> None:
        """Run `make` and build its model in a job. The study becomes the document in one edit."""
        self._load(title, lambda: _with_model(make()), done, keep_view)

    def open(self, source: str) -> None:
        """Open a model, drawing or maze. Settings that are not tied to the old one stay."""

        def make() -> tuple[Study, Model]:
            if is_maze_source(source):
                return _with_model(Study(source, maze=open_maze(source)))
            state, model = _with_model(Study(source, open_scene(source)))
            promenade = sample_walk(source)
            if promenade is not None and model.building:
                points = model.building.stand(promenade).tolist()
                state = state.with_waypoints(tuple(map(tuple, points)))
            return state, model

        self._load(f"Opening {Path(source).name}", make, keep_settings=True)

    def start(self, scene: Scene, done: Callable[[Study], None]) -> None:
        """Like `open`, for a scene that comes from no file."""
        self._load(scene.name, lambda: _with_model(Study(scene=scene)), done, keep_settings=True)

    def _load(
        self,
        title: str,
        make: Callable[[], tuple[Study, Model]],
        done: Callable[[Study], None] = lambda state: None,
        keep_view: bool = False,
        keep_settings: bool = False,
    ) -> None:
        def show(loaded: tuple[Study, Model]) -> None:
            state, model = loaded
            before, view = self._document.state, self._workspace.view
            self._workspace.jobs.cancel("import")
            if not keep_view:
                view.playing.set(False)
                view.cursor.set(0.0)
                view.storey.set(0)
                view.attempt.set(0)
            if keep_settings:
                kept = before.groups.difference(_placed_groups(before))
                state = replace(state, groups=kept).having(ImportSettings())
            verb = "Reload" if keep_view else "Open"
            self._adopt(f"{verb} {state.subject and state.subject.name}", state, model)
            if not keep_view:
                view.storey.set(model.ground_storey)
            if before.subject is None:
                self._document.history.clear()
            done(state)

        self._workspace.jobs.submit("open", make, show, title=title)

    def adjust(self, edit: str, **values: Any) -> None:
        """Set some of the import settings."""
        self.reimport(edit, lambda settings: replace(settings, **values))

    def reimport(self, edit: str, change: Change) -> None:
        """Make `change` in a job, after those still waiting. Its places are in the plan on show."""
        scene, old = self._document.state.scene, self.model.value
        if scene is None or old is None:
            return
        before, frame = self._document.state.get(ImportSettings), old.reading.frame
        edits = self._document.state.get(Edits)
        changes = self._changes = (*self._changes, change)

        def build() -> tuple[Inputs, Model]:
            settings = before
            for each in changes:
                settings = each(settings)
            after = frame
            if settings != before and (has_places(settings) or edits.steps):
                after = lenient_reading(scene, settings).frame
            inputs = scene, carried_over(settings, frame, after), edits.moved(frame, after)
            return inputs, old if settings == before else build_model(*inputs)

        def show(built: tuple[Inputs, Model]) -> None:
            (inputs, model), state = built, self._document.state
            if state.scene is scene and state.get(ImportSettings) == before != inputs[1]:
                self.model.offer(inputs, model)  # an edit made meanwhile has its own rebuild
                state = reframed(state.having(inputs[1]), frame, model.reading.frame)
                self._document.edit(edit, state)
            self._settle()

        self._workspace.jobs.submit("import", build, show, title=edit, abandoned=self._settle)

    def _draft_inputs(self) -> Inputs | None:
        shown = self.model.value and self.model.value.building
        inputs = _inputs(self._document.state)
        if self.model.is_current or not shown or inputs[:2] != (shown.scene, shown.settings):
            return None
        return inputs

    def _sealed_inputs(self) -> Inputs | None:
        building = self.building
        return (building, self._document.state.get(Entrances).places) if building else None

    def _settle(self) -> None:
        self._changes = ()
        self.settled.emit()

    def _adopt(self, edit: str, state: Study, model: Model) -> None:
        self.model.offer(_inputs(state), model)
        self._document.edit(edit, state)

    def _draw_next_sheet(self) -> None:
        """The nearest to the storey on show that has none."""
        model, shown = self.model.value, self._workspace.view.storey
        missing = [at for at, sheet in enumerate(model.sheets) if sheet is None] if model else []
        if not (model and missing):
            return
        storey = min(missing, key=lambda at: abs(at - shown.value))

        def go_on(_: None) -> None:
            if storey == shown.value:
                self.drawn.emit()
            self._draw_next_sheet()

        title = "Drawing the plan" * (storey == shown.value)
        draw = partial(model.draw_sheet, storey)
        self._workspace.jobs.submit("sheet", draw, go_on, title=title, let_finish=True)

    def _keep_storey_in_range(self) -> None:
        storey = self._workspace.view.storey
        if self.model.value is not None:
            storey.set(min(storey.value, len(self.model.value.sheets) - 1))


def _inputs(state: Study) -> Inputs:
    return state.subject, state.get(ImportSettings), state.get(Edits)


def _with_model(state: Study) -> tuple[Study, Model]:
    return state, build_model(*_inputs(state))


def _placed_groups(state: Study) -> list[Any]:
    return [group for group in state.groups if getattr(group, "belongs_to_subject", False)]
