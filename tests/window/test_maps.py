import threading
from dataclasses import replace

import made
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.image import imread
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from sightwalk.app.window.features.maps.explore.readings import Pointed
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.results import maps as results
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core import analyses
from sightwalk.core.building.cell_map import publish
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise import MapSettings

LEFT = Qt.MouseButton.LeftButton


def edit(user, group):
    user.workspace.document.edit("Edit", user.state.having(group))


def rgb(name):
    return pytest.approx(list(bytes.fromhex(name[1:])), abs=2)


@pytest.fixture
def parted(user, tmp_path):
    """The areas of two rooms, of 14 and 18 m², that a slanting wall of no thickness parts."""
    walls = "0,0,8,0 8,0,8,4 8,4,0,4 0,4,0,0 2.5,0,4.5,4".replace(" ", "\n")
    (tmp_path / "parted.csv").write_text(f"x1,y1,x2,y2\n{walls}")
    user.choose_file("Open", tmp_path / "parted.csv")
    user.choose("layer", "Area")
    user.wait()
    return user


def test_every_layer_is_described_and_has_one_analysis():
    layers = analyses.every_layer()
    assert len(set(layers)) == len(layers)
    assert set(layers) <= set(LAYERS)


def test_choosing_a_layer_maps_it_and_the_pointer_reads_it(parted):
    maps, tag = parted.workspace.shared(Maps), parted.shell.findChild(Pointed)
    for x, expected in [(3.45, "Area 14 m²"), (3.55, "Area 18 m²")]:
        parted.qtbot.mouseMove(parted.shell.plan, parted.pixel(x, 2))
        parted.qtbot.waitUntil(lambda expected=expected: tag.text == expected)
    made = maps.shown
    edit(parted, MapSettings(visitors=3))
    parted.choose("layer", "Perimeter")
    assert maps.is_current
    assert maps.shown is made


def test_colour_never_crosses_a_thin_wall_on_screen(parted):
    edit(parted, MapStyle("coolwarm"))
    plan = parted.shell.plan
    for layer in plan.layers:
        layer.visible.set(layer.title == "Map")  # with no wall drawn over a leak
    for scale in (9, 60, 700, 20_000):
        plan.look(Camera(3.5, 2, scale, plan.width(), plan.height()))
        parted.wait()
        image = plan.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        pixels = np.array(image.constBits()).reshape(image.height(), -1, 4).astype(int)
        down, across = np.indices(pixels.shape[:2]) + 0.5
        across, up = across - plan.width() / 2, plan.height() / 2 - down
        near, right = np.hypot(across, up) < min(1.8 * scale, 60), across - up / 2
        warmth = pixels[..., 0] - pixels[..., 2]
        assert warmth[near & (right < -0.1)].max() <= 0 <= warmth[near & (right > 0.1)].min()
        assert warmth[near & (right < -3)].max() < -100
        assert warmth[near & (right > 3)].min() > 100


