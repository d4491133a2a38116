"""Sheets of several plans, in metres."""

import ezdxf
import numpy as np

from sightwalk.core.formats import Part, Scene
from sightwalk.core.formats.scene import Caption


def path(*points):
    points = np.array(points, float)
    return np.stack([points[:-1], points[1:]], axis=1)


def box(left, bottom, right, top):
    return path((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


def house(*partitions, width=12, depth=8, swings=True):
    """Double walls round rooms, which a doorway joins at each of the partitions."""
    lines = [box(0, 0, width, depth), box(-0.2, -0.2, width + 0.2, depth + 0.2)]
    turn = np.linspace(np.pi / 2, 0, 13)
    for x in partitions:
        lines += [box(x, 0, x + 0.15, 2), box(x, 2.9, x + 0.15, depth)]
        arc = np.column_stack([x + 0.15 + 0.9 * np.cos(turn), 2 + 0.9 * np.sin(turn)])
        lines += [path(*arc, (x + 0.15, 2))] * swings
    return np.concatenate(lines)


def elevation(width=12):
    gable = path((0, 5), (width / 2, 7.5), (width, 5))
    return np.concatenate([box(0, 0, width, 5), gable, box(2, 1, 4, 2.4), box(7, 1, 9, 2.4)])


def sheet_of(*views, turn=0.0, mirror=False, unit=1.0, origin=(0, 0), **facts):
    """Each view is its lines, where they go, and perhaps a title, which stands below them."""
    c, s = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    matrix = np.array([[c, s], [-s, c]]) * (-1 if mirror else 1, 1) / unit
    lines = np.concatenate([view[0] + view[1] for view in views]) @ matrix + origin
    captions = tuple(
        Caption(title, *(np.add(at, (3, -1.5)) @ matrix + origin).tolist(), 0.4 / unit)
        for _, at, *titles in views
        for title in titles
    )
    return Scene("sheet", (Part("0", lines=lines, layer="0"),), unit, captions=captions, **facts)


def two_storeys(**how):
    return sheet_of(
        (house(4, 8), (20, 1), "FIRST FLOOR PLAN"),
        (house(6), (0, 0), "GROUND FLOOR PLAN  1:100"),
        (elevation(), (0, -14), "SOUTH ELEVATION"),
        **how,
    )


def write_dxf(file, scene):
    document = ezdxf.new(units=6)
    for start, end in scene.parts[0].lines.tolist():
        document.modelspace().add_line(start, end)
    for each in scene.captions:
        document.modelspace().add_text(each.text, height=each.height).set_placement(
            (each.x, each.y)
        )
    document.saveas(file)
    return file
