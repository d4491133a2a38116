"""What every reader returns: named parts, in the file's own units and axes."""

from dataclasses import dataclass, field

import numpy as np

from sightwalk.core.arrays import Array

X_TO_Y = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.0]])


@dataclass(frozen=True, eq=False)
class Part:
    """A piece of a model (triangles) or of a drawing (lines)."""

    name: str
    triangles: Array = field(default_factory=lambda: np.empty((0, 3, 3)))
    """(n, 3, 3) float64."""
    lines: Array = field(default_factory=lambda: np.empty((0, 2, 2)))
    """(n, 2, 2) float64."""
    material: str = ""
    opacity: float = 1.0
    layer: str = ""
    kind: str = ""
    """What the file says that it is: an IFC class, or a word such as "hatch" or "dimension"."""
    hidden: bool = False
    """Hidden, frozen or switched off in the file."""
    is_unnamed: bool = field(default_factory=bool)
    """It has no name of its own, and goes by the file's."""
    title: str = field(default_factory=str)
    """What people call it, where its name is a number, as with an IFC space."""


@dataclass(frozen=True)
class Caption:
    """Text in a drawing, at its place and letter height in the file's units."""

    text: str
    x: float
    y: float
    height: float = 0.0


@dataclass(frozen=True)
class Georeference:
    """Where a scene's coordinates lie on the map that it was read from."""

    crs: str
    """The name of the map's coordinate system, if it gives one and is not in degrees."""
    origin: tuple[float, float] = (0.0, 0.0)
    metres: tuple[float, float] = (1.0, 1.0)
    """The length of one unit of the map, east and north."""
    in_degrees: bool = False

    def to_local(self, points: Array) -> Array:
        offsets = points - self.origin
        if self.in_degrees:  # a town may straddle the 180th meridian
            offsets[..., 0] -= 360 * np.round(offsets[..., 0] / 360)
        return offsets * self.metres

    def to_map(self, points: Array) -> Array:
        return points / self.metres + self.origin


@dataclass(frozen=True, eq=False)
class Scene:
    """A file's parts, with whatever the file itself says of its units and its up axis."""

    name: str
    parts: tuple[Part, ...]
    metres_per_unit: float | None = None
    up: str | None = None
    notes: tuple[str, ...] = ()
    usual_up: str | None = None
    """The axis that files of this kind mostly have up, if this one does not say."""
    floor: Array | None = None
    """(n, 3, 2) triangles of free floor, if a drawing states it, as a robot's map does."""
    paper_metres_per_unit: float | None = None
    """The size of a unit on paper, if a drawing states its sheet. Not the building's scale."""
    is_picture: bool = False
    """Painted or traced from pixels, so that its unit may be any length."""
    is_all_walls: bool = False
    """Every line is known to be a wall, so nothing about it is guessed."""
    had_x_up: bool = False
    """The file has x up, so its parts have been turned by `X_TO_Y`."""
    captions: tuple[Caption, ...] = ()
    pages: tuple[tuple[float, float, float, float], ...] = ()
    """Left, bottom, right and top of each page of a document, which lie side by side."""
    storey_names: tuple[tuple[float, str], ...] = ()
    """The elevation, in the file's units, and the name of each storey that the file states."""
    is_footprints: bool = False
    """Its closed outlines are whole buildings, as in a map of a town."""
    georeference: Georeference | None = None
    is_unit_typed: bool = False
    """Somebody wrote the unit in, so it is no program's forgotten default."""
    north: float | None = None
    """Degrees clockwise from +y, if the file says."""

    @property
    def is_drawing(self) -> bool:
        return not any(len(part.triangles) for part in self.parts)
