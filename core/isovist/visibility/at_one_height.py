"""Who sees whom at one height: cones of sight pick up the points in the triangles they cross."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building
from sightwalk.core.isovist.expansion import TOUCH, locate
from sightwalk.core.isovist.section import Section
from sightwalk.core.isovist.sight import sight_of
from sightwalk.core.isovist.visibility.bit_operations import ONE, ZERO
from sightwalk.core.work import in_chunks


def join_level(building: Building, height: float, xy: Array, first: int, bits: Array) -> None:
    """Join nodes `first` onwards, whose eyes are at `xy` and `height`, to those before them."""
    section = sight_of(building).section(height)
    mesh = section.mesh
    eyes, home = triangles_of(section, xy, section.steps_off_walls(xy))

    # A bunch is the nodes of one block in one triangle. A cone mostly takes all of it or none.
    rows = np.argsort(home, kind="stable")
    nodes, spots = rows + first, eyes[rows]
    starts = np.flatnonzero(np.diff(home[rows] * bits.shape[1] + nodes // 64, prepend=-1))
    low, high = np.minimum.reduceat(spots, starts), np.maximum.reduceat(spots, starts)
    bunches = (
        np.searchsorted(home[rows[starts]], np.arange(len(mesh.edges) // 3 + 1)),
        np.append(starts, len(rows)),
        np.hstack([low + high, high - low]) / 2,
        np.bitwise_or.reduceat(ONE << (nodes % 64).astype(np.uint64), starts),
        nodes,
        spots,
    )

    def look(part: slice) -> None:
        _look(mesh.edges, mesh.links, eyes[part], home[part], first + part.start, *bunches, bits)

    in_chunks("Joining the points", look, len(xy), 1024)


def triangles_of(section: Section, xy: Array, steps: Array | float = 0.0) -> tuple[Array, Array]:
    """The places from the mesh's origin, moved by `steps`, and the triangles that hold them."""
    mesh = section.mesh
    eyes, home, triangle = xy - mesh.origin + steps, np.empty(len(xy), np.int64), 0
    for row, (x, y) in enumerate(zip(*eyes.T.tolist(), strict=True)):
        found = locate(mesh.edges, mesh.links, triangle, x, y)
        home[row] = triangle = max(found, ~found)
    return eyes, home


@kernel(inline="always")
def _clears(cx: float, cy: float, x: float, y: float, side: float) -> bool:
    """Whether the line to (x, y) passes on one `side` of a corner, or ends before it."""
    turn, touch = side * (cx * y - cy * x), TOUCH * (abs(x) + abs(y))
    return (turn > touch) | ((turn >= -touch) & (cx * x + cy * y < cx * cx + cy * cy))


@kernel
def _look(
    edges: Array,
    links: Array,
    eyes: Array,
    home: Array,
    first: int,
    first_bunch: Array,
    starts: Array,
    boxes: Array,
    members: Array,
    nodes: Array,
    spots: Array,
    bits: Array,
) -> None:
    cones = np.empty((len(edges) + 8, 5))
    for row in range(len(eyes)):
        node, x, y = first + row, eyes[row, 0], eyes[row, 1]
        for bunch in range(first_bunch[home[row]], first_bunch[home[row] + 1]):
            if nodes[starts[bunch]] < node:
                bits[node, nodes[starts[bunch]] >> 6] |= members[bunch]
        for side in range(3):
            e = 3 * home[row] + side
            cones[side] = (
                edges[e, 0] - x,
                edges[e, 1] - y,
                edges[e, 2] - x,
                edges[e, 3] - y,
                1.0 * e,
            )
        waiting, budget = 3, 1000 * len(edges)
        while waiting and budget:
            waiting, budget = waiting - 1, budget - 1
            # A cone runs from its right limit to its left limit and looks through edge e.
            rx, ry = cones[waiting, 0], cones[waiting, 1]
            lx, ly, e = cones[waiting, 2], cones[waiting, 3], int(cones[waiting, 4])
            if links[e, 0] < 0:
                continue
            for bunch in range(first_bunch[links[e, 2]], first_bunch[links[e, 2] + 1]):
                if nodes[starts[bunch]] >= node:
                    break
                bx, by = boxes[bunch, 0] - x, boxes[bunch, 1] - y
                wide, deep = boxes[bunch, 2], boxes[bunch, 3]
                touch = TOUCH * (abs(bx) + abs(by) + wide + deep)
                right, right_slack = rx * by - ry * bx, abs(rx) * deep + abs(ry) * wide + touch
                left, left_slack = bx * ly - by * lx, abs(lx) * deep + abs(ly) * wide + touch
                if right < -right_slack or left < -left_slack:
                    continue
                seen = members[bunch]
                if right <= right_slack or left <= left_slack:
                    seen = ZERO
                    for k in range(np.uint64(starts[bunch]), np.uint64(starts[bunch + 1])):
                        px, py = spots[k, 0] - x, spots[k, 1] - y
                        inside = _clears(rx, ry, px, py, 1.0) & _clears(lx, ly, px, py, -1.0)
                        seen |= np.uint64(inside) << np.uint64(nodes[k] & 63)
                bits[node, nodes[starts[bunch]] >> 6] |= seen
            cx, cy = edges[e, 4] - x, edges[e, 5] - y
            if rx * cy <= ry * cx:
                cones[waiting, 4] = links[e, 1]
            elif cx * ly <= cy * lx:
                cones[waiting, 4] = links[e, 0]
            elif waiting + 1 < len(cones):
                cones[waiting] = cx, cy, lx, ly, 1.0 * links[e, 1]
                waiting += 1
                cones[waiting] = rx, ry, cx, cy, 1.0 * links[e, 0]
            waiting += 1
