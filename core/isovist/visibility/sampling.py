"""Which cells stand for all the others, where a graph is too large to search from each."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.isovist.visibility.graph import along_hilbert_curve


class Strata:
    """Each connected `part` of the (n, 2) places, to be cut into compact patches of equal size."""

    def __init__(self, xy: Array, part: Array) -> None:
        self._order = np.lexsort((along_hilbert_curve(xy - xy.min(axis=0)), part))
        self.sizes = np.bincount(part)

    def draw(self, slots: int, random: np.random.Generator) -> tuple[Array, Array]:
        """A place of each part for each slot, and those slots. A small part gives each place once.

        Slots 2i and 2i + 1 are drawn from one patch, so their difference tells the variance.
        """
        taken = np.minimum(self.sizes, slots)
        part = np.repeat(np.arange(len(taken)), taken)
        slot = np.arange(len(part)) - (taken.cumsum() - taken)[part]
        sizes = self.sizes[part]
        drawn = (slot // 2 + random.random(len(slot))) * (2 * sizes / slots)
        within = np.where(sizes > slots, drawn.astype(int), slot)
        return self._order[(self.sizes.cumsum() - self.sizes)[part] + within], slot
