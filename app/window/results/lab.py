"""The maze lab's results: the run on show, the mean of many runs, and the fits to people."""

from dataclasses import dataclass, replace

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.maze import (
    TWELVE,
    AgentSettings,
    Experiment,
    ExperimentSettings,
    Maze,
    Run,
    run_experiment,
    turn_maze,
    watch_run,
)
from sightwalk.core.maze.fitting import PARAMETERS, Fit, fit_groups
from sightwalk.core.maze.people import GROUPINGS, People
from sightwalk.core.settings import Settings, setting

SKETCH_RUNS, SKETCH_CELLS = 120, 256


@dataclass(frozen=True)
class LabSettings(Settings):
    mazes: str = setting(
        "automatic",
        "Mazes",
        "Where the mean curve and the fits are run. Automatic takes the twelve while one of them "
        "is open, and otherwise the open maze.",
        choices=("automatic", "twelve", "open"),
    )
    run: int = setting(0, "Run on show", "Which run the plan plays.", low=0, high=999_999)
    groups: str = setting(
        "all",
        "Show and fit",
        "Everyone together, fast and slow learners apart, or each subject alone.",
        choices=GROUPINGS,
    )


@dataclass(frozen=True)
class KeptCurve:
    name: str
    where: str
    error_percent: tuple[float, ...]


@dataclass(frozen=True)
class Comparisons:
    """What the mean curve is drawn against."""

    kept: tuple[KeptCurve, ...] = ()
    people: People | None = None


@dataclass(frozen=True, eq=False)
class Batch:
    agent: AgentSettings
    experiment: Experiment

    @property
    def where(self) -> str:
        mazes = self.experiment.mazes
        return "the twelve" if len(mazes) > 1 else mazes[0].name


def _batch(mazes: tuple[Maze, ...], agent: AgentSettings, settings: ExperimentSettings) -> Batch:
    return Batch(agent, run_experiment(mazes, agent, settings))


def _fits(
    data: tuple[People, str], agent: AgentSettings, mazes: tuple[Maze, ...], seed: int
) -> dict[str, Fit]:
    return fit_groups(data[0], agent, data[1], mazes, seed)


class Lab:
    def __init__(self, workspace: Workspace) -> None:
        self._document = workspace.document
        self._twelve = tuple(map(turn_maze, TWELVE))
        jobs, edited = workspace.jobs, [workspace.document.changed]
        self.run: Derived[Run] = Derived(
            jobs, "run", self._run_inputs, watch_run, edited, title="Running the agent"
        )
        # A few runs answer a change at once, however long the whole batch takes.
        self.sketch: Derived[Batch] = Derived(
            jobs, "sketch", lambda: self._batch_inputs(sketch=True), _batch, edited
        )
        self.batch: Derived[Batch] = Derived(
            jobs,
            "batch",
            lambda: self._batch_inputs() if self.sketch.is_current else None,
            _batch,
            [*edited, self.sketch.changed],
            title="Finding the mean curve",
        )
        self.fits: Derived[dict[str, Fit]] = Derived(
            jobs, "fit", self._fit_inputs, _fits, edited, title="Fitting", on_request=True
        )

    @property
    def best_batch(self) -> Batch | None:
        return self.batch.value if self.batch.is_current else self.sketch.value

    @property
    def grouping(self) -> str:
        state = self._document.state
        people = state.get(Comparisons).people
        usable = people and people.has_subjects and not self.grouping_problem
        return state.get(LabSettings).groups if usable else "all"

    @property
    def grouping_problem(self) -> str:
        """Why the subjects cannot be grouped as the user chose, if they cannot."""
        state = self._document.state
        try:
            if (people := state.get(Comparisons).people) and people.has_subjects:
                people.groups(state.get(LabSettings).groups)
        except InputError as error:
            return str(error)
        return ""

    def groups(self) -> dict[str, People]:
        """The people as they are shown."""
        people = self._document.state.get(Comparisons).people
        return people.groups(self.grouping) if people else {}

    def _mazes(self) -> tuple[Maze, ...]:
        state = self._document.state
        maze, choice = state.maze, state.get(LabSettings).mazes
        if maze is None:
            return ()
        if choice == "twelve" or (choice == "automatic" and maze in self._twelve):
            return self._twelve
        return (maze,) if maze.goals else ()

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
        # The three parameters are what a fit finds, so setting them must not date it.
        usual = {name: getattr(AgentSettings(), name) for name in PARAMETERS}
        agent, seed = replace(state.get(AgentSettings), **usual), state.get(ExperimentSettings).seed
        return (people, self.grouping), agent, mazes or self._twelve, seed
