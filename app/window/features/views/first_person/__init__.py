"""The first-person view: large as the Eye view, and small in a corner of the plan."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from sightwalk.app.window.derived import is_same_ground
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.views.first_person.cone import Cone, Stand
from sightwalk.app.window.features.views.first_person.view import EyeView
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.plan.colour_key import KEY_HEIGHT
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, stack
from sightwalk.app.window.workspace import BUILDING, MAZE, Workspace
from sightwalk.core.building import Building
from sightwalk.core.export import FIGURE_EXTENSIONS, FigureSettings
from sightwalk.core.views import Pose

NOTCH = 0.6  # metres along the walk
MARGIN = 10
HELP = "Arrows or WASD walk · Shift hurries · Drag to look · Scroll along the walk"
_CHANGES = QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.Resize, QEvent.Type.Move
_BUTTONS = """
QToolButton {{ background: {0.panel}; padding: 2px; }}
QToolButton:hover {{ background: {0.tint}; }}
QToolButton:checked {{ background: {0.problem_tint}; }}
"""


def install(shell: Shell) -> None:
    workspace = shell.workspace
    stroll, kind = workspace.shared(Stroll), workspace.view.kind

    def toggle_recording() -> None:
        before = workspace.document.state
        if not stroll.recording.value:
            take_keys()
        stroll.recording.set(not stroll.recording.value)
        if workspace.document.state is not before:
            workspace.view.cursor.set(0.0)  # the new walk is ready to play
        show_recording()

    def show_recording() -> None:
        is_on = stroll.recording.value
        record.setChecked(is_on)
        record.setIconText("Stop and Keep" if is_on else "Record")
        record.setIcon(workspace.theme.icon("stop" if is_on else "record-circle-outline"))

    def take_keys() -> None:
        if not large.isVisible():
            shell.views.setCurrentIndex(0)
            inset.want(True)
        (large if large.isVisible() else inset.eye).setFocus()

    tip = "Record where you walk in the first-person view, as a new walk"
    record = shell.add_command("Walk", "&Record a Walk", toggle_recording, shortcut="R", tip=tip)
    record.setCheckable(True)
    follow(show_recording, stroll.recording, workspace.theme)
    follow(lambda: record.setEnabled(stroll.building is not None), stroll)
    stand = shell.add_tool(
        "Walk", "Stand &Here", Stand(workspace, take_keys), icon="eye-outline", shortcut="V"
    )
    shell.only_for(BUILDING, record, stand)
    shell.add_layer(Cone(workspace))

    large, inset = VisitorsEye(workspace, "Eye", HELP), Inset(shell)
    shell.views.addTab(large, "Eye")
    shell.views.currentChanged.connect(lambda: large.isVisible() and large.setFocus())
    shell.only_for(BUILDING, large.add_button(record, Qt.ToolButtonStyle.ToolButtonTextBesideIcon))

    def save_picture() -> None:
        if stroll.building and stroll.pose:
            eye = large if large.isVisible() else inset.eye
            parts = stroll.building, stroll.pose, eye.width() / eye.height()
            export(shell, "Eye View", FIGURE_EXTENSIONS, _write, *parts, has_plans=False)

    tip = "Save what the Eye shows as a picture"
    picture = shell.add_command("File", "Export E&ye View…", save_picture, tip=tip)
    picture.setIconText("Save Picture")
    follow(lambda: picture.setEnabled(stroll.pose is not None), stroll)
    shell.only_for(
        BUILDING, picture, large.add_button(picture, Qt.ToolButtonStyle.ToolButtonTextOnly)
    )
    shell.only_for(BUILDING, inset.eye.add_button(record))
    inset.add_button("Enlarge", "arrow-expand", lambda: shell.views.setCurrentWidget(large))
    inset.add_button("Hide", "close", lambda: inset.want(False))
    follow(inset.arrange, stroll, kind)


def _write(path: str, building: Building, pose: Pose, aspect: float, page: FigureSettings) -> None:
    from sightwalk.core.export.eye_figure import export_eye

    export_eye(path, building, pose, aspect, page)


class VisitorsEye(EyeView):
    """Shows the `Stroll`, and moves it."""

    def __init__(self, workspace: Workspace, name: str, help_text: str = "") -> None:
        self._stroll, self._help = workspace.shared(Stroll), help_text
        super().__init__(workspace)
        self.setObjectName(name)
        self._buttons = QHBoxLayout(self)
        self._buttons.setContentsMargins(6, 6, 6, 6)
        self._buttons.setSpacing(4)
        self._buttons.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        theme = workspace.theme
        follow(lambda: self.setStyleSheet(_BUTTONS.format(theme.colours)), theme)
        self._stroll.changed.connect(self._follow)
        self.moved.connect(lambda: self._stroll.move(self.pose))
        self.scrolled.connect(self._scrub)

    def add_button(
        self, action: QAction, style: Qt.ToolButtonStyle = Qt.ToolButtonStyle.ToolButtonIconOnly
    ) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(action)
        button.setIconSize(QSize(14, 14))
        button.setToolButtonStyle(style)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setCursor(Qt.CursorShape.ArrowCursor)
        self._buttons.addWidget(button)
        return button

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._stroll.field.set(0.0)
        elif event.type() in (QEvent.Type.Show, QEvent.Type.Resize) and self.isVisible():
            self._stroll.field.set(self.field)
            self._follow()
        return super().event(event)

    def _follow(self) -> None:
        stroll = self._stroll
        if not self.isVisible():
            return
        if pose := stroll.pose:
            self.show_pose(stroll.building, pose)
        elif not is_same_ground(self.building, stroll.building):  # else a pose is on its way
            self.show_pose(None, self.pose)
        self.placeholder = (
            "Getting ready…" if stroll.building else "Open a building to stand in it."
        )
        self.set_caption("Recording: walk with the keys" if stroll.recording.value else self._help)

    def _scrub(self, notches: float) -> None:
        workspace = self._workspace
        if workspace.shared(Walks).route.value and not self._stroll.recording.value:
            workspace.shared(Player).seek(workspace.view.cursor.value + NOTCH * notches)


class Inset(QFrame):
    """Floats over the plan's top right corner. A maze fills its plan, so there it starts hidden."""

    def __init__(self, shell: Shell) -> None:
        self._centre = shell.views.parentWidget() or shell  # shared with messages, which rise above
        super().__init__(self._centre)
        self._shell, self._kind = shell, shell.workspace.view.kind
        self.eye = VisitorsEye(shell.workspace, "Eye inset")
        self.eye.setToolTip(HELP)
        stack(self, self.eye, margins=(1, 1, 1, 1))
        theme = shell.workspace.theme
        style = "Inset {{ background: {0.faint}; }}"
        follow(lambda: self.setStyleSheet(style.format(theme.colours)), theme)
        self._switch = shell.add_command(
            "View",
            "&Eye in the Plan",
            lambda: self.want(self._switch.isChecked()),
            shortcut="I",
        )
        self._switch.setCheckable(True)
        self._wanted = {
            kind: bool(shell.preferences.value(f"eye inset/{kind}", kind == BUILDING, bool))
            for kind in (BUILDING, MAZE)
        }
        self._plotting, self._gives_way = shell.workspace.shared(ScatterState).is_open, False
        self._boxing = shell.commands["Box Plans"]
        self._plotting.changed.connect(self._give_way)
        self._boxing.toggled.connect(self._give_way)
        self.hide()
        shell.plan.installEventFilter(self)

    def add_button(self, text: str, icon: str, run: Callable[[], object]) -> None:
        action, theme = QAction(text, self), self._shell.workspace.theme
        action.triggered.connect(lambda: run())
        follow(lambda: action.setIcon(theme.icon(icon)), theme)
        self.eye.add_button(action)

    def want(self, shown: bool) -> None:
        self._wanted[self._kind.value], self._gives_way = shown, False
        self._shell.preferences.setValue(f"eye inset/{self._kind.value}", shown)
        self.arrange()

    def _give_way(self) -> None:
        """Beside the scatter plot, or on a whole sheet, the plan has no corner to spare."""
        self._gives_way = self._plotting.value or self._boxing.isChecked()
        self.arrange()

    def arrange(self) -> None:
        plan, wanted = self._shell.plan, self._wanted[self._kind.value] and not self._gives_way
        width = max(round(min(0.3 * plan.width(), 0.6 * plan.height())), 170)
        corner = plan.mapTo(self._centre, QPoint(plan.width() - width - MARGIN, MARGIN))
        self.setGeometry(corner.x(), corner.y(), width, width * 2 // 3)
        self._switch.setChecked(wanted)
        plan.keep_clear(width + MARGIN if wanted else 0, KEY_HEIGHT if self._gives_way else 0)
        is_open = self._shell.workspace.shared(Stroll).building is not None
        self.setVisible(wanted and is_open and plan.isVisible())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _CHANGES:
            self.arrange()
        return False
