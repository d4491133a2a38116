"""The colour map, range and opacity."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSlider, QWidget

from sightwalk.app.window.forms import FIELD_WIDTH, SettingsForm, suffix_of, tooltip
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label, row
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.looks import MapStyle, Span, ramp_of


def install(shell: Shell) -> None:
    workspace = shell.workspace

    def load_colours() -> None:
        """Once a plan is up, so that neither it nor the first key waits for matplotlib."""
        workspace.jobs.submit("colours", lambda: ramp_of(MapStyle(), "surprise"), lambda _: None)

    workspace.document.changed.connect(load_colours, Qt.ConnectionType.SingleShotConnection)
    colours = SettingsForm(workspace, MapStyle, ["colour_map"], labels={"colour_map": "Colour map"})
    shell.add_panel(
        "right", "Colours", colours, _opacity(workspace), *_range(workspace), page="Map"
    )


def _opacity(workspace: Workspace) -> QWidget:
    """The map follows the slider, and letting go makes one edit."""
    maps, document = workspace.shared(Maps), workspace.document
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(100)
    slider.setSingleStep(5)
    slider.setObjectName("opacity")
    slider.setAccessibleName("Opacity")
    slider.setFixedWidth(FIELD_WIDTH)

    def slide() -> None:
        style = replace(document.state.get(MapStyle), opacity=slider.value() / 100)
        if not slider.isSliderDown():
            document.put("Change Opacity", style)
        maps.trial.set(style if slider.isSliderDown() else None)

    def show() -> None:
        with QSignalBlocker(slider):
            slider.setValue(round(100 * maps.style.opacity))

    follow(show, maps)
    slider.valueChanged.connect(slide)
    slider.sliderReleased.connect(slide)
    result = row(label("Opacity"), slider)
    result.setToolTip(tooltip(dict(MapStyle.specs())["opacity"]))
    return result


def _range(workspace: Workspace) -> tuple[QWidget, QWidget]:
    maps, document, layer = workspace.shared(Maps), workspace.document, workspace.view.layer
    automatic = QCheckBox("Automatic range")
    automatic.setObjectName("automatic range")
    automatic.setToolTip("One range for all storeys, which leaves out the highest 1% of cells.")
    ends = QDoubleSpinBox(), QDoubleSpinBox()
    for box, name in zip(ends, ("low", "high"), strict=True):
        box.setObjectName(f"range {name}")
        box.setAccessibleName(f"Range, {name} end")
        box.setToolTip(f"The value at the {name} end of the colours, on every storey.")
        box.setKeyboardTracking(False)
        box.setRange(-1e12, 1e12)
        box.setFixedWidth(FIELD_WIDTH)

    def show() -> None:
        span = maps.span()
        automatic.setChecked(not any(name == layer.value for name, _, _ in maps.style.ranges))
        known = maps.shown is not None or not automatic.isChecked()
        power = math.floor(math.log10(span[1] - span[0]))
        for box, value in zip(ends, span, strict=True):
            with QSignalBlocker(box):
                box.setDecimals(max(3 - power, 2))
                box.setSingleStep(10.0 ** (power - 1))
                box.setSuffix(suffix_of(LAYERS[layer.value].unit))
                box.setValue(value if known else box.minimum())
                box.setSpecialValueText("" if known else "–")
                box.setEnabled(known)

    def choose(span: Span | None) -> None:
        try:
            style = document.state.get(MapStyle).with_span(layer.value, span)
            document.put("Change Colour Range", style)
        except InputError as error:
            workspace.warned.emit(str(error))
        show()

    follow(show, maps)
    automatic.clicked.connect(lambda ticked: choose(None if ticked else maps.span()))
    for box in ends:
        box.valueChanged.connect(lambda _: choose((ends[0].value(), ends[1].value())))
    between = label("to", "muted")
    between.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return automatic, row(ends[0], between, ends[1])
