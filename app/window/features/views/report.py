"""Export Report: its title, paper and parts, and the user's own views with their captions."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from sightwalk.app.window.document import Document
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import AUTOMATIC, SettingsForm, choice_editor
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import NameList, button, follow, label, row, stack
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.export.report import REPORT_EXTENSIONS, export_report
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.study.designs import options_of
from sightwalk.core.study.report import PARTS, CaptionedView, ReportSettings
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding import Journeys

_NO_CAPTION = "(No caption)"


def install(shell: Shell) -> None:
    def ask() -> None:
        dialog = shell.findChild(ReportDialog) or ReportDialog(shell)
        dialog.show()
        dialog.raise_()

    tip = "Write a PDF report to hand to a client"
    action = shell.add_command(
        "File", "Export Re&port…", ask, icon="file-document-outline", tip=tip, toolbar=True
    )
    action.setIconText("Report")
    shell.only_for(BUILDING, action)
    models = shell.workspace.shared(Models)
    follow(lambda: action.setEnabled(models.building is not None), models.model)


def _lacks(study: Study) -> dict[str, str]:
    """What each part that has nothing to show needs."""
    needs = {
        "walk": ("Lay out a walk first.", len(study.walk.waypoints) > 1),
        "targets": ("Mark a target first.", study.get(Targets).targets),
        "wayfinding": ("Choose a journey first.", study.get(Journeys).journeys),
        "options": ("Make a design option first.", options_of(study)[1:]),
        "views": ("Add a view first.", study.get(ReportSettings).views),
    }
    return {part: words for part, (words, has) in needs.items() if not has}


class CaptionList(NameList):
    def __init__(self, document: Document) -> None:
        self._document = document
        super().__init__("Your own views", document)
        self.setObjectName("report views")
        self.setToolTip("Double-click a view to change its caption")

    def listed(self) -> tuple[list[str], int]:
        views = self._document.state.get(ReportSettings).views
        picked = min(max(self.currentRow(), 0), len(views) - 1)
        return [view.caption or _NO_CAPTION for view in views], picked

    def pick(self, index: int) -> None:
        """The choice matters only to Remove View."""

    def name(self, index: int, wanted: str) -> None:
        settings = self._document.state.get(ReportSettings)
        views = list(settings.views)
        views[index] = replace(views[index], caption=wanted.removeprefix(_NO_CAPTION))
        self._document.put("Change a Caption", replace(settings, views=tuple(views)))


class ReportDialog(QDialog):
    """It edits the study, and leaves the window free, so that one can walk to the next view."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("report dialog")
        self.setWindowTitle("Export Report")
        self.setMinimumWidth(380)
        self._shell, workspace = shell, shell.workspace
        self._document, self._stroll = workspace.document, workspace.shared(Stroll)
        self._models = workspace.shared(Models)
        self._title, self._views = QLineEdit(), CaptionList(self._document)
        self._title.setObjectName("report title")
        self._title.editingFinished.connect(self._keep_title)
        ticks = QWidget()
        grid = QGridLayout(ticks)
        grid.setContentsMargins(0, 0, 0, 0)
        self._ticks = {part: QCheckBox(name) for part, name in PARTS.items()}
        for index, (part, tick) in enumerate(self._ticks.items()):
            tick.setObjectName(f"report {part} part")
            tick.clicked.connect(partial(self._keep_part, part))
            grid.addWidget(tick, *divmod(index, 3))
        self._add = button(
            "Add the Eye's View", self._add_view, "Add what the Eye shows, while it is on show"
        )
        self._remove = button("Remove View", self._remove_view)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._go = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._go.setObjectName("report go")
        self._go.setProperty("role", "primary")
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        scales = {f"1:{n}": n for n in (20, 50, 100, 200, 500, 1000)}
        editors = {"plan_scale": choice_editor({AUTOMATIC: None, **scales})}
        stack(
            self,
            label("Title", "heading"),
            self._title,
            SettingsForm(workspace, ReportSettings, ("paper", "plan_scale", "north"), editors),
            label("Parts", "heading"),
            label("Every report starts with a summary and ends with its method.", "muted"),
            ticks,
            label("Your own views", "heading"),
            self._views,
            row(self._add, self._remove),
            buttons,
            margins=(14, 12, 14, 12),
        ).setSpacing(8)
        follow(self._show_state, self._document)
        follow(self._enable, self._stroll, self._models.model)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Return only ends the typing of a title or a caption."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    @property
    def _settings(self) -> ReportSettings:
        return self._document.state.get(ReportSettings)

    def _put(self, name: str, **changes: Any) -> None:
        self._document.put(name, replace(self._settings, **changes))

    def _show_state(self) -> None:
        study, settings = self._document.state, self._settings
        self._title.setText(settings.title)
        self._title.setPlaceholderText(study.subject.name if study.subject else "")
        lacks = _lacks(study)
        for part, tick in self._ticks.items():
            tick.setChecked(part in settings.parts and part not in lacks)
            tick.setEnabled(part not in lacks)
            tick.setToolTip(lacks.get(part, ""))
        self._enable()

    def _enable(self) -> None:
        is_open = self._models.building is not None and self._document.state.scene is not None
        self._go.setEnabled(is_open)
        self._add.setEnabled(is_open and self._stroll.pose is not None)
        self._remove.setEnabled(bool(self._settings.views))

    def _keep_title(self) -> None:
        self._put("Change the Report's Title", title=self._title.text())

    def _keep_part(self, part: str) -> None:
        chosen = set(self._settings.parts) ^ {part}
        self._put("Change the Report's Parts", parts=tuple(p for p in PARTS if p in chosen))

    def _add_view(self) -> None:
        self._keep_title()
        if pose := self._stroll.pose:
            x, y, z = map(float, pose.place)
            view = CaptionedView((x, y, z), math.degrees(pose.heading), math.degrees(pose.pitch))
            self._put("Add a View", views=(*self._settings.views, view))
            self._views.setCurrentRow(self._views.count() - 1)
            self._views.rename()

    def _remove_view(self) -> None:
        views, index = self._settings.views, self._views.currentRow()
        self._put("Remove a View", views=views[:index] + views[index + 1 :])

    def _export(self) -> None:
        self._keep_title()
        self.accept()
        if building := self._models.building:
            made = self._shell.workspace.shared(Maps).results.values()
            maps = [each.value.cells for each in made if each.value and each.is_current]
            parts = building, self._document.state, maps
            export(self._shell, "Report", REPORT_EXTENSIONS, export_report, *parts)
