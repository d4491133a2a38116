"""The open building, and the edits that replace it. Each is built before it is made."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.sheets import Model, Sheet, build_model
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.adjusting import carried_over, has_places, moved
from sightwalk.core.building.outline import lenient_reading
from sightwalk.core.formats import sample_walk
from sightwalk.core.maze import is_maze_source, open_maze
from sightwalk.core.sources import open_scene
from sightwalk.core.study.state import Study, Walk

Change = Callable[[ImportSettings], ImportSettings]


class Models(QObject):
    settled = Signal()
    """A change of import settings has been made, refused or cancelled."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._changes: tuple[Change, ...] = ()
        self._workspace = workspace
        self._document = workspace.document
        self.model: Derived[Model] = Derived(
            workspace.jobs,
            "model",
            lambda: _inputs(self._document.state),
            build_model,
            [self._document.changed],
            title="Building",
        )
        self.model.changed.connect(self._keep_storey_in_range)

    @property
    def building(self) -> Building | None:
        """The building of the document's present state, once it is ready."""
        return self.model.value.building if self.model.value and self.model.is_current else None

    @property
    def sheet(self) -> Sheet | None:
        """The plan of the storey on show."""
        model = self.model.value
        return model.sheets[self._workspace.view.storey.value] if model else None

    def open(self, source: str) -> None:
        def load() -> tuple[Study, Model]:
            if is_maze_source(source):
                maze = open_maze(source)
                return Study(source, maze=maze), build_model(maze, ImportSettings())
            scene = open_scene(source)
            model = build_model(scene, ImportSettings())
            promenade = sample_walk(source)
            points = []
            if promenade is not None and model.building:
                points = model.building.stand(promenade).tolist()
            return Study(source, scene, walks=(Walk(waypoints=tuple(map(tuple, points))),)), model

        def show(loaded: tuple[Study, Model]) -> None:
            state, model = loaded
            before, view = self._document.state, self._workspace.view
            self._workspace.jobs.cancel("import")
            view.playing.set(False)
            view.cursor.set(0.0)
            view.storey.set(0)
            view.attempt.set(0)
            state = replace(state, groups=before.groups).having(ImportSettings())
            self._adopt(f"Open {state.subject and state.subject.name}", state, model)
            if before.subject is None:
                self._document.history.clear()

        self._workspace.jobs.submit("open", load, show, title=f"Opening {Path(source).name}")

    def adjust(self, edit: str, **values: Any) -> None:
        """Set some of the import settings."""
        self.reimport(edit, lambda settings: replace(settings, **values))

    def reimport(self, edit: str, change: Change) -> None:
        """Make `change` in a job, after those still waiting. Its places are in the plan on show."""
        scene, old = self._document.state.scene, self.model.value
        if scene is None or old is None:
            return
        before, frame = self._document.state.get(ImportSettings), old.reading.frame
        changes = self._changes = (*self._changes, change)

        def build() -> tuple[ImportSettings, Model]:
            settings = before
            for each in changes:
                settings = each(settings)
            if settings == before:
                return settings, old
            if has_places(settings):
                settings = carried_over(settings, frame, lenient_reading(scene, settings).frame)
            return settings, build_model(scene, settings)

        def show(built: tuple[ImportSettings, Model]) -> None:
            (settings, model), state = built, self._document.state
            if state.scene is scene and state.get(ImportSettings) == before:
                walks = tuple(
                    replace(walk, waypoints=moved(walk.waypoints, frame, model.reading.frame))
                    for walk in state.walks
                )
                self._adopt(edit, replace(state.having(settings), walks=walks), model)
            self._settle()

        self._workspace.jobs.submit("import", build, show, title=edit, abandoned=self._settle)

    def _settle(self) -> None:
        self._changes = ()
        self.settled.emit()

    def _adopt(self, edit: str, state: Study, model: Model) -> None:
        self.model.offer((state.subject, state.get(ImportSettings)), model)
        self._document.edit(edit, state)

    def _keep_storey_in_range(self) -> None:
        storey = self._workspace.view.storey
        if self.model.value is not None:
            storey.set(min(storey.value, len(self.model.value.sheets) - 1))


def _inputs(state: Study) -> Inputs | None:
    return None if state.subject is None else (state.subject, state.get(ImportSettings))
