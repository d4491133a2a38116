import json

from PIL import Image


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


def test_a_walk_takes_the_layer_on_show(rooms, tmp_path):
    walked = rooms.state.with_waypoints(((1.0, 2.0, 0.0), (7.0, 2.0, 0.0)))
    rooms.workspace.document.edit("Walk", walked)
    rooms.view.layer.set("drift_angle")
    rooms.wait()
    rooms.choose_file("Export Walk", tmp_path / "walk.csv")
    assert "drift_angle" in (tmp_path / "walk.csv").read_text().splitlines()[0].split(",")
    rooms.choose_file("Export Walk", tmp_path / "walk.svg")
    assert "Drift angle (°)" in (tmp_path / "walk.svg").read_text(encoding="utf-8")
