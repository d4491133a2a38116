"""Made-up plans, and who sees whom in them by trying every line against every wall."""

import numpy as np
from isovist_oracle import box, cross, ring

from sightwalk.core.building import Building, ImportSettings, scene_from_segments

ROOM = ring(box(0, 0, 10, 10))


def drawn(*walls):
    segments = np.concatenate([np.reshape(each, (-1, 2, 2)) for each in walls])
    return Building(scene_from_segments(segments), ImportSettings(scale=1.0))


def seen_in_plan(walls, points):
    """Touching a wall blocks. No point may lie on one."""
    seen = ~np.eye(len(points), dtype=bool)
    p, q = points[:, None], points[None]
    for a, b in walls:
        parted = cross(b - a, p - a) * cross(b - a, q - a) < 0
        seen &= ~(parted & (cross(q - p, a - p) * cross(q - p, b - p) <= 0))
    return seen
