"""Seeded models of many shapes and sizes, in any unit, up axis and rotation, with clutter."""

from itertools import pairwise

import made
import numpy as np
from made import box

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.geometry.triangles import extrude
from sightwalk.core.building.interpretation.reading import interpret
from sightwalk.core.formats.scene import Part, Scene

# Width, depth and storey height in metres, and the number of storeys: each from and to.
SHAPES = {
    "house": ((6, 16), (5, 12), (2.5, 3.3), (1, 3)),
    "offices": ((20, 70), (10, 22), (3, 4.4), (1, 4)),
    "hall": ((14, 70), (9, 40), (5, 14), (1, 1)),
    "tower": ((10, 24), (10, 20), (2.8, 3.8), (8, 22)),
    "atrium": ((22, 45), (18, 36), (3.2, 4.5), (2, 6)),
    "corridor": ((15, 70), (1.5, 3), (2.5, 3.4), (1, 1)),
}
UNITS = (1.0, 0.01, 0.001, 0.0254, 0.3048)


class Design:
    """A building's `solids`, in metres with z up."""

    def __init__(self, shape, random):
        self.random, self.solids = random, []
        self.grain = random.choice([0.05, 0.0254, 1e-6])  # metric, imperial or traced by eye
        *lengths, (fewest, most) = SHAPES[shape]
        self.width, self.depth, self.height = (self.length(*each) for each in lengths)
        storeys = random.integers(fewest, most + 1)
        self.slab, self.door = self.length(0.15, 0.35), self.length(1.98, 2.3)
        outer, inner = np.array([self.length(0.15, 0.5), self.length(0.08, 0.2)]) * self.has(0.85)
        has_windows, has_stairs = self.has(0.6), self.has(0.7)
        for storey in range(storeys):
            z = storey * self.height
            if storey or self.has(0.8):
                self.floor(z, well=shape == "atrium" and storey > 0)
            if storey and has_stairs:
                self.stair(z - self.height)
            self.outer_walls(z, outer, has_windows, has_door=not storey and self.has(0.7))
            if shape in ("house", "offices", "tower"):
                self.partitions(z, inner, 4 if shape == "house" else random.uniform(4, 12))
        self.roof(storeys * self.height, shape)

    def has(self, chance):
        return self.random.random() < chance

    def length(self, low, high):
        return round(self.random.uniform(low, high) / self.grain) * self.grain

    def floor(self, z, well=False):
        w, d = self.width, self.depth
        ring = [(0, w, 0, 5), (0, w, d - 5, d), (0, 5, 5, d - 5), (w - 5, w, 5, d - 5)]
        pieces = ring if well else [(0, w, 1.2, d), (5.5, w, 0, 1.2)] if z else [(0, w, 0, d)]
        self.solids += [box(*piece, z - self.slab, z) for piece in pieces]

    def stair(self, z):
        count = round(self.height / self.random.uniform(0.15, 0.2))
        going = self.length(0.24, 0.3)
        for k, top in enumerate(z + np.arange(1, count) * self.height / count):
            self.solids.append(box(0.5 + k * going, 0.5 + (k + 1) * going, 0, 1, top - 0.15, top))

    def wall(self, axis, at, z, thickness, openings):
        """Along a whole side of the plan. Each opening is (start, width, sill, head)."""
        top, pieces, done = self.height - self.slab, [], 0
        for start, width, sill, head in openings:
            pieces += [(done, start, 0, top), (start, start + width, 0, sill)]
            pieces += [(start, done := start + width, head, top)]
        for a, b, low, high in [*pieces, (done, (self.width, self.depth)[axis], 0, top)]:
            if high > low and b > a:
                sheet = extrude(np.array([[[a, at], [b, at]]], float), z + low, z + high)
                solid = box(a, b, at, at + thickness, z + low, z + high) if thickness else sheet
                self.solids.append(solid[..., [axis, 1 - axis, 2]])

    def outer_walls(self, z, thickness, has_windows, has_door):
        window = self.length(0.6, 2.4), self.length(0.5, 1.1), self.length(1.9, 2.3)
        for axis, (run, across) in enumerate([(self.width, self.depth), (self.depth, self.width)]):
            for at in (-thickness, across):
                starts = np.arange(2.5, run - 3, max(3.5, run / 5)) if has_windows else []
                door = [(0.3, self.length(0.8, 1.1), 0, self.door)] * bool(has_door and at <= 0)
                self.wall(axis, at, z, thickness, door + [(start, *window) for start in starts])

    def partitions(self, z, thickness, room):
        lines = [np.linspace(0, run, round(run / room) + 1) for run in (self.width, self.depth)]
        head = self.door if self.has(0.8) else self.height
        for axis in range(2):
            doors = [(b - 1.4, self.length(0.7, 1), 0, head) for _, b in pairwise(lines[axis])]
            for at in lines[1 - axis][1:-1]:
                self.wall(axis, at, z, thickness, doors)

    def roof(self, z, shape):
        w, d = self.width, self.depth
        if shape in ("house", "hall") and self.has(0.35):
            ridge = z + min(d / 2 * self.random.uniform(0.3, 1), 5)
            gable = [(-0.4, z - self.slab), (d + 0.4, z - self.slab), (d / 2, ridge)]
            self.solids.append(made.prism(gable, 0, w)[..., [2, 0, 1]])
        elif self.has(0.7):
            self.solids.append(box(0, w, 0, d, z - self.slab, z))

    def surroundings(self):
        """Furniture, and maybe terrain with trees."""
        random, things = self.random, []
        for _ in range(random.choice([0, 5, 30])):
            x, y = random.uniform(0, (self.width - 1, self.depth - 1))
            a, b, high = random.uniform(0.3, (2, 1, 1.9))
            things.append(box(x, x + a, y, y + b, 0, high))
        ground, reach = -self.slab, random.uniform(5, 80)
        x, y = np.meshgrid(*(np.linspace(-reach, e + reach, 13) for e in (self.width, self.depth)))
        terrain = random.choice(["none", "none", "flat", "solid", "hilly"])
        if terrain == "solid":
            things.append(box(x.min(), x.max(), y.min(), y.max(), -random.uniform(1, 8), ground))
        elif terrain != "none":
            z = ground - random.uniform(0, reach / 20, x.shape) * (terrain == "hilly")
            p = np.stack([x, y, z], axis=-1)
            for corner in (p[1:, :-1], p[:-1, 1:]):
                things.append(np.stack([p[:-1, :-1], corner, p[1:, 1:]], axis=2).reshape(-1, 3, 3))
        for _ in range(0 if terrain == "none" else random.integers(6)):
            x, y = random.uniform(-reach, -3), random.uniform(0, self.depth)
            things.append(box(x - 0.15, x + 0.15, y - 0.15, y + 0.15, ground, 3))
            things.append(random.normal((x, y, 5), 1, (30, 3, 3)))
        return things


