"""The maze in the plan, and the tools that move its walls, start and goal."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer, Tool
from sightwalk.app.window.plan.shapes import draw_lines, line_batches
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import MAZE, Watched, Workspace
from sightwalk.core.maze import CELL, STEPS, Cell, Maze, centres

NO_GOAL = "This maze marks no goal. Click the cell that the agent should find."


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    for layer in (Corridors, MazeWalls):
        shell.add_layer(layer(workspace, document.changed))
    wall_tool = MazeWallTool(workspace)
    shell.add_layer(WallPreview(workspace, wall_tool))
    start_tool = CellTool(workspace, "Start", Maze.with_start)
    goal_tool = CellTool(workspace, "Goal", lambda maze, cell: maze.with_goals([cell]))
    walls = shell.add_tool("Maze", "&Walls", wall_tool, icon="wall", shortcut="D")
    start = shell.add_tool("Maze", "&Start", start_tool, icon="alpha-s-box-outline", shortcut="S")
    goal = shell.add_tool("Maze", "&Goal", goal_tool, icon="flag-outline", shortcut="G")
    shell.only_for(MAZE, walls, start, goal)
    walls.toggled.connect(lambda: wall_tool.side.set(None))
    kind = workspace.view.kind
    kind.changed.connect(
        lambda: shell.commands["Explore"].trigger() if kind.value == MAZE else None
    )

    def show_maze() -> None:
        if (maze := document.state.maze) is None:
            return
        rows, columns = maze.passages.shape
        # The band below keeps the scale bar and the colour key off the corridors.
        shell.plan.frame((0, columns * CELL, -0.14 * rows * CELL, rows * CELL))
        if not maze.goals:
            goal.trigger()
            workspace.warned.emit(NO_GOAL)

    follow(show_maze, document)


def _edit(workspace: Workspace, name: str, maze: Maze) -> None:
    workspace.document.edit(name, replace(workspace.document.state, maze=maze))


class MazeWallTool(Tool):
    hint = "Click a cell's side to build or remove a wall. Drag to pan. Scroll to zoom."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.side: Watched[tuple[Cell, int] | None] = Watched(None, workspace)

    def hover(self, pixel: QPointF, camera: Camera) -> None:
        maze = self._workspace.document.state.maze
        self.side.set(maze.wall_at(*camera.to_world(pixel)) if maze else None)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        self.hover(pixel, camera)
        if (maze := self._workspace.document.state.maze) and self.side.value:
            cell, direction = self.side.value
            name = "Build Wall" if direction in maze.exits(cell) else "Remove Wall"
            _edit(self._workspace, name, maze.toggled(cell, direction))


class CellTool(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, what: str, move: Callable[[Maze, Cell], Maze]) -> None:
        self._workspace, self._what, self._move = workspace, what, move
        self.hint = f"Click a cell to move the {what.lower()} there. Drag to pan. Scroll to zoom."

    def click(self, pixel: QPointF, camera: Camera) -> None:
        maze = self._workspace.document.state.maze
        if maze and (cell := maze.cell_at(*camera.to_world(pixel))):
            _edit(self._workspace, f"Move {self._what}", self._move(maze, cell))


class WallPreview(Layer):
    only_for = MAZE
    z = INK + 5

    def __init__(self, workspace: Workspace, tool: MazeWallTool) -> None:
        super().__init__(workspace, tool.side)
        self._side = tool.side

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if self._side.value:
            cell, direction = self._side.value
            out = np.array(STEPS[direction]) * CELL / 2
            ends = (camera.to_screen(*(centres(cell) + out + way * out[::-1])) for way in (-1, 1))
            painter.setPen(pen(translucent(self.workspace.theme.colours.accent, 0.55), 6))
            painter.drawLine(QLineF(*ends))


def _square(camera: Camera, column: int, row: int) -> QRectF:
    return camera.rectangle(column * CELL, (column + 1) * CELL, row * CELL, (row + 1) * CELL)


class Corridors(StillLayer):
    only_for = MAZE

    def still(self) -> Drawing | None:
        maze, colours = self.workspace.document.state.maze, self.workspace.theme.colours
        if maze is None:
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it leaves seams
            for row, column in np.argwhere(maze.passages).tolist():
                painter.fillRect(_square(camera, column, row), QColor(colours.floor))

        return draw


class MazeWalls(StillLayer):
    """Drawn from the maze itself, so that an edit shows before its building is ready."""

    only_for = MAZE
    z = INK

    def still(self) -> Drawing | None:
        maze, colours = self.workspace.document.state.maze, self.workspace.theme.colours
        if maze is None:
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            side = CELL * camera.scale
            use_font(painter, max(round(side * 0.5), 1), bold=True)
            goals = [("G", goal, colours.goal) for goal in maze.goals]
            for letter, cell, colour in [("S", maze.start, colours.muted), *goals]:
                inset = side * 0.15
                badge = _square(camera, *cell).adjusted(inset, inset, -inset, -inset)
                paint_label(painter, badge, letter, colour, colours.paper, Qt.PenStyle.NoPen, inset)
            painter.setTransform(camera.transform())
            ink = pen(colours.wall, max(round(side * 0.08), 2 if side > 10 else 1))
            ink.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            draw_lines(painter, ink, line_batches(maze.walls()))

        return draw
