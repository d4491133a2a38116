"""The rule of a memory block, and the three distances that are compiled with it.

`judge` and `learn` are the rule, whatever the distance. Step s of a block's history owns row s of
its centres and of its journal, and no step overwrites a centre, so `rewind` restores one record.
"""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.memory.correlation import (
    FIT_OF_SHIFT,
    FREQUENCIES,
    MIRRORED,
    POINTS,
    POWER_OF_SHIFT,
    RING_FREQUENCIES,
    RING_POINTS,
    RINGS,
    SKETCH_OFFSETS,
    SKETCH_POINTS,
    peak_power,
    peak_powers,
    ring_overlap,
    sketch_peak_powers,
)
from sightwalk.core.memory.vector_instructions import WIDE, dot_product, prefetch

RECALL, ADAPT, GROW = range(3)
NEW_RADIUS = 0.1

# A shape is its spectrum, its sketch, and the sizes of the sketch's frequencies and of the rest.
SPECTRUM = 2 * POINTS
_SIZES = SPECTRUM + 2 * SKETCH_POINTS
WIDTH = _SIZES + 64
_SKETCHED = np.argsort(FREQUENCIES)[SKETCH_OFFSETS + 1].astype(np.uint32)
_MISSED = np.r_[(np.pi * SKETCH_OFFSETS / SKETCH_POINTS) ** 2 / 2, np.ones(8)].astype(np.float32)
"""How much of each size a sketch's peak can miss, between its shifts or beyond its frequencies."""

_HALF_RING = len(RING_FREQUENCIES)
RING_WIDTH = 2 * _HALF_RING * RINGS

# Shares of that worst miss: the one that an estimate assumes, and the further one seldom passed.
_USUAL_MISS, _LARGE_MISS = 0.15, 0.35
# How many nats under the most active unit another must lie to be estimated, not measured: after
# the worst miss, and after a large one. Under the third, it is left out of the mean.
_SMALL, _NEGLIGIBLE, _VANISHING = 5.0, 9.0, 18.0
# At a distance of at most 1, the unit last used answers with at least the first of these. A bias
# under the second is then lost in rounding, so forgetting keeps the work of a step bounded.
_FAINTEST = -1 / NEW_RADIUS**2
_FADED = _FAINTEST - 40

UNIT = np.dtype(
    [("radius", "f8"), ("learned", "i4"), ("moved", "i4"), ("used", "i4")], align=True
)  # the last three are steps
ENTRY = np.dtype([("unit", "i4"), ("count", "i4"), ("faded", "i4")])
RESPONSE = np.dtype(
    [("surprise", "f8"), ("distance", "f8"), ("nearest", "i4"), ("unit", "i4"), ("case", "i4")],
    align=True,
)

# These kernels allocate nothing, so they need not count references to the arrays that they pass.
_lean = kernel(_nrt=False)
_dot_sizes, _dot_part = dot_product(WIDTH - _SIZES), dot_product(POINTS)


class Rule(NamedTuple):
    log_best: float
    log_average: float
    max_radius: float
    forget: float


class State(NamedTuple):
    """A block's arrays, each with room for one row a step."""

    centres: Array
    units: Array  # UNIT
    journal: Array  # ENTRY: each step's unit, then the count of all and of the first ones, faded
    before: Array  # UNIT: that unit as the step found it
    distances: Array  # from the present pattern to each unit; infinite where it cannot matter
    overlaps: Array  # (·, 2) of a shape, and of its mirror image, with each unit
    slack: Array  # (·, 2) how much more each overlap could be; 0 once it is exact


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
def _faded_count(journal: Array, step: int) -> int:
    return journal[step - 1]["faded"] if step else 0


@_lean
def judge(state: State, step: int, rule: Rule, response: np.void) -> None:
    """From `state.distances`, choose the case and the unit. Nothing is learned yet."""
    _judge_from(0, state, step, rule, response)


@_lean
def _judge_from(first: int, state: State, step: int, rule: Rule, response: np.void) -> None:
    units, distances = state.units, state.distances
    count = unit_count(state.journal, step)
    nearest, greatest = -1, -math.inf
    for i in range(first, count):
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
        for i in range(first, count):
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
    faded = min(_faded_count(state.journal, step), index)
    while _log_activation(state.units[faded], step + 1, 0.0, rule) < _FADED:
        faded += 1
    state.journal[step]["faded"] = faded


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
        first, far = _faded_count(state.journal, step), True
        for i in range(unit_count(state.journal, step) - 1, -1, -1):
            if i < first and not far:
                break
            centre, total = centres[state.units[i]["moved"]], 0.0
            for k in range(width):
                total += (vector[k] - centre[k]) ** 2
            distance = state.distances[i] = math.sqrt(total / width)
            if far and i >= first:  # from every fresh unit: then even faded ones can weigh
                far = _log_activation(state.units[i], step, distance, rule) < _FAINTEST
        _judge_from(0 if far else first, state, step, rule, response)
        if response["case"] != RECALL:
            adapts = response["case"] == ADAPT
            other = centres[state.units[response["unit"]]["moved"]] if adapts else vector
            for k in range(width):
                centres[step, k] = (vector[k] + other[k]) / 2
        learn(state, step, rule, response, response["distance"] / 2, response["distance"] / 2)
        step += 1


