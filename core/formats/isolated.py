"""Run a reader in its own process, where it can neither stall the window nor crash it."""

import errno
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import astuple, fields
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sightwalk.core.errors import OWN_FAULTS, InputError, ProgramError, unexplained
from sightwalk.core.formats.model_files import AGAIN
from sightwalk.core.formats.scene import Caption, Part, Scene
from sightwalk.core.work import Watcher, checkpoint, set_threads, thread_count, watching

TIME_LIMIT = 600.0
_SHAPES = ("triangles", "lines")


def read_isolated(module: str, path: Path, seconds: float = TIME_LIMIT) -> Scene:
    """`module.parse(path)`, with its progress and its InputError passed on."""
    stage, fraction = "Reading the file", 0.0
    checkpoint(stage)
    with TemporaryDirectory(prefix="sightwalk-") as name:
        folder = Path(name)
        arguments = [module, str(path.absolute()), name, str(thread_count())]
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child:
            deadline = time.monotonic() + seconds
            try:
                while child.poll() is None:
                    with suppress(OSError, ValueError):  # not written yet, or being written
                        stage, fraction = json.loads((folder / "progress").read_bytes())
                    checkpoint(stage, fraction)
                    if time.monotonic() > deadline:
                        raise InputError(
                            f"Reading {path.name} took more than {seconds:g} s. "
                            "Export only the building, without furniture and planting."
                        )
                    time.sleep(0.02)
            finally:
                child.kill()
        if child.returncode:
            raise _failure(path, folder, child.returncode)
        return _load(folder)


def _failure(path: Path, folder: Path, status: int) -> Exception:
    if status == errno.ENOSPC:
        return InputError(
            f"Reading {path.name} needs room in {folder.parent}, and that disk is full. "
            "Free some space and try again."
        )
    for kind in InputError, ProgramError:
        if (told := folder / kind.__name__).exists():
            return kind(json.loads(told.read_bytes()))
    if not (folder / "progress").exists():
        return ProgramError(f"The reader could not start (exit status {status}).")
    return InputError(
        f"The reader stopped on {path.name}, which may be damaged or too large for this "
        "computer's memory. Export it again, with only the building."
    )


def _labels(record: Part | Scene, *left_out: str) -> dict[str, Any]:
    return {f.name: getattr(record, f.name) for f in fields(record) if f.name not in left_out}


def _save(scene: Scene, folder: Path) -> None:
    arrays: dict[str, Any] = {} if scene.floor is None else {"floor": scene.floor}
    for shape in _SHAPES:
        arrays[shape] = np.concatenate([getattr(part, shape) for part in (Part(""), *scene.parts)])
        arrays[f"{shape}_ends"] = np.cumsum(
            [len(getattr(p, shape)) for p in scene.parts], dtype=int
        )
    np.savez(folder / "shapes.npz", **arrays)
    whole = _labels(scene, "parts", "floor") | {"captions": list(map(astuple, scene.captions))}
    labels = [whole, *(_labels(part, *_SHAPES) for part in scene.parts)]
    (folder / "labels").write_text(json.dumps(labels, default=np.generic.item))


def _load(folder: Path) -> Scene:
    scene, *labels = json.loads((folder / "labels").read_bytes())
    with np.load(folder / "shapes.npz") as arrays:
        pieces = [np.split(arrays[shape], arrays[f"{shape}_ends"][:-1]) for shape in _SHAPES]
        floor = arrays.get("floor")
    parts = tuple(
        Part(triangles=triangles, lines=lines, **label)
        for label, triangles, lines in zip(labels, *pieces, strict=False)
    )
    scene = {name: _tupled(value) for name, value in scene.items()}
    scene["captions"] = tuple(Caption(*row) for row in scene["captions"])
    return Scene(**scene, parts=parts, floor=floor)


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def _parsed(module: str, path: Path, folder: Path) -> Scene:
    due = 0.0

    def report(stage: str, fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.05
            (folder / "progress").write_text(json.dumps([stage, fraction]))

    parse = import_module(module).parse
    (folder / "progress").touch()  # from here on, the file may be what stops the reader
    try:
        with watching(Watcher(report)):
            return parse(path)
    except (InputError, MemoryError, *OWN_FAULTS):
        raise
    except Exception as error:  # libraries meet a damaged file with any exception at all
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        raise unexplained(path.name, error, AGAIN) from error


def _serve(module: str, path: Path, folder: Path) -> int:
    """Leave the scene or an error in the folder, and return the exit status."""
    try:
        _save(_parsed(module, path, folder), folder)
    except InputError as error:
        (folder / InputError.__name__).write_text(json.dumps(str(error)))
    except MemoryError:
        pass  # as if the system had killed the reader
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            return errno.ENOSPC
        (folder / ProgramError.__name__).write_text(json.dumps(f"The reader failed: {error!r}"))
    else:
        return 0
    return 1


if __name__ == "__main__":
    # On Windows, a pending read of standard input blocks the loading of libraries.
    if os.name == "posix":
        threading.Thread(target=_end_with_parent, daemon=True).start()
    set_threads(int(sys.argv[4]))
    status = _serve(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    os._exit(status)  # freeing a large document object by object takes seconds
