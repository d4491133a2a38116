"""The scatter plot with its axes and its correlation."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QSizePolicy, QWidget

from sightwalk.app.window.features.evidence.chart import ScatterChart
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.widgets import add_heading, button, follow, label
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.layers import LAYERS

_NO_P = (
    "Pearson measures how near the points lie to a line, and Spearman how well their ranks agree. "
    "There is no p-value, since neighbouring places are not independent."
)


def title_of(name: str) -> str:
    if name not in LAYERS:
        return name
    return LAYERS[name].label + f" ({LAYERS[name].unit})" * bool(LAYERS[name].unit)


def narrow_combo(name: str, tip: str) -> QComboBox:
    combo = QComboBox(maxVisibleItems=30)
    combo.setObjectName(name)
    combo.setAccessibleName(tip)
    combo.setToolTip(tip)
    combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return combo


class ScatterPage(QWidget):
    def __init__(self, findings: ScatterState) -> None:
        super().__init__()
        self._findings, workspace = findings, findings.workspace
        self._headings: tuple[str, ...] | None = None
        self.chart = ScatterChart(findings)
        self._combos = {axis: self._combo(axis) for axis in "yx"}
        log = "Use a logarithmic axis, for the plot, Pearson's r and the line"
        self._boxes = {
            "log_y": self._box("log_y", "Log", log),
            "log_x": self._box("log_x", "Log", log),
            "one_storey": self._box("one_storey", "This storey", "Plot only the storey on show"),
        }
        self._summary, self._details = label(wrap=True), label(role="muted", wrap=True)
        self._summary.setObjectName("correlation")
        self._summary.setToolTip(_NO_P)
        self._details.setObjectName("scatter details")
        self._line, self._brushed = label(role="muted"), label(role="muted")
        self._line.setToolTip("The least-squares line of y on x")
        self._brushed.setObjectName("brushed")
        self._make = button("Make Maps", findings.make_maps, "Map both layers", "primary")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for line, axis in ((0, "y"), (2, "x")):
            grid.addWidget(label(axis, "muted"), line, 0)
            grid.addWidget(self._combos[axis], line, 1)
            grid.addWidget(self._boxes[f"log_{axis}"], line, 2)
        grid.addWidget(self.chart, 1, 0, 1, 3)
        for line, widget in enumerate((self._make, self._summary, self._line, self._details), 3):
            grid.addWidget(widget, line, 0, 1, 3)
        grid.addWidget(self._boxes["one_storey"], 7, 0, 1, 3, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self._brushed, 7, 0, 1, 3, Qt.AlignmentFlag.AlignRight)
        follow(self._show_axes, workspace.document)
        follow(
            self._show_state, findings.plot, workspace.jobs, workspace.document, findings.is_open
        )
        follow(self._show_brushed, findings.brush)

    def _set(self, **values: Any) -> None:
        axes = replace(self._findings.axes, **values)
        self._findings.workspace.document.put("Change Scatter Plot", axes)

    def _combo(self, axis: str) -> QComboBox:
        combo = narrow_combo(f"scatter {axis}", f"What the {axis} axis shows")
        combo.activated.connect(lambda index: self._set(**{axis: combo.itemData(index)}))
        return combo

    def _box(self, field: str, text: str, tip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setObjectName(field)
        box.setToolTip(tip)
        box.clicked.connect(lambda on: self._set(**{field: on}))
        return box

    def _show_axes(self) -> None:
        axes, headings = self._findings.axes, self._findings.observations.headings
        for axis, combo in self._combos.items():
            if headings != self._headings:
                _fill(combo, headings)
            combo.setCurrentIndex(combo.findData(getattr(axes, axis)))
        self._headings = headings
        for field, box in self._boxes.items():
            box.setChecked(getattr(axes, field))

    def _show_state(self) -> None:
        findings = self._findings
        if not findings.is_open.value:
            return
        plot, jobs = findings.plot.value, findings.workspace.jobs
        busy = findings.is_mapping or jobs.is_busy("evidence") or jobs.is_busy("scatter")
        self._summary.setText(plot.sample.correlation.summary() if plot else "")
        self._line.setText(plot.sample.equation if plot else "")
        self._details.setText(plot.sample.omissions if plot else "")
        self._details.setVisible(bool(self._details.text()))
        self._make.setVisible(not (plot or busy or findings.lack))
        idle = findings.lack or "A map is missing or out of date."
        notice = "Mapping…" if findings.is_mapping else "" if busy else idle
        if notice != self.chart.notice:
            self.chart.notice = notice
            self.chart.update()

    def _show_brushed(self) -> None:
        plot, box = self._findings.plot.value, self._findings.brush.value
        text = "Drag in the plot to light up the plan"
        if plot and box:
            kind = "points" if plot.sample.is_observed else "cells"
            text = f"{plot.within(box).sum():,} of {len(plot.sample.x):,} {kind} lit"
        self._brushed.setText(text)


def _fill(combo: QComboBox, headings: tuple[str, ...]) -> None:
    combo.clear()
    for title, names in (("Observed", headings), *((n.label, n.layers) for n in ANALYSES.values())):
        if names:
            add_heading(combo, title)
        for name in names:
            combo.addItem(title_of(name), name)
