"""What must hold on other people's computers, tried in real processes."""

import os
import subprocess
import sys

import pytest

from sightwalk.app.window import desktop
from sightwalk.core.errors import InputError
from sightwalk.core.files import atomic_write

WRITE = """
import sys
from sightwalk.core.files import atomic_write
with atomic_write(sys.argv[1]) as stream:
    stream.write(bytes(100_000))
    stream.flush()
    print(flush=True)
    sys.stdin.read()
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
KERNEL = """
from sightwalk.core.arrays import kernel
@kernel
def double(x):
    return 2 * x
print(double(21), sum(double.stats.cache_hits.values()))
"""
posix = pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
linux = pytest.mark.skipif(sys.platform != "linux", reason="others always have a display")


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        input="",
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **environment},
        timeout=120,
    )


def writer(path):
    child = subprocess.Popen(
        [sys.executable, "-c", WRITE, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert child.stdout.readline()
    return child


def test_killed_writers_keep_the_old_file_and_leave_one_draft_at_most(tmp_path):
    (path := tmp_path / "plan é 図.csv").write_bytes(b"old")
    for _ in range(3):
        with writer(path) as child:
            child.kill()
        assert path.read_bytes() == b"old"
        assert len(list(tmp_path.iterdir())) == 2
    with atomic_write(path) as stream:
        stream.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


def test_drafts_of_other_files_are_removed_only_when_old(tmp_path):
    with writer(tmp_path / "killed") as child:
        child.kill()
    os.utime(next(tmp_path.iterdir()), (1e9, 1e9))
    with writer(tmp_path / "busy") as child, atomic_write(tmp_path / "mine"):
        pass
    assert child.returncode == 0
    assert {each.name for each in tmp_path.iterdir()} == {"busy", "mine"}


@posix
def test_a_full_disk_keeps_the_old_file(tmp_path):
    (path := tmp_path / "map.csv").write_bytes(b"old")
    assert "InputError: Cannot write" in python("-c", FULL_DISK + WRITE, path).stderr
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@posix
def test_kernels_run_on_a_full_disk_and_are_cached_once_there_is_room(tmp_path):
    (script := tmp_path / "script.py").write_text(KERNEL)
    run = f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')"
    printed = [python("-c", limit + run).stdout for limit in (FULL_DISK, "", "")]
    assert printed == ["42 0\n", "42 0\n", "42 1\n"]


def test_kernels_run_with_nowhere_to_cache_them():
    assert python("-c", KERNEL).stdout == "42 0\n"


def test_commands_load_no_qt_and_write_utf8_to_a_pipe():
    code = """
import sys
from sightwalk.app.cli import main
for name in main.list_commands(None):
    main.get_command(None, name)
print([name for name in sys.modules if name.startswith(("PySide", "pyqtgraph"))])
main(["info", "дом 図.obj"])
"""
    done = python("-c", code, PYTHONIOENCODING="cp1252")
    assert done.stdout == "[]\n"
    assert "дом 図.obj" in done.stderr


@linux
def test_the_window_says_that_there_is_no_display():
    done = python("-m", "sightwalk.app", QT_QPA_PLATFORM="xcb", DISPLAY="", WAYLAND_DISPLAY="")
    assert done.returncode == 1
    assert "no display" in done.stderr


@linux
def test_missing_libraries_give_the_line_that_installs_them(monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    with pytest.raises(InputError, match=r"sudo \S+ (install|-S) .*xkbcommon"):
        desktop.start_qt()


def test_a_cache_that_names_a_class_of_another_version_is_compiled_again(tmp_path):
    program = """
from typing import NamedTuple
from sightwalk.core.arrays import kernel
class {0}(NamedTuple):
    x: float
@kernel
def double(pair):
    return 2 * pair.x
"""
    for name in ("Before", "Renamed"):
        (tmp_path / "own.py").write_text(program.format(name))
        call = f"import own; print(own.double(own.{name}(2.0)))"
        done = subprocess.run([sys.executable, "-c", call], cwd=tmp_path, capture_output=True)
        assert done.stdout.strip() == b"4.0", done.stderr
