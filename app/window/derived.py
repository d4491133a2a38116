"""A result that follows its inputs, so that no edit, undo or redo needs to know what it affects."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from sightwalk.app.window.jobs import JobRunner
from sightwalk.app.window.widgets import Source, on_change
from sightwalk.core.building import Building

Value = TypeVar("Value")
Inputs = tuple[Any, ...]
MODEL = "model"
"""The slot of the result that holds the building."""


class Derived(QObject, Generic[Value]):
    """`value` is `compute(*inputs())`, run as a job, or None while `inputs()` is None.

    Inputs are immutable and compared with `==`, so arrays travel inside objects with `eq=False`.
    The first input is the subject, such as the building. An outdated value stays on show only
    while the subject is the same, or is the same building redesigned, or is being rebuilt.
    A result `on_request` waits for `request`, but once made it follows a redesign by itself.
    """

    changed = Signal()

    def __init__(
        self,
        jobs: JobRunner,
        slot: str,
        inputs: Callable[[], Inputs | None],
        compute: Callable[..., Value],
        follows: Iterable[Source],
        *,
        title: str = "",
        on_request: bool = False,
        let_finish: bool = False,
    ) -> None:
        super().__init__(jobs)
        self.value: Value | None = None
        self.slot = slot
        self.setObjectName(slot)
        self._jobs, self._inputs, self._compute = jobs, inputs, compute
        self._title, self._on_request, self._let_finish = title, on_request, let_finish
        self._wanted: Inputs | None = None
        self._shown: Inputs | None = None
        self._subject: Any = None
        self._recent: deque[tuple[Inputs, Value]] = deque(maxlen=3)  # makes undo instant
        on_change(self.refresh, *follows)
        self.refresh()

    @property
    def is_current(self) -> bool:
        return self.value is not None and self._shown == self._wanted

    def offer(self, inputs: Inputs, value: Value) -> None:
        """Hand over a value that is already computed, ahead of the edit that will need it."""
        self._recent.append((inputs, value))

    def adopt(self, inputs: Inputs, value: Value) -> None:
        """Show a value that was computed elsewhere, whether or not its inputs are the present."""
        self.offer(inputs, value)
        self._show(inputs, value)

    def refresh(self) -> None:
        wanted = self._inputs()
        if wanted is None and self._awaits_building():
            if self._wanted is not None:
                self._wanted = None
                self.changed.emit()
            return
        if wanted == self._wanted and (wanted is not None or self._subject is None):
            return
        before, self._subject, self._wanted = self._subject, wanted and wanted[0], wanted
        known = next((value for inputs, value in self._recent if inputs == wanted), None)
        if wanted is None or known is not None:
            self._jobs.cancel(self.slot)
            self._show(wanted, known)
            return
        replaced = before != wanted[0]
        if replaced and not is_same_ground(before, wanted[0]):
            self._jobs.cancel(self.slot)
            self.value = self._shown = None
        overtaken = replaced and self.value is not None
        if not self._on_request or overtaken or self._jobs.is_busy(self.slot):
            self.request()
        self.changed.emit()

    def request(self) -> None:
        if (inputs := self._wanted) is None:
            return

        self._jobs.submit(
            self.slot,
            lambda: self._compute(*inputs),
            lambda value: self.adopt(inputs, value),
            title=self._title,
            abandoned=lambda: self._give_up(inputs),
            let_finish=self._let_finish,
        )

    def _awaits_building(self) -> bool:
        model = (
            self._jobs.findChild(Derived, MODEL) if isinstance(self._subject, Building) else None
        )
        return model is not None and model.value is not None and not model.is_current

    def _give_up(self, inputs: Inputs) -> None:
        """Drop the old value, which would otherwise pass for the result of the new inputs."""
        if not self._on_request and inputs == self._wanted:
            self._show(None, None)

    def _show(self, inputs: Inputs | None, value: Value | None) -> None:
        self._shown, self.value = inputs, value
        self.changed.emit()


def is_same_ground(before: Any, after: Any) -> bool:
    """Whether both are buildings in which a place is the same place."""
    return (
        isinstance(before, Building)
        and isinstance(after, Building)
        and before.scene is after.scene
        and (before.metres_per_unit, before.up) == (after.metres_per_unit, after.up)
    )
