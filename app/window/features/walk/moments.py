"""The walk's moments: a ranked list on the Walk page, and their numbers in the plan."""

import math

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QPainter

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, tag_for, use_font
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.retraced import Retraced
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label, wrapping_list
from sightwalk.app.window.workspace import WALKING, Workspace
from sightwalk.core.export import TABLE_EXTENSIONS, export_table

HEIGHT, ASIDE = 320, 20  # pixels


def install(shell: Shell) -> None:
    workspace = shell.workspace
    retraced, single = workspace.shared(Retraced), workspace.shared(Walks).experience
    shell.add_layer(MomentMarks(workspace))
    rows = wrapping_list("moments", "Moments of the walk", HEIGHT)
    remark = label(role="muted", wrap=True, name="moments remark")
    shell.add_panel("right", "Moments", remark, rows, page="Walk")

    def go() -> None:
        if (walk := retraced.shown) and rows.currentRow() >= 0:
            moment = walk.moments[rows.currentRow()]
            workspace.view.playing.set(False)
            workspace.shared(Player).seek(moment.seen_at)
            workspace.shared(Stroll).face(moment.change.pose.heading, moment.change.pose.pitch)

    def save() -> None:
        if walk := retraced.shown:
            export(shell, "Moments", TABLE_EXTENSIONS, export_table, walk.moments_table())

    tip = "The walk's moments as a table: where each is, and what changes there"
    saving = shell.add_command("File", "Export M&oments…", save, tip=tip)
    shell.only_for(WALKING, saving)

    def fill() -> None:
        walk, has_walk = retraced.shown, single.value is not None and len(single.value.walked) > 1
        saving.setEnabled(walk is not None)
        rows.setEnabled(walk is not None)  # the old rows stay meanwhile, so that nothing jumps
        if walk or not has_walk:
            with QSignalBlocker(rows):
                rows.clear()
                for each in walk.moments if walk else ():
                    rows.addItem(f"{each.label}\u2002{each.change.words}\n{each.where}")
                    rows.item(rows.count() - 1).setToolTip(each.strength)
        rows.setVisible(rows.count() > 0)
        if not has_walk:
            remark.setText("Lay out a walk to see its moments.")
        elif walk:
            found = "The peaks that hold" if walk.moments else "No peak holds"
            remark.setText(f"{found} over {walk.repeats} walks like this.")
        elif not rows.count():
            remark.setText("They follow the walk's curve.")

    follow(fill, retraced, single)
    rows.currentRowChanged.connect(go)
    rows.clicked.connect(go)


class MomentMarks(Layer):
    """Over a map, the landmarks have the numbers."""

    title = "Moments"
    only_for = WALKING
    z = INK + 15

    def __init__(self, workspace: Workspace) -> None:
        self._retraced, self._maps = workspace.shared(Retraced), workspace.shared(Maps)
        self._single = workspace.shared(Walks).experience
        super().__init__(workspace, self._retraced, self._maps)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        walk, single = self._retraced.shown, self._single.value
        if walk is None or single is None or self._maps.covers_plan:
            return
        colours = self.workspace.theme.colours
        use_font(painter, 10, bold=True)
        for moment in reversed(walk.moments):
            if single.route.storey_at(moment.metres) == self.workspace.view.storey.value:
                tag = tag_for(painter, moment.label).adjusted(3, 2, -3, -2)
                tag.moveCenter(camera.to_screen(*moment.point[:2].tolist()))
                ahead = single.route.heading_at(moment.metres)  # aside, so the path's colour shows
                tag.translate(-ASIDE * math.sin(ahead), -0.7 * ASIDE * math.cos(ahead))
                paint_label(painter, tag, moment.label, colours.text, colours.paper)
