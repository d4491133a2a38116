"""Which file the document belongs to, whether it has unsaved work, and saving and opening it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.files import same_file
from sightwalk.core.sources import reloaded
from sightwalk.core.study.file import StudyFile, open_study, save_study
from sightwalk.core.study.source import fingerprint
from sightwalk.core.study.state import Study

SOURCE_CHANGED = "{} has changed since the study read it. File > Reload Source takes the new one."
MAP_FOLLOWS = "The map is added to it once it is finished, unless you cancel the map."


@dataclass(eq=False)
class Home:
    """Where the states of one lineage are kept. Undoing past an opening returns to the last one."""

    kept: StudyFile | None
    """What needs no saving: it is in `path`, or is a source just as it was opened."""
    path: str = ""
    source_sha256: str = ""
    sha256: str = ""
    """Of the file at `path`, when it was opened or saved."""


class Studies(QObject):
    changed = Signal()
    stored = Signal(str)
    """A study file has been opened or saved."""
    overtaken = Signal(str, object)
    """A save has stopped, since this file has changed on disk. The function writes it to a path."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._document, self._jobs = workspace, workspace.document, workspace.jobs
        self._models, self._maps = workspace.shared(Models), workspace.shared(Maps)
        self._lab = workspace.shared(Lab)
        self._homes: dict[object, Home] = {}
        self._met: set[object] = set()
        self._loaded = StudyFile(Study())
        self._replaceable: dict[str, str] = {}
        """For each path, the hash of what this window last wrote there or was told to replace."""
        self._unfinished: tuple[Home, StudyFile, Callable[[], object]] | None = None
        """The last save, while it waits for a map."""
        self._document.changed.connect(self._meet)
        # Queued, since for a moment nothing is busy between a building's job and its map's.
        self._jobs.changed.connect(self._finish_save, Qt.ConnectionType.QueuedConnection)
        on_change(self.changed, self._document, self._lab.fits)
        for result in self._maps.results.values():
            result.changed.connect(self.changed)

    @property
    def home(self) -> Home:
        state = self._document.state
        return self._homes.setdefault(state.lineage, Home(StudyFile(state)))

    @property
    def is_modified(self) -> bool:
        now, kept = self.contents(), self.home.kept
        if now.study.subject is None:
            return False
        return kept is None or now.study != kept.study or not results_of(now) <= results_of(kept)

    def contents(self) -> StudyFile:
        state, fits = self._document.state, self._lab.fits
        # Maps that were in the file count before they are back on show.
        waiting = self._loaded.maps if _shape(state) == _shape(self._loaded.study) else ()
        maps = {record.analysis: record for record in (*waiting, *self._maps.records())}
        found = fits.value if fits.is_current and fits.value else {}
        return StudyFile(state, tuple(maps.values()), found, self.home.source_sha256)

    def writer(self, contents: StudyFile) -> Callable[[str | Path], None]:
        """Saves the present `contents`, and may be called on any thread."""
        model = self._models.model
        read = model.value if model.is_current else self._models.sighted
        reading = read.reading if read else None
        return lambda path: save_study(path, contents, reading)

    def save(self, path: str, then: Callable[[], object] = lambda: None) -> None:
        """Write at once. Maps that are being made again are added when they are finished."""
        self._write(path, self.home, self.contents(), then, self._maps.is_refreshing)

    def _write(
        self,
        path: str,
        home: Home,
        contents: StudyFile,
        then: Callable[[], object],
        lacks_map: bool = False,
    ) -> None:
        write = self.writer(contents)
        self._unfinished = None

        def write_unless_changed() -> tuple[bool, str]:
            found = fingerprint(path) if home.path and same_file(path, home.path) else ""
            if found not in ("", home.sha256, self._replaceable.get(path)):
                return False, found
            write(path)
            self._replaceable[path] = fingerprint(path)
            return True, self._replaceable[path]

        def done(outcome: tuple[bool, str]) -> None:
            is_written, digest = outcome
            for other in (home, *self._homes.values()):
                if other.path == path or (other is home and not is_written):
                    other.kept = None

            def write_to(chosen: str) -> None:
                self._replaceable[chosen] = digest
                self._write(chosen, home, contents, then, lacks_map)

            if not is_written:
                self.changed.emit()
                self.overtaken.emit(path, write_to)
                return
            home.path, home.kept, home.sha256 = path, contents, digest
            self.stored.emit(path)
            self.changed.emit()
            if lacks_map and not self.is_saving:  # it must never replace a later save
                self._unfinished = home, contents, then
                self._workspace.told.emit(f"Saved {path}. {MAP_FOLLOWS}")
            else:
                self._workspace.told.emit(f"Saved {path}")
                then()

        title = f"Saving {Path(path).name}"
        self._jobs.submit(f"save {path}", write_unless_changed, done, title=title, let_finish=True)

    def _finish_save(self) -> None:
        """Edits made since a save stay unsaved, so only maps that fit what was saved are added."""
        if self._unfinished and not self._maps.is_refreshing:
            (home, saved, then), self._unfinished = self._unfinished, None
            now = self.contents()
            if (_shape(now.study), now.study.walk) == (_shape(saved.study), saved.study.walk):
                self._write(home.path, home, replace(saved, maps=now.maps), then)
            else:
                then()

    @property
    def is_saving(self) -> bool:
        return bool(self._unfinished) or any(
            job.slot.startswith("save ") for job in self._jobs.active()
        )

    def open(self, path: str) -> None:
        path = str(Path(path).absolute())

        def adopt(saved: StudyFile) -> None:
            self.home.path, self.home.kept = path, saved
            self.stored.emit(path)

        self.load(f"Opening {Path(path).name}", path, adopt)

    def load(self, title: str, path: str | Path, adopt: Callable[[StudyFile], None]) -> None:
        """Make a file's study the document, with no home until `adopt` gives it one."""
        read: list[StudyFile] = []
        digests: list[str] = []

        def make() -> Study:
            digests.append(fingerprint(str(path)))  # first, so that no later change is missed
            read.append(open_study(path))
            return read[0].study

        def done(state: Study) -> None:
            saved = self._loaded = read[0]
            self._homes[self._document.state.lineage] = Home(
                None, "", saved.source_sha256, digests[0]
            )
            self._maps.restore(saved.maps)
            self._lab.restore(saved.fits)
            self._check_maps(saved)
            self.check_source()
            adopt(saved)
            self.changed.emit()

        self._models.load(title, make, done)

    def reload(self, source: str) -> None:
        before, home, digests = self._document.state, self.home, []

        def make() -> Study:
            digests.append(fingerprint(source))
            state = reloaded(before, source)
            # Edits made while a large file was read are kept too.
            if (now := self._document.state) != before and now.lineage is before.lineage:
                state = replace(now, source=source, scene=state.scene, maze=state.maze)
            return replace(state, lineage=object())

        def done(state: Study) -> None:
            self._homes[self._document.state.lineage] = replace(home, source_sha256=digests[0])
            news = "has not changed" if digests[0] == home.source_sha256 else "has changed"
            kept = "Undo brings back the earlier maze" if state.maze else "Your work on it is kept"
            self._workspace.told.emit(f"Reloaded {Path(source).name}, which {news}. {kept}.")
            self.changed.emit()

        self._models.load(f"Reloading {Path(source).name}", make, done, keep_view=True)

    def check_source(self) -> None:
        """Say so if the source file is no longer what was read."""
        source, home = self._document.state.source, self.home

        def compare(digest: str) -> None:
            if digest and home is self.home and home.source_sha256 not in ("", digest):
                self._workspace.told.emit(SOURCE_CHANGED.format(Path(source).name))

        self._jobs.submit("source", lambda: fingerprint(source), compare)

    def _check_maps(self, saved: StudyFile) -> None:
        def tell(fitting: bool) -> None:
            if not fitting:
                self._workspace.warned.emit(
                    "A saved map is out of date, since its cells are not the building's. "
                    "It is being made again; the file keeps the old one until you save."
                )

        if saved.maps and (building := self._models.building):
            self._jobs.submit(
                "saved maps", lambda: all(each.cell_map(building) for each in saved.maps), tell
            )

    def _meet(self) -> None:
        """Note what a source was like when it was opened."""
        state = self._document.state
        if state.lineage in self._met:
            return
        self._met.add(state.lineage)
        home = self.home

        def note(digest: str) -> None:
            home.source_sha256 = digest

        self._jobs.submit("fingerprint", lambda: fingerprint(state.source), note)


def results_of(contents: StudyFile) -> set[Any]:
    """Tells results apart without comparing their arrays."""
    maps = {(record.analysis, record.settings) for record in contents.maps}
    return maps | {(name, fit.agent, fit.people) for name, fit in contents.fits.items()}


def _shape(state: Study) -> tuple[Any, ...]:
    return state.subject, state.get(ImportSettings), state.get(Edits)
