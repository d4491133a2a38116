"""What a visitor sees from a pose, as a figure."""

import math
from pathlib import Path

from matplotlib.figure import Figure

from sightwalk.core.building import Building
from sightwalk.core.export import FIGURE_EXTENSIONS, check_output, recording
from sightwalk.core.export.legend import axes_at
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.saving import save_figure
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.views import Pose, renderer_of

_WIDTH, _MARGIN, _TITLE = 8.0, 0.4, 0.45  # inches
_MOST_PIXELS = 4800


def export_eye(
    path: str | Path,
    building: Building,
    pose: Pose,
    aspect: float,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """`aspect` is its width over its height. With no title or paper, it is the picture alone."""
    check_output(path, FIGURE_EXTENSIONS)
    margin = _MARGIN * bool(page.title or page.paper)
    top, height = margin + _TITLE * bool(page.title), _WIDTH / aspect
    across, down = _WIDTH + 2 * margin, top + height + margin
    zoom, size = page.placing(across, down)
    page.check_size(*size)
    figure = Figure((across, down), dpi=page.dpi * zoom, facecolor="white")
    title = figure.text(margin / across, 1 - margin / down, page.title, va="top", parse_math=False)
    title.set(size=15, weight="bold", color=INK, gid="title")
    # More pixels than the page has smooth the edges.
    dpi = min(1.5 * figure.dpi, _MOST_PIXELS / max(_WIDTH, height))
    pixels = round(_WIDTH * dpi), round(height * dpi)
    view = renderer_of(building).first_person(pose.place, pose.heading, pose.pitch, pixels)
    axes = axes_at(figure, margin, top, _WIDTH, height)
    axes.imshow(view[..., :3], aspect="auto")
    axes.set_axis_off()
    angles = {"heading": math.degrees(pose.heading) % 360, "pitch": math.degrees(pose.pitch)}
    with recording(options={"place": pose.place, **angles}):
        save_figure(figure, path, page, building)
