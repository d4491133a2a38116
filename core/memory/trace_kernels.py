"""The arithmetic of the two multiple-trace memories, the RBMM and Minerva 2. Nil is NaN.

Traces of the same experience share one pattern. Patterns never change, so a probe's comparisons
with them are kept in a slot, and a probe that recurs is compared only with the new ones.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel

NEW_UTILITY = 0.5
LEAST_ACTIVATION = 1e-4
TRACES, PATTERNS = range(2)
_LABEL, _COMPARED, _OWN_PATTERN = range(3)
_LEAST_RADIUS = 1e-100
_FAR = 10.0  # exp(-_FAR) is below the least activation
_ROUNDING = 1e-12

# Nothing here allocates. Counting references to the store's arrays would double the time, and so
# can passing them all in a call.
_lean = partial(kernel, _nrt=False, forceinline=True)
lean_kernel = _lean()


class Store(NamedTuple):
    counts: Array
    """How many TRACES and PATTERNS there are."""
    patterns: Array
    """(components, patterns)"""
    norms: Array
    """Each pattern's squared length."""
    slots: Array
    comparisons: Array
    """(slots, patterns) squared distances or, in Minerva 2, activations."""
    pattern: Array
    action_feature: Array
    """(actions, components of each, traces)"""
    recommends: Array
    """Each trace's action, or -1 if it has forgotten it."""
    utility: Array
    radius: Array
    activation: Array


def new_store(width: int, actions: int, components: int, capacity: int, slots: int = 1) -> Store:
    return Store(
        np.zeros(2, np.int64),
        np.empty((width, capacity)),
        np.empty(capacity),
        np.full((slots, 3), -1),
        np.empty((slots, capacity)),
        np.empty(capacity, np.uint32),
        np.empty((actions, components, capacity)),
        np.empty(capacity, np.int64),
        *np.empty((3, capacity)),
    )


def enlarged(store: Store) -> Store:
    """A copy with room for twice as many traces."""
    fixed = ("counts", "slots")
    return Store(
        *(
            part if name in fixed else np.concatenate([part, part], axis=-1)
            for name, part in store._asdict().items()
        )
    )


@lean_kernel
def branch(key: int, number: int) -> int:
    """The key of one of the independent random streams under `key` (SplitMix64)."""
    bits = np.uint64(key) + (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@lean_kernel
def uniform(key: int, number: int) -> float:
    return (branch(key, number) >> 10) * 2.0**-53


@lean_kernel
def clear(store: Store, patterns_to_keep: int) -> None:
    """Empty the memory. A few patterns may stay, with their comparisons: no trace uses them."""
    store.counts[TRACES] = 0
    if store.counts[PATTERNS] > patterns_to_keep:
        store.counts[PATTERNS] = 0
        for slot in range(len(store.slots)):
            store.slots[slot, _LABEL] = -1


@lean_kernel
def slot_of(store: Store, label: int) -> int:
    """Probes with the same label (0 or more) must be equal."""
    slot = label if label < len(store.slots) else label % len(store.slots)
    if store.slots[slot, _LABEL] != label:
        store.slots[slot, _LABEL] = label
        store.slots[slot, _COMPARED] = 0
        store.slots[slot, _OWN_PATTERN] = -1
    return slot


@lean_kernel
def is_known(store: Store, slot: int) -> bool:
    """Whether probing and perfect encoding can do without reading the probe."""
    return store.slots[slot, _OWN_PATTERN] >= 0 and (
        store.slots[slot, _COMPARED] == store.counts[PATTERNS]
    )


@lean_kernel
def _measure_distances(store: Store, probe: Array, slot: int) -> None:
    first, last = store.slots[slot, _COMPARED], store.counts[PATTERNS]
    squares = store.comparisons[slot, first:last]
    for index in range(len(squares)):
        squares[index] = store.norms[first + index]
    # A pattern's norm is its distance from zero, so the probe's zeros need no work.
    for component in range(len(probe)):
        value = probe[component]
        if value != 0:
            row = store.patterns[component, first:last]
            for index in range(len(row)):
                stored = row[index]
                change = value * (value - 2 * stored) if value == value else -stored * stored
                squares[index] += change if stored == stored else 0.0
    for index in range(len(squares)):
        squares[index] = squares[index] if squares[index] > _ROUNDING else 0.0
    store.slots[slot, _COMPARED] = last


@_lean(fastmath={"reassoc", "contract", "arcp", "nsz"})
def activate(store: Store, probe: Array, slot: int) -> float:
    """Probe the RBMM: set each trace's activation, and return the intensity."""
    if store.slots[slot, _COMPARED] < store.counts[PATTERNS]:
        _measure_distances(store, probe, slot)
    count, squares, activation = store.counts[TRACES], store.comparisons[slot], store.activation
    for trace in range(count):
        activation[trace] = squares[store.pattern[trace]]
    intensity = 0.0
    for trace in range(count):
        # exp(x) as exp(x / 64)^64, by its series: right to 1e-9, and unlike libm's it vectorises.
        x = min(activation[trace] / store.radius[trace] ** 2, _FAR) * (-1 / 64)
        tail = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))
        value = store.utility[trace] * (1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))) ** 64
        value = value if value >= LEAST_ACTIVATION else 0.0
        activation[trace] = value
        intensity += value
    return intensity


