"""The rule of a memory block, and the two distances that are compiled with it.

`judge` and `learn` are the rule, whatever the distance. Step s of a block's history owns row s of
its centres and of its journal, and no step overwrites a centre, so `rewind` restores one record.
"""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.memory.correlation import FREQUENCIES, POINTS, POWER_OF_SHIFT, overlap_powers

RECALL, ADAPT, GROW = range(3)
NEW_RADIUS = 0.1
TOLERANCE = 5e-4
"""The most, in nats, by which the units that are too far to measure could change a surprise."""

SPECTRUM = 2 * POINTS
SKETCH = 64
"""After its spectrum, a shape holds the sizes of its lowest frequencies and of all the rest."""
_LOWEST = np.argsort((FREQUENCIES - 1 + SKETCH // 2 - 1) % POINTS)[: SKETCH - 1].astype(np.uint32)

UNIT = np.dtype(
    [("radius", "f8"), ("learned", "i4"), ("moved", "i4"), ("used", "i4")], align=True
)  # the last three are steps
ENTRY = np.dtype([("unit", "i4"), ("count", "i4")])
RESPONSE = np.dtype(
    [("surprise", "f8"), ("distance", "f8"), ("nearest", "i4"), ("unit", "i4"), ("case", "i4")],
    align=True,
)

# These kernels allocate nothing, and counting references would take a third of their time.
_lean = kernel(_nrt=False)
_vectorised = kernel(_nrt=False, fastmath={"reassoc", "contract", "nsz"})


class Rule(NamedTuple):
    log_best: float
    log_average: float
    max_radius: float
    forget: float


class State(NamedTuple):
    """A block's arrays, each with room for one row a step."""

    centres: Array
    units: Array  # UNIT
    journal: Array  # ENTRY: the unit that each step used, and how many there were afterwards
    before: Array  # UNIT: that unit as the step found it
    distances: Array  # from the present pattern to each unit; infinite where it cannot matter
    ceilings: Array  # the most that each unit's log activation can be


@_lean
def _log_activation(unit: np.void, step: int, distance: float, rule: Rule) -> float:
    return -rule.forget * (step - 1 - unit["used"]) - (distance / unit["radius"]) ** 2


@_lean
def _case(unit: np.void, log_activation: float, rule: Rule) -> int:
    if log_activation >= rule.log_best:
        return RECALL
    if log_activation >= rule.log_average and unit["radius"] < rule.max_radius:
        return ADAPT
    return GROW


@_lean
def unit_count(journal: Array, step: int) -> int:
    return journal[step - 1]["count"] if step else 0


@_lean
def judge(state: State, step: int, rule: Rule, response: np.void) -> None:
    """From `state.distances`, choose the case and the unit. Nothing is learned yet."""
    units, distances = state.units, state.distances
    count = unit_count(state.journal, step)
    nearest, greatest = -1, -math.inf
    for i in range(count):
        level = _log_activation(units[i], step, distances[i], rule)
        if level > greatest:
            nearest, greatest = i, level
    case = _case(units[nearest], greatest, rule) if nearest >= 0 else GROW
    response["case"], response["nearest"] = case, nearest
    response["distance"] = distances[nearest] if nearest >= 0 else math.nan
    response["unit"] = count if case == GROW else nearest
    response["surprise"] = 0.0
    if case == GROW and count:
        total = 0.0  # relative to the greatest, since activations underflow
        for i in range(count):
            if distances[i] < math.inf:
                total += math.exp(_log_activation(units[i], step, distances[i], rule) - greatest)
        response["surprise"] = math.log(count / total) - greatest


@_lean
def learn(
    state: State, step: int, rule: Rule, response: np.void, left: float, moved: float
) -> None:
    """Carry out a judgement, once the new centre, if any, is in `state.centres[step]`.

    An adapted centre is `left` from the pattern and `moved` from where it was.
    """
    index, case = response["unit"], response["case"]
    state.before[step] = state.units[index]
    state.journal[step]["unit"] = index
    state.journal[step]["count"] = unit_count(state.journal, step) + (case == GROW)
    unit = state.units[index]
    if case == GROW:
        unit["radius"], unit["learned"], unit["moved"] = NEW_RADIUS, step, step
    elif case == ADAPT:
        prior = _log_activation(unit, step, response["distance"], rule)
        unit["radius"] = max(unit["radius"], max(left, moved) / math.sqrt(-rule.log_best))
        unit["moved"] = step
        posterior = -((left / unit["radius"]) ** 2)
        response["surprise"] = math.exp(posterior) * (posterior - prior)
    unit["used"] = step


@_lean
def rewind(state: State, step: int, earlier: int) -> None:
    """Take a block that has seen `step` patterns back to when it had seen `earlier`."""
    for undone in range(step - 1, earlier - 1, -1):
        state.units[state.journal[undone]["unit"]] = state.before[undone]


@_lean
def present_vectors(
    state: State, step: int, rule: Rule, vectors: Array, rows: Array, steps: Array, out: Array
) -> None:
    """Present each `vectors[rows[n]]` as step `steps[n]`, by root mean square distance."""
    centres, width = state.centres, vectors.shape[1]
    for n in range(len(rows)):
        rewind(state, step, steps[n])
        step, vector, response = steps[n], vectors[rows[n]], out[n]
        for i in range(unit_count(state.journal, step)):
            centre, total = centres[state.units[i]["moved"]], 0.0
            for k in range(width):
                total += (vector[k] - centre[k]) ** 2
            state.distances[i] = math.sqrt(total / width)
        judge(state, step, rule, response)
        if response["case"] != RECALL:
            adapts = response["case"] == ADAPT
            other = centres[state.units[response["unit"]]["moved"]] if adapts else vector
            for k in range(width):
                centres[step, k] = (vector[k] + other[k]) / 2
        learn(state, step, rule, response, response["distance"] / 2, response["distance"] / 2)
        step += 1


@_vectorised
def _sketch(shape: Array) -> None:
    rest = np.float32(1 + 1e-6)  # a little over, lest rounding make a bound too tight
    for k in range(SKETCH - 1):
        power = shape[_LOWEST[k]] ** 2 + shape[POINTS + _LOWEST[k]] ** 2
        shape[SPECTRUM + k] = np.sqrt(power)
        rest -= power
    shape[SPECTRUM + SKETCH - 1] = np.sqrt(max(rest, np.float32(0)))


@_lean
def sketch_shapes(shapes: Array) -> None:
    for n in range(len(shapes)):
        _sketch(shapes[n])


@_vectorised
def _least_distance(shape: Array, centre: Array) -> float:
    """No shift, turn or mirroring gives more overlap than if all frequencies were in phase."""
    overlap = np.float32(0)
    for k in range(SPECTRUM, SPECTRUM + SKETCH):
        overlap += shape[k] * centre[k]
    return max(1.0 - overlap * overlap, 0.0)


@_lean
def _overlap(shape: Array, centre: Array, powers: Array, side: float) -> float:
    return overlap_powers(shape, centre, powers, side)  # type: ignore[call-arg]


@_lean
def _measure_shapes(state: State, step: int, rule: Rule, shape: Array, powers: Array) -> None:
    """Fill `state.distances` for the units that could win, or could matter to the mean."""
    units, centres, distances, ceilings = (
        state.units,
        state.centres,
        state.distances,
        state.ceilings,
    )
    count, nearest = unit_count(state.journal, step), 0
    for i in range(count):
        least = _least_distance(shape, centres[units[i]["moved"]])
        distances[i], ceilings[i] = math.inf, _log_activation(units[i], step, least, rule)
        if ceilings[i] > ceilings[nearest]:
            nearest = i
    greatest, likeliest = -math.inf, nearest
    # The likeliest unit; then any that could recall or adapt instead; then the rest of the mean.
    for sweep in range(3 if count else 0):
        if sweep == 2 and _case(units[nearest], greatest, rule) != GROW:
            break
        margin = math.log(count / TOLERANCE) if sweep == 2 else 0.0
        floor = rule.log_average if sweep == 1 else -math.inf
        for i in range(count - 1, -1, -1) if sweep else range(likeliest, likeliest + 1):
            if ceilings[i] >= max(greatest - margin, floor) and distances[i] == math.inf:
                centre = centres[units[i]["moved"]]
                overlap = _overlap(shape, centre, powers, 1.0)
                overlap = max(overlap, _overlap(shape, centre, powers, -1.0))
                distances[i] = max(1.0 - overlap, 0.0)
                level = _log_activation(units[i], step, distances[i], rule)
                if level > greatest:
                    nearest, greatest = i, level


@_vectorised
def align_shape(
    shape: Array, centre: Array, turns: Array, powers: Array, out: Array
) -> tuple[float, int, bool]:
    """Shift, mirror and turn a shape onto a centre. Returns (overlap, shift, mirrored)."""
    mirror_peak = _overlap(shape, centre, powers, -1.0)
    peak = _overlap(shape, centre, powers, 1.0)
    side = np.float32(1)
    if mirror_peak > peak:
        side = np.float32(-1)
        peak = _overlap(shape, centre, powers, -1.0)
    shift = 0
    while shift < POINTS - 1 and powers[POWER_OF_SHIFT[shift]] != peak:
        shift += 1
    turn, real, imaginary = turns[shift], np.float32(0), np.float32(0)
    for k in range(POINTS):
        x, y = shape[k], shape[POINTS + k] * side
        x, y = x * turn[k] - y * turn[POINTS + k], x * turn[POINTS + k] + y * turn[k]
        real += x * centre[k] + y * centre[POINTS + k]
        imaginary += y * centre[k] - x * centre[POINTS + k]
        out[k], out[POINTS + k] = x, y
    overlap = np.sqrt(real * real + imaginary * imaginary)
    if overlap > 0:
        real, imaginary = real / overlap, imaginary / overlap
        for k in range(POINTS):
            x, y = out[k], out[POINTS + k]
            out[k], out[POINTS + k] = x * real + y * imaginary, y * real - x * imaginary
    return min(overlap, 1.0), shift, side < 0


@_vectorised
def _merge(aligned: Array, centre: Array) -> None:
    power = np.float32(0)
    for k in range(SPECTRUM):
        aligned[k] += centre[k]
        power += aligned[k] * aligned[k]
    scale = np.float32(1) / np.sqrt(power)
    for k in range(SPECTRUM):
        aligned[k] *= scale
    _sketch(aligned)


@_lean
def present_shapes(
    state: State,
    step: int,
    rule: Rule,
    shapes: Array,
    rows: Array,
    steps: Array,
    out: Array,
    turns: Array,
    powers: Array,
) -> None:
    """Present each `shapes[rows[n]]` as step `steps[n]`, by Procrustes distance."""
    for n in range(len(rows)):
        rewind(state, step, steps[n])
        step, shape, response = steps[n], shapes[rows[n]], out[n]
        _measure_shapes(state, step, rule, shape, powers)
        judge(state, step, rule, response)
        new, overlap = state.centres[step], 1.0
        if response["case"] == GROW:
            for k in range(SPECTRUM + SKETCH):
                new[k] = shape[k]
        elif response["case"] == ADAPT:
            centre = state.centres[state.units[response["unit"]]["moved"]]
            overlap = align_shape(shape, centre, turns, powers, new)[0]
            _merge(new, centre)
        # The mean of two aligned shapes is aligned with both, and halves the angle between them.
        learn(state, step, rule, response, (1 - overlap) / 2, (1 - overlap) / 2)
        step += 1


@kernel
def order_depth_first(parent: Array) -> tuple[Array, Array]:
    """The nodes of a forest with each subtree in one run, and their depths. Parents come first."""
    count = len(parent)
    size = np.ones(count, np.int64)
    for node in range(count - 1, -1, -1):
        if parent[node] >= 0:
            size[parent[node]] += size[node]
    order, depth = np.empty(count, np.int64), np.empty(count, np.int64)
    free, level = np.empty(count + 1, np.int64), np.empty(count + 1, np.int64)
    free[-1], level[-1] = 0, -1  # the parent of the roots
    for node in range(count):
        place = free[parent[node]]
        free[parent[node]] += size[node]
        free[node], level[node] = place + 1, level[parent[node]] + 1
        order[place], depth[place] = node, level[node]
    return order, depth
