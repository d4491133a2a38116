"""Small things far from the building, which would stretch its plan and mislead every guess."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.triangles import areas_of, spans

_BINS = 512


def without_strays(shapes: Array) -> Array:
    """A mask of the triangles or lines that belong together. It does not depend on the unit."""
    is_model = shapes.shape[1] == 3
    weight = areas_of(shapes) if is_model else np.linalg.norm(shapes[:, 1] - shapes[:, 0], axis=1)
    extents = np.array([spans(shapes, axis) for axis in range(shapes.shape[2])])
    # One enormous line or face must not outvote a building.
    weight = np.minimum(weight, np.sort(weight)[-min(5, len(weight) // 2 + 1)]) + 1e-300
    kept = np.ones(len(shapes), bool)
    while True:
        own = extents if kept.all() else extents[..., kept]
        for axis in range(len(own)):
            if (near := _near_side(own, axis, weight[kept])) is not None:
                kept[kept] = near
                break
        else:
            return kept


def _near_side(extents: Array, axis: int, weight: Array) -> Array | None:
    """The heavy side of an empty gap along an axis, if the other side is a stray."""
    low, high = extents[axis]
    start, width = low.min(), (high.max() - low.min()) / (_BINS - 1)
    if not width > 0:
        return None
    first, last = ((low - start) / width).astype(int), ((high - start) / width).astype(int)
    open_spans = np.bincount(first, minlength=_BINS + 1) - np.bincount(last + 1, None, _BINS + 1)
    filled = np.flatnonzero(np.cumsum(open_spans))
    gaps = np.diff(filled) - 1
    for at in np.argsort(-gaps)[:3]:
        if not gaps[at]:
            break
        before = first <= filled[at]
        heavy = before if weight[before].sum() >= weight.sum() / 2 else ~before
        size = (extents[:, 1][:, heavy].max(axis=1) - extents[:, 0][:, heavy].min(axis=1)).max()
        remoteness = gaps[at] * width / (size or np.inf)
        # The farther off, the more it may weigh. A garage beside a house is no stray.
        if remoteness > 0.15 and weight[~heavy].sum() < weight.sum() * min(0.02 * remoteness, 0.4):
            return heavy
    return None
