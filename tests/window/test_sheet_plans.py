"""Boxing and naming the plans of a sheet on the Model page."""

from made_sheets import two_storeys, write_dxf

from sightwalk.app.window.features.model.storeys import StoreyList


def listed(user):
    user.wait()
    rows = user.shell.findChild(StoreyList)
    return [rows.item(row).text().split("\u2003")[0] for row in range(rows.count())]


def test_plans_are_boxed_named_and_left_out(user, tmp_path):
    user.choose_file("Open", write_dxf(tmp_path / "sheet.dxf", two_storeys()))
    assert listed(user) == ["First floor plan", "Ground floor plan"]
    user.press("Box Plans")
    user.wait()
    assert user.shell.plan.rect().contains(user.pixel(32, -14))
    user.click_plan(26, 5)
    user.type("level", "Basement")
    assert listed(user) == ["Ground floor plan", "Basement"]
    user.click(user.find("Leave Out"))
    assert listed(user) == ["Ground floor plan"]
    user.drag_plan((19, 0.2), (32.6, 9.4))
    user.wait()
    user.type("level", "Attic")
    assert listed(user) == ["Attic", "Ground floor plan"]
    user.click(user.find("As Drawn"))
    assert listed(user) == ["Storey 0"]
    user.press("Undo")
    assert listed(user) == ["Attic", "Ground floor plan"]
    user.click(user.find("Automatic"))
    assert listed(user) == ["First floor plan", "Ground floor plan"]


def test_a_crop_keeps_the_storeys(user, tmp_path):
    user.choose_file("Open", write_dxf(tmp_path / "sheet.dxf", two_storeys()))
    user.press("Crop")
    user.wait()
    user.drag_plan((-0.5, -0.5), (7, 8.5))
    assert listed(user) == ["First floor plan", "Ground floor plan"]


def test_the_eye_makes_way_for_the_whole_sheet(user, tmp_path):
    user.choose_file("Open", write_dxf(tmp_path / "sheet.dxf", two_storeys()))
    for tool, is_shown in (("Box Plans", False), ("Pick a Part", True)):
        user.press(tool)
        user.wait()
        assert user.find("Eye inset").isVisible() == is_shown


def test_landmarks_call_storeys_what_the_list_of_storeys_does(user, tmp_path):
    user.choose_file("Open", write_dxf(tmp_path / "sheet.dxf", two_storeys()))
    user.press("Map Building")
    names, rows = listed(user), user.find("landmarks")
    assert {rows.item(row).text().split(", ")[-1] for row in range(rows.count())} == set(names)
