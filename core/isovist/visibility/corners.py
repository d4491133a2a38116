"""The corners of a section, and the routes round them that turn least.

A route that turns least is taut: it bends only at corners that jut out, and it touches them
without cutting in. So a state is a corner and a heading, kept as 8 × corner + radians.
"""

import math

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.expansion import FAR_WALL, TIE, WALL
from sightwalk.core.isovist.section import Section
from sightwalk.core.work import in_parallel

STAGE = "Counting turns"
_ASIDE = 1e-6  # m from a corner to the eyes that stand for it
_JUMP = 1e-5  # m; an outline that jumps farther than this has passed a corner
_TURN = 2 * math.pi


class Corners:
    """Those that jut out within `reach` metres of any of the (n, 2) places `xy`."""

    def __init__(self, section: Section, xy: Array, reach: float) -> None:
        from scipy.spatial import KDTree

        self._section, mesh = section, section.mesh
        walls = mesh.edges[np.isin(mesh.links[:, 0], (WALL, FAR_WALL)), :4].reshape(-1, 2, 2)
        starts, ends = np.concatenate([walls, walls[:, ::-1]]).transpose(1, 0, 2)
        names, angles = _names(starts), np.arctan2(*(ends - starts).T[::-1])
        order = np.lexsort((angles, names))
        names, angles, starts = names[order], angles[order], starts[order]
        # The angle from each wall to the next one round its corner.
        gaps = np.roll(angles, -1) - angles
        last = np.append(np.diff(names) != 0, True)[: len(names)]
        gaps[last] = (angles[np.searchsorted(names, names)] + _TURN - angles)[last]
        juts = gaps > math.pi + 1e-6
        juts[juts] = KDTree(xy).query(starts[juts] + mesh.origin)[0] <= reach
        self._names, places, gaps = names[juts], starts[juts] + mesh.origin, gaps[juts]
        outwards = angles[juts] + gaps / 2

        # An eye just off each of a corner's two walls sees along that wall.
        turned = outwards[:, None] + (gaps[:, None] - math.pi) / 2 * np.array([-1, 1])
        steps = np.exp(1j * turned) + np.exp(1j * outwards)[:, None] / 2
        eyes = places[:, None] + _ASIDE * np.stack([steps.real, steps.imag], axis=2)
        counts, states = self.touched_from(eyes.reshape(-1, 2))
        pairs = np.column_stack([np.repeat(np.arange(len(counts)) // 2, counts), states // 8])
        a, b = np.unique(np.vstack([pairs, pairs[:, ::-1]]).astype(int), axis=0).T
        heading = np.arctan2(*(places[b] - places[a]).T[::-1]) % _TURN
        taut = a != b
        for end in a, b:
            taut &= np.abs(np.cos(heading - outwards[end])) <= 1e-6 - np.cos(gaps[end] / 2)
        self._legs = np.array([8 * a + heading, 8 * b + heading])[:, taut]

    def touched_from(self, xy: Array) -> tuple[Array, Array]:
        """How many corners the lines of sight from each place touch, and all those states."""

        def look(first: int) -> tuple[Array, Array]:
            owners, states, rows = [], [], np.arange(first, min(first + 1024, len(xy)))
            for batch in self._section.uncut(xy, rows, TIE):
                jumps = _jumps(batch.pieces, batch.starts)
                view = jumps[:, 0].astype(int)
                names = _names(jumps[:, 1:] + batch.eyes[view])
                corner = np.searchsorted(self._names, names)
                known = np.append(self._names, 0)[corner] == names
                heading = np.arctan2(jumps[:, 2], jumps[:, 1]) % _TURN
                owners.append(batch.rows[view[known]] - first)
                states.append((8 * corner + heading)[known])
            owner = np.concatenate(owners)
            order = np.argsort(owner, kind="stable")
            return np.bincount(owner, minlength=len(rows)), np.concatenate(states)[order]

        found = in_parallel("Finding corners", look, range(0, len(xy), 1024))
        counts, states = zip((np.empty(0, int), np.empty(0)), *found, strict=True)
        return np.concatenate(counts), np.concatenate(states)

    def turns_from(
        self, starts: Array, slots: Array, width: int, limit: float
    ) -> tuple[Array, Array]:
        """Sorted states, and (states, width) the least radians to each from any of the states
        `starts` that have one of the `slots`. What is over `limit` is infinite.
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        north = 8.0 * np.arange(len(self._names))
        circles = np.array([north, north + _TURN])
        states = np.unique(np.concatenate([starts, self._legs.ravel(), circles.ravel()]))
        free = np.searchsorted(states, np.hstack([self._legs, circles, circles[::-1]]))
        turn = np.flatnonzero(np.diff(states // 8) == 0)
        begin = np.array([len(states) + slots, np.searchsorted(states, starts)])
        edges = np.hstack([[turn, turn + 1], [turn + 1, turn], free, begin])
        edges, once = np.unique(edges[0] * (len(states) + width) + edges[1], return_index=True)
        costs = np.append(np.tile(np.diff(states)[turn], 2), np.zeros(free.shape[1] + len(slots)))
        size = len(states) + width
        ends = tuple(each.astype(np.int32) for each in np.divmod(edges, size))
        network = csr_array((costs[once] + 1e-12, ends), (size, size))
        turns = np.empty((len(states), width), np.float32)

        def search(first: int) -> None:
            sources = len(states) + np.arange(first, min(first + 4, width))
            found = dijkstra(network, indices=sources, limit=limit)
            turns[:, first : first + 4] = found[:, : len(states)].T

        for _ in in_parallel(STAGE, search, range(0, width, 4)):
            pass
        return states, turns


def least_turns(states: Array, turns: Array, counts: Array, touched: Array) -> Array:
    """(places, slots) radians, given `Corners.turns_from` and the places' `touched_from`."""
    heading = touched % 8
    leaving = touched - heading + (heading + math.pi) % _TURN
    least = np.full((len(counts), turns.shape[1]), np.inf, np.float32)
    _leave(states, turns, counts, leaving, least)
    return least


def _names(xy: Array) -> Array:
    """One number for each place, to 0.01 mm. The offset keeps round numbers off the borders."""
    x, y = np.floor(xy * 1e5 + 0.3137).astype(np.int64).T
    return np.asarray(x * 2**32 + y + 2**31)


@kernel
def _jumps(pieces: Array, starts: Array) -> Array:
    """(k, 3) for each occluding edge: its isovist, and the x and y of its nearer end."""
    jumps, count = np.empty((len(pieces), 3)), 0
    for view in range(len(starts) - 1):
        before = starts[view + 1] - 1
        for k in range(starts[view], starts[view + 1]):
            ax, ay, bx, by = pieces[before, 2], pieces[before, 3], pieces[k, 0], pieces[k, 1]
            if abs(ax - bx) + abs(ay - by) > _JUMP:
                if ax * ax + ay * ay > bx * bx + by * by:
                    ax, ay = bx, by
                jumps[count, 0], jumps[count, 1], jumps[count, 2] = view, ax, ay
                count += 1
            before = k
    return jumps[:count]


@kernel(_nrt=False, fastmath={"nnan", "nsz"})
def _leave(states: Array, turns: Array, counts: Array, leaving: Array, least: Array) -> None:
    at = 0
    for place in range(len(counts)):
        for _ in range(counts[place]):
            low, high = 0, len(states) - 1
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if states[middle] <= leaving[at] else (low, middle)
            left, right = (
                np.float32(leaving[at] - states[low]),
                np.float32(states[high] - leaving[at]),
            )
            for slot in range(np.uint64(turns.shape[1])):
                turn = min(turns[np.uint64(low), slot] + left, turns[np.uint64(high), slot] + right)
                least[np.uint64(place), slot] = min(least[np.uint64(place), slot], turn)
            at += 1