def test_the_style_is_live_undoable_and_the_same_in_a_figure(parted, tmp_path):
    assert rgb(parted.colour_at(7, 1)) == [253, 231, 36]
    parted.choose("colour_map", "plasma")
    parted.type("range low", "10")
    parted.type("range high", "30")
    parted.wait()
    expected = list(colormaps["plasma"](0.4, bytes=True)[:3])
    assert expected == rgb(shown := parted.colour_at(7, 1))
    parted.choose_file("Export Map", tmp_path / "map.png")
    figure = np.rint(255 * imread(tmp_path / "map.png")[..., :3])
    assert (figure == list(bytes.fromhex(shown[1:]))).all(axis=2).mean() > 0.15

    parted.type("range high", "5")
    assert "must end above" in parted.message
    assert parted.workspace.shared(Maps).span() == (10, 30)

    slider, before = parted.find("opacity"), parted.state
    handle = QPoint(slider.width() - 6, slider.height() // 2)
    parted.qtbot.mousePress(slider, LEFT, pos=handle)
    for shift in (20, 50):
        parted.qtbot.mouseMove(slider, handle - QPoint(shift, 0))
    parted.wait()
    assert parted.colour_at(7, 1) != shown
    parted.qtbot.mouseRelease(slider, LEFT, pos=handle - QPoint(50, 0))
    assert 0.3 < parted.state.get(MapStyle).opacity < 0.7
    parted.press("Undo")
    assert parted.state == before


def test_an_edit_keeps_results_on_show_and_refreshes_them(parted):
    maps, walks = parted.workspace.shared(Maps), parted.workspace.shared(Walks)
    parted.workspace.document.edit("Walk", parted.state.with_waypoints(((1, 1, 0), (1, 3, 0))))
    parted.wait()
    old, blanks = maps.shown, []
    for result in (maps.results["isovist"], walks.route, walks.glimpse, walks.experience):
        result.changed.connect(lambda of=result: of.value is None and blanks.append(of.slot))
    for x in (5, 6, 7):  # the newest wins
        edit(parted, Edits((Edit("wall", (x, 0), (x, 4)),)))
        assert maps.shown is old
        assert not maps.is_current
    assert parted.find("map").text() == "Update Map"
    parted.wait()
    assert maps.is_current
    assert np.median(maps.shown.cells.layers["area"]) == pytest.approx(14, abs=0.3)
    assert maps.shown.cells.layers["area"].max() < 14.1
    assert walks.route.value.building is maps.shown.building
    assert maps.arrival.value is None

    edit(parted, Edits((Edit("wall", (6, 0), (6, 4)),)))
    parted.press("Undo")  # before it is built
    parted.wait()
    assert maps.is_current
    assert not blanks


def test_saved_maps_come_back_and_know_when_they_are_out_of_date(parted, tmp_path):
    maps = parted.workspace.shared(Maps)
    (record,) = maps.records()
    parted.workspace.shared(Models).open(str(tmp_path / "parted.csv"))
    parted.wait()
    assert maps.shown is None
    edit(parted, MapSettings(spacing=0.5))
    maps.restore([record])
    assert maps.records() == (record,)
    parted.wait()
    assert maps.shown.cells.layers is record.layers
    assert not maps.is_current
    edit(parted, MapSettings())
    assert maps.is_current
    maps.restore([replace(record, points=record.points + 1)])
    parted.wait()
    assert maps.shown.cells.layers is not record.layers


def test_drafts_show_while_a_map_is_made_and_go_when_it_is_cancelled(rooms, monkeypatch):
    seen = threading.Event()
    monkeypatch.setattr(results, "DRAFT_SECONDS", 0)
    monkeypatch.setattr(analyses.isovists, "publish", lambda draft: (publish(draft), seen.wait(20)))
    maps = rooms.workspace.shared(Maps)
    rooms.choose("layer", "Drift")
    rooms.qtbot.waitUntil(lambda: maps.is_draft, timeout=20_000)
    assert not maps.records()
    assert not rooms.shell.commands["Export Map"].isEnabled()
    rooms.click(rooms.find("map"))
    seen.set()
    rooms.wait()
    assert maps.shown is None


def test_a_draft_shows_only_the_layers_that_it_has_begun(rooms, monkeypatch):
    def without_area(draft):
        cells = draft()
        publish(
            lambda: replace(cells, layers=cells.layers | {"area": cells.layers["area"] * np.nan})
        )
        seen.wait(20)

    seen, maps = threading.Event(), rooms.workspace.shared(Maps)
    monkeypatch.setattr(results, "DRAFT_SECONDS", 0)
    monkeypatch.setattr(analyses.isovists, "publish", without_area)
    rooms.choose("layer", "Drift")
    rooms.qtbot.waitUntil(lambda: maps.is_draft, timeout=20_000)
    rooms.view.layer.set("area")
    shown = maps.shown
    seen.set()
    rooms.wait()
    assert shown is None and maps.shown is not None


def test_a_thin_wall_has_a_clear_rim_on_a_dark_map(user, tmp_path):
    user.choose_file("Open", made.write_obj(tmp_path / "rooms.obj", made.two_rooms()))
    user.choose("layer", "Area")
    user.wait()
    for x in 4 + np.arange(4) / 80:  # wherever the wall falls among the pixels
        user.shell.plan.look(replace(user.shell.plan.camera, x=float(x), y=3.0, scale=20.0))
        user.wait()
        image, at = user.shell.plan.grab().toImage(), user.pixel(4, 3.2)
        across = [image.pixelColor(at + QPoint(step, 0)).lightness() for step in range(-4, 5)]
        assert min(across[3:6]) < 80 and min(max(across[:4]), max(across[5:])) > 210, across
