"""The `.sightwalk` file. docs/exporting.md gives its format, which later releases must open."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from sightwalk.core.analyses import ANALYSES
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.errors import InputError
from sightwalk.core.files import atomic_write, protect, unreadable
from sightwalk.core.formats import protect_model
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.isovist.visibility import GRAPH_ERRORS
from sightwalk.core.maze import Maze
from sightwalk.core.maze.files import protect_maze
from sightwalk.core.maze.fitting import Fit
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.layout import EAST, NORTH, passages_from
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import PARAMETERS
from sightwalk.core.settings import whole_of
from sightwalk.core.study.archive import DAMAGE, Packer, Unpacker, packed, unpacked
from sightwalk.core.study.designs import Option, Options, added, from_second_design, options_of
from sightwalk.core.study.groups import name_of, saved_groups
from sightwalk.core.study.saved_guesses import Resolved, held_to, resolved_from
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.source import Source, is_file_source, source_record
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise.settings import Seed

EXTENSION = ".sightwalk"
FORMAT = 1


@dataclass(frozen=True, eq=False)
class StudyFile:
    """A study with its results."""

    study: Study
    maps: tuple[MapRecord, ...] = ()
    fits: dict[str, Fit] = field(default_factory=dict)
    source_sha256: str = ""
    """Of the source when it was read. If there is none, saving takes the source as it is then."""

    @property
    def people(self) -> People | None:
        return self.study.get(Comparisons).people

    @property
    def options(self) -> list[str]:
        """The names of its designs, of which the first is "Existing"."""
        return [each.name for each in options_of(self.study)]


@dataclass(frozen=True, eq=False)
class _StoredMap:
    analysis: str
    settings: dict[str, Any]
    spacing: float
    points: Array
    layers: Table
    facts: dict[str, float] = field(default_factory=dict)
    before_horizon: bool = True


@dataclass(frozen=True, eq=False)
class _Contents:
    format: int
    written_by: str
    source: Source
    scene: Scene | None
    resolved: Resolved | None
    maze: Maze | None
    walks: tuple[Walk, ...]
    current_walk: int
    groups: dict[str, Any]
    maps: tuple[_StoredMap, ...] = ()
    fits: dict[str, Fit] = field(default_factory=dict)


class _Newer(Exception):
    """The file holds something that only a later release knows."""


def is_study(source: str | Path) -> bool:
    return str(source).lower().endswith(EXTENSION)


def save_study(
    path: str | Path,
    saved: Study | StudyFile | Building,
    reading: Reading | None = None,
    options: Iterable[Building] = (),
) -> None:
    """Replace `path` whole or not at all. The building's `reading`, if at hand, saves time.

    `options` are buildings to add as design options, under the names that `edited` gave them.

    >>> sw.save_study("copy.sightwalk", sw.open_study("house.sightwalk"))
    >>> screened = house.edited(sw.Edit("wall", (2, 0), (2, 2)), name="Screen")
    >>> sw.save_study("options.sightwalk", house, options=[screened])
    """
    if not is_study(path):
        raise InputError(f"A study's name ends in {EXTENSION}. Add that to {Path(path).name}.")
    if isinstance(saved, Building):
        saved = Study(scene=saved.scene).having(saved.settings).having(saved.edits)
    saved = saved if isinstance(saved, StudyFile) else StudyFile(saved)
    study, packer = saved.study, Packer()
    for each in options:
        is_own = (each.scene, each.settings) == (study.scene, study.get(ImportSettings))
        other = Option(each.edits, each.scene, each.settings).named(each.edits.name or each.name)
        study = added(study, Option(each.edits) if is_own else other)
    document = _Contents(
        FORMAT,
        f"Sightwalk {version('sightwalk')}",
        source_record(study.source, saved.source_sha256, Path(path)),
        study.scene,
        resolved_from(study, reading),
        study.maze,
        study.walks,
        study.current_walk,
        # Defaults are written too, since a later release may have others.
        _named(study, [*saved_groups().values(), *map(type, study.groups)]),
        tuple(
            _StoredMap(
                each.analysis,
                _named(each.settings, ANALYSES[each.analysis].groups),
                each.spacing,
                each.points,
                each.layers,
                each.facts,
                each.before_horizon,
            )
            for each in saved.maps
        ),
        saved.fits,
    )
    plain = packer.plain(document)
    try:
        _contents(plain, packer.arrays, Path(path))
    except DAMAGE as error:
        raise InputError(f"The study is not saved, since it would not open: {error}.") from error
    data = packed(plain, packer.arrays)
    with atomic_write(path) as stream:
        stream.write(data)


def open_study(path: str | Path) -> StudyFile:
    """What a study file holds: the `study`, and its `maps`, `fits`, `options` and `people`.

    >>> area = sw.map_of(house, "area", sw.open_study("house.sightwalk").study)
    """
    path = Path(path)
    try:
        saved, resolved = _contents(*unpacked(path), path)
        protect(path, revisable=True)
        if is_file_source(source := saved.study.source):
            (protect_maze if saved.study.maze else protect_model)(source)
        return replace(saved, study=held_to(saved.study, resolved)) if resolved else saved
    except _Newer as news:
        raise InputError(
            f"{path.name} was saved by a newer Sightwalk, and has {news}. "
            "Update Sightwalk to open it."
        ) from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error) from error
    except (*DAMAGE, OSError) as error:
        raise InputError(
            f"{path.name} is damaged, or is not a Sightwalk study ({str(error)[:200]}). "
            "Copy or download it again, or open an earlier copy."
        ) from error


def _named(study: Study, kinds: Iterable[type]) -> dict[str, Any]:
    return {name_of(kind): study.get(whole_of(kind)) for kind in kinds}


def _contents(plain: Any, arrays: bytearray, path: Path) -> tuple[StudyFile, Resolved | None]:
    if plain["format"] > FORMAT:
        raise _Newer(f"format {plain['format']}")
    unpacker, known = Unpacker(arrays), saved_groups()

    def typed(plain: Any, kind: type) -> Any:
        value: Any = unpacker.typed(plain, kind)
        # To skip what is unknown would be to lose it at the next save.
        for name in _unknown(plain, value):
            raise _Newer(f'the field "{name[:40]}"')
        return value

    def groups(named: dict[str, Any]) -> tuple[Any, ...]:
        for name in named.keys() - known.keys():
            raise _Newer(f'the settings "{name[:40]}"')
        # msgspec leaves a missing field to its class, where `vars` would not find it.
        return tuple(replace(typed(values, known[name])) for name, values in named.items())

    document: _Contents = typed(plain, _Contents)
    source = document.source.seen_from(path)
    study = Study(source, document.scene, document.maze, document.walks, document.current_walk)
    if "second_design" in document.groups:
        document.groups["options"] = from_second_design(document.groups.pop("second_design"))
    for group in groups(document.groups):
        study = study.having(group)
    for problem in _problems(document, study.get(Options)):
        raise ValueError(problem)
    maps = []
    for each in document.maps:
        if (analysis := ANALYSES.get(each.analysis)) is None:
            raise _Newer(f'a map of "{each.analysis[:40]}"')
        made_with = replace(study, groups=frozenset(groups(each.settings)))
        # A graph that was saved with no standard errors is exact, so any seed would make it.
        if exact := [name for name in GRAPH_ERRORS if name in {*analysis.layers} - {*each.layers}]:
            made_with = made_with.having(study.get(Seed))
        layers = each.layers | dict.fromkeys(exact, np.zeros(len(each.points)))
        made_with, cells = (
            analysis.inputs(made_with),
            (each.spacing, each.points, layers, each.facts),
        )
        maps.append(MapRecord(each.analysis, made_with, *cells, each.before_horizon))
    return StudyFile(study, tuple(maps), document.fits, document.source.sha256), document.resolved


def _unknown(plain: Any, value: Any) -> Iterator[str]:
    """The keys of `plain` that have no field in the dataclasses made from it."""
    if known := getattr(value, "__dataclass_fields__", None):
        for name, inner in plain.items():
            if name not in known:
                yield name
            elif isinstance(inner, dict | list):
                yield from _unknown(inner, getattr(value, name))
    elif isinstance(value, tuple) and value and hasattr(value[0], "__dataclass_fields__"):
        for inner, item in zip(plain, value, strict=True):
            yield from _unknown(inner, item)


def _problems(document: _Contents, options: Options) -> Iterator[str]:
    """What the annotations cannot say. The compiled kernels rely on it."""
    scene, maze, resolved = document.scene, document.maze, document.resolved
    if (scene is None) == (maze is None) or (scene is None) != (resolved is None):
        yield "it needs either a model or a maze"
    if not 0 <= document.current_walk < len(document.walks):
        yield "its current walk is missing"
    if not all(np.isfinite(walk.waypoints).all() for walk in document.walks):
        yield "a walk has a point that is not a number"
    if scene and resolved:
        yield from _scene_problems(scene, resolved.pieces or ())
    for option in options.kept:
        if option.scene:
            yield from _scene_problems(option.scene)
    if maze:
        sides = maze.passages
        paired = passages_from(sides[:, :-1] & 1 << EAST > 0, sides[:-1] & 1 << NORTH > 0)
        if sides.dtype != np.uint8 or (sides != paired).any():
            yield "the maze's passages do not join up"
    for each in document.maps:
        shapes = {values.shape for values in each.layers.values()}
        if not (_holds(each.points, 3) and shapes == {(len(each.points),)} and each.spacing > 0):
            yield "a map is malformed"
    if any(fit.intervals.keys() - {"lapse"} != set(PARAMETERS) for fit in document.fits.values()):
        yield "a fit is malformed"


def _scene_problems(scene: Scene, pieces: tuple[Part, ...] = ()) -> Iterator[str]:
    for part in scene.parts + pieces:
        if not (_holds(part.triangles, 3, 3) and _holds(part.lines, 2, 2)):
            yield f'the part "{part.name[:40]}" is malformed'
    if scene.floor is not None and not _holds(scene.floor, 3, 2):
        yield "its floor is malformed"


def _holds(array: Array, *shape: int) -> bool:
    return array.shape[1:] == shape and (not array.size or bool(np.isfinite(array).all()))
