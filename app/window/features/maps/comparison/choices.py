"""Above the comparison: which two options it is of, and what of them is shown."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QWidget

from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.widgets import button, follow, label
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.study.designs import comparing, options_of


def choices(workspace: Workspace, aspects: Sequence[str]) -> QWidget:
    comparer, document = workspace.shared(Comparer), workspace.document
    bar, boxes = QWidget(), (QComboBox(), QComboBox())
    layout = QHBoxLayout(bar)
    layout.setContentsMargins(12, 6, 12, 0)

    def choose() -> None:
        a, b = (box.currentText() for box in boxes)
        if a == b and comparer.pair:  # choosing the other side's option swaps the two
            b, a = (each.name for each in comparer.pair)
        document.edit("Pick Pair", comparing(document.state, a, b))

    def fill() -> None:
        bar.setVisible(bool(comparer.pair))
        for box, option in zip(boxes, comparer.pair or (), strict=False):
            with QSignalBlocker(box):
                box.clear()
                box.addItems([each.name for each in options_of(document.state)])
                box.setCurrentText(option.name)

    def aspect_button(name: str) -> QPushButton:
        choice = button(name, lambda: comparer.aspect.set(name), role="option")
        choice.setObjectName(f"compare {name}")
        choice.setStyleSheet("padding: 4px 10px")
        choice.setCheckable(True)
        choice.setAutoExclusive(True)
        follow(lambda: choice.setChecked(comparer.aspect.value == name), comparer.aspect)
        return choice

    for side, box in zip("AB", boxes, strict=True):
        box.setObjectName(f"design {side}")
        box.setAccessibleName(f"Design {side}")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMaximumWidth(220)
        box.activated.connect(choose)
        layout.addWidget(label(side, "heading"))
        layout.addWidget(box, 100)
    layout.addStretch(1)
    for name in aspects:
        layout.addWidget(aspect_button(name))
    document.changed.connect(fill)
    bar.hide()
    return bar
