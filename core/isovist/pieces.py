"""Many exact isovists held as pieces, and their outlines."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.isovist.expansion import ARC, TOUCH
from sightwalk.core.isovist.limits import within_range, within_view
from sightwalk.core.isovist.settings import SightSettings

ARC_STEP = np.radians(1)  # outlines draw arcs in chords; measures use the arcs themselves


class IsovistPieces(NamedTuple):
    """Isovist i is pieces[starts[i]:starts[i + 1]], seen from eyes[i] for the point rows[i]."""

    rows: Array
    eyes: Array
    pieces: Array
    starts: Array

    def limited(self, settings: SightSettings, headings: Array) -> "IsovistPieces":
        """`headings` are in degrees, one for each of the points that `rows` counts."""
        pieces, starts = self.pieces, self.starts
        if settings.field_of_view < 360:
            facing, width = np.radians(headings[self.rows] % 360), settings.field_of_view
            pieces, starts = within_view(pieces, starts, facing, np.radians(width))
        if settings.sight_range is not None:
            pieces, starts = within_range(pieces, starts, float(settings.sight_range))
        return self._replace(pieces=pieces, starts=starts)

    def outlines(self) -> tuple[Array, Array, Array]:
        """Corners (m, 2), whether the edge after each is wall, and the isovist of each."""
        a, b = np.ascontiguousarray(self.pieces[:, :4]).view(np.complex128).T
        kind = self.pieces[:, 4]
        following = np.arange(1, len(a) + 1)
        following[self.starts[1:] - 1] = self.starts[:-1]
        sweep = np.where(kind == ARC, np.angle(b * a.conj()), 0)
        chords = np.maximum(np.ceil(sweep / ARC_STEP), 1).astype(int) * (np.abs(b - a) > TOUCH)
        sizes = chords + (np.abs(a[following] - b) > TOUCH)
        piece = np.repeat(np.arange(len(a)), sizes)
        step = np.arange(len(piece)) - (np.cumsum(sizes) - sizes)[piece]
        at_end = step == chords[piece]
        turn = np.exp(1j * step * (sweep / np.maximum(chords, 1))[piece])
        corners = np.where(at_end, b[piece], a[piece] * turn).view(np.float64).reshape(-1, 2)
        owner = np.searchsorted(self.starts, piece, "right") - 1
        return corners + self.eyes[owner], (kind[piece] > 0) & ~at_end, owner
