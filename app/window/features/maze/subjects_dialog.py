"""The list of subjects, in which a reason leaves one out."""

from collections.abc import Callable
from statistics import fmean

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from sightwalk.app.window.widgets import button, label, stack
from sightwalk.core.errors import InputError
from sightwalk.core.maze.people import People
from sightwalk.core.maze.subjects import Subject

HOW = (
    "Give a reason to leave a subject out of every curve and fit. Their data stays in the study "
    "and in exports, with the reason. Clear it to take them back."
)


class SubjectsDialog(QDialog):
    def __init__(self, parent: QWidget, people: People, chosen: Callable[[People], None]) -> None:
        super().__init__(parent)
        self.setObjectName("subjects")
        self.setWindowTitle("Leave Subjects Out")
        self._people, self._chosen = people, chosen
        self.reasons: dict[str, QLineEdit] = {}
        form = QFormLayout(rows := QWidget())
        for each in people.subjects():
            self.reasons[each.name] = QLineEdit(each.reason, placeholderText="Not left out")
            form.addRow(label(_described(each)), self.reasons[each.name])
        (area := QScrollArea(widgetResizable=True)).setWidget(rows)
        self.problem, buttons = label(role="problem", wrap=True), QDialogButtonBox()
        (apply := button("Apply", self._apply, role="primary")).setDefault(True)
        buttons.addButton(apply, buttons.ButtonRole.AcceptRole)
        buttons.addButton(button("Cancel", self.reject), buttons.ButtonRole.RejectRole)
        stack(self, label(HOW, wrap=True), area, self.problem, buttons, margins=(12, 12, 12, 12))
        self.resize(620, min(180 + 36 * len(self.reasons), 560))
        self.finished.connect(self.deleteLater)

    def _apply(self) -> None:
        try:
            reasons = {name: box.text() for name, box in self.reasons.items()}
            self._chosen(self._people.leaving_out(reasons))
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.accept()


def _described(subject: Subject) -> str:
    errors = [error for _, _, error in subject.rows]
    text = f"{subject.name}: {len(errors)} attempt{'s' * (len(errors) != 1)}"
    return f"{text}, {fmean(errors):.0f}% wrong" if errors else text
