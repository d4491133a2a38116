"""The Radial Basis Memory Model: episodic memory that recommends actions and learns from them."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.memory import trace_kernels as kernels
from sightwalk.core.memory.traces import Echo, TraceMemory, check


class RBMM(TraceMemory):
    """Experiences are `size` numbers from -1 to 1, with None or NaN for nil.

    A step of a task is `recommend`, then `encode` with the action taken, then `feedback`.

    >>> action = sw.RBMM(2, ["eat", "leave"]).recommend([0.9, 0.1])
    """

    def __init__(
        self,
        size: int,
        actions: Iterable[Hashable] = (),
        *,
        default_sigma: float = 1.0,
        sigma_scalar: float = 0.3,
        utility_scalar: float = 0.4,
        learning_rate: float = 1.0,
        action_components: int = 4,
        seed: int = 0,
    ) -> None:
        self.actions = tuple(actions)
        if len(set(self.actions)) < len(self.actions) or None in self.actions:
            raise InputError("Give each action a name of its own, other than None.")
        check("The default sigma", default_sigma, 1e-6, 1e6)
        check("The sigma scalar", sigma_scalar, 0, 1)
        check("The utility scalar", utility_scalar, 0, 1)
        check("The number of components of an action", action_components, 1, 1000, int)
        super().__init__(size, len(self.actions), int(action_components), learning_rate, seed)
        self._default_sigma = float(default_sigma)
        self._scalars = float(utility_scalar), float(sigma_scalar)
        self._awaiting: tuple[int, Array] | None = None

    @property
    def utilities(self) -> Array:
        return self._store.utility[: len(self)].copy()

    @property
    def radii(self) -> Array:
        return self._store.radius[: len(self)].copy()

    def probe(self, experience: ArrayLike) -> Echo:
        """The echo's content is nil where no active trace knows the component."""
        return self._echo(self._activate(experience), minerva=False)

    def familiarity(self, experience: ArrayLike) -> float:
        """The intensity that the probe would have if every utility were 1."""
        unbiased = self._store._replace(utility=np.ones_like(self._store.utility))
        return kernels.activate(unbiased, self._checked(experience), self._new_slot())

    def chances(
        self,
        experience: ArrayLike,
        among: Iterable[Hashable] | None = None,
        greatest: bool = False,
    ) -> dict[Hashable, float]:
        """The probability of recommending each action. With no echo they are equal."""
        offered = list(dict.fromkeys(self.actions if among is None else among))
        if not offered:
            raise InputError("There is no action to recommend. Name at least one.")
        self._activate(experience)
        shares = np.array(
            [kernels.action_echo(self._store, self._index(a), False) for a in offered]
        )
        kernels.to_chances(shares, bool(greatest))
        return dict(zip(offered, shares.tolist(), strict=True))

    def recommend(
        self,
        experience: ArrayLike,
        among: Iterable[Hashable] | None = None,
        greatest: bool = False,
    ) -> Hashable:
        """An action drawn in proportion to its echo or, if asked, the one with the greatest."""
        chances = self.chances(experience, among, greatest)
        return list(chances)[kernels.draw(np.array([*chances.values()]), self._random.random())]

    def encode(self, experience: ArrayLike, action: Hashable = None, novel: bool = False) -> int:
        """Store a trace and return its number. A `novel` one takes the default sigma."""
        index = -1 if action is None else self._index(action)
        intensity = self._activate(experience)
        radius = kernels.inherited_radius(
            self._store, 0.0 if novel else intensity, self._default_sigma
        )
        trace = self._encode(self._checked(experience), index, radius)
        self._awaiting = (index, self._store.activation.copy()) if index >= 0 else None
        return trace

    def feedback(self, success: bool) -> None:
        """Say how the action last encoded turned out. Probes made since then do not matter."""
        if self._awaiting is None:
            raise InputError("No action awaits feedback. Encode an experience with its action.")
        action, activation = self._awaiting
        then = self._store._replace(activation=activation)
        kernels.reinforce(then, action, bool(success), *self._scalars)
        self._awaiting = None

    def _activate(self, experience: ArrayLike) -> float:
        return kernels.activate(self._store, self._checked(experience), self._new_slot())

    def _index(self, action: Hashable) -> int:
        if action not in self.actions:
            raise InputError(f"{action!r} is not among this memory's actions, {self.actions}.")
        return self.actions.index(action)
