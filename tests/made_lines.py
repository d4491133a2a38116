"""A house of two rooms, and the lines that plans are drawn with."""

import numpy as np


def path(*points):
    points = np.array(points, float)
    return np.stack([points[:-1], points[1:]], axis=1)


def box(left, bottom, right, top):
    return path((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


def arc(x, y, radius, start, end, pieces=12):
    angles = np.radians(np.linspace(start, end, pieces + 1))
    return path(*np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]))


def door(x, y, shut, ajar, width=0.85):
    swing = arc(x, y, width, shut, ajar)
    return np.concatenate([swing, path(swing[-1, 1], (x, y))])


SHELL = np.concatenate([box(0, 0, 10, 6), box(-0.2, -0.2, 10.2, 6.2)])
HOUSE = np.concatenate([SHELL, box(5, 0, 5.15, 2), box(5, 2.85, 5.15, 6)])
DOOR = door(5.15, 2, 90, 0)


def length(lines):
    return np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).sum()


def length_of(plan, role):
    return length(plan.section(1.6, role))