def model(seed):
    """A scene, with its shape, its true metres per unit and its true up axis."""
    random = np.random.default_rng(seed)
    shape = str(random.choice(list(SHAPES)))
    design = Design(shape, random)
    unit, up = float(random.choice(UNITS)), str(random.choice(["y", "z"]))
    # Most files state nothing, some the truth, and some an exporter's default or a slip of 1,000.
    stated = random.choice([0, unit, 1, 0.001, 1000 * unit], p=[0.6, 0.2, 0.08, 0.06, 0.06])
    degrees = random.choice([0, 90, random.uniform(0, 360), random.uniform(0, 360)])
    offset = random.uniform(-1, 1, 2) * random.choice([0, 100, 1e6])
    parts = []
    for solid in (np.concatenate(design.solids), *design.surroundings()):
        placed = made.moved(solid, degrees, offset) / unit
        name = "".join(random.choice(list("bcdfghjklmnpqrstvwxz"), 6))
        parts.append(Part(name, placed[..., [0, 2, 1]] * (1, 1, -1) if up == "y" else placed))
    return Scene("Model", tuple(parts), float(stated) or None), shape, unit, up


def outcome(seed):
    """Whether a model's unit and up axis are read right, and whether a doubt is raised."""
    scene, _, unit, up = model(seed)
    frame = interpret(scene, ImportSettings()).frame
    return bool(np.isclose(frame.metres_per_unit, unit)) and frame.up == up, bool(frame.doubts)
