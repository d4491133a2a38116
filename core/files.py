"""Reading and writing files, with failures that users can act on."""

import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sightwalk.core.errors import InputError

_PROCESS = secrets.token_hex(4)
_ABANDONED_AFTER = 24 * 3600


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"Cannot read {path}: {error.strerror}. Check the file's name and its permissions."
    )


def check_writable(path: Path) -> None:
    """Raise InputError if `atomic_write` is sure to fail, or would replace what it should not."""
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
    target = Path(os.path.realpath(path))
    prefix = f".sightwalk-{zlib.crc32(os.fsencode(target.name)):08x}-"
    _remove_abandoned(target.parent, prefix)
    draft = target.parent / f"{prefix}{_PROCESS}-{secrets.token_hex(4)}.tmp"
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


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Remove what killed processes left: their drafts of this file, and old drafts of any."""
    with suppress(OSError):
        for draft in folder.glob(".sightwalk-*.tmp"):
            with suppress(OSError):
                is_replaced = draft.name.startswith(prefix) and _PROCESS not in draft.name
                if is_replaced or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    draft.unlink()
