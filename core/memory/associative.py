"""The heteroassociative memory of Bhatia and Chalup: two blocks, and the counts that link them."""

import copy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.memory.blocks import (
    Block,
    CustomBlock,
    Distance,
    RingBlock,
    ShapeBlock,
    VectorBlock,
)
from sightwalk.core.settings import Settings, setting

Metric = Literal["procrustes", "rings", "rms"] | Distance
_BLOCKS: dict[str, type[Block]] = {"procrustes": ShapeBlock, "rings": RingBlock, "rms": VectorBlock}
AROUND, AHEAD, VOLUME = "around", "ahead", "volume"


def _threshold(default: float, label: str, help: str) -> Any:
    return setting(default, label, help, low=0.001, high=0.999)


@dataclass(frozen=True)
class MemorySettings(Settings):
    """What a visitor remembers, and how its memory matches and forgets.

    >>> walk = sw.walk_surprise(house, sw.random_tour(house, 20), sw.MemorySettings(forget=0.05))
    """

    forget: float = setting(
        0.0,
        "Forgetting",
        "How fast unused memories fade. 0 keeps everything; 0.05 halves one in 14 steps.",
        unit="per step",
        low=0,
        high=10,
    )
    imb_best: float = _threshold(0.9, "IMB best match", "Activation at which a shape is recalled.")
    imb_average: float = _threshold(
        0.5, "IMB average match", "Activation below which a shape is stored as new."
    )
    amb_best: float = _threshold(
        0.5, "AMB best match", "Activation at which features are recalled."
    )
    amb_average: float = _threshold(
        0.1, "AMB average match", "Activation below which features are stored as new."
    )
    max_radius: float = setting(
        0.3, "Greatest radius", "A unit this wide adapts no further.", low=0, high=10
    )
    view: str = setting(
        AROUND,
        "View",
        "What the visitor remembers: the level outline all around, only what lies ahead, or the "
        "volume with its ceilings, voids and sky.",
        choices=(AROUND, AHEAD, VOLUME),
    )
    view_angle: float = setting(
        200.0, "Angle ahead", "How wide the view ahead is.", unit="°", low=10, high=360
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, best, average in (
            ("IMB", self.imb_best, self.imb_average),
            ("AMB", self.amb_best, self.amb_average),
        ):
            if average > best:
                raise InputError(
                    f"{name} average match ({average}) is above {name} best match ({best}). "
                    "Lower the first or raise the second."
                )


def with_implied_view(given: dict[str, Any]) -> dict[str, Any]:
    """Settings by name. An angle ahead with no view asks for the view ahead."""
    return {"view": AHEAD} | given if "view_angle" in given else given


def surprise_table(imb: Array, amb: Array) -> Table:
    return {"imb": imb, "amb": amb, "surprise": (imb + amb) / 2}


class AssociativeMemory:
    """Remembers inputs in `imb`, their features in `amb`, and which came with which.

    A distance is "procrustes" (outlines of 360 complex points), "rings" (7 × 120 numbers), "rms"
    (any vectors), or a function of two vectors. New units have radius 0.1, so scale distances to
    make 0.1 mean "alike".

    >>> memory = sw.AssociativeMemory(input_distance="rms")
    >>> nats = memory.present([[0, 0], [1, 1]], [[5], [9]])["surprise"]
    """

    def __init__(
        self,
        settings: MemorySettings | None = None,
        input_distance: Metric = "procrustes",
        feature_distance: Metric = "rms",
    ) -> None:
        self.settings = given = settings or MemorySettings()
        shared = given.max_radius, given.forget
        self.imb = _block(input_distance, given.imb_best, given.imb_average, *shared)
        self.amb = _block(feature_distance, given.amb_best, given.amb_average, *shared)

    def present(self, inputs: Array, features: Array) -> Table:
        """Learn (n, ·) inputs and their (n, ·) features in order. Columns: imb, amb, surprise."""
        patterns = self._encode(inputs, features)
        before = self.imb.steps
        try:
            imb, amb = self.imb.present(patterns[0]), self.amb.present(patterns[1])
        except BaseException:  # the blocks must stay in step
            self.imb.rewind(before)
            self.amb.rewind(before)
            raise
        return surprise_table(imb["surprise"], amb["surprise"])

    def score(self, inputs: Array, features: Array) -> Table:
        """The surprise of each pair if it came next. Nothing is learned."""
        patterns = self._encode(inputs, features)
        imb, amb = self.imb.score(patterns[0]), self.amb.score(patterns[1])
        return surprise_table(imb["surprise"], amb["surprise"])

    def after(self, steps: int) -> "AssociativeMemory":
        """A copy that has learned only the first `steps` pairs."""
        twin = copy.copy(self)
        twin.imb, twin.amb = self.imb.after(steps), self.amb.after(steps)
        return twin

    @property
    def weights(self) -> Array:
        """(IMB units, AMB units): how often each pair was used together."""
        counts = np.zeros((len(self.imb), len(self.amb)), np.int64)
        np.add.at(counts, (self.imb.history, self.amb.history), 1)
        return counts

    def recall_features(self, inputs: Array) -> Array:
        """For each input, the features that most often came with its nearest unit."""
        return _recall(self.imb, inputs, self.weights, self.amb)

    def recall_inputs(self, features: Array) -> Array:
        """For each row of features, the input that most often came with its nearest unit."""
        return _recall(self.amb, features, self.weights.T, self.imb)

    def _encode(self, inputs: Array, features: Array) -> tuple[Array, Array]:
        if len(inputs) != len(features):
            raise InputError(f"There are {len(inputs)} inputs but {len(features)} feature rows.")
        return self.imb.encode(inputs), self.amb.encode(features)


def _block(distance: Metric, *rule: float) -> Block:
    if callable(distance):
        return CustomBlock(distance, *rule)
    if distance not in tuple(_BLOCKS):
        raise InputError(
            f"A distance is 'rings', 'procrustes', 'rms' or a function, not {distance!r}."
        )
    return _BLOCKS[distance](*rule)


def _recall(cued: Block, cues: Array, weights: Array, linked: Block) -> Array:
    if not len(cued):
        raise InputError("The memory is empty. Present something before recalling.")
    nearest = cued.score(cued.encode(cues))["nearest"]
    return linked.centres[weights.argmax(axis=1)[nearest]]
