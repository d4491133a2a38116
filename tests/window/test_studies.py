import shutil
from dataclasses import replace

import made
import pytest
import study_maker
from PySide6.QtWidgets import QFileDialog

from sightwalk.app.window.features.files.studies import offer_recovery
from sightwalk.app.window.features.files.studies.recovery import (
    Recovery,
    left_behind,
    recovery_folder,
)
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.studies import Studies
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.looks import Pins
from sightwalk.core.surprise import WalkSettings


def pin(user, x=2.0):
    user.workspace.document.edit("Pin", user.state.having(Pins(((x, 2.0, 0.0),))))
    user.wait()


def autosave(user):
    timer = user.workspace.shared(Recovery).timer
    assert timer.isActive()
    timer.start(0)
    user.qtbot.waitUntil(lambda: not timer.isActive())
    user.wait()


def test_saving_clears_the_mark_and_undo_brings_it_back(rooms, tmp_path):
    assert not rooms.shell.isWindowModified()
    pin(rooms)
    assert rooms.shell.isWindowModified()
    rooms.choose_file("Save", tmp_path / "Villa v1.2")
    path = tmp_path / "Villa v1.2.sightwalk"
    assert rooms.shell.windowTitle().startswith("Villa v1.2") and not rooms.shell.isWindowModified()
    assert rooms.shell.recent == [str(path), str(tmp_path / "rooms.obj")]
    rooms.press("Undo")
    assert rooms.shell.isWindowModified()
    rooms.press("Save")
    rooms.wait()
    assert not open_study(path).study.groups


def test_a_new_map_is_unsaved_work_and_comes_back(rooms, tmp_path):
    maps = rooms.workspace.shared(Maps)
    rooms.view.layer.set("area")
    maps.request()
    rooms.wait()
    areas = maps.shown.cells.layers["area"]
    assert rooms.shell.isWindowModified()
    rooms.choose_file("Save As", tmp_path / "a.sightwalk")
    (tmp_path / "rooms.obj").unlink()
    rooms.choose_file("Open", tmp_path / "a.sightwalk")
    assert maps.is_current and maps.shown.cells.layers["area"].tolist() == areas.tolist()
    assert not rooms.shell.isWindowModified()


def test_a_map_whose_cells_have_moved_is_not_lost_silently(user, tmp_path):
    saved = study_maker.mapped(study_maker.rooms_study())
    moved = replace(saved.maps[0], points=saved.maps[0].points + 0.3)
    save_study(tmp_path / "a.sightwalk", replace(saved, maps=(moved,)))
    user.choose_file("Open", tmp_path / "a.sightwalk")
    assert "out of date" in user.message
    assert user.workspace.shared(Maps).results["isovist"].is_current


def test_a_maze_study_brings_back_its_fits(user, tmp_path):
    save_study(tmp_path / "a.sightwalk", saved := study_maker.maze_study())
    user.choose_file("Open", tmp_path / "a.sightwalk")
    assert user.state == saved.study and not user.shell.isWindowModified()
    assert user.workspace.shared(Lab).fits.value["all"].rmse == 1.25


