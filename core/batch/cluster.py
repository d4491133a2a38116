"""Workers on a Dask cluster. Inputs and outputs travel with each run, so no disk is shared."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from sightwalk.core.batch.inputs import contents
from sightwalk.core.batch.processes import Process
from sightwalk.core.batch.worker import Assignment, Outcome
from sightwalk.core.errors import InputError

CONNECT_SECONDS = 10.0
WAIT_SECONDS = 60.0
_IDLE_SECONDS = 60.0
_kept: dict[str, tuple[Process, threading.Timer]] = {}
"""On a Dask worker: the processes that are between runs, which end if their batch is killed."""


class Remote:
    """One Dask worker. It runs jobs in a `Process`, so that a bad file cannot kill it."""

    fraction = 0.0

    def __init__(self, client: Any, address: str, cores: int) -> None:
        self._client, self._token = client, secrets.token_hex(8)
        self._where = {"workers": [address], "allow_other_workers": True, "pure": False}
        self._sent: tuple[str, Any] | None = None
        self.cores: int | None = cores

    def perform(self, job: Assignment) -> Outcome:
        try:
            if self._sent is None or self._sent[0] != job.digest:
                self._sent = job.digest, self._client.scatter([contents(job.source)], hash=False)[0]
            task = self._client.submit(_perform, self._token, job, self._sent[1], **self._where)
            outcome: Outcome = task.result()
            return outcome
        except InputError as error:
            return Outcome(True, str(error))
        except Exception as error:  # Dask passes on whatever befell a worker or a connection
            self._sent = None
            if self._client.status != "running":
                raise InputError(
                    "The Dask scheduler was lost. Start it, and run the batch again to resume."
                ) from error
            return Outcome(True, f"The cluster lost this run ({error!r}). Run the batch again.")

    def close(self) -> None:
        with suppress(Exception):  # out of reach, the process ends when it has been idle
            self._client.run(_dismiss, self._token, callback_timeout=CONNECT_SECONDS)


@contextmanager
def cluster_workers(address: str) -> Iterator[list[Remote]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask. Run: pip install "sightwalk[dask]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check that it is running, and "
            "that the address reads like tcp://HOST:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler at {address} has no workers. Start one.") from None
        ours = version("sightwalk")
        for worker, theirs in client.run(version, "sightwalk", on_error="return").items():
            if theirs != ours:
                raise InputError(f"The worker {worker} lacks Sightwalk {ours}. Install it there.")
        yield [Remote(client, worker, cores) for worker, cores in client.nthreads().items()]


def _perform(token: str, job: Assignment, files: dict[str, bytes]) -> Outcome:
    process = _take(token) or Process()
    outcome = process.perform(replace(job, files=files))
    timer = threading.Timer(_IDLE_SECONDS, _dismiss, [token])
    timer.daemon = True
    _kept[token] = process, timer
    timer.start()
    return outcome


def _take(token: str) -> Process | None:
    if not (kept := _kept.pop(token, None)):
        return None
    kept[1].cancel()
    return kept[0]


def _dismiss(token: str) -> None:
    if process := _take(token):
        process.close()
