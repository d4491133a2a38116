"""What a plan is read by: its scale bar, north arrow, colour bar and key of symbols."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array
from sightwalk.core.export.plan_drawing import FURNITURE, GLASS, INK, MUTED, THIN, WALL
from sightwalk.core.layers import layer_label
from sightwalk.core.rounding import round_length
from sightwalk.core.study.looks import FULL_TURN, MapStyle, Span, ramp_of

PIN, WALK, TARGET = "#6a3fb5", "#14467f", "#d6249f"
SYMBOLS: dict[str, dict[str, Any]] = {
    "Blocks sight": {"fc": WALL, "lw": 0},
    "Glass": {"color": GLASS, "lw": 1.0},
    "Furniture and low walls": {"fc": FURNITURE, "ec": THIN, "lw": 0.4},
    "Lift or link": {"marker": "D", "ms": 4.5, "mfc": "white", "mec": INK, "mew": 0.9, "ls": ""},
    "Walk": {"color": WALK, "lw": 1.1},
    "Pin and its view": {"color": PIN, "lw": 0.7, "marker": "o", "ms": 5, "mec": "white"},
    "Target": {"color": TARGET, "lw": 2.0},
}
"""Those with a face colour are areas."""


def axes_at(figure: Figure, x: float, y: float, width: float, height: float) -> Axes:
    """In inches from the top left corner."""
    across, down = figure.get_size_inches()
    axes = figure.add_axes((x / across, 1 - (y + height) / down, width / across, height / down))
    axes.tick_params(labelsize=8, length=2.5, width=0.5, colors=INK)
    axes.spines[:].set(linewidth=0.5, color=INK)
    return axes


def draw_scale_bar(figure: Figure, x: float, y: float, longest: float, scale: float) -> float:
    """`scale` is inches to a metre. It gives the bar's length in inches."""
    metres = round_length(longest / scale * (1 + 1e-9))
    blocks = 4 if f"{metres:e}".startswith("2") else 5
    axes = axes_at(figure, x, y, metres * scale, 0.05)
    axes.set(xlim=(0, metres), ylim=(0, 1), yticks=[], label="scale bar")
    axes.set_xticks([0, metres], ["0", f"{metres:g} m"])
    block = metres / blocks
    axes.broken_barh([(n * block, block) for n in range(0, blocks, 2)], (0, 1), color=INK, lw=0)
    return metres * scale


def draw_north(figure: Figure, x: float, y: float, north: float) -> None:
    """Centred on x and y, in half an inch. `north` is degrees clockwise from the page's top."""
    axes = axes_at(figure, x - 0.25, y - 0.25, 0.5, 0.5)
    axes.set(xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), label="north arrow")
    axes.set_axis_off()
    way = 1j * np.exp(-1j * np.radians(north))
    needle, letter = way * np.array([1, -0.7 + 0.42j, -0.35, -0.7 - 0.42j]), 1.55 * way
    axes.add_artist(Circle((0, 0), 1, fill=False, ec=INK, lw=0.5))
    axes.fill(needle.real, needle.imag, color=INK, lw=0)
    axes.text(letter.real, letter.imag, "N", size=7.5, color=INK, ha="center", va="center_baseline")


def draw_colour_bar(
    axes: Axes, style: MapStyle, layer: str, span: Span, values: Array, opacity: float = 1.0
) -> None:
    """Its ends are pointed where `values` run past them."""
    low, high = span
    beyond = int((values < low).any()) + 2 * int((values > high).any())
    ticks = MaxNLocator(max(int(2 * axes.bbox.width / axes.figure.dpi), 2), steps=[1, 2, 5, 10])
    bar = axes.figure.colorbar(
        ScalarMappable(Normalize(low, high), ListedColormap(ramp_of(style, layer) / 255)),
        cax=axes,
        orientation="horizontal",
        extend=("neither", "min", "max", "both")[beyond],
        ticks=range(0, 361, 90) if span == FULL_TURN else ticks,
        format="%g",
        alpha=opacity,
    )
    bar.set_label(layer_label(layer), size=9, color=INK, parse_math=False)
    axes.spines["outline"].set_linewidth(0.5)


def draw_key(
    figure: Figure,
    x: float,
    y: float,
    names: Iterable[str],
    columns: int,
    others: Mapping[str, Any] | None = None,
) -> None:
    """These `SYMBOLS` and the `others`, from a top left corner in inches."""
    handles = [
        Patch(**style, label=name) if "fc" in style else Line2D([], [], **style, label=name)
        for name, style in SYMBOLS.items()
        if name in names
    ]
    figure.legend(
        [*handles, *(others or {}).values()],
        [*(str(each.get_label()) for each in handles), *(others or {})],
        loc="upper left",
        bbox_to_anchor=(x / figure.get_figwidth(), 1 - y / figure.get_figheight()),
        ncols=columns,
        frameon=False,
        fontsize=7,
        labelcolor=MUTED,
        handlelength=1.6,
        handletextpad=0.6,
        columnspacing=1.6,
        borderpad=0,
        borderaxespad=0,
    )
