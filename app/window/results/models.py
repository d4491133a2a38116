"""The open building, and the edits that replace it. Each is tried before it is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainterPath

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.document import State, Walk
from sightwalk.app.window.plan.shapes import areas, line_batches
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import Building, ImportSettings, Storey
from sightwalk.core.formats import sample_walk
from sightwalk.core.formats.scene import Scene
from sightwalk.core.maze import Maze, is_maze_source, maze_building, open_maze
from sightwalk.core.sources import open_scene
from sightwalk.core.work import checkpoint


@dataclass(frozen=True, eq=False)
class Sheet:
    """A storey's `Plan`, ready for Qt."""

    floor: list[QPainterPath]
    walls: list[QPainterPath]
    lines: list[list[QLineF]]
    glass: list[list[QLineF]]
    low: list[list[QLineF]]


@dataclass(frozen=True, eq=False)
class Model:
    """A building, with the lazy parts that the GUI thread reads already built."""

    building: Building
    storeys: tuple[Storey, ...]
    regions: tuple[float, ...]
    sheets: tuple[Sheet, ...]


def build_model(subject: Scene | Maze, settings: ImportSettings) -> Model:
    building = maze_building(subject) if isinstance(subject, Maze) else Building(subject, settings)
    sheets = []
    for storey in range(len(building.storeys)):
        checkpoint("Drawing the plans", storey / len(building.storeys))
        plan = building.plan(storey)
        strokes = map(line_batches, (plan.lines, plan.glass, plan.low))
        sheets.append(Sheet(areas(plan.floor), areas(plan.walls), *strokes))
    return Model(building, building.storeys, building.regions, tuple(sheets))


class Models:
    def __init__(self, workspace: Workspace) -> None:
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
        def load() -> tuple[State, Model]:
            if is_maze_source(source):
                maze = open_maze(source)
                return State(source, maze=maze), build_model(maze, ImportSettings())
            scene = open_scene(source)
            model = build_model(scene, ImportSettings())
            promenade = sample_walk(source)
            points = [] if promenade is None else model.building.stand(promenade).tolist()
            return State(source, scene, walks=(Walk(waypoints=tuple(map(tuple, points))),)), model

        def show(loaded: tuple[State, Model]) -> None:
            state, model = loaded
            before, view = self._document.state, self._workspace.view
            self._workspace.jobs.cancel("import")
            view.playing.set(False)
            view.cursor.set(0.0)
            view.storey.set(0)
            view.attempt.set(0)
            state = replace(state, groups=before.groups).having(ImportSettings())
            self._adopt(f"Open {model.building.name}", state, model)
            if before.subject is None:
                self._document.history.clear()

        self._workspace.jobs.submit("open", load, show, title=f"Opening {Path(source).name}")

    def reimport(self, edit: str, settings: ImportSettings, refused: Callable[[], None]) -> None:
        scene, old = self._document.state.scene, self.building
        if scene is None:
            return

        def show(model: Model) -> None:
            state = self._document.state
            if state.scene is scene:
                walks = tuple(_carried_over(walk, old, model.building) for walk in state.walks)
                self._adopt(edit, replace(state.having(settings), walks=walks), model)

        self._workspace.jobs.submit(
            "import", lambda: build_model(scene, settings), show, title=edit, abandoned=refused
        )

    def _adopt(self, edit: str, state: State, model: Model) -> None:
        self.model.offer((state.subject, state.get(ImportSettings)), model)
        self._document.edit(edit, state)

    def _keep_storey_in_range(self) -> None:
        storey = self._workspace.view.storey
        if self.model.value is not None:
            storey.set(min(storey.value, len(self.model.value.storeys) - 1))


def _inputs(state: State) -> Inputs | None:
    return None if state.subject is None else (state.subject, state.get(ImportSettings))


def _carried_over(walk: Walk, old: Building | None, new: Building) -> Walk:
    """Waypoints scale with the model. Under another up axis they are on no floor."""
    if old is None:
        return walk
    if old.up != new.up:
        return replace(walk, waypoints=())
    ratio = new.metres_per_unit / old.metres_per_unit
    scaled = tuple((x * ratio, y * ratio, z * ratio) for x, y, z in walk.waypoints)
    return replace(walk, waypoints=scaled)
