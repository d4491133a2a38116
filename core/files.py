"""Reading and writing files, with failures that users can act on. No output replaces an input."""

import os
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from sightwalk.core.errors import InputError

_PROCESS = secrets.token_hex(4)
_ABANDONED_AFTER = 24 * 3600

_Inputs = dict[object, dict[Path, str | None]]
"""Under each of a file's `_keys`: its paths, each with the extension that may replace it."""
_process_inputs: _Inputs = {}
_inputs: ContextVar[_Inputs] = ContextVar("inputs", default=_process_inputs)


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error
    protect(path)
    return data


def protect(path: str | Path, revisable: bool = False) -> None:
    """From now on no output replaces this input, by any spelling of its path.

    A `revisable` one, such as a study, may be saved again as a file of its own kind.
    """
    with suppress(ValueError):  # no file can have that name
        real, kind = Path(os.path.realpath(path)), Path(path).suffix.lower() if revisable else None
        for key in _keys(real):
            _inputs.get().setdefault(key, {})[real] = kind


@contextmanager
def own_inputs() -> Iterator[None]:
    """Within the block only its own inputs are protected, and they are forgotten after it."""
    token = _inputs.set({})
    try:
        yield
    finally:
        _inputs.reset(token)


def same_file(one: str | Path, other: str | Path) -> bool:
    """Whether two paths lead to one file, or would once it was written."""
    with suppress(OSError):
        return Path(one).samefile(other)
    first, second = (os.path.realpath(each) for each in (one, other))
    ignores_case = sys.platform in ("win32", "darwin")
    return first.lower() == second.lower() if ignores_case else first == second


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"Cannot read {path}: {error.strerror}. Check the file's name and its permissions."
    )


def check_apart(outputs: Iterable[Path], inputs: Iterable[str | Path] = ()) -> None:
    """Refuse outputs that would replace each other, these `inputs` or any that are protected."""
    earlier: list[Path] = []
    inputs = list(inputs)
    for path in outputs:
        for taken in (*inputs, *_protected(path)):
            if same_file(path, taken):
                raise InputError(
                    f"Cannot write {path}: the input {Path(taken).name} would be overwritten. "
                    "Choose another name."
                )
        if any(same_file(path, other) for other in earlier):
            raise InputError(f"{path} is named twice. Give each output a file of its own.")
        earlier.append(path)


def check_writable(path: Path) -> None:
    """Raise InputError if `atomic_write` is sure to fail, or would replace what it should not."""
    check_apart([path])
    target = Path(os.path.realpath(path))
    if not os.access(target.parent, os.F_OK) or not target.parent.is_dir():
        problem = f"the folder {path.parent} does not exist. Create it or choose another"
    elif not os.access(target.parent, os.W_OK):
        problem = "its folder is read-only. Choose another folder"
    elif os.access(target, os.F_OK) and not (target.is_file() and os.access(target, os.W_OK)):
        problem = "a folder or a read-only file has that name. Choose another name"
    else:
        return
    raise InputError(f"Cannot write {path}: {problem}.")


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """A binary stream whose contents replace `path` only if the block ends without an error."""
    check_apart([Path(path)])
    target = Path(os.path.realpath(path))
    draft = _new_draft(target, ".tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose another name or folder, "
            "or close the file if another program has it open."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def drafts_folder(path: Path) -> Iterator[Path]:
    """A hidden folder beside `path`, for its draft and the files that go with it."""
    folder = _new_draft(path, ".drafts")
    # Not `tempfile`'s: on Windows a file made there is its owner's alone, wherever it is moved.
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _keys(real: Path) -> list[object]:
    """What other spellings share. The name outlasts a program that saves by replacing the file."""
    keys: list[object] = [str(real).lower()]
    with suppress(OSError):
        keys.append(real.stat().st_ino)
    return keys


def _protected(path: Path) -> list[Path]:
    """The inputs that may be the file at `path`."""
    return [
        known
        for key in _keys(Path(os.path.realpath(path)))
        for known, kind in _inputs.get().get(key, {}).copy().items()
        if os.path.lexists(known) and kind != path.suffix.lower()
    ]


def _new_draft(path: Path, suffix: str) -> Path:
    """Also removes what killed processes left: their drafts of this file, and old drafts of any."""
    prefix = f".sightwalk-{zlib.crc32(os.fsencode(path.name)):08x}-"
    with suppress(OSError):
        for draft in path.parent.glob(".sightwalk-*"):
            with suppress(OSError):
                is_replaced = draft.name.startswith(prefix) and _PROCESS not in draft.name
                if is_replaced or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    if draft.suffix == ".drafts":
                        shutil.rmtree(draft)
                    elif draft.suffix == ".tmp":
                        draft.unlink()
    return path.with_name(f"{prefix}{_PROCESS}-{secrets.token_hex(4)}{suffix}")
