"""Bare meshes, which have no materials: STL and PLY."""

from pathlib import Path

from sightwalk.core.formats import ply, stl
from sightwalk.core.formats.scene import Scene


def read(path: Path) -> Scene:
    return stl.read(path) if path.suffix.lower() == ".stl" else ply.read(path)
