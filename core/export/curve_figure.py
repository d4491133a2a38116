"""Learning curves: the agent's, people's and those fitted to them, and errors by junction."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Table
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.sheet import MUTED
from sightwalk.core.maze import Experiment
from sightwalk.core.maze.experiment import SPREAD
from sightwalk.core.maze.fitting import PARAMETERS, Fit
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import AgentSettings

_AGENT, _FITTED = "#0072b2", "#d55e00"
_LABELS = {name: spec.label for name, spec in AgentSettings.specs()}
_PANEL_WIDTH, _PANEL_HEIGHT, _HEADING, _MARGIN = 5.0, 3.7, 0.9, 0.3


def curve_figure(
    experiment: Experiment | None,
    people: People | None,
    fits: Mapping[str, Fit],
    own_title: str = "",
) -> Figure:
    """Two panels for an experiment, and one for each fit."""
    count = 2 * (experiment is not None) + len(fits)
    columns = min(count, 2 if count <= 4 else math.ceil(math.sqrt(count)))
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
        subtitle = f"{len(experiment.maze):,} runs of the agent"
        axes = next(panels)
        _draw_agent(axes, experiment.curve(), _AGENT, "Agent")
        if people is not None:
            _draw_people(axes, people)
        _finish_curves(axes, "Error by attempt")
        _draw_junctions(next(panels), experiment.by_junction())
    else:
        title = f"The agent fitted to {people.name if people else 'people'}"
        features = ", ".join(next(iter(fits.values())).agent.features)
        subtitle = f"Features: {features}. Parameters with approximate 95% intervals"
    for fit, axes in zip(fits.values(), panels, strict=True):
        _draw_agent(axes, fit.curve, _FITTED, "Fitted agent")
        _draw_people(axes, fit.people)
        _finish_curves(axes, f"{_short(fit.people.name, 38)}: RMSE {fit.rmse:.2f} points")
        lines = "\n".join(f"{_LABELS[name]} {fit.describe(name)}" for name in PARAMETERS)
        below: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        axes.annotate(lines, (0, 0), (0, -34), va="top", size=8, color=MUTED, **below)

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


def _draw_people(axes: Axes, people: People) -> None:
    curve = people.curve()
    spread = np.isfinite(curve["sd"]).any()
    axes.errorbar(
        curve["attempt"],
        curve["error_percent"],
        curve["sd"] if spread else None,
        fmt="s",
        color=INK,
        mfc="white",
        ms=4.5,
        lw=0.8,
        capsize=2.5,
        label=f"Data ({SPREAD})" if spread else "Data",
    )


def _finish_curves(axes: Axes, title: str) -> None:
    _style(axes, title, "Attempt", "Wrong turns (%)")
    axes.set_ylim(0, min(max(axes.get_ylim()[1], 60), 102))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize=8, labelcolor=INK)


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
