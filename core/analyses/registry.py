"""What an analysis declares, and the list of all of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, whole_of
from sightwalk.core.study.state import Study, Walk

Measure = Callable[[Building, Study, Array, Array | None], Table]
"""Values at (n, 3) points underfoot, each facing a heading in degrees or as the study says."""


@dataclass(frozen=True, eq=False)
class Analysis:
    key: str
    """Its name in saved studies, which never changes."""
    label: str
    help: str
    layers: tuple[str, ...]
    """From `describe`. Each belongs to no other analysis."""
    needs: tuple[type, ...]
    """All that it reads of a study: groups of settings, and `Walk` for the current walk."""
    compute: Callable[[Building, Study], CellMap]
    """It may `publish` drafts on the way."""
    measure: Measure | None = None
    """If a value depends on its own place alone. Otherwise a walk reads it from the map."""
    sees_out: bool = True
    """Whether it depends on where sight ends."""

    @property
    def groups(self) -> tuple[type, ...]:
        return tuple(kind for kind in self.needs if kind is not Walk)

    def inputs(self, study: Study) -> Study:
        """What it `needs` of a study, and no more. Equal inputs give an equal map."""
        walk = replace(study.walk, name="") if Walk in self.needs else Walk()
        return reduce(Study.having, map(study.get, self.groups), Study(walks=(walk,)))

    def missing(self, study: Study) -> type | None:
        """The one of its `needs` that the user has yet to choose, if any."""
        if Walk in self.needs and not study.walk.waypoints:
            return Walk
        unchosen = (kind for kind in self.groups if study.get(kind) == kind())
        return next((kind for kind in unchosen if getattr(kind, "is_required", False)), None)

    def run(self, building: Building, study: Study) -> CellMap:
        cells = self.compute(building, self.inputs(study))
        return replace(cells, settings=tuple(study.get(whole_of(kind)) for kind in self.groups))


ANALYSES: dict[str, Analysis] = {}


def register(analysis: Analysis) -> Analysis:
    """Call this before the window opens, a command runs or a study is read."""
    known = {
        name: whole_of(kind) for kind in settings_of(ANALYSES.values()) for name in vars(kind())
    }
    taken = ({analysis.key} & ANALYSES.keys()) | (set(analysis.layers) & set(every_layer()))
    for kind in settings_of([analysis]):
        taken |= {
            name for name in vars(kind()) if known.get(name, kind) not in (kind, whole_of(kind))
        }
    if taken:
        raise InputError(f"Another analysis has the name {', '.join(sorted(taken))}. Rename it.")
    ANALYSES[analysis.key] = analysis
    return analysis


def analysis_of(layer: str) -> Analysis | None:
    return next((each for each in ANALYSES.values() if layer in each.layers), None)


def analysis_for(layer: str) -> Analysis:
    if (analysis := analysis_of(layer)) is None:
        raise InputError(f'There is no layer "{layer}". Choose from: {", ".join(every_layer())}.')
    return analysis


def map_of(building: Building, layer: str = "surprise", study: Study | None = None) -> CellMap:
    """The map that holds `layer`, with the settings of `study` or else the usual ones."""
    return analysis_for(layer).run(building, study or Study())


def every_layer() -> list[str]:
    return [layer for analysis in ANALYSES.values() for layer in analysis.layers]


def settings_of(analyses: Iterable[Analysis]) -> tuple[type[Settings], ...]:
    """The groups that become forms and flags, each once."""
    needs = dict.fromkeys(kind for analysis in analyses for kind in analysis.needs)
    return tuple(kind for kind in needs if issubclass(kind, Settings))
