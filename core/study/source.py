"""The file that a study was made from. A study needs it only to reload it."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str = ""
    """A file's name, or words such as "sample:savoye" or "LRRLLR"."""
    path: str | None = None
    """From the study's folder, with forward slashes. None if the source is no file."""
    sha256: str = ""

    def seen_from(self, study: Path) -> str:
        """As `Study.source`."""
        return os.path.normpath(_folder(study) / self.path) if self.path else self.name


def is_file_source(source: str) -> bool:
    return bool(Path(source).suffix) and not source.lower().startswith(("sample:", "generate:"))


def fingerprint(source: str) -> str:
    """The SHA-256 of a source file, or "" if there is none to read."""
    with suppress(OSError, ValueError):
        if is_file_source(source) and Path(source).is_file():
            with Path(source).open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def source_record(source: str, sha256: str, study: Path) -> Source:
    if not is_file_source(source):
        return Source(source)
    file, folder = Path(os.path.realpath(source)), _folder(study)
    # No relative path leads to another Windows drive.
    path = Path(os.path.relpath(file, folder)) if file.anchor == folder.anchor else file
    return Source(Path(source).name, path.as_posix(), sha256 or fingerprint(source))


def _folder(study: Path) -> Path:
    return Path(os.path.realpath(study)).parent
