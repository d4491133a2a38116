"""The 3D view: the cutaway, with a bar of its own controls."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.views.cutaway.overlay import picture_writer
from sightwalk.app.window.features.views.cutaway.view import OrbitView
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, label

HINT = "Drag to orbit. Drag with Shift or the right button to pan. Scroll to zoom."


def install(shell: Shell) -> None:
    workspace = shell.workspace
    view, models = OrbitView(workspace), workspace.shared(Models)

    def save() -> None:
        if view.frame is not None:
            export(shell, "Cutaway", [".png"], picture_writer(view.frame, workspace), verb="Save")

    caption, apart = label("Storeys apart", "muted"), QSlider(Qt.Orientation.Horizontal)
    apart.setObjectName("storeys apart")
    apart.setAccessibleName(caption.text())
    apart.setToolTip("From stacked as built, to so far apart that none hides another")
    apart.setRange(0, 100)
    apart.setMaximumWidth(150)
    apart.setValue(round(100 * view.orbit.value.spread))
    apart.valueChanged.connect(lambda n: view.orbit.set(view.orbit.value._replace(spread=n / 100)))
    spin = button(
        "Auto-orbit", lambda: view.spinning.set(spin.isChecked()), "Turn slowly", "option"
    )
    spin.setCheckable(True)
    follow(lambda: spin.setChecked(view.spinning.value), view.spinning)
    reset = button("Reset View", view.reset, "Show the whole building (double-click)", "option")
    saving = button("Save Picture…", save, "Save this view as a PNG file", "option")
    saving.setObjectName("Save Cutaway")
    bar = QWidget()
    layout = QHBoxLayout(bar)
    layout.setContentsMargins(12, 6, 12, 6)
    layout.addWidget(caption)
    layout.addWidget(apart, 4)
    layout.addStretch(1)
    for each in (spin, reset, saving):
        each.setStyleSheet("padding: 4px 10px")
        layout.addWidget(each)
    page = column(view, bar, spacing=0)
    page.setFocusProxy(view)
    bar.setFixedHeight(40)
    view.setStatusTip(HINT)
    shell.views.insertTab(1, page, "3D")

    def offer() -> None:
        building = models.model.value.building if models.model.value else None
        bar.setEnabled(building is not None)
        for each in (caption, apart):
            each.setVisible(building is not None and len(building.elevations) > 1)

    follow(offer, models.model)
