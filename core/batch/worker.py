"""What a worker process does: one run after another, keeping the model that it last read."""

import os
import pickle
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.batch.inputs import THE_TWELVE, sha256
from sightwalk.core.batch.kinds import Scope, kind_of
from sightwalk.core.batch.parameters import Parameters, Roles, applied
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.corrections import check_places
from sightwalk.core.building.edits import Edits
from sightwalk.core.errors import InputError
from sightwalk.core.export.provenance import recording
from sightwalk.core.isovist.targets import Target, Targets
from sightwalk.core.maze import TWELVE, Maze, open_maze
from sightwalk.core.maze.lab import LabSettings
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.designs import switched
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.source import fingerprint
from sightwalk.core.study.state import Study
from sightwalk.core.work import Watcher, set_threads, watching

_PLACES = "x", "y", "z", "storey", "step", "attempt"
_STATISTICS: dict[str, Any] = {
    "mean": np.mean,
    "sd": np.std,
    "min": np.min,
    "median": np.median,
    "max": np.max,
}


@dataclass(frozen=True)
class Assignment:
    analysis: str
    source: str
    digest: str
    parameters: Parameters
    name: str
    formats: tuple[str, ...]
    roles: Roles = ()
    targets: tuple[Target, ...] = ()
    threads: int = 1
    plugins: tuple[str, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)
    """The source's contents, for a worker on another disk."""


@dataclass(frozen=True)
class Outcome:
    failed: bool = False
    message: str = ""
    seconds: float = 0.0
    statistics: dict[str, float] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


class Desk:
    """The source in hand. A sweep reads it once, and builds it once for each way to import it."""

    def __init__(self) -> None:
        self._key: tuple[str, str] | None = None
        self._study: Study | InputError = Study()
        self._sha256 = ""
        self._built: tuple[tuple[ImportSettings, Edits], Building] | None = None

    def perform(self, job: Assignment) -> Outcome:
        start = time.perf_counter()
        try:
            outcome = self._perform(job)
        except InputError as error:
            outcome = Outcome(True, str(error))
        except Exception as error:  # one file's fault must not end the batch
            outcome = Outcome(True, f"The run stopped on {type(error).__name__}: {error}")
        return replace(outcome, seconds=time.perf_counter() - start)

    def _perform(self, job: Assignment) -> Outcome:
        set_threads(job.threads)
        for module in job.plugins:
            import_module(module)
        kind = kind_of(job.analysis, [job.parameters.get("layer", "surprise")])
        own = self._opened(job)
        if (option := job.parameters.get("option")) is not None:
            own = switched(own, option)
        study = applied(kind, own, job.parameters)
        importing = study.get(ImportSettings)
        study = study.having(replace(importing, roles=importing.roles + job.roles))
        study = study.having(Targets(job.targets)) if job.targets else study
        subject = _mazes(study) if job.analysis == "maze" else self._building(job, own, study)
        table, write = kind.run(subject, study)
        record = recording(job.source, map(study.get, kind.groups), job.parameters, self._sha256)
        with record, TemporaryDirectory(prefix="sightwalk-") as folder:
            for extension in job.formats:
                write(Path(folder, job.name + extension))
            files = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
        notes = _notes(subject) if isinstance(subject, Building) else []
        return Outcome(
            message=" ".join(filter(None, notes)), statistics=_statistics(table), files=files
        )

    def _opened(self, job: Assignment) -> Study:
        if self._key != (key := (job.source, job.digest)):
            self._key, self._study, self._built = None, Study(), None
            own = next(iter(job.files.values()), None)
            self._sha256 = fingerprint(job.source) if own is None else sha256(own)
            try:
                self._study = _open(job)
            except InputError as error:
                self._study = error
            self._key = key
        if isinstance(self._study, InputError):
            raise self._study
        return self._study

    def _building(self, job: Assignment, own: Study, study: Study) -> Building:
        before, wanted = own.get(ImportSettings), study.get(ImportSettings)
        if is_study(job.source) and (before.scale, before.up) != (wanted.scale, wanted.up):
            raise InputError("A study keeps its scale and up axis. Change them in the window.")
        if self._built is None or self._built[0] != (wanted, study.get(Edits)):
            self._built = (wanted, study.get(Edits)), building_of(study)
        building = self._built[1]
        check_places(building)
        if (storey := study.get(Scope).storey) is not None:
            building.elevation(storey)  # refuses a storey that is not there
        return building


def _notes(building: Building) -> list[str]:
    doubts = [f"Check: {doubt.text}" for doubt in building.doubts]
    return [*doubts, *building.notes, building.edits.remark]


def _open(job: Assignment) -> Study:
    with TemporaryDirectory(prefix="sightwalk-") as folder:
        paths = [Path(folder, name) for name in job.files]
        for path, data in zip(paths, job.files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        source = str(paths[0]) if paths else job.source
        if is_study(source):
            return open_study(source).study
        if job.analysis != "maze":
            return Study(scene=open_scene(source))
        return Study(source) if source == THE_TWELVE else Study(maze=open_maze(source))


def _mazes(study: Study) -> list[Maze]:
    if study.source == THE_TWELVE:
        return [open_maze(turns) for turns in TWELVE]
    if study.maze is None:
        raise InputError("This is a study of a building. Name a study of a maze.")
    return list(study.get(LabSettings).mazes_for(study.maze)) if study.source else [study.maze]


def _statistics(table: Table) -> dict[str, float]:
    if "attempt" in table:
        errors = zip(table["attempt"], table["error_percent"], strict=True)
        found = {f"error_percent_{int(attempt)}": float(error) for attempt, error in errors}
        return {"error_percent_mean": float(table["error_percent"].mean())} | found
    found = {"points": float(len(table["x"]))}
    for layer, column in table.items():
        if layer not in _PLACES and len(values := column[np.isfinite(column)].astype(float)):
            found |= {f"{layer}_{name}": float(of(values)) for name, of in _STATISTICS.items()}
    return found


def serve() -> None:
    """Answer each `Assignment` on standard input with fractions done, and then its `Outcome`."""
    answers, desk, due = os.fdopen(os.dup(1), "wb"), Desk(), 0.0
    os.dup2(2, 1)  # so that nothing that a library prints can garble an answer

    def send(answer: float | Outcome) -> None:
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except OSError:  # the batch was killed
            os._exit(1)

    def report(stage: str, fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            send(fraction)

    with watching(Watcher(report)), suppress(EOFError):
        while True:
            send(desk.perform(pickle.load(sys.stdin.buffer)))
