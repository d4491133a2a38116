import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.work import Cancelled, Watcher, watching

READER = """
import os, time
from sightwalk.core.work import checkpoint

def parse(path):
    if path.name == "crash":
        os._exit(3)
    checkpoint("Halfway", 0.5)
    time.sleep(100)
"""


@pytest.fixture(autouse=True)
def reader(tmp_path, monkeypatch):
    (tmp_path / "stuck_reader.py").write_text(READER)
    monkeypatch.syspath_prepend(tmp_path)


def test_progress_is_heard_and_a_stuck_reader_can_be_cancelled(tmp_path):
    watcher = Watcher(lambda *progress: progress == ("Halfway", 0.5) and watcher.cancel.set())
    with watching(watcher), pytest.raises(Cancelled):
        read_isolated("stuck_reader", tmp_path / "model")


def test_a_crash_and_the_time_limit_are_explained(tmp_path):
    with pytest.raises(InputError, match="reader stopped on crash"):
        read_isolated("stuck_reader", tmp_path / "crash")
    with pytest.raises(InputError, match="took more than"):
        read_isolated("stuck_reader", tmp_path / "model", seconds=0.1)
