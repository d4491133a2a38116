"""The Compare view: two design options side by side."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QWidget

from sightwalk.app.window.derived import Derived
from sightwalk.app.window.dialogs import ask_to_open, patterns
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.files.open_command import EXTENSIONS
from sightwalk.app.window.features.maps.comparison.board import Board
from sightwalk.app.window.features.maps.comparison.choices import choices
from sightwalk.app.window.features.maps.comparison.eye_and_walk import eye_and_walk
from sightwalk.app.window.features.maps.comparison.panes import Link
from sightwalk.app.window.features.maps.comparison.rooms import room_changes
from sightwalk.app.window.results.comparisons import EYE_AND_WALK, MAPS, ROOMS, Comparer
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.paired_views import PairedViews
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, label
from sightwalk.core.export import CURVE_EXTENSIONS, FIGURE_EXTENSIONS, TABLE_EXTENSIONS
from sightwalk.core.export.designs import (
    export_comparison,
    export_eye_and_walk,
    export_room_changes,
)
from sightwalk.core.study.designs import ONLY_ONE

Policy = QSizePolicy.Policy


def install(shell: Shell) -> None:
    workspace = shell.workspace
    comparer, link = workspace.shared(Comparer), workspace.shared(Link)
    paired = workspace.shared(PairedViews)
    result, model = comparer.result, workspace.shared(Models).model

    def choose(path: str) -> None:
        comparer.choose(path)
        shell.views.setCurrentWidget(page)

    def ask() -> None:
        ask_to_open(
            shell,
            "Compare With",
            f"Studies and models ({patterns(EXTENSIONS)});;All files (*)",
            choose,
        )

    def save() -> None:
        if (comparison := comparer.comparison) is None:
            return
        if comparer.aspect.value == EYE_AND_WALK:
            kinds = CURVE_EXTENSIONS if paired.walks else FIGURE_EXTENSIONS
            views = comparison, paired.pose, paired.walks
            export(shell, "Comparison", kinds, export_eye_and_walk, *views, has_plans=False)
        elif comparer.aspect.value == ROOMS:
            export(
                shell,
                "Rooms",
                TABLE_EXTENSIONS,
                export_room_changes,
                comparison,
                comparer.rooms.value,
            )
        else:
            parts = comparison, workspace.view.layer.value, None, workspace.shared(Maps).style
            export(shell, "Comparison", CURVE_EXTENSIONS, export_comparison, *parts)

    def stand(x: float, y: float) -> None:
        if (drawn := link.drawn.value) and (storey := drawn.level[1]) is not None:
            paired.stand(x, y, storey)
            comparer.aspect.set(EYE_AND_WALK)

    link.stood.connect(stand)
    shell.add_command("Map", "Compare &Options", lambda: shell.views.setCurrentWidget(page))
    tip = "Add another model or study as an option"
    asking = shell.add_command("Map", "Compare with &File…", ask, tip=tip)
    saving = shell.add_command("File", "Export C&omparison…", save)
    again = button("Compare Again", result.request, "Map both designs", "option")
    reset = button("Look at the Change", lambda: paired.chosen.set(None), role="option")
    pick = button("Compare with File…", ask, tip, "option")
    notes, notice = label(role="muted", wrap=True), label(role="muted", wrap=True)
    notes.setObjectName("compare notes")
    notice.setObjectName("compare notice")
    notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
    notice.setMargin(40)
    bar = QWidget()
    beside = QHBoxLayout(bar)
    beside.setContentsMargins(12, 6, 12, 6)
    beside.addWidget(notes, 1)
    for each in (again, reset, pick):
        each.setStyleSheet("padding: 4px 10px")
        beside.addWidget(each)
    bar.setSizePolicy(Policy.Ignored, Policy.Maximum)
    body = QStackedWidget()
    aspects = {
        MAPS: Board(link),
        ROOMS: room_changes(workspace),
        EYE_AND_WALK: eye_and_walk(workspace),
    }
    for part in (notice, *aspects.values()):
        body.addWidget(part)
    above = choices(workspace, list(aspects))
    above.setSizePolicy(Policy.Ignored, Policy.Maximum)
    body.setSizePolicy(Policy.Ignored, Policy.Ignored)
    page = column(above, body, bar, spacing=0)
    page.setObjectName("Compare")
    shell.views.addTab(page, "Compare")
    shell.views.currentChanged.connect(
        lambda: comparer.on_show.set(shell.views.currentWidget() is page)
    )

    needs: dict[str, list[Derived[Any]]] = {
        MAPS: [result],
        ROOMS: [result, comparer.rooms],
        EYE_AND_WALK: [result, paired.telling, paired.walked],
    }

    def show() -> None:
        comparison, busy = comparer.comparison, workspace.jobs.is_busy(result.slot)
        is_open = bool(model.value and model.value.building)
        problem = result.value.problem if result.value else ""
        idle = "The comparison was stopped." if comparer.pair else ONLY_ONE
        idle = idle if is_open else "Open a building to compare."
        waiting = busy or workspace.jobs.is_busy(model.slot)
        notice.setText("Mapping both designs…" if waiting else problem or idle)
        body.setCurrentWidget(aspects[comparer.aspect.value] if comparison else notice)
        said = " ".join(comparison.notes) if comparison else ""
        notes.setText("Out of date. Mapping again…" if comparison and waiting else said)
        again.setVisible(is_open and bool(comparer.pair) and not waiting and result.value is None)
        reset.setVisible(comparer.aspect.value == EYE_AND_WALK and bool(paired.chosen.value))
        saving.setEnabled(
            bool(comparison) and all(each.is_current for each in needs[comparer.aspect.value])
        )
        asking.setEnabled(is_open)
        pick.setEnabled(is_open)

    follow(
        show,
        result,
        model,
        workspace.jobs,
        workspace.document,
        workspace.view.layer,
        comparer.aspect,
        paired.chosen,
    )
