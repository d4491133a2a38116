"""A result that follows its inputs, so that no edit, undo or redo needs to know what it affects."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance

from sightwalk.app.window.jobs import JobRunner

Value = TypeVar("Value")
Inputs = tuple[Any, ...]


class Derived(QObject, Generic[Value]):
    """`value` is `compute(*inputs())`, run as a job, or None while `inputs()` is None.

    Inputs are immutable and compared with `==`, so arrays travel inside objects with `eq=False`.
    The first input is the subject, such as the building. An outdated value stays on show only
    while the subject is the same. A result `on_request` waits for `request`.
    """

    changed = Signal()

    def __init__(
        self,
        jobs: JobRunner,
        slot: str,
        inputs: Callable[[], Inputs | None],
        compute: Callable[..., Value],
        follows: Iterable[SignalInstance],
        *,
        title: str = "",
        on_request: bool = False,
        let_finish: bool = False,
    ) -> None:
        super().__init__(jobs)
        self.value: Value | None = None
        self.slot = slot
        self._jobs, self._inputs, self._compute = jobs, inputs, compute
        self._title, self._on_request, self._let_finish = title, on_request, let_finish
        self._wanted: Inputs | None = None
        self._shown: Inputs | None = None
        self._recent: deque[tuple[Inputs, Value]] = deque(maxlen=3)  # makes undo instant
        for signal in follows:
            signal.connect(self.refresh)
        self.refresh()

    @property
    def is_current(self) -> bool:
        return self.value is not None and self._shown == self._wanted

    def offer(self, inputs: Inputs, value: Value) -> None:
        """Hand over a value that is already computed, ahead of the edit that will need it."""
        self._recent.append((inputs, value))

    def refresh(self) -> None:
        wanted = self._inputs()
        if wanted == self._wanted:
            return
        before, self._wanted = self._wanted, wanted
        known = next((value for inputs, value in self._recent if inputs == wanted), None)
        if wanted is None or known is not None:
            self._jobs.cancel(self.slot)
            self._show(wanted, known)
            return
        if before is None or before[0] != wanted[0]:
            self._jobs.cancel(self.slot)
            self.value = self._shown = None
        if not self._on_request or self._jobs.is_busy(self.slot):
            self.request()
        self.changed.emit()

    def request(self) -> None:
        if (inputs := self._wanted) is None:
            return

        def done(value: Value) -> None:
            self.offer(inputs, value)
            self._show(inputs, value)

        self._jobs.submit(
            self.slot,
            lambda: self._compute(*inputs),
            done,
            title=self._title,
            abandoned=self._give_up,
            let_finish=self._let_finish,
        )

    def _give_up(self) -> None:
        if not self._on_request:  # otherwise it would pass for the result of the new inputs
            self._show(None, None)

    def _show(self, inputs: Inputs | None, value: Value | None) -> None:
        self._shown, self.value = inputs, value
        self.changed.emit()
