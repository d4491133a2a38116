"""Which memory, with which senses, explains people's choices best?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sightwalk.core.maze.likelihood import FITTED, Likelihood, ScoredPoint
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.settings import EXTENSIONS, MEMORY_NAMES, AgentSettings

FEATURE_SETS = (("percept", "depth"), ("percept", "heading"), ("percept", "depth", "heading"))
FOLDS = 5
_LEVEL = 2.0
"""Models whose AICs differ by less than this are not told apart."""


@dataclass(frozen=True)
class Rival:
    agent: AgentSettings
    log_likelihood: float
    held_out: float | None
    """The log likelihood of each subject's choices under a fit to others, summed."""

    @property
    def name(self) -> str:
        senses = f", {'+'.join(self.agent.features)}" * (self.agent.memory != "none")
        return MEMORY_NAMES[self.agent.memory] + senses

    @property
    def parameters(self) -> int:
        return {"rbmm": len(FITTED), "minerva": 1, "none": 0}[self.agent.memory]

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.log_likelihood)

    def facts(self, best: "Rival") -> dict[str, object]:
        fitted = FITTED[len(FITTED) - self.parameters :]
        return {
            "memory": self.agent.memory,
            "features": "+".join(self.agent.features) * bool(fitted),
            "parameters": self.parameters,
            "log_likelihood": round(self.log_likelihood, 2),
            "aic": round(self.aic, 2),
            "delta_aic": round(self.aic - best.aic, 2),
            "held_out": None if self.held_out is None else round(self.held_out, 2),
            **{name: getattr(self.agent, name) if name in fitted else None for name in FITTED},
            **{name: self.agent.extensions.get(name) for name in EXTENSIONS},
        }


def compare_rivals(
    replay: Replay, agent: AgentSettings, name: str
) -> tuple[tuple[Rival, ...], Likelihood, ScoredPoint]:
    """The models from the least AIC up, and the best RBMM's likelihood and estimate."""
    folds = min(replay.subject.max() + 1, FOLDS)
    found: list[tuple[Rival, Likelihood, ScoredPoint]] = []
    for each in (agents := list(_agents(agent))):
        stage = f"Comparing models for {name}, {len(found) + 1} of {len(agents)}"
        likelihood = Likelihood(replay, each, stage)
        best = likelihood.best()
        held_out = likelihood.held_out(best, folds) if folds > 1 else None
        fitted = replace(each, lapse=0.0) if each.memory == "none" else likelihood.agent_at(best)
        found.append((Rival(fitted, best.log_likelihood, held_out), likelihood, best))
    found.sort(key=lambda entry: entry[0].aic)
    rbmm = next(entry for entry in found if entry[0].agent.memory == "rbmm")
    return tuple(rival for rival, _, _ in found), *rbmm[1:]


def _agents(agent: AgentSettings) -> Iterator[AgentSettings]:
    rbmm = AgentSettings(trace_link=agent.trace_link, contrast=agent.contrast)
    for plain in (rbmm, AgentSettings(memory="minerva")):
        for features in dict.fromkeys((*FEATURE_SETS, agent.features)):
            yield replace(plain, features=features)
    yield AgentSettings(memory="none")


def standings(rivals: Sequence[Rival]) -> list[tuple[str, str, str]]:
    """Each model's name, and how far it lies behind the best by AIC and on held-out subjects."""
    top = max((each.held_out for each in rivals if each.held_out is not None), default=0.0)
    return [
        (
            each.name,
            f"{each.aic - rivals[0].aic:.1f}",
            "–" if each.held_out is None else f"{top - each.held_out:.1f}",
        )
        for each in rivals
    ]


def verdict(rivals: Sequence[Rival]) -> str:
    best, second, *_ = rivals
    lead = second.aic - best.aic
    text = f"Best by AIC: {best.name}, {lead:.1f} ahead of {second.name}"
    text += ", which is too close to call." if lead < _LEVEL else "."
    if best.held_out is None:
        return text
    held = max(rivals, key=lambda each: -math.inf if each.held_out is None else each.held_out)
    return f"{text} Held-out subjects {'agree' if held is best else f'favour {held.name}'}."
