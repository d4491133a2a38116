"""In the plan: every track, in the colours of its surprise once that is known."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.colour_key import paint_colour_key
from sightwalk.app.window.plan.parts import Drawing, StillLayer
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.tracks import Following
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import BUILDING, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.study.looks import Span, colours_of
from sightwalk.core.work import checkpoint

SHADES = 24
AT_ONCE = 500  # lines a call: Qt holds the GIL while it draws
DETAIL = 2  # pixels


class TrackLines(StillLayer):
    """Under a walk they are plain, so that one key serves. A map hides them."""

    title = "Draw the tracks"
    only_for = BUILDING
    z = 30

    def __init__(self, workspace: Workspace) -> None:
        self._following, self._maps = workspace.shared(Following), workspace.shared(Maps)
        self._route = workspace.shared(Walks).route
        super().__init__(workspace, self._following.trails, self._maps, self._route)

    def _span(self) -> Span | None:
        trails = self._following.trails.value
        if trails is None or self._route.value is not None or self._maps.covers_plan:
            return None
        return self._maps.style.span("surprise", trails.span)

    def still(self) -> Drawing | None:
        trails, span, style = self._following.trails.value, self._span(), self._maps.style
        if trails is None or self._maps.covers_plan:
            return None
        here = trails.storeys == self.workspace.view.storey.value
        inks = [translucent(self.workspace.theme.colours.muted, 0.22)]
        if span:
            ramp = colours_of(style, "surprise", np.linspace(*span, SHADES), span)[:, :3]
            inks = [QColor(*colour) for colour in ramp.tolist()]

        def draw(painter: QPainter, camera: Camera) -> None:
            half = np.array([camera.width, camera.height]) / 2
            ends = (trails.ends[here] - (camera.x, camera.y)) * (camera.scale, -camera.scale)
            rows = np.flatnonzero((np.abs(ends) < half + 10 * camera.scale).all(axis=(1, 2)))
            ends, values = ends[rows] + half, trails.surprise[here][rows]
            shades = np.interp(values, span or (0, 1), (0, len(inks) - 1)).round().astype(int)
            order = _distinct(ends, shades)
            edges = np.searchsorted(shades[order], range(len(inks) + 1))
            for ink, (first, last) in zip(inks, pairwise(edges.tolist()), strict=True):
                painter.setPen(pen(ink, 1.0))  # where tracks cross, the more surprised shows
                for start in range(first, last, AT_ONCE):
                    checkpoint("Drawing")
                    lines = ends[order[start : min(start + AT_ONCE, last)]].reshape(-1, 4)
                    painter.drawLines([QLineF(*line) for line in lines.tolist()])

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if span := self._span():
            paint_colour_key(painter, camera, self.workspace, 0, "Tracks", "surprise", span)


def _distinct(ends: Array, shades: Array) -> Array:
    """The rows to draw, lowest shade first. Of lines on the same pixels, the highest will do."""
    order = np.argsort(-shades, kind="stable")
    keys = (ends.reshape(-1, 4)[order] // DETAIL).astype(np.int16).view(np.int64).ravel()
    return order[np.sort(np.unique(keys, return_index=True)[1])[::-1]]
