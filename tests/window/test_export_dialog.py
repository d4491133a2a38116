import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from pypdf import PdfReader

from sightwalk.app.cli import main


def test_the_dialog_previews_refuses_and_writes(rooms, tmp_path):
    rooms.press("Map Building")
    rooms.wait()
    rooms.press("Export Map")
    rooms.find("export title").setText("Two rooms")
    rooms.find("export width").setValue(1200)
    rooms.find("export dpi").setValue(1200)
    rooms.wait()
    assert "limit" in rooms.find("export remark").text()
    assert not rooms.find("export go").isEnabled()
    rooms.find("export width").setValue(127)
    rooms.find("export dpi").setValue(100)
    rooms.find("export landmarks").setChecked(True)
    rooms.wait()
    assert rooms.find("export remark").text().startswith("127 × ")
    assert not rooms.find("export preview").pixmap().isNull()
    rooms.click(rooms.find("export go"))
    rooms.name_file(tmp_path / "map.png")
    picture = Image.open(tmp_path / "map.png")
    record = json.loads(picture.info["Description"])
    assert abs(picture.width - 500) <= 1
    assert (record["input"]["name"], record["seed"]) == ("rooms.obj", 0)
    assert record["settings"]["figure"]["title"] == "Two rooms"


def test_north_is_kept_in_the_study(rooms, tmp_path):
    rooms.lay_out((1, 2), (7, 2))
    rooms.press("Export Walk")
    rooms.find("export north").setValue(30)
    rooms.find("export dialog").reject()
    rooms.choose_file("Save", study := tmp_path / "rooms.sightwalk")
    CliRunner().invoke(main, ["walk", str(study), "--dpi", "30", "-o", str(tmp_path / "walk.png")])
    record = json.loads(Image.open(tmp_path / "walk.png").info["Description"])
    assert record["settings"]["figure"]["north"] == 30
    rooms.choose_file("Open", study)
    rooms.press("Export Walk")
    assert rooms.find("export north").value() == 30
    rooms.find("export dialog").reject()


def test_a_walk_takes_the_layer_on_show(rooms, tmp_path):
    walked = rooms.state.with_waypoints(((1.0, 2.0, 0.0), (7.0, 2.0, 0.0)))
    rooms.workspace.document.edit("Walk", walked)
    rooms.view.layer.set("drift_angle")
    rooms.wait()
    rooms.choose_file("Export Walk", tmp_path / "walk.csv")
    assert "drift_angle" in (tmp_path / "walk.csv").read_text().splitlines()[0].split(",")
    rooms.choose_file("Export Walk", tmp_path / "walk.svg")
    assert "Drift angle (°)" in (tmp_path / "walk.svg").read_text(encoding="utf-8")


def test_other_figures_share_the_dialog(rooms, tmp_path):
    rooms.lay_out((1, 2), (7, 2))
    rooms.press("Export Walk")
    rooms.choose("export paper", "A4")
    for scale, remark in (("1:10", "does not fit A4"), ("big", "not a scale"), ("100", "1:100")):
        rooms.find("export scale").setCurrentText(scale)
        rooms.wait()
        assert remark in rooms.find("export remark").text()
        assert rooms.find("export go").isEnabled() == (scale == "100")
    rooms.click(rooms.find("export go"))
    rooms.name_file(tmp_path / "walk.pdf")
    assert "1:100 at A4" in PdfReader(tmp_path / "walk.pdf").pages[0].extract_text()

    rooms.press("Export Eye View")
    assert not rooms.find("export scale").isVisible()
    rooms.choose("export paper", "Fit to the figure")
    rooms.find("export dpi").setValue(50)
    rooms.click(rooms.find("export go"))
    rooms.name_file(tmp_path / "eye.png")
    picture = Image.open(tmp_path / "eye.png")
    assert picture.width == 400 and np.asarray(picture.convert("L")).std() > 5
    assert json.loads(picture.info["Description"])["options"]["place"][0] == pytest.approx(
        1, abs=0.2
    )
