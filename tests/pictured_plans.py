"""Random houses drawn as pictures in many styles, with ways to probe how they were read."""

import io
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageOps

STYLES = ("solid", "grey", "hollow", "thin inside")
FLAWS = ("none", "jpeg", "turned", "grey paper", "negative")
_FINE = 2


class Plan(NamedTuple):
    image: Image.Image
    metres_per_pixel: float
    probes: dict
    """Short lines, in pixels from the bottom left, across walls, doors, windows and clutter."""


def _rooms(rng, box, cuts):
    """Halve a box until it is rooms, noting each wall as (axis, place, start, end)."""
    sides = np.subtract(box[2:], box[:2])
    axis = int(sides.argmax())
    if sides[axis] < 6.2:
        return [box]
    place = box[axis] + rng.uniform(2.7, sides[axis] - 2.7)
    cuts.append((axis, place, box[1 - axis], box[3 - axis]))
    first, second = list(box), list(box)
    first[2 + axis] = second[axis] = place
    return _rooms(rng, first, cuts) + _rooms(rng, second, cuts)


def _point(axis, place, along):
    return np.array([place, along] if axis == 0 else [along, place])


def pictured(seed, style, flaw):
    rng = np.random.default_rng(seed)
    size, cuts = rng.uniform([10, 7], [22, 14]), []
    rooms = _rooms(rng, [0, 0, *size], cuts)
    per_metre = rng.uniform(40, 70)
    image = Image.new("L", tuple(((size + 5) * per_metre).astype(int) * _FINE), 255)
    draw, pen = ImageDraw.Draw(image), int(rng.integers(2, 4))
    probes = {"wall": [], "door": [], "window": [], "clutter": []}

    def line(points, ink=0, width=pen):
        draw.line(((np.array(points) + 2.5) * per_metre * _FINE).ravel().tolist(), ink, width)

    def probe(kind, axis, place, along, reach=0.3):
        probes[kind].append([_point(axis, place + side, along) for side in (-reach, reach)])

    def stretch(axis, place, start, end, depth):
        ends = [_point(axis, place, along) for along in (start, end)]
        return shapely.LineString(ends).buffer(depth / 2, cap_style="flat")

    walls = [shapely.box(0, 0, *size).exterior.buffer(0.15, join_style="mitre")]
    gaps, doors = [], rng.choice(["open", "line", "swing", "both"])
    for axis, place, start, end in cuts:
        meets = [cut[1] for cut in cuts if cut[0] != axis and place in cut[2:]] + [start, end]
        spots = rng.uniform(start, end, 200)
        spots = spots[np.abs(spots[:, None] - meets).min(axis=1) > 0.7]
        door, depth = spots[0], 0.07 if style == "thin inside" else 0.13
        walls.append(stretch(axis, place, start, end, depth))
        gaps.append(stretch(axis, place, door - 0.42, door + 0.42, 0.2))
        probe("door", axis, place, door)
        for spot in spots[np.abs(spots - door) > 0.7][:2]:
            probe("wall", axis, place, spot)
        hinge = _point(axis, place, door - 0.42)
        if doors in ("line", "both"):
            line([hinge, _point(axis, place, door + 0.42)])
        if doors in ("swing", "both"):
            turn = np.linspace(0, np.pi / 2, 20)
            line([*(hinge + 0.84 * _point(axis, np.sin(turn), np.cos(turn)).T), hinge])
            probe("clutter", 1 - axis, door - 0.42, place + 0.6, 0.15)
    for room in rooms:
        low, high = np.array(room[:2]), np.array(room[2:])
        middle = (low + high) / 2
        for axis, place in [(0, low[0]), (0, high[0]), (1, low[1]), (1, high[1])]:
            if place in (0, size[axis]) and rng.random() < 0.7:
                start, end = middle[1 - axis] + np.array([-1, 1]) * rng.uniform(0.4, 0.9)
                gaps.append(stretch(axis, place, start, end, 0.4))
                for side in (-0.06, 0.06) if style != "hollow" else (-0.15, 0, 0.15):
                    line([_point(axis, place + side, along) for along in (start, end)])
                probe("window", axis, place, middle[1 - axis])
        if (kind := rng.random()) < 0.5:
            half = np.array([0.6, 0.4])
            line(shapely.box(*middle - half, *middle + half).exterior.coords)
            probe("clutter", 0, middle[0] - 0.6, middle[1])
        elif kind < 0.7:
            for x in np.arange(low[0] + 0.4, high[0] - 0.2, 0.4):
                line([(x, low[1] + 0.1), (x, high[1] - 0.1)], 110)
            probe("clutter", 0, *middle)
        else:
            spot = tuple((middle + 2.5) * per_metre * _FINE)
            draw.text(spot, "Bedroom 2", 0, font_size=0.3 * per_metre * _FINE, anchor="mm")
    if rng.random() < 0.5:
        line([(-0.2, -1.2), (size[0] + 0.2, -1.2)])
        probe("clutter", 1, -1.2, 1.0)
        for x in [0, size[0], *(cut[1] for cut in cuts if cut[0] == 0)]:
            line([(x, -1.4), (x, -0.4)])
    solid = shapely.union_all(walls) - shapely.union_all(gaps)
    if style != "hollow":
        filled = Image.new("1", image.size)
        for part in shapely.get_parts(solid):
            for index, ring in enumerate(shapely.get_rings(part)):
                corners = (np.array(ring.coords) + 2.5) * per_metre * _FINE
                ImageDraw.Draw(filled).polygon(corners.ravel().tolist(), int(index == 0))
            image.paste(130 if style == "grey" else 0, mask=filled)
    if style in ("hollow", "grey"):
        for ring in shapely.get_rings(shapely.get_parts(solid)):
            line(ring.coords)
    image, angle = image.reduce(_FINE), rng.uniform(-4, 4) * (flaw == "turned")
    image = image.rotate(angle, Image.Resampling.BICUBIC, fillcolor=255)
    centre, turn = complex(*image.size) / 2, np.exp(-1j * np.radians(angle))
    for kind, lines in probes.items():
        ends = (np.reshape(lines, (-1, 2, 2)) + 2.5) @ [1, 1j] * per_metre
        ends = (ends - centre) * turn + centre
        probes[kind] = shapely.linestrings(np.stack([ends.real, image.height - ends.imag], axis=-1))
    return Plan(_flawed(image, flaw, rng), 1 / per_metre, probes)


def _flawed(image, flaw, rng):
    if flaw == "jpeg":
        image.save(stream := io.BytesIO(), "JPEG", quality=40)
        return Image.open(stream)
    if flaw == "grey paper":
        light = np.asarray(image) * np.linspace(0.55, 0.75, image.width) + 30
        return Image.fromarray(rng.normal(light, 4).clip(0, 255).astype(np.uint8))
    return ImageOps.invert(image) if flaw == "negative" else image


def shares_right(plan, scene):
    """For each kind of probe, the share that meet what they should."""

    def met(kind, *names):
        lines = [line for part in scene.parts if part.name in names for line in part.lines]
        return shapely.intersects(plan.probes[kind], shapely.MultiLineString(lines))

    right = {
        "wall": met("wall", "walls"),
        "door": ~met("door", "walls", "windows"),
        "window": met("window", "walls", "windows"),
        "clutter": ~met("clutter", "walls", "windows"),
    }
    return {kind: float(marks.mean()) if len(marks) else 1.0 for kind, marks in right.items()}
