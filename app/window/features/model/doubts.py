"""The doubts about how the file was read, above the plan, each with its ways out."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QWidget

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import button, follow, label, row, stack
from sightwalk.app.window.workspace import Watched
from sightwalk.core.building.doubt import Alternative, Doubt

_MOST_ALTERNATIVES = 3
_LONGEST_LABEL = 34


def install(shell: Shell) -> None:
    bar = DoubtBar(shell)
    shell.above_views.insertWidget(0, bar)
    shell.add_layer(DoubtMark(shell, bar.shown))


class DoubtBar(QFrame):
    """One doubt at a time, since setting the first right often settles the others."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setObjectName("doubts")
        self._shell, self._models, self._index = shell, shell.workspace.shared(Models), 0
        self.shown: Watched[Doubt | None] = Watched(None, self)
        self.text = label(wrap=True, name="doubt")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons = QWidget()
        self._layout = stack(self, self.text, self._buttons, margins=(12, 8, 12, 8))
        follow(self._show, self._models.model)

    @property
    def _doubts(self) -> tuple[Doubt, ...]:
        return self._models.model.value.doubts if self._models.model.value else ()

    def _show(self, step: int = 0) -> None:
        doubts = self._doubts
        self._index = (self._index + step) % len(doubts) if step and doubts else 0
        self.setVisible(bool(doubts))
        self.shown.set(doubt := doubts[self._index] if doubts else None)
        if doubt is None:
            return
        self.text.setText(doubt.text)
        buttons = [*map(self._choice, doubt.alternatives[:_MOST_ALTERNATIVES])]
        if doubt.kind == "unit":
            buttons += [
                button("Measure a Length", self._shell.commands["Measure the Scale"].trigger)
            ]
        if doubt.kind == "storeys":
            buttons += [button("Box the Plans", self._shell.commands["Box Plans"].trigger)]
        if doubt.kind == "unreached":
            buttons += [button("Place a Link", self._shell.commands["Link Storeys"].trigger)]
        if doubt.place:
            buttons += [button("Show Where", lambda: self._go_to(doubt))]
        buttons += [button("It Is Right", lambda: self._accept(doubt), "Ask no more about this")]
        if len(doubts) > 1:
            buttons += [button(f"Next ({self._index + 1} of {len(doubts)})", lambda: self._show(1))]
        old, self._buttons = self._buttons, row(*buttons)
        self._buttons.setMinimumWidth(1)  # long labels must not widen the window
        self._layout.addWidget(self._buttons, 0, Qt.AlignmentFlag.AlignLeft)
        old.hide()
        old.deleteLater()

    def _choice(self, choice: Alternative) -> QWidget:
        text = choice.label
        text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
        return button(
            text.replace("&", "&&"),
            lambda: self._models.reimport(choice.label, lambda _: choice.settings),
        )

    def _accept(self, doubt: Doubt) -> None:
        self._models.reimport(
            "Accept the Reading", lambda now: replace(now, checked=(*now.checked, doubt.kind))
        )

    def _go_to(self, doubt: Doubt) -> None:
        assert doubt.place is not None
        (x, y, z), plan = doubt.place, self._shell.plan
        self._shell.views.setCurrentIndex(0)
        self._shell.workspace.view.storey.set(self._models.storey_at(z))
        plan.look(replace(plan.camera, x=x, y=y))


class DoubtMark(Layer):
    z = INK + 16

    def __init__(self, shell: Shell, shown: Watched[Doubt | None]) -> None:
        self._shown, self._models = shown, shell.workspace.shared(Models)
        super().__init__(shell.workspace, shown)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        doubt, colours = self._shown.value, self.workspace.theme.colours
        use_font(painter, 14, bold=True)
        for x, y, _ in self._models.here([doubt.place] if doubt and doubt.place else []).values():
            box = QRectF(-11, -11, 22, 22).translated(camera.to_screen(x, y))
            paint_label(
                painter, box, "?", colours.problem, colours.paper, pen(colours.paper, 2), 11
            )
