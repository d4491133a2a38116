"""Worker processes on this machine. A file that kills one costs only the run in hand."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from sightwalk.core.batch.worker import Assignment, Outcome

_SERVE = "from sightwalk.core.batch.worker import serve; serve()"
_ONE_THREAD = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"
DIED = Outcome(
    True,
    "The worker stopped during this run, so the file may be damaged or too large for the memory. "
    "Run it again with fewer threads, or export only the building.",
)
FAULTY = Outcome(
    True,
    "The worker could not start, or was ended from outside. The file is not the cause. "
    "Run the batch again and, if this recurs, install Sightwalk again.",
)


class Process:
    """A fresh interpreter on every system, so a script that starts a batch needs no guard."""

    cores: int | None = None
    """None, since it shares this machine's cores."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def perform(self, job: Assignment) -> Outcome:
        with self._lock:
            if self._closed:
                return DIED
            child = self._child = self._child or _start()
        assert child.stdin and child.stdout
        try:
            pickle.dump(job, child.stdin)
            child.stdin.flush()
            while not isinstance(answer := pickle.load(child.stdout), Outcome):
                self.fraction = answer
            return answer
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                child.wait(5)
            # A worker answers every exception of a run, so status 1 comes from before the run.
            outcome = FAULTY if child.returncode == 1 else DIED
            self._end()
            return outcome
        finally:
            self.fraction = 0.0

    def close(self) -> None:
        self._closed = True
        self._end()

    def _end(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def _start() -> subprocess.Popen[bytes]:
    path = os.pathsep.join(filter(None, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **dict.fromkeys(_ONE_THREAD, "1"), "PYTHONPATH": path},
        start_new_session=True,  # Ctrl+C is for the batch, which then ends its workers
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
