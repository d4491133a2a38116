"""The map's landmarks and steady stretches: a ranked list, and their numbers in the plan."""

from dataclasses import replace
from html import escape

import shapely
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Drawing, StillLayer
from sightwalk.app.window.plan.shapes import draw_lines, line_batches
from sightwalk.app.window.results.maps import Mapped, Maps
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import LIGHT, pen
from sightwalk.app.window.widgets import follow, height_of, label, on_change
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.export import CURVE_EXTENSIONS
from sightwalk.core.export.designs import export_landmarks
from sightwalk.core.layers import figure, reading
from sightwalk.core.outlines import outline_segments
from sightwalk.core.surprise import Entrances
from sightwalk.core.surprise.landmarks import (
    MOST_LANDMARKS,
    Place,
    Ranking,
    has_landmarks,
    rank_places,
)

LEAST_ROWS, MOST_ROWS = 2, 4  # the list gives way when the side is full
BLACK, WHITE = LIGHT.text, LIGHT.paper  # they lie on the map, whose colours follow no theme


def install(shell: Shell) -> None:
    workspace = shell.workspace
    maps, marks = workspace.shared(Maps), workspace.shared(Landmarks)
    shell.add_layer(marks)
    places, none = QListWidget(), label("Nothing stands out of this map.", "muted", wrap=True)
    places.setObjectName("landmarks")
    places.setAccessibleName("Landmarks and steady stretches")
    places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    panel = shell.add_panel("left", "Landmarks", places, none)

    def go() -> None:
        if (ranking := marks.ranking.value) and places.currentRow() >= 0:
            marks.chosen.set(place := ranking.places[places.currentRow()])
            workspace.view.storey.set(place.storey)
            shell.views.setCurrentIndex(0)
            shell.plan.look(replace(shell.plan.camera, x=place.point[0], y=place.point[1]))

    def save() -> None:
        mapped, ranking, style = maps.shown, marks.ranking.value, maps.style
        if mapped and ranking:
            parts = mapped.building, mapped.cells, ranking, None, style
            export(shell, "Landmarks", CURVE_EXTENSIONS, export_landmarks, *parts)

    saving = shell.add_command("File", "Export Land&marks…", save)

    def fill() -> None:
        ranking = marks.ranking.value
        with QSignalBlocker(places):
            places.clear()
            for text, tip in _rows(ranking) if ranking else ():
                places.addItem(text)
                places.item(places.count() - 1).setToolTip(
                    f"<p>{escape(text.splitlines()[0])}</p>{tip}"
                )
        places.setMinimumHeight(height_of(places, LEAST_ROWS))
        places.setMaximumHeight(height_of(places, MOST_ROWS))
        places.setVisible(places.count() > 0)
        none.setVisible(not places.count())
        panel.setVisible(ranking is not None)
        points = tuple(each.point for each in ranking.places) if ranking else ()
        workspace.shared(FoundRooms).marked.set(points)

    follow(fill, marks.ranking)
    follow(
        lambda: saving.setEnabled(maps.is_current and marks.ranking.is_current), marks.ranking, maps
    )
    places.currentRowChanged.connect(go)
    places.clicked.connect(go)


def _ranked(mapped: Mapped, layer: str, entrances: Entrances, changes: RoomChanges) -> Ranking:
    ranking = rank_places(mapped.cells, layer, MOST_LANDMARKS, entrances)
    return ranking.in_rooms(rooms_of(mapped.building, changes))


def _rows(ranking: Ranking) -> list[tuple[str, str]]:
    """The text and tooltip of each place."""
    layer = ranking.layer

    def row(place: Place, figures: str) -> str:
        room, *storey = place.where.rsplit(", ", 1)
        return f"{place.name}\u2002{room}\n{', '.join([figures, *storey])}"

    peaks = [
        (
            row(each, reading(layer, each.value)),
            f"A landmark, which rises {reading(layer, each.prominence)} above its surroundings.",
        )
        for each in ranking.landmarks
    ]
    return peaks + [
        (
            row(each, f"{each.length:.0f} m long"),
            f"The view's outline changes little over {figure(each.area)} m²: "
            f"{reading(layer, each.value)}.",
        )
        for each in ranking.stretches
    ]


class Landmarks(StillLayer):
    title = "Landmarks"
    z = INK + 5

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._maps = workspace.shared(Maps)
        self.chosen: Watched[Place | None] = Watched(None, self)
        self.ranking = Derived(
            workspace.jobs,
            "landmarks",
            self._inputs,
            _ranked,
            [self._maps, self.visible, workspace.document],
        )
        on_change(self.changed, self.ranking, self.chosen)

    def _inputs(self) -> Inputs | None:
        maps, layer = self._maps, self.workspace.view.layer.value
        wanted = self.visible.value and maps.visible.value and has_landmarks(layer)
        if not (wanted and maps.shown) or maps.is_draft:
            return None
        state = self.workspace.document.state
        return maps.shown, layer, state.get(Entrances), state.get(RoomChanges)

    def still(self) -> Drawing | None:
        """The outline of the chosen stretch."""
        ranking, chosen = self.ranking.value, self.chosen.value
        if not (ranking and chosen and any(place is chosen for place in ranking.stretches)):
            return None
        floor = dict(chosen.outlines).get(self.workspace.view.storey.value, shapely.MultiPolygon())

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setTransform(camera.transform())
            draw_lines(painter, pen(WHITE, 2.0), line_batches(outline_segments(floor)))

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        use_font(painter, 11, bold=True)
        for place in reversed(self.ranking.value.places if self.ranking.value else ()):
            if (spot := place.spot_on(self.workspace.view.storey.value)) is None:
                continue
            fill = BLACK if place.outlines else LIGHT.accent
            badge = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(place.name) + 9, 18)
            badge.moveCenter(camera.to_screen(*spot))
            if place is self.chosen.value:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for colour, width in ((BLACK, 5), (WHITE, 2.5)):
                    painter.setPen(pen(colour, width))
                    painter.drawEllipse(badge.center(), 22, 22)
            paint_label(painter, badge, place.name, fill, WHITE)
