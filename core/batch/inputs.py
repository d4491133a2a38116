"""Which files a batch reads: those that users name, and those that readers find beside them."""

import glob
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import yaml

from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats import READERS
from sightwalk.core.maze import MAZE_EXTENSIONS
from sightwalk.core.study.file import is_study
from sightwalk.core.study.source import is_file_source

THE_TWELVE = "the twelve mazes"
_YAML = ".yaml", ".yml"
_PICTURES = ".png", ".jpg", ".jpeg", ".pgm"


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
                and not (path.is_dir() or is_result(path))
            ]
            pictures = {each for p in paths if p.suffix.lower() in _YAML for each in _beside(p)}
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


def contents(source: str) -> dict[str, bytes]:
    """The source and then its companions, by their paths from a folder that holds them all."""
    if not _is_file(source):
        return {}
    first = read_bytes(Path(source))
    paths = [Path(os.path.normpath(p.absolute())) for p in (Path(source), *_beside(Path(source)))]
    paths = [path for path in paths if path.anchor == paths[0].anchor]
    root = os.path.commonpath([path.parent for path in paths])
    files = {paths[0].relative_to(root).as_posix(): first}
    for path in paths[1:]:
        with suppress(InputError):  # the reader says whether it matters
            files[path.relative_to(root).as_posix()] = read_bytes(path)
    return files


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


def _beside(path: Path) -> list[Path]:
    suffix, names = path.suffix.lower(), []
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError):
        if suffix in _PICTURES:
            names = [each.name for each in path.parent.iterdir() if each.suffix.lower() in _YAML]
        elif suffix in _YAML:
            names = [str(yaml.safe_load(path.read_bytes())["image"])]
        elif suffix == ".gltf":
            uris = [each.get("uri", "data:") for each in json.loads(path.read_bytes())["buffers"]]
            names = [unquote(uri) for uri in uris if not uri.startswith("data:")]
        elif suffix == ".obj":
            names = [each.name for each in path.parent.glob("*.[mM][tT][lL]")]
            for line in map(os.fsdecode, re.findall(rb"mtllib[ \t]+(.*)", path.read_bytes())):
                names += [line.strip().strip('"'), *line.split()]
    named = [Path(name.replace("\\", "/")) for name in names]
    places = {path.parent / each for name in named for each in (name, name.name)}
    return sorted(filter(os.path.isfile, places))