@_lean
def _sketch(shape: Array) -> None:
    for k in range(SKETCH_POINTS):
        shape[SPECTRUM + k] = shape[_SKETCHED[k]]
        shape[SPECTRUM + SKETCH_POINTS + k] = shape[POINTS + _SKETCHED[k]]
    for k in range(SKETCH_POINTS):
        power = shape[SPECTRUM + k] ** 2 + shape[SPECTRUM + SKETCH_POINTS + k] ** 2
        shape[_SIZES + k] = np.sqrt(power)
    for k in range(_SIZES + SKETCH_POINTS, WIDTH):
        shape[k] = 0
    rest = 1 + 1e-6 - _dot_sizes(shape[_SIZES:], shape[_SIZES:])  # rounding must not shrink it
    shape[WIDTH - 1] = math.sqrt(max(rest, 0.0))


@_lean
def sketch_shapes(shapes: Array) -> None:
    for n in range(len(shapes)):
        _sketch(shapes[n])


@_lean
def _peak(shape: Array, centre: Array, powers: Array, mirrored: int) -> float:
    return peak_power(shape, centre, powers, 1 - 2 * mirrored)


@_lean
def _level(unit: np.void, step: int, overlap: float, rule: Rule) -> float:
    return _log_activation(unit, step, max(1.0 - overlap * overlap, 0.0), rule)


@_lean
def _measure_shapes(
    state: State, step: int, rule: Rule, shape: Array, powers: Array, growing: bool
) -> bool:
    """Fill `state.distances` well enough to choose the case, or, next, for the mean of growing.

    Any unit that could be the most active is measured exactly, as is any that weighs in the mean.
    The sketches' estimate serves for the rest. Returns whether the block must grow.
    """
    units, centres, distances = state.units, state.centres, state.distances
    overlaps, slack, count = state.overlaps, state.slack, unit_count(state.journal, step)
    faded = _faded_count(state.journal, step)
    misses = powers  # free until the exact measurements begin
    floor = -math.inf if growing else rule.log_average
    for k in range(WIDTH - _SIZES):
        misses[k] = shape[_SIZES + k] * _MISSED[k]
    likeliest, hope = -1, -math.inf
    for i in range(count - 1, faded - 1, -1):
        if not growing or distances[i] == math.inf:
            centre, distances[i] = centres[units[i]["moved"]], math.inf
            in_phase = _dot_sizes(shape[_SIZES:], centre[_SIZES:])  # no overlap can be more
            if _level(units[i], step, in_phase, rule) < max(floor, hope - _VANISHING):
                continue
            missed = _dot_sizes(misses, centre[_SIZES:])
            peaks = sketch_peak_powers(shape, centre, powers)
            for side in range(2):
                overlaps[i, side] = math.sqrt(peaks[side]) + _USUAL_MISS * missed
                slack[i, side] = (1 - _USUAL_MISS) * missed + 1e-6
            distances[i] = 1.0 - max(overlaps[i, 0], overlaps[i, 1]) ** 2
        level = _log_activation(units[i], step, distances[i], rule)
        if level > hope:
            likeliest, hope = i, level
    if likeliest < 0:
        return True
    nearest, greatest = likeliest, -math.inf
    for turn in range(faded - 1, count):
        i = turn if turn >= faded else likeliest
        if turn == likeliest or distances[i] == math.inf:
            continue
        known, first = 0.0, int(overlaps[i, 1] > overlaps[i, 0])
        for side in (first, 1 - first):
            overlap, spare = overlaps[i, side], slack[i, side]
            most, large = overlap + spare, overlap + _LARGE_MISS * spare
            least = greatest - _SMALL if growing else max(floor, greatest)
            matters = most > known and _level(units[i], step, most, rule) >= least
            if growing and not matters and large > known:
                matters = _level(units[i], step, large, rule) > greatest - _NEGLIGIBLE
            if matters and spare:
                centre = centres[units[i]["moved"]]
                if WIDE:  # the other side comes free
                    peaks = peak_powers(shape, centre, powers)
                    overlaps[i, 0], overlaps[i, 1] = math.sqrt(peaks[0]), math.sqrt(peaks[1])
                    slack[i, 0] = slack[i, 1] = 0.0
                    break
                overlap = math.sqrt(_peak(shape, centre, powers, side))
                overlaps[i, side], slack[i, side] = overlap, 0.0
            if not slack[i, side]:
                known = max(known, overlap)
        distances[i] = max(1.0 - max(overlaps[i, 0], overlaps[i, 1]) ** 2, 0.0)
        level = _log_activation(units[i], step, distances[i], rule)
        if level > greatest:
            nearest, greatest = i, level
    return _case(units[nearest], greatest, rule) == GROW


