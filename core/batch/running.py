"""Plans a batch, deals its runs to workers and gathers what they give."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from sightwalk.core.arrays import Table
from sightwalk.core.batch.cluster import Remote, cluster_workers
from sightwalk.core.batch.folder import BatchRun, Folder, run_name, summary_of
from sightwalk.core.batch.inputs import THE_TWELVE, digest, find_sources
from sightwalk.core.batch.kinds import kind_of, plugins
from sightwalk.core.batch.parameters import check_count, grid_of
from sightwalk.core.batch.processes import Process
from sightwalk.core.batch.worker import Assignment, Outcome
from sightwalk.core.building.interpretation.roles import ROLE_NAMES
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_table
from sightwalk.core.files import own_inputs
from sightwalk.core.formats import protect_model
from sightwalk.core.isovist.target_sight import TARGET_MEASURES
from sightwalk.core.isovist.targets import targets_of
from sightwalk.core.work import checkpoint, thread_count

Worker = Process | Remote
_SUMMARY_SECONDS = 5


@dataclass(frozen=True)
class Batch:
    runs: list[BatchRun]
    summary: Path

    @property
    def failed(self) -> list[BatchRun]:
        return [run for run in self.runs if run.status == "failed"]

    def table(self) -> Table:
        return summary_of(self.runs)


def run_batch(
    analysis: str,
    sources: str | Path | Iterable[str | Path],
    output: str | Path,
    *,
    settings: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | Iterable[tuple[str, Any]] = (),
    roles: Iterable[tuple[str, str]] = (),
    targets: Iterable[Any] | Mapping[str, Any] = (),
    formats: Iterable[str] = ("csv",),
    scheduler: str | None = None,
    again: bool = False,
    on_run: Callable[[BatchRun], object] = lambda run: None,
) -> Batch:
    """Run an analysis on each source with each combination of `vary`, into the folder `output`.

    Runs that the folder already holds are skipped, unless they are wanted `again`. A bad file
    gives a failed run, and a bad request an InputError before any work. `targets` are as for
    `map_of`, and replace a study's.

    >>> runs = sw.run_batch("walk", "house.obj", "out", settings={"steps": 9}).runs
    """
    kind, folder, mazes = kind_of(analysis), Folder(output), analysis == "maze"
    axes = vary.items() if isinstance(vary, Mapping) else vary
    fixed, grid = grid_of(analysis, settings or {}, axes)
    extensions = _extensions(formats, kind.extensions)
    rules = tuple((pattern, role) for pattern, role in roles)
    if any(role not in ROLE_NAMES for _, role in rules):
        raise InputError(f"A role must be one of {', '.join(ROLE_NAMES)}.")
    marked = targets_of(targets).targets
    layers = {(fixed | varied).get("layer") for varied in grid}
    if marked and layers.isdisjoint(TARGET_MEASURES):
        raise InputError("Targets make no difference here. Map the layer target_seen.")
    given = [sources] if isinstance(sources, str | Path) else sources
    if not (found := find_sources(given, mazes, folder.holds) or [THE_TWELVE] * mazes):
        raise InputError("A batch needs models. Name files, folders or patterns such as *.dxf.")
    check_count(len(found) * len(grid))
    with own_inputs(), _workers(scheduler) as workers:
        for source in found:
            protect_model(source)
        folder.prepare()
        jobs: list[Assignment] = []
        runs: dict[str, BatchRun] = {}
        for index, source in enumerate(found):
            checkpoint("Checking the files", index / len(found))
            content = digest(source)
            for varied in grid:
                name = run_name(analysis, source, fixed, varied, (*rules, *marked))
                job = Assignment(
                    analysis, source, content, varied | fixed, name, extensions, rules, marked
                )
                earlier = None if again else folder.finished(job)
                runs[name] = earlier or BatchRun(source, job.parameters)
                jobs += [] if earlier else [job]
        due = 0.0
        try:
            with closing(_performed(jobs, workers, len(runs))) as outcomes:
                for job, outcome in outcomes:
                    runs[job.name] = folder.keep(job, outcome)
                    if time.monotonic() > due:
                        with suppress(InputError):  # a spreadsheet may have it open for now
                            export_table(folder.summary, summary_of([*runs.values()]))
                        due = time.monotonic() + _SUMMARY_SECONDS
                    on_run(runs[job.name])
        finally:
            export_table(folder.summary, summary_of([*runs.values()]))
    return Batch([*runs.values()], folder.summary)


def _extensions(formats: Iterable[str], known: Sequence[str]) -> tuple[str, ...]:
    text = formats if isinstance(formats, str) else ",".join(formats)
    extensions = ["." + each.lstrip(".") for each in text.lower().replace(",", " ").split()]
    for each in extensions:
        if each not in known:
            names = ", ".join(extension[1:] for extension in known)
            raise InputError(f"This analysis cannot write {each[1:]}. Choose from: {names}.")
    return tuple(dict.fromkeys(extensions))


@contextmanager
def _workers(scheduler: str | None) -> Iterator[Sequence[Worker]]:
    if scheduler is None:
        yield [Process() for _ in range(thread_count())]  # each starts with its first job
    else:
        with cluster_workers(scheduler) as workers:
            yield workers


def _shares(jobs: list[Assignment], workers: Sequence[Worker]) -> deque[deque[Assignment]]:
    """A file's runs stay with one worker, unless that would leave a cluster's machines idle."""
    files = [list(group) for _, group in groupby(jobs, lambda job: job.source)]
    ways = -(-len(workers) // len(files)) if files and workers[0].cores else 1
    shares = (
        deque(own[len(own) * part // ways : len(own) * (part + 1) // ways])
        for own in files
        for part in range(ways)
    )
    return deque(filter(None, shares))


def _performed(
    jobs: list[Assignment], workers: Sequence[Worker], total: int
) -> Generator[tuple[Assignment, Outcome], None, None]:
    shares, done = _shares(jobs, workers), total - len(jobs)
    idle: dict[Worker, deque[Assignment]] = {worker: deque() for worker in workers}
    busy: dict[Future[Outcome], tuple[Worker, Assignment, deque[Assignment]]] = {}
    with ThreadPoolExecutor(len(workers)) as pool, ExitStack() as ending:
        for worker in workers:
            ending.callback(worker.close)
        while done < total:
            for worker in idle:
                idle[worker] = idle[worker] or (shares.popleft() if shares else deque())
            ready = [(worker, share) for worker, share in idle.items() if share]
            idle = {}
            # Workers that have run out of files leave their cores to the others' next runs.
            free = thread_count() - sum(job.threads for _, job, _ in busy.values())
            for index, (worker, share) in enumerate(ready):
                threads = worker.cores or max((free + index) // len(ready), 1)
                job = replace(share.popleft(), threads=threads, plugins=plugins())
                busy[pool.submit(worker.perform, job)] = worker, job, share
            under_way = sum(worker.fraction for worker in workers)
            checkpoint(f"{done:,} of {total:,} runs", (done + under_way) / total)
            for future in wait(busy, 0.1, FIRST_COMPLETED).done:
                worker, job, idle[worker] = busy.pop(future)
                done += 1
                yield job, future.result()
