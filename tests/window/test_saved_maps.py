"""Maps that were saved when sight ended at the edge of the model."""

import made
import pytest
import study_maker

from sightwalk.app.window.results.maps import Maps
from sightwalk.core.building import ImportSettings
from sightwalk.core.evidence import evidence_of
from sightwalk.core.sources import building_of
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.observations import ScatterAxes
from sightwalk.core.study.state import Study


def released_study(path, glazed):
    floor, west, east, *rest = made.shell(8, 4)
    scene = made.scene([floor, west, *rest, *[east] * (not glazed)], glass=[east] * glazed)
    saved = study_maker.mapped(Study("room.obj", scene).having(ImportSettings(1.0, "z")))
    saved.maps[0].layers["area"][:] = 8.2 * 4 if glazed else 32
    save_study(path, saved)
    document, arrays = study_maker.members(path)
    del document["maps"][0]["before_horizon"], document["groups"]["import"]["horizon"]
    return study_maker.write_members(path, document, arrays)


@pytest.mark.parametrize("glazed", [False, True])
def test_it_opens_and_is_out_of_date_only_if_one_can_see_out(user, tmp_path, glazed):
    maps, path = user.workspace.shared(Maps), released_study(tmp_path / "a.sightwalk", glazed)
    user.choose_file("Open", path)
    user.view.layer.set("area")
    user.wait()
    assert maps.shown.cells.layers["area"].max() < 33
    assert maps.is_current != glazed
    assert ("out of date" in user.find("map state").text()) == glazed
    assert [record.before_horizon for record in maps.records()] == [glazed]
    maps.request()
    user.wait()
    assert maps.is_current and (maps.shown.cells.layers["area"].max() > 60) == glazed


def test_a_correlation_does_not_use_it(tmp_path):
    saved = open_study(released_study(tmp_path / "a.sightwalk", glazed=True))
    found = evidence_of(building_of(saved.study), saved.study, ["area"], saved.maps)
    assert found.sample(ScatterAxes("area", "area")).x.max() > 60
