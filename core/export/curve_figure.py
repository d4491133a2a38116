"""Learning curves: the agent's, people's and those fitted to them, and errors by junction."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Table
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.sheet import MUTED
from sightwalk.core.maze import Experiment
from sightwalk.core.maze.charts import junction_means
from sightwalk.core.maze.experiment import SPREAD
from sightwalk.core.maze.fitting import Fit
from sightwalk.core.maze.lab import KeptCurve
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import MEMORY_NAMES, AgentSettings

_AGENT, _FITTED = "#0072b2", "#d55e00"
_KEPT, _GROUPS = ("#009e73", "#cc79a7", "#e69f00", "#56b4e9"), "sD^vo<>"
_MOST_PAIRED = 4
"""With more fits than this, none has a panel of junctions."""
_LABELS = {name: spec.label for name, spec in AgentSettings.specs()}
_PANEL_WIDTH, _PANEL_HEIGHT, _HEADING, _MARGIN = 5.0, 3.7, 0.9, 0.3


def curve_figure(
    experiment: Experiment | None,
    people: People | None,
    fits: Mapping[str, Fit],
    by: str = "all",
    kept: Sequence[KeptCurve] = (),
    own_title: str = "",
) -> Figure:
    """Two panels for an experiment, and one for each fit, or two where choices are known."""
    paired = len(fits) <= _MOST_PAIRED and all(fit.by_junction for fit in fits.values())
    count = 2 * (experiment is not None) + len(fits) * (1 + paired)
    columns = min(count, 2 if count <= 4 or paired else math.ceil(math.sqrt(count)))
    rows = math.ceil(count / columns)
    width, height = max(columns * _PANEL_WIDTH, 7.2), rows * _PANEL_HEIGHT + _HEADING + _MARGIN
    left, bottom = _MARGIN / width, 0.6 * _MARGIN / height
    figure = Figure((width, height), dpi=min(250, 6000 // width), facecolor="white")
    box = (left, bottom, 1 - 2 * left, 1 - bottom - _HEADING / height)
    figure.set_layout_engine("constrained", rect=box, w_pad=0.1, h_pad=0.08)
    panels = (figure.add_subplot(rows, columns, place + 1) for place in range(count))

    if experiment is not None:
        names = [maze.name for maze in experiment.mazes]
        title = f"Learning {names[0] if len(names) == 1 else f'{len(names)} mazes'}"
        agent = experiment.settings[0]
        subtitle = f"{len(experiment.maze):,} runs of the agent: {agent.name}"
        axes = next(panels)
        _draw_agent(axes, experiment.curve(), _AGENT, MEMORY_NAMES[agent.memory])
        for each, colour in zip(kept, cycle(_KEPT)):
            label = each.name + f" on {each.where}" * (each.where != experiment.where)
            axes.plot(*each.curve().values(), color=colour, lw=1.3, label=_short(label, 60))
        if people:
            _draw_groups(axes, people, by)
        _finish_curves(axes, "Error by attempt")
        _write_detours(axes, experiment.curve())
        if people and people.traversals:
            _draw_beside(next(panels), experiment.by_junction(), people, _AGENT, agent)
        else:
            _draw_junctions(next(panels), experiment.by_junction())
    else:
        title = f"The agent fitted to {people.name if people else 'people'}"
        first = next(iter(fits.values()))
        subtitle = f"The RBMM, fitted to {first.method}. Parameters with approximate 95% intervals"
    for fit in fits.values():
        _draw_agent(axes := next(panels), fit.curve, _FITTED, "Fitted RBMM")
        _draw_people(axes, fit.people)
        _finish_curves(axes, f"{_short(fit.people.name, 38)}: RMSE {fit.rmse:.2f} points")
        lines = [f"{_LABELS[name]} {fit.describe(name)}" for name in fit.intervals]
        lines.append(f"Features: {', '.join(fit.agent.features)}")
        _write_below(axes, *lines, fit.split_verdict * (not paired))
        if paired and fit.by_junction:
            _draw_beside(axes := next(panels), fit.by_junction, fit.people, _FITTED, fit.agent)
            _write_below(axes, fit.rivals_verdict, fit.split_verdict)

    style: dict[str, Any] = {"va": "top", "parse_math": False}
    title = own_title or _short(title, int(width * 6))
    figure.text(
        left, 1 - 0.3 / height, title, size=15, weight="bold", color=INK, gid="title", **style
    )
    figure.text(left, 1 - 0.62 / height, subtitle, size=9.5, color=MUTED, **style)
    return figure


def _short(text: str, width: int) -> str:
    return "".join(textwrap.wrap(text, width, max_lines=1, placeholder="…"))


def _draw_agent(axes: Axes, curve: Table, colour: str, label: str) -> None:
    attempts, mean, sd = curve["attempt"], curve["error_percent"], curve["sd"]
    axes.fill_between(attempts, mean - sd, mean + sd, color=colour, alpha=0.15, lw=0)
    label = f"{label} ({SPREAD})"
    axes.plot(attempts, mean, "o-", color=colour, lw=1.6, ms=3, label=label)


def _write_detours(axes: Axes, curve: Table) -> None:
    every = slice(None, None, math.ceil(len(curve["attempt"]) / 10))
    top = axes.secondary_xaxis("top")
    top.set_xticks(curve["attempt"][every], [f"{each:.2f}" for each in curve["detour"][every]])
    top.set_xlabel("The agent's detour: length over the shortest way", size=8, color=MUTED)
    top.tick_params(labelsize=8, length=0, colors=_AGENT)
    top.spines["top"].set_visible(False)


def _write_below(axes: Axes, *lines: str) -> None:
    text = "\n".join(textwrap.fill(line, 72) for line in lines if line)
    below: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    axes.annotate(text, (0, 0), (0, -34), va="top", size=8, color=MUTED, **below)


def _draw_groups(axes: Axes, people: People, by: str) -> None:
    groups = people.groups(by).values()
    if by == "subject":
        for place, curve in enumerate(each.curve() for each in groups):
            label = None if place else "Subjects"
            axes.plot(curve["attempt"], curve["error_percent"], color=MUTED, lw=0.5, label=label)
        return
    for place, (group, mark) in enumerate(zip(groups, cycle(_GROUPS))):
        name = "Data" if by == "all" else f"Data: {_short(group.name, 30)}"
        _draw_people(axes, group, name, mark, 0.3 * (place - (len(groups) - 1) / 2) / len(groups))


def _draw_people(
    axes: Axes, people: People, name: str = "Data", mark: str = "s", aside: float = 0
) -> None:
    curve = people.curve()
    spread = np.isfinite(curve["sd"]).any()
    axes.errorbar(
        curve["attempt"] + aside,
        curve["error_percent"],
        curve["sd"] if spread else None,
        fmt=mark,
        color=INK,
        mfc="white",
        ms=4.5,
        lw=0.8,
        capsize=2.5,
        label=f"{name} ({SPREAD})" if spread else name,
    )


def _draw_beside(
    axes: Axes, table: Table, people: People, colour: str, agent: AgentSettings
) -> None:
    junctions, own, theirs = junction_means(table, people).values()
    axes.plot(junctions, own, "o-", color=colour, lw=1.6, ms=3, label=MEMORY_NAMES[agent.memory])
    axes.plot(junctions, theirs, "s-", color=INK, mfc="white", lw=0.8, ms=4.5, label="Data")
    _finish_curves(axes, "Error by junction, after the first attempt", "Junction")


def _finish_curves(axes: Axes, title: str, across: str = "Attempt") -> None:
    _style(axes, title, across, "Wrong turns (%)")
    axes.set_ylim(0, min(max(axes.get_ylim()[1], 60), 102))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    for text in axes.legend(
        edgecolor="none", framealpha=0.85, fontsize=8, labelcolor=INK
    ).get_texts():
        text.set_parse_math(False)


def _draw_junctions(axes: Axes, table: Table) -> None:
    attempts, junctions = table["attempt"], table["junction"]
    errors = np.full((junctions.max(initial=1), attempts.max(initial=1)), np.nan)
    errors[junctions - 1, attempts - 1] = table["error_percent"]
    rows, columns = errors.shape
    edges = np.arange(columns + 1) + 0.5, np.arange(rows + 1) + 0.5
    top = max(np.nan_to_num(errors).max(), 1.0)
    cells = axes.pcolormesh(*edges, errors, cmap="inferno", vmin=0, vmax=top)
    _style(axes, "Error by junction", "Attempt", "Junction")
    axes.yaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    if max(rows, columns) <= 12:
        for row, column in np.argwhere(np.isfinite(errors)):
            error = errors[row, column]
            colour = INK if error > 0.65 * top else "white"
            text = f"{error:.0f}"
            axes.text(column + 1, row + 1, text, ha="center", va="center", size=8, color=colour)
    bar = axes.figure.colorbar(cells, ax=axes, aspect=25, pad=0.02)
    bar.set_label("Wrong turns (%)", size=9, color=INK)
    _style(bar.ax)


def _style(axes: Axes, title: str = "", across: str = "", up: str = "") -> None:
    axes.tick_params(labelsize=8, length=2.5, width=0.5, colors=INK)
    for spine in axes.spines.values():
        spine.set(linewidth=0.5, edgecolor=INK)
    if title:
        axes.set_title(title, loc="left", size=10, color=INK, parse_math=False)
        axes.set_xlabel(across, size=9, color=INK)
        axes.set_ylabel(up, size=9, color=INK)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
