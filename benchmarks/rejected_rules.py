"""Two changes to the RBMM that did not predict mice better, for labyrinth.py to try."""

from collections.abc import Sequence

import numpy as np

from sightwalk.core.maze.agent import junctions_in
from sightwalk.core.maze.agent_kernel import ACT, ACTIONS, BEGIN, KEEP, PUNISH, REWARD
from sightwalk.core.maze.features import senses_of
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.settings import PARAMETERS, AgentSettings
from sightwalk.core.maze.traversal import Traversal
from sightwalk.core.memory import trace_kernels as memory

WIDEST = 10.0


class ChangedReplay(Replay):
    """Of one maze. A success multiplies each adviser's radius by 1 + `widening` × its activation.

    With a `discount`, only the goal rewards. It rewards every turn that led to it, and each by
    that share of the next.
    """

    def __init__(
        self, traversals: Sequence[Traversal], widening: float = 0.0, discount: float = 0.0
    ) -> None:
        super().__init__(traversals)
        self._maze, self._changes = traversals[0].maze, (float(widening), float(discount))
        self._events = np.concatenate([events for _, events in self._chunks[False]])
        self._probes: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}

    def chances(self, agent: AgentSettings) -> np.ndarray:
        events = self._events
        if agent.features not in self._probes:
            senses = senses_of(self._maze, agent, junctions_in(self._maze))
            keys = zip(senses, ("percept", "depth", "heading", "cell"), strict=True)
            probes = np.hstack([table[events[key]] for table, key in keys if table.size])
            self._probes[agent.features] = np.unique(probes, axis=0, return_inverse=True)
        probes, labels = self._probes[agent.features]
        longest = np.diff(np.flatnonzero(events["kind"] == BEGIN), append=len(events)).max()
        store = memory.new_store(probes.shape[1], len(ACTIONS), 1, longest, len(probes))
        taken, values = np.empty(len(self.options)), [float(getattr(agent, n)) for n in PARAMETERS]
        _replay(store, events, probes, labels, taken, *values, *self._changes)
        return (1 - agent.lapse) * taken + agent.lapse / self.options


@memory.lean_kernel
def _replay(store, events, probes, labels, taken, sigma, narrowing, gain, widening, discount):
    count = 0
    for index in range(len(events)):
        event, probe = events[index], probes[labels[index]]
        if event.kind == BEGIN:
            memory.clear(store, 0)
        if event.kind == BEGIN or event.kind == (REWARD if discount else KEEP):
            continue
        if event.kind != REWARD and event.kind != PUNISH:
            slot = memory.slot_of(store, labels[index])
            intensity = memory.activate(store, probe, slot)
        if event.kind == ACT:
            if event.offered:
                total, options = 0.0, 0
                for turn in range(4):
                    if event.offered >> turn & 1:
                        total += memory.action_echo(store, turn, False)
                        options += 1
                own = memory.action_echo(store, event.action, False)
                taken[count] = own / total if total and event.attempt else 1 / options
                count += 1
            radius = memory.inherited_radius(store, intensity, sigma) if event.attempt else sigma
            memory.encode(store, probe, slot, event.action, radius, 1.0, index)
            continue
        share, later = gain, index + 1
        while event.kind == KEEP and later < len(events) and events[later].kind == KEEP:
            share, later = share * discount, later + 1
        success = event.kind == REWARD or event.kind == KEEP
        memory.reinforce(store, event.action, success, share, narrowing)
        for trace in range(store.counts[memory.TRACES] if success and widening else 0):
            advice = store.activation[trace] * (store.recommends[trace] == event.action)
            store.radius[trace] = min(store.radius[trace] * (1 + widening * advice), WIDEST)
