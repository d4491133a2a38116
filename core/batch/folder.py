"""A batch's folder: each run's outputs, the records that let it resume, and the summary."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.batch.inputs import identity, sha256
from sightwalk.core.batch.parameters import Parameters, shown
from sightwalk.core.batch.worker import Assignment, Outcome
from sightwalk.core.errors import InputError
from sightwalk.core.files import atomic_write, check_writable


@dataclass(frozen=True)
class BatchRun:
    file: str
    parameters: Parameters
    status: str = "waiting"
    """Or "ok" or "failed"."""
    message: str = ""
    seconds: float = np.nan
    statistics: dict[str, float] = field(default_factory=dict)
    outputs: tuple[Path, ...] = ()
    resumed: bool = False
    """Whether an earlier batch had done it."""


class Folder:
    def __init__(self, path: str | Path) -> None:
        self.summary = Path(path, "summary.csv")
        self._runs, self._records = Path(path, "runs"), Path(path, ".records")
        self._version = version("sightwalk")

    def holds(self, path: Path) -> bool:
        """Whether a batch writes there."""
        real, runs, summary = (Path(os.path.realpath(p)) for p in (path, self._runs, self.summary))
        return real == summary or runs in real.parents

    def prepare(self) -> None:
        try:
            if self.summary.exists() and not self._records.is_dir():
                raise InputError(f"{self.summary} is not a batch's. Choose another output folder.")
            for folder in (self._runs, self._records):
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make {self._runs}: {error.strerror}. Choose another output folder."
            ) from error
        check_writable(self.summary)

    def finished(self, job: Assignment) -> BatchRun | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(self._record(job).read_bytes())
            outputs = {self._runs / name: known for name, known in record["outputs"].items()}
            if (
                record["of"] == [self._version, job.digest]
                and all(job.name + extension in record["outputs"] for extension in job.formats)
                and all(sha256(path.read_bytes()) == known for path, known in outputs.items())
            ):
                facts = record["message"], record["seconds"], record["statistics"]
                return BatchRun(job.source, job.parameters, "ok", *facts, tuple(outputs), True)
        return None

    def keep(self, job: Assignment, outcome: Outcome) -> BatchRun:
        facts = {name: getattr(outcome, name) for name in ("message", "seconds", "statistics")}
        if outcome.failed:
            return BatchRun(job.source, job.parameters, "failed", **facts)
        outputs = {self._runs / Path(name).name: data for name, data in outcome.files.items()}
        hashes = {path.name: sha256(data) for path, data in outputs.items()}
        record = {"of": [self._version, job.digest], "outputs": hashes, **facts}
        # The record goes last: without it, the run is done again.
        for path, data in (outputs | {self._record(job): json.dumps(record).encode()}).items():
            with atomic_write(path) as stream:
                stream.write(data)
        return BatchRun(job.source, job.parameters, "ok", **facts, outputs=tuple(outputs))

    def _record(self, job: Assignment) -> Path:
        return self._records / f"{job.name}.json"


def run_name(
    analysis: str, source: str, fixed: Parameters, varied: Parameters, others: tuple[object, ...]
) -> str:
    """Readable, short enough for any disk, and the same whatever else is in the batch."""
    words = [Path(source).stem[:40], analysis, *(f"{n}={shown(v)}" for n, v in varied.items())]
    text = re.sub(r"[^\w.=+-]+", "-", "_".join(words)).lstrip(".=+-")
    key = repr((analysis, identity(source), sorted((fixed | varied).items()), others))
    return f"{text.encode()[:120].decode(errors='ignore')}_{sha256(key.encode())[:10]}"


def summary_of(runs: Sequence[BatchRun]) -> Table:
    table = {"file": _texts([run.file for run in runs])}
    for name in runs[0].parameters:
        table[name] = np.array([shown(run.parameters[name]) for run in runs])
    table["status"] = np.array([run.status for run in runs])
    table["message"] = _texts([run.message for run in runs])
    table["seconds"] = np.array([run.seconds for run in runs]).round(3)
    for name in dict.fromkeys(name for run in runs for name in run.statistics):
        table[name] = np.array([run.statistics.get(name, np.nan) for run in runs])
    table["outputs"] = _texts([" ".join(f"runs/{p.name}" for p in run.outputs) for run in runs])
    return table


def _texts(texts: list[str]) -> np.ndarray:
    return np.array([text.encode(errors="replace").decode() for text in texts], object)
