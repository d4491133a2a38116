"""Forms made from the specs of a `Settings` class."""

import html
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QLineEdit, QWidget

from sightwalk.app.window.widgets import follow, label
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, Spec

AUTOMATIC = "Automatic"
FIELD_WIDTH = 112


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    read: Callable[[], Any]
    show: Callable[[Any], object]
    edited: SignalInstance


class SettingsForm(QWidget):
    """Shows one group of the document's settings, and edits it.

    `names` picks the fields, `editors` and `labels` replace those of some, and `apply(edit name,
    settings)` replaces the usual edit. Each field's widget has the field's name.
    """

    def __init__(
        self,
        workspace: Workspace,
        kind: type[Settings],
        names: Iterable[str] | None = None,
        editors: Mapping[str, Editor] | None = None,
        apply: Callable[[str, Any], None] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._workspace, self._kind, self._apply = workspace, kind, apply or workspace.document.put
        self._editors: dict[str, Editor] = {}
        specs = dict(kind.specs())
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        for row, name in enumerate(specs if names is None else names):
            spec = replace(specs[name], label=(labels or {}).get(name, specs[name].label))
            editor = (editors or {}).get(name) or _editor(spec, getattr(kind(), name))
            caption = label(spec.label, wrap=True)
            for place, widget in enumerate((caption, editor.widget)):
                widget.setToolTip(tooltip(spec))
                grid.addWidget(widget, row, place)
            editor.widget.setObjectName(name)
            editor.widget.setFixedWidth(FIELD_WIDTH)
            editor.widget.setAccessibleName(spec.label)
            editor.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            editor.widget.installEventFilter(self)
            editor.edited.connect(lambda *_, spec=spec: self._commit(spec))
            self._editors[name] = editor
        follow(self.show_state, workspace.document)

    def show_state(self) -> None:
        settings = self._workspace.document.state.get(self._kind)
        for name, editor in self._editors.items():
            with QSignalBlocker(editor.widget):
                editor.show(getattr(settings, name))
        self._shown = self._read()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling a panel must not change the settings that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel and watched is not self.window().focusWidget():
            event.ignore()
            return True
        return False

    def _read(self) -> dict[str, Any]:
        return {name: editor.read() for name, editor in self._editors.items()}

    def _commit(self, spec: Spec) -> None:
        # More than one field differs while an `apply` that takes time is still at work.
        changes = {name: new for name, new in self._read().items() if new != self._shown[name]}
        try:
            settings = replace(self._workspace.document.state.get(self._kind), **changes)
        except InputError as error:
            self._workspace.warned.emit(str(error))
            self.show_state()
        else:
            self._apply(f"Change {spec.label}", settings)


def suffix_of(unit: str) -> str:
    return unit if unit in ("", "°") else f" {unit}"


def tooltip(spec: Spec) -> str:
    heading = f"{spec.label} ({spec.unit})" if spec.unit else spec.label
    text = spec.help
    if math.isfinite(spec.low) and math.isfinite(spec.high):
        text += f" From {spec.low:,.10g} to {spec.high:,.10g}."
    return f"<b>{html.escape(heading)}</b><br>{html.escape(text)}"


def choice_editor(options: Mapping[str, Any]) -> Editor:
    box = QComboBox()
    box.addItems(list(options))
    values = list(options.values())

    def show(value: Any) -> None:
        if value not in values:
            values.append(value)
            box.addItem(str(value))
        box.setCurrentIndex(values.index(value))

    return Editor(box, lambda: values[box.currentIndex()], show, box.currentIndexChanged)


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        point = self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text


def _number_editor(spec: Spec, default: float | None) -> Editor:
    box = _NumberBox()
    box.setKeyboardTracking(False)
    box.setDecimals(0 if spec.kind is int else 6)
    step = 1 if spec.kind is int else 0.01 if spec.high <= 1 else 0.05
    box.setSingleStep(step)
    low = max(spec.low, -1e12)
    box.setRange(low - step if default is None else low, min(spec.high, 1e12))
    box.setSpecialValueText(AUTOMATIC if default is None else "")
    if len(spec.unit) <= 4:  # a longer one is in the tooltip
        box.setSuffix(suffix_of(spec.unit))
    return Editor(
        box,
        lambda: None if default is None and box.value() < low else spec.kind(box.value()),
        lambda value: box.setValue(box.minimum() if value is None else value),
        box.valueChanged,
    )


def _editor(spec: Spec, default: Any) -> Editor:
    if spec.kind is bool:
        tick = QCheckBox()
        return Editor(tick, tick.isChecked, tick.setChecked, tick.toggled)
    if spec.kind in (int, float):
        return _number_editor(spec, default)
    if spec.choices and spec.kind is not tuple:
        automatic = {AUTOMATIC: None} if default is None else {}
        named = zip(spec.names or spec.choices, spec.choices, strict=True)
        return choice_editor({**automatic, **dict(named)})
    line = QLineEdit()
    if spec.kind is tuple:
        return Editor(
            line,
            lambda: tuple(word.strip() for word in line.text().split(",") if word.strip()),
            lambda words: line.setText(", ".join(words or ())),
            line.editingFinished,
        )
    return Editor(line, lambda: line.text() or default, line.setText, line.editingFinished)
