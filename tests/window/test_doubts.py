import made

from sightwalk.app.window.results.models import Models


def test_a_clean_file_shows_no_bar(rooms):
    assert not rooms.find("doubts").isVisible()


def test_one_click_picks_an_alternative_and_undo_brings_the_doubt_back(user, tmp_path):
    user.choose_file("Open", made.shut_rooms(tmp_path / "a.obj"))
    bar, models = user.find("doubts"), user.workspace.shared(Models)
    assert bar.isVisible() and "has no way in" in user.find("doubt").text()
    user.click(user.find("Show Where"))
    camera = user.shell.plan.camera
    assert (camera.x, camera.y) == models.building.doubts[0].place[:2]
    for choice, regions in (('Read "Q7" as doors', 1), ("It Is Right", 3)):
        user.click(user.find(choice))
        user.wait()
        assert not bar.isVisible() and len(models.building.regions) == regions
        user.press("Undo")
        user.wait()
        assert bar.isVisible()


def test_an_unreached_storey_offers_the_link_tool(user, tmp_path):
    solids = [*made.shell(10, 6, 6), made.box(0, 10, 0, 6, 2.8, 3)]
    user.choose_file("Open", made.write_obj(tmp_path / "floors.obj", solids))
    user.click(user.find("Place a Link"))
    assert user.shell.commands["Link Storeys"].isChecked()
