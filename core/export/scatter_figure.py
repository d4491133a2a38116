"""Two layers or observed columns against each other, with their correlation and fitted line."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from sightwalk.core.evidence import Sample
from sightwalk.core.evidence.density import counts_of, limits_of, opacity_of, ticks_of
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.sheet import MUTED
from sightwalk.core.layers import layer_label

_DOT, _LINE = "#1f6f8b", "#c8502d"
_MOST_DRAWN_SINGLY = 3000


def scatter_figure(name: str, sample: Sample) -> Figure:
    figure = Figure((6.4, 6.0), dpi=250, facecolor="white")
    axes, fit = figure.add_axes((0.13, 0.14, 0.82, 0.68)), sample.correlation
    across, up = (limits_of(values) for values in sample.plotted)
    if fit.n <= _MOST_DRAWN_SINGLY:
        x, y = sample.plotted
        axes.scatter(x, y, s=16 if fit.n < 500 else 6, color=_DOT, alpha=0.6, lw=0)
    else:
        low, high = np.array([across, up]).T[:, :, None]
        width, height = (round(side) for side in axes.bbox.size)
        counts = counts_of((sample.plotted - low) / (high - low), width, height, 3.0)
        pixels = np.tile(np.array(to_rgba(_DOT), np.float32), (height, width, 1))
        pixels[..., 3] = opacity_of(counts).clip(0, 1)
        axes.imshow(pixels, extent=(*across, *up), aspect="auto", zorder=2)
    axes.plot(across, fit.intercept + fit.slope * np.array(across), color=_LINE, lw=1.4, zorder=3)
    for axis, limits, variable, is_log in (
        (axes.xaxis, across, sample.axes.x, sample.axes.log_x),
        (axes.yaxis, up, sample.axes.y, sample.axes.log_y),
    ):
        ticks = dict(ticks_of(limits, is_log))
        axis.set_ticks(list(ticks), list(ticks.values()))
        title = layer_label(variable) + ", log scale" * is_log
        axis.set_label_text(title, size=9.5, color=INK, parse_math=False)
    axes.set(xlim=across, ylim=up, axisbelow=True)
    axes.grid(color="#e8e8e4", lw=0.5)
    axes.tick_params(labelsize=8, length=0, colors=MUTED)
    axes.spines[:].set(linewidth=0.5, color=MUTED)
    what = "Observed points" if sample.is_observed else "Cells"
    for line, text, size, colour, weight in (
        (0.935, name, 15, INK, "bold"),
        (0.885, fit.summary(), 10, INK, "normal"),
        (0.85, sample.equation, 9, _LINE, "normal"),
        (0.03, f"{what} of {sample.where}. {sample.omissions}", 7.5, MUTED, "normal"),
    ):
        figure.text(0.13, line, text, size=size, color=colour, weight=weight, parse_math=False)
    figure.texts[0].set_gid("title")
    return figure