@lean_kernel
def activate_minerva(store: Store, probe: Array, slot: int) -> float:
    """Probe Minerva 2, for which nil is 0: set each activation, and return the intensity."""
    for pattern in range(store.slots[slot, _COMPARED], store.counts[PATTERNS]):
        product, relevant = 0.0, 0
        for component in range(len(probe)):
            stored = store.patterns[component, pattern]
            stored = stored if stored == stored else 0.0
            product += probe[component] * stored
            relevant += (probe[component] != 0) | (stored != 0)
        store.comparisons[slot, pattern] = (product / max(relevant, 1)) ** 3
    store.slots[slot, _COMPARED] = store.counts[PATTERNS]
    intensity = 0.0
    for trace in range(store.counts[TRACES]):
        store.activation[trace] = store.comparisons[slot, store.pattern[trace]]
        intensity += store.activation[trace]
    return intensity


@_lean(fastmath={"reassoc", "contract", "nsz"})
def echo(store: Store, values: Array, minerva: bool) -> float:
    """The echo of a component that has these values in the traces. The RBMM's is a mean."""
    total, intensity = 0.0, 0.0
    for trace in range(store.counts[TRACES]):
        value, activation = values[trace], store.activation[trace]
        total += activation * value if value == value else 0.0
        intensity += activation if value == value else 0.0
    return total if minerva else total / intensity


@lean_kernel
def action_echo(store: Store, action: int, minerva: bool) -> float:
    total = 0.0
    for component in range(store.action_feature.shape[1]):
        content = echo(store, store.action_feature[action, component], minerva)
        total += content if content == content else 0.0
    return max(total, 0.0)


@lean_kernel
def to_chances(echoes: Array, greatest: bool) -> None:
    """Turn the echoes of the open actions into probabilities. Ties share equally."""
    top, total = 0.0, 0.0
    for value in echoes:
        top = max(top, value)
    for index in range(len(echoes)):
        if greatest or top == 0:
            echoes[index] = echoes[index] >= top * (1 - _ROUNDING)
        total += echoes[index]
    for index in range(len(echoes)):
        echoes[index] /= total


@lean_kernel
def draw(chances: Array, number: float) -> int:
    for index in range(len(chances) - 1):
        number -= chances[index]
        if number < 0:
            return index
    return len(chances) - 1


@_lean(fastmath={"reassoc", "contract", "nsz"})
def inherited_radius(store: Store, intensity: float, default: float) -> float:
    total = 0.0
    for trace in range(store.counts[TRACES]):
        total += store.activation[trace] * store.radius[trace]
    return total / intensity if intensity > 0 else default


@lean_kernel
def encode(
    store: Store,
    probe: Array,
    slot: int,
    action: int,
    radius: float,
    learning_rate: float,
    key: int,
) -> None:
    """Add a trace. Other actions are 0: at -1, only one action could have a positive echo."""
    perfect = learning_rate >= 1
    trace, pattern = store.counts[TRACES], store.slots[slot, _OWN_PATTERN]
    if pattern < 0:
        pattern, norm = store.counts[PATTERNS], 0.0
        for component in range(len(probe)):
            kept = perfect or uniform(key, 2 * component) < learning_rate
            value = probe[component] if kept else np.nan
            store.patterns[component, pattern] = value
            norm += value * value if value == value else 0.0
        store.norms[pattern] = norm
        store.counts[PATTERNS] += 1
        if perfect:
            store.slots[slot, _OWN_PATTERN] = pattern
    store.recommends[trace] = -1
    actions, components, _ = store.action_feature.shape
    for each in range(actions):
        for component in range(components):
            kept = perfect or uniform(key, 2 * (each * components + component) + 1) < learning_rate
            value = 1.0 if each == action else 0.0
            store.action_feature[each, component, trace] = value if kept else np.nan
            if kept and each == action:
                store.recommends[trace] = action
    store.pattern[trace] = pattern
    store.radius[trace] = radius
    # It lies at distance 0 from its own probe, and so shares in the feedback.
    store.utility[trace] = store.activation[trace] = NEW_UTILITY
    store.counts[TRACES] += 1


@lean_kernel
def reinforce(
    store: Store, action: int, success: bool, utility_scalar: float, sigma_scalar: float
) -> None:
    """Update the traces that the last probe activated and that recommend `action`."""
    gain = utility_scalar if success else -utility_scalar
    for trace in range(store.counts[TRACES]):
        share = store.activation[trace] * (store.recommends[trace] == action)
        store.utility[trace] = min(store.utility[trace] * (1 + share * gain), 1.0)
    if not success:
        for trace in range(store.counts[TRACES]):
            misled = (store.activation[trace] > 0) & (store.recommends[trace] == action)
            store.radius[trace] = max(
                store.radius[trace] * (1 - sigma_scalar * misled), _LEAST_RADIUS
            )


@lean_kernel
def contrast(store: Store, action: int, success: bool, scalar: float) -> None:
    """Move the utilities of active traces that recommend another action the opposite way."""
    gain = -scalar if success else scalar
    for trace in range(store.counts[TRACES]):
        other = (store.recommends[trace] != action) & (store.recommends[trace] >= 0)
        share = store.activation[trace] * other
        store.utility[trace] = min(store.utility[trace] * (1 + share * gain), 1.0)


@lean_kernel
def pass_on(store: Store, action: int, primed: Array) -> None:
    """Each trace that recommends `action` primes the next in time with its activation."""
    for trace in range(store.counts[TRACES]):
        primed[trace + 1] = store.activation[trace] * (store.recommends[trace] == action)


@_lean(fastmath={"reassoc", "contract", "nsz"})
def follow_links(store: Store, primed: Array, link: float) -> float:
    """Mix what was passed on into the probe's activations, and return the intensity."""
    intensity = 0.0
    for trace in range(store.counts[TRACES]):
        value = (1 - link) * store.activation[trace] + link * store.utility[trace] * primed[trace]
        value = value if value >= LEAST_ACTIVATION else 0.0
        store.activation[trace] = value
        intensity += value
    return intensity
