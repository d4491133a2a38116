"""Fitting the agent to people: to their choices by likelihood, or else to their curves."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.errors import InputError
from sightwalk.core.maze.curve_search import CurveSearch, share_of_runs
from sightwalk.core.maze.experiment import Experiment, run_experiment
from sightwalk.core.maze.lab import METHODS, THE_TWELVE
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.likelihood import FITTED, Likelihood
from sightwalk.core.maze.people import People
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.rivals import Rival, compare_rivals, verdict
from sightwalk.core.maze.settings import PARAMETERS, AgentSettings, ExperimentSettings
from sightwalk.core.maze.split_chance import split_chance, split_verdict

_SPECS = dict(AgentSettings.specs())
_CURVE_RUNS, _MAZE_SHARES = 12_000, 24


@dataclass(frozen=True)
class Fit:
    agent: AgentSettings
    rmse: float
    """In percentage points, from runs that played no part in the search."""
    curve: Table
    intervals: dict[str, tuple[float, float]]
    """95% intervals, each with the other parameters free."""
    people: People
    # Older studies lack the rest, and only a factory fills in what is not read.
    seed: int | None = field(default_factory=lambda: None)
    log_likelihood: float | None = field(default_factory=lambda: None)
    """Of the choices, if it was fitted to them."""
    by_junction: Table | None = field(default_factory=lambda: None)
    """The fitted agent's errors, if people's are known by junction too."""
    rivals: tuple[Rival, ...] = field(default_factory=tuple)
    """The models that were compared, from the least AIC up."""
    split_chance: float | None = field(default_factory=lambda: None)
    """For fast or slow learners, how often identical learners would split as widely."""

    @property
    def method(self) -> str:
        return "curves" if self.log_likelihood is None else "choices"

    @property
    def choices(self) -> int:
        """How many it was fitted to."""
        return sum(len(each.choices) for each in self.people.traversals) * (
            self.method == "choices"
        )

    @property
    def basis(self) -> str:
        return f"Fitted to {self.choices:,} choices" if self.choices else "Fitted to the curve"

    def limits_reached(self, name: str) -> tuple[str, ...]:
        """Which of "lower" and "upper" the data leaves open."""
        low, high = self.intervals[name]
        spec = _SPECS[name]
        return ("lower",) * (low <= spec.low) + ("upper",) * (high >= spec.high)

    def describe(self, name: str) -> str:
        """A parameter's value and interval, and what the data cannot say about it."""
        low, high = self.intervals[name]
        limits = self.limits_reached(name)
        doubt = f", reaches the {limits[0]} limit" if limits else ""
        if len(limits) == 2:
            doubt = ", not pinned down"
        return f"{getattr(self.agent, name):.2f} ({low:.2f} to {high:.2f}{doubt})"

    @property
    def rivals_verdict(self) -> str:
        return verdict(self.rivals) if self.rivals else ""

    @property
    def split_verdict(self) -> str:
        return "" if self.split_chance is None else split_verdict(self.split_chance)


def fit_agent(
    people: People, agent: AgentSettings, mazes: Sequence[Maze] | None = None, seed: int = 0
) -> Fit:
    """`agent` gives whatever is not fitted. The mazes default to the twelve."""
    return fit_groups(people, agent, "all", mazes, seed)["all"]


def fit_groups(
    people: People,
    agent: AgentSettings,
    by: str = "all",
    mazes: Sequence[Maze] | None = None,
    seed: int = 0,
    method: str = "automatic",
    compare: bool = False,
) -> dict[str, Fit]:
    """Fit the agent to "all" people, or by "learners", "subject", "condition" or "group".

    The `method` is "choices", by likelihood, where they are known, and otherwise "curves", which
    needs the `mazes`. `compare` ranks the feature sets, Minerva 2 and no memory as each fit's
    `rivals`, and gives each group its best features.

    >>> fits = sw.fit_groups(sw.read_people("people.csv"), sw.AgentSettings())
    >>> agent, percentage_points = fits["all"].agent, fits["all"].rmse
    """
    if method not in METHODS:
        raise InputError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if agent.memory != "rbmm" and not compare:
        raise InputError("Only the RBMM has the three parameters. Choose rbmm as the memory.")
    obstacle = why_not_choices(people, agent, method)
    if obstacle and (compare or method == "choices"):
        raise InputError(f"{'Comparing models' if compare else 'That'} needs choices. {obstacle}")
    groups = people.groups(by)
    for group in groups.values():
        if group.attempts[-1] < 2:
            raise InputError(f"{group.name} has only attempt 1, which is guessing. Add later ones.")
    is_split = by == "learners" and len(groups) > 1
    # A split is judged against one agent that is fitted to everyone.
    wanted = [*groups.values(), *[people] * is_split]
    if obstacle:
        experiment = ExperimentSettings(attempts=int(people.attempts[-1]), seed=seed)
        found = _fit_curves(wanted, agent, _mazes_of(people, mazes), experiment)
    else:
        found = [_fit_choices(group, agent, seed, compare) for group in wanted]
    fits = dict(zip(groups, found, strict=False))
    if is_split:
        chance = split_chance(people, _runs(people, found[-1].agent, mazes, seed), seed)
        fits = {name: replace(fit, split_chance=chance) for name, fit in fits.items()}
    return fits


