"""Several exports that succeed or fail as one."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from sightwalk.core.errors import InputError
from sightwalk.core.files import check_writable, drafts_folder

Writer = Callable[[Path], object]


def write_together(exports: Iterable[tuple[Path, Writer]]) -> None:
    """Each is drafted in a hidden folder beside its place, and moved there once all are whole."""
    moves: list[tuple[Path, Path]] = []
    with ExitStack() as folders:
        try:
            for path, write in exports:
                folder = folders.enter_context(drafts_folder(path))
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