@_lean
def align_shape(
    shape: Array, centre: Array, mirrored: int, turns: Array, powers: Array, out: Array
) -> tuple[float, int]:
    """Shift and turn a shape, or its mirror image, onto a centre. Returns (overlap, shift)."""
    peak = _peak(shape, centre, powers, mirrored)
    side = np.float32(1 - 2 * mirrored)
    shift = 0
    while shift < POINTS - 1 and powers[POWER_OF_SHIFT[shift]] != peak:
        shift += 1
    turn = turns[shift]
    for k in range(POINTS):
        x, y = shape[k], shape[POINTS + k] * side
        out[k] = x * turn[k] - y * turn[POINTS + k]
        out[POINTS + k] = x * turn[POINTS + k] + y * turn[k]
    real = _dot_part(out, centre) + _dot_part(out[POINTS:], centre[POINTS:])
    imaginary = _dot_part(out[POINTS:], centre) - _dot_part(out, centre[POINTS:])
    overlap = np.sqrt(real * real + imaginary * imaginary)
    if overlap > 0:
        real, imaginary = real / overlap, imaginary / overlap
        for k in range(POINTS):
            x, y = out[k], out[POINTS + k]
            out[k], out[POINTS + k] = x * real + y * imaginary, y * real - x * imaginary
    return min(overlap, 1.0), shift


@_lean
def _merge(aligned: Array, centre: Array) -> None:
    for k in range(SPECTRUM):
        aligned[k] += centre[k]
    power = _dot_part(aligned, aligned) + _dot_part(aligned[POINTS:], aligned[POINTS:])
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
        following = shapes[rows[min(n + 1, len(rows) - 1)]]
        for k in range(0, WIDTH, 16):  # a cache line at a time
            prefetch(following, k)
        for growing in (False, True):
            if not _measure_shapes(state, step, rule, shape, powers, growing):
                break
        _judge_from(_faded_count(state.journal, step), state, step, rule, response)
        new, overlap = state.centres[step], 1.0
        if response["case"] == GROW:
            for k in range(WIDTH):
                new[k] = shape[k]
        elif response["case"] == ADAPT:
            unit = response["unit"]
            centre = state.centres[state.units[unit]["moved"]]
            mirrored = int(state.overlaps[unit, 1] > state.overlaps[unit, 0])
            overlap = align_shape(shape, centre, mirrored, turns, powers, new)[0]
            _merge(new, centre)
        # The mean of two aligned shapes is aligned with both, and halves the angle between them.
        learn(state, step, rule, response, (1 - overlap) / 2, (1 - overlap) / 2)
        step += 1


@_lean
def _merge_rings(stack: Array, centre: Array, turns: Array, fits: Array, out: Array) -> float:
    """Write the mean of a centre and the stack aligned with it, and return their overlap."""
    overlap, best = ring_overlap(stack, centre, fits), 0
    for best in range(2 * RING_POINTS):
        if fits[FIT_OF_SHIFT[best % RING_POINTS] + best // RING_POINTS * MIRRORED] == overlap:
            break
    turn, side = turns[best % RING_POINTS], np.float32(1 - 2 * (best // RING_POINTS))
    scale = np.float32(1 / math.sqrt(2 + 2 * overlap))
    for ring in range(RINGS):
        for k in range(_HALF_RING):
            real = np.uintp(2 * _HALF_RING * ring + k)
            imaginary = real + np.uintp(_HALF_RING)
            x, y, cos, sin = stack[real], stack[imaginary] * side, turn[k], turn[_HALF_RING + k]
            out[real] = (centre[real] + x * cos - y * sin) * scale
            out[imaginary] = (centre[imaginary] + x * sin + y * cos) * scale
    return min(overlap, 1.0)


@_lean
def present_rings(
    state: State,
    step: int,
    rule: Rule,
    stacks: Array,
    rows: Array,
    steps: Array,
    out: Array,
    turns: Array,
    fits: Array,
) -> None:
    """Present each `stacks[rows[n]]` as step `steps[n]`, at distance 1 - overlap²."""
    centres, units = state.centres, state.units
    for n in range(len(rows)):
        rewind(state, step, steps[n])
        step, stack, response = steps[n], stacks[rows[n]], out[n]
        first = _faded_count(state.journal, step)
        for i in range(first, unit_count(state.journal, step)):
            fit = np.float64(ring_overlap(stack, centres[units[i]["moved"]], fits))
            state.distances[i] = 1.0 - min(max(fit, 0.0), 1.0) ** 2
        _judge_from(first, state, step, rule, response)
        new, overlap = centres[step], 1.0
        if response["case"] == GROW:
            for k in range(RING_WIDTH):
                new[k] = stack[k]
        elif response["case"] == ADAPT:
            centre = centres[units[response["unit"]]["moved"]]
            overlap = _merge_rings(stack, centre, turns, fits, new)
        learn(state, step, rule, response, (1 - overlap) / 2, (1 - overlap) / 2)
        step += 1
