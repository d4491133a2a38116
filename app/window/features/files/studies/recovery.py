"""Autosaves unsaved work, and finds what a window that crashed has left."""

import os
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from sightwalk.app.window.results.studies import Studies, results_of
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.study.file import EXTENSION

AUTOSAVE_MILLISECONDS = 10_000


def recovery_folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("SIGHTWALK_DATA") or data) / "recovery"


class Autosave:
    """A study file, with a lock that lasts as long as the process that holds it."""

    def __init__(self, path: Path) -> None:
        self.path, self._note = path, path.with_suffix(".txt")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # age alone never frees it

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def describe(self, name: str, home: str, sha256: str = "") -> None:
        self._note.write_text(f"{home}\0{name}\0{sha256}", "utf-8", "replace")

    def description(self) -> tuple[str, str]:
        """The study's name, and its file if it had one."""
        home, name, *_ = self._fields()
        return name or "a study", home

    def home_sha256(self) -> str:
        """Of the study's file as the work began from it."""
        return self._fields()[2]

    def _fields(self) -> list[str]:
        text = self._note.read_text("utf-8", "replace") if self._note.is_file() else ""
        return [*text.split("\0"), "", ""]

    def discard(self) -> None:
        for file in (self.path, self._note):
            with suppress(OSError):
                file.unlink()
        self.release()


def left_behind() -> Autosave | None:
    """The newest autosave that no running window holds, now claimed."""
    free = [each for each in map(Autosave, recovery_folder().glob(f"*{EXTENSION}")) if each.claim()]
    free.sort(key=lambda each: each.path.stat().st_mtime)
    for older in free[:-1]:
        older.release()
    return free[-1] if free else None


class Recovery(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._jobs, self._studies = workspace.jobs, workspace.shared(Studies)
        self._own = Autosave(recovery_folder() / f"{secrets.token_hex(8)}{EXTENSION}")
        self._written: Any = None
        self._closed = False
        self.timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self.timer.timeout.connect(self._autosave)
        self._studies.changed.connect(self._schedule)

    def take_over(self, recovered: Autosave) -> None:
        """Go on with a recovered file, so that the work is on disk at every moment."""
        self._own.discard()
        self._own, self._written = recovered, ()

    def close(self) -> None:
        self._closed = True
        self.timer.stop()
        self._jobs.cancel("autosave")
        self._own.discard()

    def _schedule(self) -> None:
        if not self._studies.is_modified:
            self.timer.stop()
            if self._written is not None:
                self._written = None
                self._jobs.submit("autosave", self._own.discard, lambda _: None)
        elif not (self.timer.isActive() or self._closed):
            self.timer.start()

    def _autosave(self) -> None:
        contents, own, home = self._studies.contents(), self._own, replace(self._studies.home)
        subject, write = contents.study.subject, self._studies.writer(contents)
        now = contents.study, results_of(contents)
        if subject is None or now == self._written:
            return

        def save() -> None:
            own.path.parent.mkdir(parents=True, exist_ok=True)
            own.claim()
            write(own.path)
            own.describe(Path(home.path).stem or subject.name, home.path, home.sha256)
            if self._closed:
                own.discard()

        self._written = now
        self._jobs.submit("autosave", save, lambda _: None, let_finish=True)
