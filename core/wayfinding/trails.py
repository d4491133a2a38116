"""A visitor's attempts in the form that the window and the film also show a maze's in."""

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.maze.trails import Halt, Practice, Trail
from sightwalk.core.wayfinding.recording import Stop, Trip, Wayfinder
from sightwalk.core.wayfinding.settings import Signs

_NOTES = {
    "choice": "Memory gives no advice.",
    "sign": "A sign points the way.",
    "dead end": "A dead end or a sign turns it back.",
    "goal": "The goal is in sight.",
}


def _halt(stop: Stop) -> Halt:
    names: list[str] = []
    for label in stop.labels:
        alike = sum(each == label for each in stop.labels[: len(names)])
        names.append(f"{label} ({alike + 1})" if alike else label)
    chances = dict(zip(names, map(float, stop.chances), strict=True))
    action = names[stop.taken] if stop.taken >= 0 else ""
    note = "" if stop.intensity else _NOTES[stop.kind]
    return Halt(stop.step, stop.place, chances, action, stop.intensity, stop.exits, note)


def _nearest(points: Array, among: Array) -> Array:
    return np.linalg.norm(points[:, None] - among, axis=2).argmin(axis=1)


def _shown(trip: Trip) -> list[int]:
    return [index for index, stop in enumerate(trip.stops) if stop.kind != "only way"]


def _trail(trip: Trip) -> Trail:
    path, steps = trip.path, [stop.step for stop in trip.stops]
    picked_up, wrong = np.full(len(path), np.inf), []
    lying: list[int] = []
    for index, stop in enumerate(trip.stops):
        if stop.kind != "dead end":
            lying.append(index)
            continue
        # It walks back through the doorway that it came in by, and picks up what lies beyond.
        chose, turned, back = lying.pop(), stop.step, steps[index + 1]
        way_in = np.arange(steps[chose], steps[chose + 1] + 1)
        doorway = way_in[_nearest(path[[back]], path[way_in])[0]]
        beyond = doorway + 1 + np.flatnonzero(np.isinf(picked_up[doorway + 1 : back + 1]))
        nearest = turned + _nearest(path[beyond], path[turned : back + 1])
        picked_up[beyond] = np.maximum(nearest, beyond)
        wrong.append(way_in[-1])
    halts = [_halt(trip.stops[index]) for index in _shown(trip)]
    scores = trip.error_percent, trip.detour
    return Trail(path, trip.along, halts, picked_up, np.array(wrong, int), *scores)


def visit_practice(visit: Wayfinder) -> Practice:
    def traces(attempt: int, halt: int) -> Table:
        return visit.traces(attempt, _shown(visit.attempts[attempt])[halt])

    signs = next(each for each in visit.settings if isinstance(each, Signs))
    trails, posts = [_trail(each) for each in visit.attempts], np.reshape(signs.places, (-1, 3))
    return Practice(trails, traces, visit.goal[None], posts, visit.shortest_path)