def why_not_choices(people: People, agent: AgentSettings, method: str = "automatic") -> str:
    """Why a fit is to curves, if it is."""
    if not people.has_choices:
        held = "choices for only some attempts" if people.traversals else "errors, but no choices"
        return f"{people.name} holds {held}."
    if agent.learning_rate < 1 or agent.choice != "chance":
        return "Replaying choices needs a learning rate of 1, and turns drawn by chance."
    return "The fit is set to curves." * (method == "curves")


def _mazes_of(people: People, mazes: Sequence[Maze] | None) -> Sequence[Maze]:
    """Those that were walked, in about their proportions, if the data says."""
    if not people.has_choices:
        return mazes or THE_TWELVE
    counts = Counter({each.visit: each.maze for each in people.traversals}.values())
    unit = max(math.gcd(*counts.values()), counts.total() / _MAZE_SHARES)
    return [maze for maze, count in counts.items() for _ in range(max(round(count / unit), 1))]


def _runs(
    people: People, agent: AgentSettings, mazes: Sequence[Maze] | None, seed: int
) -> Experiment:
    mazes = _mazes_of(people, mazes)
    experiment = ExperimentSettings(attempts=int(people.attempts[-1]), seed=seed)
    runs = max(_CURVE_RUNS * share_of_runs(mazes, agent, experiment), 100)
    return run_experiment(
        mazes, agent, replace(experiment, runs=math.ceil(runs / len(mazes)) * len(mazes))
    )


def _fit(
    people: People, runs: Experiment, intervals: dict[str, tuple[float, float]], seed: int
) -> Fit:
    curve = runs.curve()
    gaps = curve["error_percent"][people.attempts - 1] - people.curve()["error_percent"]
    fit = Fit(runs.settings[0], math.sqrt((gaps**2).mean()), curve, intervals, people, seed)
    return replace(fit, by_junction=runs.by_junction()) if people.has_choices else fit


def _fit_curves(
    groups: Sequence[People],
    agent: AgentSettings,
    mazes: Sequence[Maze],
    experiment: ExperimentSettings,
) -> list[Fit]:
    search = CurveSearch(mazes, agent, experiment)
    return [_fit(group, *search.fit(group), experiment.seed) for group in groups]


def _fit_choices(people: People, agent: AgentSettings, seed: int, compare: bool) -> Fit:
    replay = Replay(people.traversals)
    rivals: tuple[Rival, ...] = ()
    if compare:
        rivals, likelihood, best = compare_rivals(replay, agent, people.name)
    else:
        best = (likelihood := Likelihood(replay, agent, f"Fitting {people.name}")).best()
    best, intervals = likelihood.intervals(best)
    fit = _fit(people, _runs(people, likelihood.agent_at(best), None, seed), intervals, seed)
    return replace(fit, log_likelihood=best.log_likelihood, rivals=rivals)


def fits_table(fits: Mapping[str, Fit]) -> Table:
    rows = []
    for group, fit in fits.items():
        row = {"group": group, **{name: getattr(fit.agent, name) for name in PARAMETERS}}
        row |= {"rmse": round(fit.rmse, 3), **fit.agent.extensions}
        for name, (low, high) in fit.intervals.items():
            row |= {name: getattr(fit.agent, name), f"{name}_low": low, f"{name}_high": high}
        if fit.log_likelihood is not None:
            row["features"] = "+".join(fit.agent.features)
            row["choices"] = fit.choices
            row["log_likelihood"] = round(fit.log_likelihood, 2)
            row["aic"] = round(2 * (len(FITTED) - fit.log_likelihood), 2)
        if fit.split_chance is not None:
            row["split_chance"] = fit.split_chance
        rows.append(row)
    return _columns(rows)


def rivals_table(fits: Mapping[str, Fit]) -> Table:
    """A row for each group and model, with NaN for what does not apply."""
    rows = [
        {"group": group, **rival.facts(fit.rivals[0])}
        for group, fit in fits.items()
        for rival in fit.rivals
    ]
    return _columns([{n: math.nan if v is None else v for n, v in row.items()} for row in rows])


def _columns(rows: Sequence[Mapping[str, object]]) -> Table:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
