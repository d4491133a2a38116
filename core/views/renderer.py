"""A building made ready to be drawn from any place."""

import math
import threading
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.settings import Place
from sightwalk.core.views.depth_buffer import clustered, see, window_of
from sightwalk.core.views.lens import lens_at
from sightwalk.core.views.shading import SUN, paint_disc, shade

_SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
_GROUND = 20_000.0 * _SQUARE[[[0, 1, 2], [0, 2, 3]]]
_GROUND_DROP = 0.03


class Mark(NamedTuple):
    """A coloured disc on the floor."""

    place: Place
    radius: float
    colour: tuple[int, int, int]


class Renderer:
    """Immutable, and safe to share between threads."""

    def __init__(self, building: Building) -> None:
        mesh, laid = building.mesh, building.ground.laid
        lowest = min(mesh.obstacles[:, :, 2].min(), laid[:, :, 2].min(initial=np.inf))
        self.origin = np.array([*np.rint(building.bounds.mean(axis=0)), lowest - _GROUND_DROP])
        """Subtracted from everything, so that single precision suffices on a survey grid."""
        self._eye_height = building.settings.eye_height
        triangles = np.concatenate(
            [mesh.triangles - self.origin, laid - self.origin, _GROUND], dtype=np.float32
        )
        roles = np.r_[mesh.roles, np.full(len(laid) + len(_GROUND), Role.SOLID)]
        normals = area_vectors(triangles)
        areas = np.linalg.norm(normals, axis=1)
        self._normals = np.ascontiguousarray(normals / np.maximum(areas, 1e-30)[:, None])
        self._solid = clustered(triangles, (roles == Role.SOLID) & (areas > 0))
        self._glass = clustered(triangles, (roles == Role.GLASS) & (areas > 0))

    def first_person(
        self,
        place: Place | Array,
        heading: float,
        pitch: float,
        size: tuple[int, int],
        marks: Sequence[Mark] = (),
        sunlit: bool = True,
    ) -> Array:
        """(h, w, 4) RGBA bytes of `size` (w, h), seen by someone whose feet are at `place`.

        The sun shows which way one faces. Without it, the light comes from behind the eye.
        """
        eye = np.add(place, (0, 0, self._eye_height)) - self.origin
        lens = lens_at(eye, heading, pitch, size)
        solid, has_glass = see(self._solid, lens), len(self._glass.source) > 0
        glass = see(self._glass, lens, solid) if has_glass else solid
        has_glass = has_glass and bool(glass.triangle.max() >= 0)
        light = SUN if sunlit else (-math.cos(heading), -math.sin(heading), 0.0)
        image = shade(lens, solid, glass, self._normals, has_glass, light)
        for where, radius, colour in marks:
            centre, reach = where - self.origin, (radius, radius, 0.02)
            window = window_of(np.array([centre - reach, centre + reach]), lens)[:4]
            disc = np.append(centre, radius)
            paint_disc(image, lens, solid.nearness, window, disc, np.array(colour, float))
        return image


_renderers: WeakKeyDictionary[Building, Renderer] = WeakKeyDictionary()
_lock = threading.Lock()


def renderer_of(building: Building) -> Renderer:
    with _lock:
        if building not in _renderers:
            _renderers[building] = Renderer(building)
        return _renderers[building]
