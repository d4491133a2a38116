"""What the learning curves show, as tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.maze.experiment import Experiment
from sightwalk.core.maze.fitting import Fit
from sightwalk.core.maze.lab import KeptCurve
from sightwalk.core.maze.people import People


def curves_table(
    experiment: Experiment,
    groups: Mapping[str, People],
    fits: Mapping[str, Fit],
    kept: Sequence[KeptCurve],
) -> Table:
    """The agent's curve, with its name, and a column for each other curve."""
    others: dict[str, Table] = {}
    for group, people in groups.items():
        others[f"people {group}"] = curve = people.curve()
        others[f"people {group} sd"] = {**curve, "error_percent": curve["sd"]}
    others |= {f"fit {group}: {fit.agent.name}": fit.curve for group, fit in fits.items()}
    for number, each in enumerate(kept, 1):
        others[f"kept {number}: {each.name} on {each.where}"] = each.curve()
    table = _joined(["attempt"], experiment.curve(), others)
    name = experiment.settings[0].name.replace(",", "")
    return table | {"memory": np.full(len(table["attempt"]), name)}


def junctions_table(agent: Table, people: People | None) -> Table:
    """The agent's errors by attempt and junction and, if their choices are known, people's."""
    if people is None or not people.traversals:
        return agent
    own = people.by_junction()
    others = {
        "people_error_percent": own,
        "people_choices": own | {"error_percent": own["choices"]},
    }
    return _joined(["attempt", "junction"], agent, others)


def junction_means(agent: Table, people: People) -> Table:
    """Each junction's errors, averaged over the attempts after the first that both made there."""
    table = junctions_table(agent, people)
    names = "error_percent", "people_error_percent"
    both = (table["attempt"] > 1) & np.isfinite(table[names[0]] + table[names[1]])
    junctions, which, counts = np.unique(table["junction"][both], False, True, True)
    means = {name: np.bincount(which, table[name][both]) / counts for name in names}
    return {"junction": junctions, **means}


def _joined(keys: Sequence[str], first: Table, others: Mapping[str, Table]) -> Table:
    """All of `first`, and the errors of `others` under their names. Gaps are NaN."""

    def places(table: Table) -> list[tuple[int, ...]]:
        return list(zip(*(table[key].tolist() for key in keys), strict=True))

    rows = sorted({place for table in (first, *others.values()) for place in places(table)})
    joined = {key: np.array([row[at] for row in rows]) for at, key in enumerate(keys)}
    wanted = [(name, first, name) for name in first if name not in keys]
    for name, table, column in wanted + [(n, t, "error_percent") for n, t in others.items()]:
        known = dict(zip(places(table), table[column].tolist(), strict=True))
        joined[name.replace(",", "")] = np.array([known.get(row, np.nan) for row in rows])
    return joined
