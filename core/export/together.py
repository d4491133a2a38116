"""Several exports that succeed or fail as one."""

import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sightwalk.core.errors import InputError
from sightwalk.core.files import check_writable

Writer = Callable[[Path], object]
_DAY = 24 * 3600


def write_together(exports: Iterable[tuple[Path, Writer]]) -> None:
    """Each is drafted in a hidden folder beside its place, and moved there once all are whole."""
    moves: list[tuple[Path, Path]] = []
    with ExitStack() as folders:
        try:
            for path, write in exports:
                _remove_abandoned(path.parent)
                drafts = TemporaryDirectory(".drafts", ".sightwalk-", path.parent)
                folder = Path(folders.enter_context(drafts))
                try:
                    write(folder / path.name)
                except InputError as error:
                    raise InputError(str(error).replace(str(folder), str(path.parent))) from error
                moves += [(draft, path.with_name(draft.name)) for draft in folder.iterdir()]
            for _, path in moves:
                check_writable(path)
            for draft, path in moves:
                if path.exists():
                    shutil.copymode(path, draft)
                shutil.move(draft, os.path.realpath(path)) if path.is_symlink() else draft.replace(
                    path
                )
        except OSError as error:
            raise InputError(
                f"Cannot write {path}: {error.strerror or error}. Choose another name or folder."
            ) from error


def _remove_abandoned(folder: Path) -> None:
    """A process that is killed leaves its drafts."""
    for drafts in folder.glob(".sightwalk-*.drafts"):
        with suppress(OSError):
            if time.time() - drafts.stat().st_mtime > _DAY:
                shutil.rmtree(drafts)
