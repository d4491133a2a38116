"""From a file to named parts: one reader a module, chosen by extension."""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module, resources
from pathlib import Path

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import protect
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.tables import read_points
from sightwalk.core.formats.unread import refusal

__all__ = [
    "READERS",
    "SAMPLES",
    "Part",
    "Scene",
    "companions",
    "protect_model",
    "read_scene",
    "sample_walk",
]

READERS = {
    extension: f"sightwalk.core.formats.{module}"
    for module, extensions in {
        "skp": ".skp",
        "obj": ".obj",
        "dae": ".dae",
        "gltf": ".glb .gltf",
        "meshes": ".stl .ply",
        "ifc": ".ifc",
        "rhino": ".3dm",
        "dxf": ".dxf",
        "dwg": ".dwg",
        "pdf": ".pdf",
        "svg": ".svg",
        "images": ".png .jpg .jpeg",
        "occupancy": ".pgm .yaml .yml",
        "segments": ".csv",
        "geojson": ".geojson .json",
    }.items()
    for extension in extensions.split()
}
"""The module whose `read(path) -> Scene` opens each extension. It is imported on first use."""
_REFERRING = {
    extension: f"sightwalk.core.formats.{module}"
    for module, extensions in {
        "obj": ".obj",
        "gltf": ".glb .gltf",
        "occupancy": ".png .jpg .jpeg .pgm .yaml .yml",
    }.items()
    for extension in extensions.split()
}
"""The module whose `companions(path)` names the other files that a model is read from."""

SAMPLES = {"savoye": "Villa Savoye"}
_SAMPLE_PREFIX = "sample:"


def read_scene(source: str | Path) -> Scene:
    """Read a file, or a sample such as "sample:savoye"."""
    if (sample := _sample_name(source)) is not None:
        return replace(read_scene(_asset(f"{sample}.obj")), name=SAMPLES[sample], up="y")
    path = Path(source)
    extension = path.suffix.lower()
    kinds = ", ".join(READERS)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Choose a model file in it ({kinds}).")
    if extension not in READERS:
        raise refusal(path, kinds)
    scene: Scene = import_module(READERS[extension]).read(path)
    protect_model(path)
    return scene


def companions(path: Path) -> dict[str, Path]:
    """The other files that a model is read from, by where it seeks them from its own folder."""
    # Of a model that is missing or damaged, its reader says what is wrong.
    with suppress(InputError, OSError, ValueError):
        if (module := _REFERRING.get(path.suffix.lower())) and path.is_file():
            found: dict[str, Path] = import_module(module).companions(path)
            return {name: file for name, file in found.items() if file.is_file()}
    return {}


def protect_model(source: str | Path) -> None:
    """No output may replace it, or its companions."""
    for path in (source, *companions(Path(source)).values()):
        protect(path)


def sample_walk(source: str | Path) -> Array | None:
    """The (n, 3) waypoints of a sample's promenade, in metres. None for any other source."""
    sample = _sample_name(source)
    return None if sample is None else read_points(_asset(f"{sample}_promenade.csv"))


def _sample_name(source: str | Path) -> str | None:
    text = str(source).lower()
    if not text.startswith(_SAMPLE_PREFIX):
        return None
    name = text.removeprefix(_SAMPLE_PREFIX)
    if name not in SAMPLES:
        choices = ", ".join(_SAMPLE_PREFIX + known for known in SAMPLES)
        raise InputError(f'There is no sample called "{name}". Choose from: {choices}.')
    return name


def _asset(name: str) -> Path:
    return Path(str(resources.files("sightwalk.assets") / name))
