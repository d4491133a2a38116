"""What users choose about the agent and about an experiment."""

from dataclasses import dataclass

from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting

FEATURES = ("percept", "depth", "heading", "isovist")
PARAMETERS = ("default_sigma", "sigma_scalar", "utility_scalar")
"""The RBMM's own, which a fit finds."""
EXTENSIONS = ("trace_link", "contrast")
"""Of the RBMM, from the thesis's future directions. 0 is off, and a fit keeps them as given."""
MEMORY_NAMES = {"rbmm": "RBMM", "minerva": "Minerva 2", "none": "No memory"}


@dataclass(frozen=True)
class AgentSettings(Settings):
    """What the maze agent senses, and how it learns.

    >>> fast, plain = sw.AgentSettings.preset("fast"), sw.AgentSettings(memory="minerva")
    """

    memory: str = setting(
        "rbmm",
        "Memory",
        "The model that remembers the turns.",
        choices=tuple(MEMORY_NAMES),
        names=tuple(MEMORY_NAMES.values()),
    )
    default_sigma: float = setting(
        2.2, "Default sigma", "The radius of a trace in the first attempt.", low=0.1, high=10
    )
    sigma_scalar: float = setting(
        0.3, "Sigma scalar", "How fast a trace narrows when it misleads.", low=0, high=1
    )
    utility_scalar: float = setting(
        0.4, "Utility scalar", "How fast feedback changes a trace's utility.", low=0, high=1
    )
    learning_rate: float = setting(
        1.0, "Learning rate", "L, the chance that each component is stored.", low=0, high=1
    )
    features: tuple[str, ...] = setting(
        ("percept", "depth"), "Features", "What the agent senses.", choices=FEATURES
    )
    choice: str = setting(
        "chance",
        "Choice",
        "Draw a turn in proportion to its echo, or take the greatest.",
        choices=("chance", "greatest"),
        names=("By chance", "Greatest"),
    )
    lapse: float = setting(
        0.0, "Lapse rate", "The share of choices that are guesses, as by a slip.", low=0, high=1
    )
    trace_link: float = setting(
        0.0,
        "Trace link",
        "How far recall follows what came next before, rather than what is sensed now.",
        low=0,
        high=0.95,
    )
    contrast: float = setting(
        0.0,
        "Contrast",
        "How much opposite feedback goes to the memories of other turns.",
        low=0,
        high=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.features:
            raise InputError(f"The agent needs a feature. Choose from {', '.join(FEATURES)}.")
        # One order, so that the same choice of features makes equal settings.
        object.__setattr__(self, "features", tuple(f for f in FEATURES if f in self.features))

    @property
    def extensions(self) -> dict[str, float]:
        """Those of `trace_link` and `contrast` that are in use."""
        values = {name: getattr(self, name) for name in EXTENSIONS}
        return {name: value for name, value in values.items() if value and self.memory == "rbmm"}

    @property
    def name(self) -> str:
        """The memory, and whatever sets this agent apart from the usual one."""
        name = MEMORY_NAMES[self.memory]
        if self.memory == "rbmm":
            values = "/".join(f"{getattr(self, each):.3g}" for each in PARAMETERS)
            name += " " + next((key for key, preset in PRESETS.items() if preset == self), values)
        if self not in PRESETS.values():
            usual = AgentSettings()
            name += f", L {self.learning_rate:g}" * (self.learning_rate != usual.learning_rate)
            name += f", {'+'.join(self.features)}" * (self.features != usual.features)
            name += f", {self.choice}" * (self.choice != usual.choice)
            name += f", lapse {self.lapse:.2g}" * (self.lapse != usual.lapse)
        return name + "".join(f", {n.replace('_', ' ')} {v:g}" for n, v in self.extensions.items())

    @staticmethod
    def preset(name: str) -> "AgentSettings":
        """The settings of an "average", "fast" or "slow" learner."""
        if name not in PRESETS:
            raise InputError(f'There is no preset "{name}". Choose from: {", ".join(PRESETS)}.')
        return PRESETS[name]


PRESETS = {
    "average": AgentSettings(),
    "fast": AgentSettings(
        default_sigma=2.4,
        sigma_scalar=0.7,
        utility_scalar=0.7,
        features=("percept", "depth", "heading"),
    ),
    "slow": AgentSettings(default_sigma=2.6, sigma_scalar=0.25),
}


@dataclass(frozen=True)
class ExperimentSettings(Settings):
    """The size and the seed of a maze experiment.

    >>> brief = sw.ExperimentSettings(runs=120, attempts=3)
    """

    runs: int = setting(
        1200, "Runs", "How many agents in all, spread evenly over the mazes.", low=1, high=1_000_000
    )
    attempts: int = setting(6, "Attempts", "How often each agent walks its maze.", low=1, high=100)
    seed: int = setting(0, "Seed", "Picks the agents' random numbers.", low=0, high=2**31 - 1)
