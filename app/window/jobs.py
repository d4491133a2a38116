"""All slow work runs here, off the GUI thread. A slot runs one job at a time; the newest wins."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from sightwalk.core.errors import InputError
from sightwalk.core.work import Cancelled, Watcher, checkpoint, watching

THREAD_PREFIX = "sightwalk-job"
compiling = threading.Event()
"""Set while some job waits for the compiler."""


@dataclass(eq=False)
class Job:
    slot: str
    title: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    abandoned: Callable[[], object]
    progress: tuple[str, float] = ("", 0.0)
    asked: float = field(default_factory=time.monotonic)
    cancel: threading.Event = field(default_factory=threading.Event)


class JobRunner(QObject):
    changed = Signal()
    """A job with a title has started or ended."""
    failed = Signal(str)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, tuple[Job, threading.Thread]] = {}
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        slot: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        *,
        title: str = "",
        abandoned: Callable[[], object] = lambda: None,
        let_finish: bool = False,
    ) -> None:
        """Run `work()` on a thread, then `done(result)` on the GUI thread.

        An older job in the slot is cancelled and never heard from. With `let_finish`, one that has
        begun still delivers, so that a stream of requests cannot starve an animation. `abandoned`
        is called if the job fails or `cancel` stops it. A `title` shows progress in the status bar.
        """
        if self._closed:
            return
        job = Job(slot, title, work, done, abandoned)
        if slot in self._running:
            self._waiting[slot] = job
            if not let_finish:
                self._running[slot][0].cancel.set()
        else:
            self._start(job)
        if title:
            self.changed.emit()

    def cancel(self, slot: str) -> None:
        jobs = [job for job in self.active() if job.slot == slot]
        self._waiting.pop(slot, None)
        for job in jobs:
            job.cancel.set()
        if jobs:
            jobs[-1].abandoned()
            self.changed.emit()

    def active(self) -> list[Job]:
        """Jobs whose results are still wanted, oldest first."""
        jobs = [job for job, _ in self._running.values()] + list(self._waiting.values())
        return sorted((job for job in jobs if not job.cancel.is_set()), key=lambda job: job.asked)

    def is_busy(self, slot: str) -> bool:
        return any(job.slot == slot for job in self.active())

    @property
    def is_idle(self) -> bool:
        return not self._running

    def close(self) -> None:
        """Cancel everything and take no more."""
        self._closed = True
        self._waiting.clear()
        for job, _ in self._running.values():
            job.cancel.set()

    def join(self) -> None:
        for _, thread in list(self._running.values()):
            thread.join()

    def _start(self, job: Job) -> None:
        thread = threading.Thread(target=self._run, args=[job], name=f"{THREAD_PREFIX}-{job.slot}")
        self._running[job.slot] = job, thread
        thread.start()

    def _run(self, job: Job) -> None:
        def note_progress(stage: str, fraction: float) -> None:
            job.progress = stage, fraction

        result = problem = None
        try:
            with watching(Watcher(note_progress, job.cancel)):
                checkpoint("")
                result = job.work()
        except Cancelled:
            job.cancel.set()
        except (InputError, OSError) as error:
            problem = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("The job %r failed", job.slot)
            problem = f"Sightwalk met a fault of its own: {error!r}. Your work is unchanged."
        self._ended.emit(job, result, problem)

    def _deliver(self, job: Job, result: Any, problem: str | None) -> None:
        self._running.pop(job.slot)[1].join()
        if following := self._waiting.pop(job.slot, None):
            self._start(following)
        if not job.cancel.is_set():
            if problem is None:
                job.done(result)
            else:
                job.abandoned()
                self.failed.emit(problem)
        if job.title:
            self.changed.emit()
