"""The opacity of an OBJ file's materials."""

import codecs
import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from sightwalk.core.files import read_bytes

_NEIGHBOURS = "*.[mM][tT][lL]"
_STATEMENT = re.compile(rb"^[ \t]*(newmtl|d|tr)[ \t]+(?:-halo[ \t]+)?(.*\S)", re.M | re.I)


def find_opacities(
    model: Path, libraries: list[str], names: dict[bytes, str]
) -> tuple[dict[bytes, float], list[str]]:
    """Opacity by material name, and notes on what had to be assumed.

    `names` has the text of each material that is used. They are matched as bytes, since the two
    files' encodings might be guessed differently.

    Files get renamed after export, so where the `libraries` that the model names are missing,
    the neighbouring MTL file that defines most of the used materials stands in.
    """
    used = names.keys()
    named = [model.parent / name for line in libraries for name in _spellings(line)]
    opacities = {name: value for path in named for name, value in _read(path).items()}
    if not used or used & opacities.keys():
        return opacities, _undefined(names, opacities)

    wanted = f"The material file {libraries[0]}" if libraries else "A material file"
    neighbours = {path: _read(path) for path in sorted(model.parent.glob(_NEIGHBOURS))}
    twin_names = {path.name.lower() for path in (*named, model.with_suffix(".mtl"))}

    def fit(path: Path) -> tuple[bool, int]:
        shared = len(used & neighbours[path].keys())
        return shared > 0 and path.name.lower() in twin_names, shared

    best = max(neighbours, key=fit, default=None)
    if best is None or not (fit(best)[0] or used <= neighbours[best].keys()):
        return {}, [f"{wanted} is missing or empty, so no material is known to be transparent."]
    note = f"{wanted} was not found, so {best.name} was used."
    return neighbours[best], [note, *_undefined(names, neighbours[best])]


def material_files(model: Path, libraries: list[str]) -> dict[str, Path]:
    """Every file that `find_opacities` may read."""
    names = [name for line in libraries for name in _spellings(line)]
    names += [path.name for path in sorted(model.parent.glob(_NEIGHBOURS))]
    return {name: model.parent / name for name in names}


def _spellings(line: str) -> list[str]:
    """An mtllib line holds one name with spaces or several names, maybe from another computer."""
    names = [name.strip('"') for name in (line, *line.split())]
    paths = [PureWindowsPath(name) for name in names]
    relative = [path.as_posix() for path in paths if not path.anchor]
    return list(dict.fromkeys([path.name for path in paths] + relative))


def _undefined(used: dict[bytes, str], defined: dict[bytes, float]) -> list[str]:
    names = [text for name, text in used.items() if name not in defined]
    if not names:
        return []
    listed = ", ".join(sorted(names)[:3]) + (" and others" if len(names) > 3 else "")
    return [f"Materials that the material file does not define are taken as opaque: {listed}."]


def _read(path: Path) -> dict[bytes, float]:
    try:
        data = read_bytes(path).removeprefix(codecs.BOM_UTF8) if path.is_file() else b""
    except (OSError, ValueError):
        return {}
    materials: dict[bytes, dict[bytes, float]] = {}
    stated: dict[bytes, float] = {}
    for keyword, value in _STATEMENT.findall(data.replace(b"\r", b"\n")):
        if keyword.lower() == b"newmtl":
            stated = materials[value] = {}
        else:
            with suppress(ValueError):
                stated[keyword.lower()] = float(value.split()[0].replace(b",", b"."))
    # Exporters disagree on which way Tr runs, so d wins where both are given. Nobody models
    # what cannot be seen, so a file with Tr 1 and no Tr 0 means opacity by it, as MeshLab did.
    lone = {name: own[b"tr"] for name, own in materials.items() if own.keys() == {b"tr"}}
    if 1 not in lone.values() or 0 in lone.values():
        lone = {name: 1 - value for name, value in lone.items()}
    return {
        name: max(0.0, min(1.0, given.get(b"d", lone.get(name, 1.0))))
        for name, given in materials.items()
    }
