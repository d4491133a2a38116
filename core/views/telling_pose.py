"""Where to stand, and which way to look, to see how two designs differ."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.views.renderer import renderer_of
from sightwalk.core.views.walking import Pose
from sightwalk.core.work import checkpoint

_DISTANCE, _SLACK = 4.0, 1.5  # metres
_MOST_TARGETS, _TRIES, _GLIMPSE = 4, 16, (64, 36)
_VISIBLE = 12  # of 255


def telling_pose(a: Building, b: Building, places: Array, targets: Array) -> Pose:
    """The one of (n, 3) `places`, facing one of the first `targets`, whose views differ most."""
    poses = []
    for target in targets[:_MOST_TARGETS]:
        dx, dy, dz = (target - places).T
        miss = np.abs(np.hypot(dx, dy) - _DISTANCE) + 10 * np.abs(dz)
        near, headings = np.flatnonzero(miss <= miss.min() + _SLACK), np.arctan2(dy, dx)
        near = near[np.argsort(headings[near], kind="stable")]
        for index in near[:: max(len(near) // _TRIES, 1)]:
            x, y, z = places[index].tolist()
            poses.append(Pose((x, y, z), float(headings[index])))

    def worth(pose: Pose) -> float:
        checkpoint("Looking for the change")
        views = np.array([renderer_of(each).first_person(*pose, _GLIMPSE) for each in (a, b)], int)
        changed, edges = (
            np.abs(np.diff(views, axis=axis)).max(axis=-1) > _VISIBLE for axis in (0, 1)
        )
        return float(changed.mean() * edges.mean(axis=(1, 2)).min())  # a bare wall tells little

    return max(poses, key=worth)
