"""The maze lab's results: the run on show, the mean of many runs, and the fits to people."""

from dataclasses import replace
from typing import Any

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.maze import (
    AgentSettings,
    Experiment,
    ExperimentSettings,
    Maze,
    run_experiment,
    watch_run,
)
from sightwalk.core.maze.fitting import Fit, fit_groups, why_not_choices
from sightwalk.core.maze.lab import THE_TWELVE, Comparisons, LabSettings
from sightwalk.core.maze.likelihood import FITTED
from sightwalk.core.maze.people import People
from sightwalk.core.maze.rivals import FEATURE_SETS
from sightwalk.core.maze.settings import PARAMETERS

SKETCH_RUNS, SKETCH_CELLS = 120, 256


def _fits(
    data: tuple[People, str], agent: AgentSettings, mazes: tuple[Maze, ...], *how: Any
) -> dict[str, Fit]:
    return fit_groups(data[0], agent, data[1], mazes, *how)


class Lab:
    def __init__(self, workspace: Workspace) -> None:
        self._document = workspace.document
        self._saved_fits: dict[Inputs, dict[str, Fit]] = {}
        jobs, edited = workspace.jobs, [workspace.document.changed]
        self.run = Derived(
            jobs, "run", self._run_inputs, watch_run, edited, title="Running the agent"
        )
        # A few runs answer a change at once, however long the whole batch takes.
        self.sketch = Derived(
            jobs, "sketch", lambda: self._batch_inputs(sketch=True), run_experiment, edited
        )
        self.batch = Derived(
            jobs,
            "batch",
            lambda: self._batch_inputs() if self.sketch.is_current else None,
            run_experiment,
            [*edited, self.sketch],
            title="Finding the mean curve",
        )
        self.fits = Derived(
            jobs,
            "fit",
            self._fit_inputs,
            lambda *inputs: self._saved_fits.get(inputs) or _fits(*inputs),
            edited,
            title="Fitting",
            on_request=True,
        )

    def restore(self, fits: dict[str, Fit]) -> None:
        """Show fits that were saved with the document's present state."""
        if fits and (inputs := self._fit_inputs()):
            self._saved_fits = {inputs: fits}
            self.fits.request()

    @property
    def best_batch(self) -> Experiment | None:
        return self.batch.value if self.batch.is_current else self.sketch.value

    @property
    def current_fits(self) -> dict[str, Fit]:
        """Only these may be exported: the rest were made with other mazes or settings."""
        return (self.fits.is_current and self.fits.value) or {}

    @property
    def grouping(self) -> str:
        """How people are drawn. They are fitted only as the user chose."""
        state = self._document.state
        people = state.get(Comparisons).people
        usable = people and not self.grouping_problem
        return state.get(LabSettings).groups if usable else "all"

    @property
    def grouping_problem(self) -> str:
        """Why the subjects cannot be grouped as the user chose, if they cannot."""
        state = self._document.state
        try:
            if people := state.get(Comparisons).people:
                people.groups(state.get(LabSettings).groups)
        except InputError as error:
            return str(error)
        return ""

    def groups(self, by: str = "") -> dict[str, People]:
        """The people as they are shown, unless `by` says otherwise."""
        people = self._document.state.get(Comparisons).people
        return people.groups(by or self.grouping) if people else {}

    def _mazes(self) -> tuple[Maze, ...]:
        state = self._document.state
        mazes = state.get(LabSettings).mazes_for(state.maze) if state.maze else ()
        return tuple(maze for maze in mazes if maze.goals)

    def _run_inputs(self) -> Inputs | None:
        state = self._document.state
        if state.maze is None or not state.maze.goals:
            return None
        batch, run = state.get(ExperimentSettings), state.get(LabSettings).run
        return state.maze, state.get(AgentSettings), batch.attempts, batch.seed, run

    def _batch_inputs(self, sketch: bool = False) -> Inputs | None:
        state, mazes = self._document.state, self._mazes()
        settings = state.get(ExperimentSettings)
        if sketch and mazes:
            # The cost of a run grows faster than the square of the maze's area.
            share = min(SKETCH_CELLS / int((mazes[0].passages > 0).sum() or 1), 1) ** 2.5
            settings = replace(settings, runs=min(settings.runs, max(int(SKETCH_RUNS * share), 2)))
        return (mazes, state.get(AgentSettings), settings) if mazes else None

    def _fit_inputs(self) -> Inputs | None:
        state, mazes = self._document.state, self._mazes()
        if (people := state.get(Comparisons).people) is None:
            return None
        lab, agent, seed = (
            state.get(LabSettings),
            state.get(AgentSettings),
            state.get(ExperimentSettings).seed,
        )
        method, compare = (lab.method, lab.compare) if people.traversals else ("automatic", False)
        # Setting what a fit finds must not date it, and nor must what it does not read.
        found: tuple[str, ...] = PARAMETERS
        if not why_not_choices(people, agent, method):
            found = FITTED + ("memory",) * compare
            found += ("features",) * (compare and agent.features in FEATURE_SETS)
        agent = replace(agent, **{name: getattr(AgentSettings(), name) for name in found})
        mazes = () if people.has_choices else mazes or THE_TWELVE
        return (people, lab.groups), agent, mazes, seed, method, compare
