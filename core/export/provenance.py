"""What an export says of its making: the version, the input's hash, the settings and the seed."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import resources
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from sightwalk.core.building.doubt import Doubt
from sightwalk.core.files import atomic_write, check_writable
from sightwalk.core.study.source import fingerprint, is_file_source

if TYPE_CHECKING:
    from sightwalk.core.building import Building
    from sightwalk.core.study.state import Study

CAUTION = "#b4451f"
"""The colour in which a picture says that its design is edited, or its reading in doubt."""
_record: ContextVar[dict[str, Any] | None] = ContextVar("provenance", default=None)


@contextmanager
def recording(
    source: str | Path = "",
    groups: Iterable[Any] = (),
    options: Mapping[str, Any] | None = None,
    sha256: str = "",
    seed: int | None = None,
) -> Iterator[None]:
    """Exports within the block name this source, these groups of settings and other `options`.

    `sha256` is the source's when it was read, if that is known. A path among the options is
    recorded as its file's name and hash. An inner block adds to an outer one.
    """
    record, groups = provenance(), list(groups)
    if source:
        record["input"] = _input(str(source), sha256)
    _add_settings(record, groups)
    record["options"] |= _plain(dict(options or {}))
    seeds = seed, *(getattr(each, "seed", None) for each in groups), record["seed"]
    record["seed"] = next((each for each in seeds if each is not None), None)
    token = _record.set(record)
    try:
        yield
    finally:
        _record.reset(token)


def provenance(building: "Building | None" = None) -> dict[str, Any]:
    """The record in force, ready for JSON. A `building` fills in what no `recording` has said."""
    empty: dict[str, Any] = {
        "program": "Sightwalk",
        "version": version("sightwalk"),
        "input": None,
        "doubts": [],
    }
    record = _plain(_record.get() or {**empty, "settings": {}, "options": {}, "seed": None})
    if building is not None:
        _add_settings(record, [building.settings, building.edits, *building.known_doubts])
        if record["input"] is None:
            digest = hashlib.sha256()
            for part in building.scene.parts:
                digest.update(part.triangles.tobytes() + part.lines.tobytes())
            record["input"] = {
                "name": building.name,
                "sha256": digest.hexdigest(),
                "of": "geometry",
            }
    return record


def groups_of(study: "Study") -> list[Any]:
    """The study's settings, defaults too, without the data that it keeps."""
    from sightwalk.core.study.groups import saved_groups

    groups = saved_groups()
    lab, shared = ("experiment", "agent", "lab"), ("memory", "walking", "map_style")
    data = ("options", "observations", "zones", "comparisons", "report")
    names = (*lab, *shared) if study.maze else [n for n in groups if n not in (*lab, *data)]
    return [study.get(groups[name]) for name in names]


def beside(path: str | Path) -> Path:
    """Where the record goes for a format that cannot hold it."""
    return Path(f"{path}.json")


def write_beside(path: str | Path, building: "Building | None" = None) -> None:
    with atomic_write(beside(path)) as stream:
        stream.write(json.dumps(provenance(building), indent=2).encode() + b"\n")


@contextmanager
def write_with_record(path: str | Path, building: "Building | None" = None) -> Iterator[BinaryIO]:
    """As `atomic_write`, with the record beside the file. A failure leaves neither."""
    check_writable(beside(path))
    with atomic_write(path) as stream:
        yield stream
        stream.flush()  # a full disk shows here, before the record is replaced
        write_beside(path, building)


def _input(source: str, sha256: str = "") -> dict[str, str | None]:
    if is_file_source(source) or Path(source).name != source:
        return {"name": Path(source).name, "sha256": sha256 or fingerprint(source) or None}
    if source.lower().startswith("sample:"):
        file = resources.files("sightwalk.assets") / f"{source.lower().partition(':')[2]}.obj"
        return {"name": source, "sha256": fingerprint(str(file)) or None}
    return {"name": source, "sha256": hashlib.sha256(source.encode()).hexdigest(), "of": "name"}


def _add_settings(record: dict[str, Any], groups: Iterable[Any]) -> None:
    from sightwalk.core.study.groups import name_of

    for each in groups:
        if isinstance(each, Doubt):
            record["doubts"] = [*dict.fromkeys([*record["doubts"], each.text])]
            continue
        name = name_of(type(each))
        told = _plain(getattr(each, "record", each))  # bulky data gives a summary
        record["settings"][name] = record["settings"].get(name, {}) | told
        if name == "edits":
            record["edited"] = each.remark or None


def _plain(value: Any) -> Any:
    def convert(other: Any) -> Any:
        return _input(str(other)) if isinstance(other, PurePath) else other.tolist()

    return json.loads(json.dumps(msgspec.to_builtins(value, enc_hook=convert)), parse_constant=str)
