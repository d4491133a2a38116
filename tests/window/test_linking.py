"""Linking storeys with two clicks."""

import made
import numpy as np
import pytest

from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.building import ImportSettings


def click(user, x, y, storey):
    user.view.storey.set(storey)
    user.wait()
    user.click_plan(x, y)
    user.wait()


def regions(user):
    user.wait()
    return len(user.workspace.shared(Models).model.value.regions)


@pytest.fixture
def lifted(user, tmp_path):
    solids = [*made.shell(10, 6, 6), made.box(0, 10, 0, 6, 2.8, 3)]
    user.choose_file("Open", made.write_obj(tmp_path / "floors.obj", solids))
    assert regions(user) == 2
    user.press("Link Storeys")
    click(user, 2, 2, 0)
    click(user, 7, 4, 1)
    return user


def test_two_clicks_link_storeys_and_one_removes_the_link(lifted):
    (link,) = lifted.state.get(ImportSettings).links
    assert np.array(link) == pytest.approx(np.array([(2, 2, 0), (7, 4, 3)]), abs=0.1)
    assert regions(lifted) == 1
    click(lifted, 2, 2, 0)
    assert regions(lifted) == 2
    lifted.workspace.document.history.undo()
    assert regions(lifted) == 1
    click(lifted, 5, 5, 0)
    click(lifted, 5, 5, 0)
    assert "Change storey" in lifted.message
    assert lifted.state.get(ImportSettings).links == (link,)


def test_playback_never_stands_between_the_floors(lifted):
    lifted.press("Waypoints")
    click(lifted, 6, 2, 0)
    click(lifted, 3, 4, 1)
    walks = lifted.workspace.shared(Walks)
    route = walks.route.value
    assert route.length == pytest.approx(8, abs=0.2)
    for metres in [*route.walked, *np.linspace(0, route.length, 200)]:
        assert route.at(metres)[2] == 3 * route.storey_at(metres)
        assert np.cos(route.heading_at(metres)) < -0.95
    assert set(walks.experience.value.table["z"]) == {0, 3}
