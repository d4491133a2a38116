"""Bare meshes, which have no materials: STL and PLY."""

from dataclasses import replace
from pathlib import Path

from sightwalk.core.formats import ply, stl
from sightwalk.core.formats.scene import Scene


def read(path: Path) -> Scene:
    return (
        replace(stl.read(path), usual_up="z") if path.suffix.lower() == ".stl" else ply.read(path)
    )
