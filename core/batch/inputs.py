"""Which files a batch reads: those that users name, and those that readers find beside them."""

import glob
import hashlib
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from sightwalk.core.errors import InputError
from sightwalk.core.files import own_inputs, read_bytes
from sightwalk.core.formats import READERS, companions
from sightwalk.core.formats.geojson import is_other_json
from sightwalk.core.maze import MAZE_EXTENSIONS
from sightwalk.core.study.file import is_study
from sightwalk.core.study.source import is_file_source

THE_TWELVE = "the twelve mazes"
_YAML = ".yaml", ".yml"


def find_sources(
    given: Iterable[str | Path], mazes: bool, is_result: Callable[[Path], bool]
) -> list[str]:
    """Each once, in order. A missing file stays in the list, to fail as a run."""
    extensions = MAZE_EXTENSIONS if mazes else (*READERS, ".maze")
    sources: dict[str, str] = {}
    for text in map(os.path.expanduser, map(str, given)):
        found = [text]
        is_folder = os.path.isdir(text)  # noqa: PTH112 (pathlib raises on a name that is too long)
        if is_folder or (re.search(r"[*?[]", text) and not os.path.lexists(text)):
            pattern = str(Path(glob.escape(text), "*")) if is_folder else text
            paths = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
            paths = [
                path
                for path in paths
                if (path.suffix.lower() in extensions or is_study(path))
                and not (path.is_dir() or is_result(path) or is_other_json(path))
            ]
            descriptions = [path for path in paths if path.suffix.lower() in _YAML]
            pictures = {each for path in descriptions for each in companions(path).values()}
            if not (found := [str(path) for path in paths if path not in pictures]):
                raise InputError(
                    f"Found no {'maze' if mazes else 'model'} in {text}. Check the name, or "
                    'search the folders within, as in "plans/**/*.dxf".'
                )
        elif is_result(Path(text)):
            raise InputError(f"The batch could overwrite {text}. Choose another output folder.")
        for source in found:
            sources.setdefault(identity(source), source)
    return list(sources.values())


def identity(source: str) -> str:
    return os.path.realpath(source) if _is_file(source) else source


@own_inputs()  # a study or a maze that is only copied may still be saved again
def contents(source: str) -> dict[str, bytes]:
    """The source and then its companions, by their paths from a folder that holds them all."""
    if not _is_file(source):
        return {}
    model = Path(source).absolute()
    read = {model.name: read_bytes(Path(source))}
    for name, path in companions(model).items():
        with suppress(InputError):  # the reader says whether it matters
            read[name] = read_bytes(path)
    places = {Path(os.path.normpath(model.parent / name)): data for name, data in read.items()}
    root = os.path.commonpath([path.parent for path in places])
    return {path.relative_to(root).as_posix(): data for path, data in places.items()}


def digest(source: str) -> str:
    """Changes with anything that is read for the source. Empty if it cannot be read."""
    try:
        hashes = [(name, sha256(data)) for name, data in contents(source).items()]
    except InputError:
        return ""
    return sha256(repr((identity(source), hashes)).encode())


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _is_file(source: str) -> bool:
    return is_file_source(source) or os.path.isfile(source)  # noqa: PTH113
