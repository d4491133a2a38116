import math

import numpy as np
import pytest
from pytest import approx

from sightwalk.app.window.features.maps.readout import Measures
from sightwalk.app.window.features.walk.coverage import CoverageLayer
from sightwalk.app.window.features.walk.path import walk_colouring
from sightwalk.app.window.features.walk.playback.timeline import Timeline
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.isovist import ALL_MEASURES, SightSettings
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.study.file import open_study


@pytest.fixture
def hall(user, tmp_path):
    """A drawing of one room, 8 × 4 m."""
    (tmp_path / "hall.csv").write_text("x1,y1,x2,y2\n0,0,8,0\n8,0,8,4\n8,4,0,4\n0,4,0,0")
    user.choose_file("Open", tmp_path / "hall.csv")
    user.shell.show_page("Map")
    return user


def pick(user, text):
    user.choose("layer", text)
    user.wait()


def walk(user, *ends):
    user.lay_out(*ends)
    user.shell.show_page("Map")


def test_limits_of_sight_reach_pins_maps_and_studies_and_are_undone(hall, tmp_path):
    readout = hall.shell.findChild(Measures)
    hall.click_plan(4, 2)
    hall.type("sight_range", "1")
    hall.type("field_of_view", "90")
    pick(hall, "Greatest radial")
    assert set(readout.values) == set(ALL_MEASURES) == set(readout._boxes())
    assert readout.values["area"] == approx(math.pi / 4)
    assert hall.workspace.shared(Maps).shown.cells.layers["max_radial"].max() == approx(1)
    hall.choose_file("Save", tmp_path / "hall.sightwalk")
    assert open_study(tmp_path / "hall.sightwalk").study.get(SightSettings) == SightSettings(1, 90)
    hall.press("Undo")
    hall.type("sight_range", "0")
    hall.wait()
    assert readout.values["area"] == approx(32)


def test_the_timeline_and_the_path_show_the_chosen_layer_facing_along_the_walk(hall):
    walk(hall, (7, 2), (1, 2))
    hall.type("field_of_view", "180")
    pick(hall, "Area")
    timeline = hall.shell.findChild(Timeline)
    metres, areas = timeline.curves.profile.getData()
    assert areas == approx(4 * (7 - metres), abs=0.5)
    assert timeline.chosen.text().startswith("— Area 2")
    assert not timeline.curves.curves["surprise"].isVisible()
    assert walk_colouring(hall.workspace)[1] == "area"
    remembered = hall.workspace.shared(Walks).glimpse.value.isovist  # all around, as ever
    assert remembered.polygon[:, 0].max() == approx(8)
    pick(hall, "Volume")
    assert timeline.curves.profile.getData()[1] == approx(3 * areas, rel=0.05)
    pick(hall, "Connectivity")
    cells = len(hall.workspace.shared(Maps).shown.cells.grid.points)
    assert timeline.curves.profile.getData()[1] == approx(cells - 1)
    pick(hall, "Integration")  # undefined where all see all
    assert timeline.curves.curves["surprise"].isVisible()


def test_a_click_chooses_the_origin(hall):
    maps = hall.workspace.shared(Maps)
    pick(hall, "Walking distance")
    assert maps.shown is None
    assert "origin" in hall.find("map state").text()
    for spot in (1, 1), (6, 3):
        hall.click_plan(*spot)
        hall.wait()
        cells = maps.shown.cells
        straight = np.hypot(*(cells.grid.points[:, :2] - spot).T)
        assert cells.layers["walking_distance"] == approx(straight, abs=0.35)
    assert hall.colour_at(6, 3) == hall.workspace.theme.colours.text
    hall.press("Undo")
    assert hall.state.get(Origin).places[0] == approx((1, 1, 0), abs=0.1)
    assert maps.is_current
    pick(hall, "Clustering")
    hall.click_plan(4, 2)
    hall.wait()
    assert hall.shell.findChild(Measures).values["clustering"] == approx(1)


def test_what_the_walk_sees_is_a_layer(hall):
    walk(hall, (2, 2), (6, 2))
    hall.type("sight_range", "1")
    hall.wait()
    result, bare = hall.workspace.shared(Profiles).coverage, hall.colour_at(4.5, 2.6)
    assert result.value is None
    hall.tick("seen")
    hall.wait()
    assert result.value.area == approx(math.pi + 2 * 3.6, rel=0.02)
    assert result.value.share == approx(result.value.area / 32, rel=0.05)
    assert hall.shell.findChild(CoverageLayer).text.endswith("% of the floor")
    assert hall.colour_at(4.5, 2.6) != bare


def test_entrances_show_on_the_map_page_alone(hall):
    choose_entrances = hall.find("Choose Entrances")
    assert choose_entrances.isVisible()
    hall.shell.show_page("Memory")
    hall.type("forget", "0.1")
    assert not choose_entrances.isVisible()
