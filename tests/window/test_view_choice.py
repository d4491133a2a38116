import numpy as np
import shapely
from pytest import approx

from sightwalk.app.window.results.walks import Walks
from sightwalk.core.study.file import open_study
from sightwalk.core.surprise import MemorySettings


def test_the_isovist_on_a_walk_is_the_one_remembered_in_the_view_chosen(user, tmp_path):
    (tmp_path / "hall.csv").write_text("x1,y1,x2,y2\n0,0,8,0\n8,0,8,4\n8,4,0,4\n0,4,0,0")
    user.choose_file("Open", tmp_path / "hall.csv")
    user.lay_out((7, 2), (1, 2))
    walks = user.workspace.shared(Walks)
    user.shell.show_page("Map")
    user.type("field_of_view", "90")  # which limits measures, and not what is remembered
    user.workspace.view.cursor.set(5 * 0.6)

    def areas():
        user.wait()
        drawn = shapely.Polygon(walks.glimpse.value.isovist.polygon)
        return drawn.area, walks.experience.value.table["area"][5]

    assert areas() == approx((32, 32), rel=0.02)
    user.choose("view", "Only ahead")
    assert areas() == approx([16 + 4 * np.tan(np.radians(10))] * 2, rel=0.03)
    assert walks.glimpse.value.isovist.polygon[:, 0].max() < 5
    user.choose("view", "With height")
    assert areas() == approx((32, 32), rel=0.02)
    assert "no heights" in user.find("view notices").text()
    user.choose_file("Save", tmp_path / "hall.sightwalk")
    assert open_study(tmp_path / "hall.sightwalk").study.get(MemorySettings).view == "volume"
    user.press("Undo")
    assert user.find("view").currentText() == "Only ahead"
