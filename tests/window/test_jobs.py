import threading
import time

import pytest

from sightwalk.app.window.derived import Derived
from sightwalk.app.window.jobs import JobRunner
from sightwalk.app.window.workspace import Watched
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint


@pytest.fixture
def jobs(tidy):
    runner = JobRunner()
    yield runner
    runner.close()
    runner.join()


def endless():
    while True:
        checkpoint("Waiting", 0.5)
        time.sleep(0.001)


def test_the_newest_request_replaces_the_older(jobs, qtbot):
    heard = []
    jobs.submit("slot", endless, heard.append)
    qtbot.waitUntil(lambda: jobs.active()[0].progress == ("Waiting", 0.5))
    jobs.submit("slot", lambda: "second", heard.append)
    jobs.submit("slot", threading.current_thread, heard.append)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert len(heard) == 1
    assert heard[0] not in ("second", threading.main_thread())


def test_a_stream_of_requests_delivers_the_first_and_the_last(jobs, qtbot):
    heard = []
    for frame in range(5):
        jobs.submit("slot", lambda frame=frame: frame, heard.append, let_finish=True)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert heard == [0, 4]


def test_an_error_becomes_a_message(jobs, qtbot):
    def refuse():
        raise InputError("No floor.")

    heard = []
    with qtbot.waitSignal(jobs.failed) as failure:
        jobs.submit("slot", refuse, heard.append, abandoned=lambda: heard.append("abandoned"))
    assert failure.args == ["No floor."]
    assert heard == ["abandoned"]


def test_a_result_is_never_shown_for_another_subject(jobs, qtbot):
    inputs = Watched((2, 3), jobs)
    power = Derived(jobs, "power", lambda: inputs.value, pow, [inputs.changed])
    qtbot.waitUntil(lambda: power.value == 8)
    inputs.set((2, 4))
    assert (power.value, power.is_current) == (8, False)
    inputs.set((3, 2))
    assert power.value is None
    qtbot.waitUntil(lambda: power.value == 9)
    inputs.set((2, 3))
    assert (power.value, power.is_current) == (8, True)