def test_closing_asks_and_stays_open_if_the_save_fails(rooms, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    rooms.choose_file("Save", folder / "a.sightwalk")
    pin(rooms)
    rooms.shell.close()
    rooms.answer("Cancel")
    shutil.rmtree(folder)
    rooms.shell.close()
    rooms.answer("Save")
    assert rooms.shell.isVisible() and "Cannot write" in rooms.message
    folder.mkdir()
    rooms.shell.close()
    rooms.click(rooms.question.defaultButton())
    rooms.qtbot.waitUntil(lambda: not rooms.shell.isVisible())
    assert open_study(folder / "a.sightwalk").study.get(Pins).places


def test_opening_asks_and_undoing_it_returns_to_the_earlier_file(rooms, tmp_path):
    save_study(other := tmp_path / "other.sightwalk", study_maker.maze_study())
    pin(rooms)
    rooms.choose_file("Open", other)
    rooms.answer("Save")
    rooms.name_file(tmp_path / "first.sightwalk")
    assert rooms.state.maze
    rooms.press("Undo")
    pin(rooms, 3.0)
    rooms.press("Save")
    rooms.wait()
    assert open_study(other).study.maze
    assert open_study(tmp_path / "first.sightwalk").study.get(Pins).places[0][0] == 3


def test_a_damaged_study_changes_nothing(rooms, tmp_path):
    (path := tmp_path / "a.sightwalk").write_text("half a download")
    before = rooms.state
    rooms.choose_file("Open", path)
    assert "damaged" in rooms.message and rooms.state is before


def test_reloading_keeps_the_work_and_asks_for_a_file_that_has_moved(rooms, tmp_path):
    rooms.workspace.document.edit("Walk", replace(rooms.state, walks=study_maker.WALKS))
    pin(rooms)
    rooms.choose_file("Save", tmp_path / "a.sightwalk")
    source = made.write_obj(tmp_path / "rooms.obj", made.shell(8, 4))
    rooms.choose_file("Open", tmp_path / "a.sightwalk")
    assert "rooms.obj has changed" in rooms.message
    before = rooms.state
    rooms.choose_file("Reload Source", source.rename(tmp_path / "moved.obj"))
    assert (rooms.state.walks, rooms.state.groups) == (before.walks, before.groups)
    assert len(rooms.state.scene.parts[0].triangles) < len(before.scene.parts[0].triangles)
    assert rooms.shell.isWindowModified() and rooms.shell.windowTitle().startswith("a[*]")


@pytest.mark.parametrize("reply", ["Recover", "Discard", "Later"])
def test_work_is_recovered_after_a_crash(rooms, tmp_path, reply):
    rooms.choose_file("Save", tmp_path / "a.sightwalk")
    rooms.workspace.document.edit("Stride", rooms.state.having(WalkSettings(1.5)))
    autosave(rooms)
    assert left_behind() is None  # it belongs to a window that is open
    for file in list(recovery_folder().glob("*.[st]*")):
        shutil.copy(file, file.with_stem("crashed"))
    rooms.press("Undo")
    rooms.wait()
    assert {file.stem for file in recovery_folder().iterdir()} == {"crashed"}
    offer_recovery(rooms.shell)
    assert left_behind() is None  # and no second window offers it meanwhile
    rooms.answer(reply)
    assert (rooms.state.get(WalkSettings).stride == 1.5) == (reply == "Recover")
    if reply == "Recover":
        rooms.press("Save")
        rooms.wait()
        assert open_study(tmp_path / "a.sightwalk").study.get(WalkSettings).stride == 1.5
    assert bool(list(recovery_folder().iterdir())) == (reply == "Later")


def test_work_that_is_given_up_is_not_offered_again(rooms):
    pin(rooms)
    autosave(rooms)
    rooms.shell.close()
    rooms.answer("Don't Save")
    assert not rooms.shell.isVisible() and not list(recovery_folder().iterdir())


@pytest.mark.parametrize("closing", [False, True])
def test_a_save_during_an_edits_new_map_gains_that_map(rooms, tmp_path, closing):
    path, maps = tmp_path / "a.sightwalk", rooms.workspace.shared(Maps)
    rooms.view.layer.set("area")
    maps.request()
    rooms.wait()
    rooms.choose_file("Save", path)
    before = open_study(path).maps[0].layers["area"].mean()
    rooms.press("Draw Wall")
    rooms.drag_plan((2, 0), (2, 4))
    rooms.shell.commands["Save"].trigger()
    if closing:
        rooms.shell.close()
        rooms.qtbot.waitUntil(lambda: not rooms.shell.isVisible(), timeout=60_000)
    else:
        pin(rooms)
        rooms.qtbot.waitUntil(lambda: not rooms.workspace.shared(Studies).is_saving)
    saved = open_study(path)
    assert saved.maps[0].layers["area"].mean() < before
    assert not saved.study.get(Pins).places


def test_a_map_that_finishes_late_leaves_a_later_save_in_charge(rooms, tmp_path):
    studies, last = rooms.workspace.shared(Studies), tmp_path / "b.sightwalk"
    rooms.view.layer.set("area")
    rooms.workspace.shared(Maps).request()
    rooms.wait()
    rooms.press("Draw Wall")
    rooms.drag_plan((2, 0), (2, 4))
    studies.save(str(last))
    rooms.workspace.document.edit("Pin", rooms.state.having(Pins(((1.0, 2.0, 0.0),))))
    studies.save(str(last))
    rooms.qtbot.waitUntil(lambda: not studies.is_saving, timeout=60_000)
    assert open_study(last).maps and open_study(last).study.get(Pins).places
    assert not rooms.shell.isWindowModified()


def save_elsewhere(path):
    """As a second window would."""
    save_study(path, open_study(path).study.having(WalkSettings(1.25)))
    return path.read_bytes()


@pytest.mark.parametrize("reply", ["Cancel", "Replace", "Save a Copy…"])
def test_saving_over_another_windows_save_asks(user, tmp_path, reply):
    save_study(path := tmp_path / "a.sightwalk", study_maker.maze_study())
    user.choose_file("Open", path)
    theirs = save_elsewhere(path)
    pin(user)
    user.press("Save")
    user.wait()
    assert "changed on disk" in user.question.text() and path.read_bytes() == theirs
    user.answer(reply)
    if reply == "Save a Copy…":
        user.name_file(tmp_path / "b.sightwalk")
        assert open_study(tmp_path / "b.sightwalk").study.get(Pins).places
    assert (path.read_bytes() == theirs) == (reply != "Replace")
    assert user.shell.isWindowModified() == (reply == "Cancel")
    pin(user, 3.0)
    user.press("Save")
    user.wait()
    assert bool(user.question) == (reply == "Cancel")


def test_a_late_map_does_not_replace_another_windows_save(rooms, tmp_path, monkeypatch):
    path, studies = tmp_path / "a.sightwalk", rooms.workspace.shared(Studies)
    with monkeypatch.context() as patch:
        patch.setattr(Maps, "is_refreshing", True)
        rooms.choose_file("Save", path)
        assert studies.is_saving
        theirs = save_elsewhere(path)
    rooms.workspace.jobs.changed.emit()
    rooms.qtbot.waitUntil(lambda: not studies.is_saving and rooms.workspace.jobs.is_idle)
    rooms.answer("Cancel")
    assert path.read_bytes() == theirs and rooms.shell.isWindowModified()


def test_recovered_work_does_not_replace_a_save_made_since_the_crash(rooms, tmp_path):
    rooms.choose_file("Save", path := tmp_path / "a.sightwalk")
    pin(rooms)
    autosave(rooms)
    for file in list(recovery_folder().glob("*.[st]*")):
        shutil.copy(file, file.with_stem("crashed"))
    theirs = save_elsewhere(path)
    offer_recovery(rooms.shell)
    rooms.answer("Recover")
    rooms.shell.close()
    rooms.answer("Save")
    rooms.answer("Cancel")
    assert path.read_bytes() == theirs and rooms.shell.isVisible()


def test_an_export_does_not_replace_the_open_plan(user, tmp_path):
    (path := tmp_path / "plan.csv").write_text(plan := "x1,y1,x2,y2\n0,0,8,0\n8,0,0,8\n0,8,0,0\n")
    user.choose_file("Open", path)
    user.lay_out((1, 1), (3, 1))
    user.press("Export Walk")
    user.click(user.find("export go"))
    user.shell.findChild(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.name_file(path)
    assert "would be overwritten" in user.message and path.read_text() == plan
