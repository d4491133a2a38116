"""Isovists by brute force: every ray against every segment."""

import numpy as np
import shapely


def ring(corners):
    corners = np.asarray(corners, float)
    return np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)


def box(x0, y0, x1, y1):
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


def hull_of(segments):
    return shapely.get_coordinates(shapely.multipoints(segments.reshape(-1, 2)).convex_hull)[:-1]


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def directions(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def cast(segments, eye, angles):
    """The distance to, and the index of, the first segment along each angle."""
    start, along = segments[:, 0] - eye, segments[:, 1] - segments[:, 0]
    ray = directions(angles)[:, None]
    with np.errstate(all="ignore"):
        distance = cross(start, along) / cross(ray, along)
        share = cross(start, ray) / cross(ray, along)
    distance[~((distance > 0) & (share >= 0) & (share <= 1))] = np.inf
    return distance.min(axis=1), distance.argmin(axis=1)


def isovist_polygon(segments, hull, eye):
    """Corners (k, 2) of what is seen between each pair of neighbouring ends or crossings."""
    barriers = np.concatenate([segments, ring(hull)])
    noded = shapely.union_all(shapely.linestrings(barriers), grid_size=1e-11)
    ends = shapely.get_coordinates(noded) - eye
    first = np.unique(np.arctan2(ends[:, 1], ends[:, 0]))
    last = np.append(first[1:], first[0] + 2 * np.pi)
    limits = np.column_stack([first, last])[last - first > 1e-9]
    hit = barriers[cast(barriers, eye, limits.mean(axis=1))[1]].repeat(2, axis=0)
    ray, along = directions(limits.ravel()), hit[:, 1] - hit[:, 0]
    return eye + ray * (cross(hit[:, 0] - eye, along) / cross(ray, along))[:, None]


def limited_isovist(segments, hull, eye, reach, width, heading, fine=4000):
    """Corners (k, 2) about the eye, then the angle that each ray stands for and its length.

    Rays pass either side of every corner and crossing, and `fine` more fill the view.
    """
    barriers = np.concatenate([segments, ring(hull)])
    lines = shapely.union_all(shapely.linestrings(barriers), grid_size=1e-11)
    rim = shapely.Point(eye).buffer(reach or 1e3, quad_segs=1000).exterior
    ends = shapely.get_coordinates([lines, lines.intersection(rim)]) - eye
    right, width = np.radians(heading - width / 2), np.radians(width)
    breaks = (np.arctan2(ends[:, 1], ends[:, 0]) - right) % (2 * np.pi)
    breaks = np.unique([*breaks[breaks < width], *np.linspace(0, width, fine)])
    spans = np.diff(breaks)
    first, spans = right + breaks[:-1][spans > 1e-8], spans[spans > 1e-8]

    def lengths(angles):
        return np.minimum(cast(barriers, eye, angles)[0], reach or np.inf)

    sides = np.column_stack([first + 1e-9, first + spans - 1e-9]).ravel()
    corners = directions(sides) * lengths(sides)[:, None]
    nodes, weights = np.polynomial.legendre.leggauss(3)
    angles = (first[:, None] + spans[:, None] * (nodes + 1) / 2).ravel()
    if width < 2 * np.pi:
        corners = np.vstack([corners, (0, 0)])
    return corners, np.outer(spans, weights / 2).ravel(), lengths(angles)


def soup(kind, random):
    if kind == "crossing":  # some leave the hull
        return random.uniform(-1, 11, (12, 1, 2)) + random.normal(0, 2, (12, 2, 2))
    lattice = random.integers(0, 7, (12, 2, 2)).astype(float)  # overlaps, touches and lines up
    if kind == "lattice":
        return lattice
    noise = 10.0 ** random.integers(-12, -5) * random.normal(size=(36, 2, 2))
    return np.tile(lattice, (3, 1, 1)) + noise
