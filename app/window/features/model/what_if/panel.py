"""The list of edits, and what new walls are made of."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QPushButton, QWidget

from sightwalk.app.window.features.model.what_if.tools import Bench
from sightwalk.app.window.widgets import button, column, follow, height_of, label, row
from sightwalk.core.building.edits import ERASE, GLASS, TITLES, WALL, Edit, Edits

NONE_YET = "New walls are red, and demolished ones yellow. The file stays as it is."


def materials(bench: Bench) -> QWidget:
    def option(kind: str, text: str, tip: str) -> QPushButton:
        choice = button(text, lambda: bench.material.set(kind), tip, "option")
        choice.setCheckable(True)
        choice.setAutoExclusive(True)
        follow(lambda: choice.setChecked(bench.material.value == kind), bench.material)
        return choice

    return row(
        option(WALL, "Solid", "New walls stop sight and walking."),
        option(GLASS, "Glass", "New walls stop walking, and can be seen through."),
    )


def edit_list(bench: Bench) -> QWidget:
    steps, empty = QListWidget(), label(NONE_YET, "muted", wrap=True)
    steps.setObjectName("edits")
    steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    remove = button("Remove", lambda: bench.remove(steps.currentRow()), "Take back this edit.")
    remove.setObjectName("Remove Edit")
    clear = button(
        "Clear",
        lambda: bench.workspace.document.put("Remove All Edits", Edits(name=bench.edits.name)),
        "Take back all of this option's edits.",
    )
    clear.setObjectName("Remove All Edits")
    buttons = row(remove, clear)

    def describe(step: Edit) -> str:
        size = f"{step.length:.2f}" + (f" × {step.thickness:.2f}" if step.kind == ERASE else "")
        return f"{TITLES[step.kind]}, {size} m"

    def choose() -> None:
        bench.chosen.set(index := steps.currentRow())
        remove.setEnabled(index >= 0)

    def go_to_chosen() -> None:
        if steps.currentRow() >= 0:
            level = bench.edits.steps[steps.currentRow()].level
            bench.workspace.view.storey.set(bench.models.storey_at(level))

    def fill() -> None:
        with QSignalBlocker(steps):
            steps.clear()
            steps.addItems([describe(step) for step in bench.edits.steps])
        steps.setFixedHeight(height_of(steps, 6))
        steps.scrollToBottom()
        empty.setVisible(not steps.count())
        for part in (steps, buttons):
            part.setVisible(bool(steps.count()))
        choose()

    steps.currentRowChanged.connect(choose)
    steps.currentRowChanged.connect(go_to_chosen)
    panel = column(empty, steps, buttons)
    follow(fill, bench.workspace.document)
    return panel
