import ast
import hashlib
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import made
import model_writers
import numpy as np
import pytest
import study_maker
from study_maker import members, write_members

import sightwalk.app
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.building import Building, ImportSettings, Role
from sightwalk.core.building.interpretation import reading
from sightwalk.core.building.interpretation.drawings import sorting
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats import Part, Scene
from sightwalk.core.maze import turn_maze
from sightwalk.core.settings import whole_of
from sightwalk.core.sources import building_of, open_building, open_scene, reloaded
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.groups import GROUPS, saved_groups
from sightwalk.core.study.state import Study

HERE = Path(__file__).parent


def assert_same_scene(one, other):
    assert vars(replace(one, parts=())) == vars(replace(other, parts=()))
    for part, twin in zip(one.parts, other.parts, strict=True):
        np.testing.assert_equal(vars(part), vars(twin))


def test_a_building_comes_back_whole(tmp_path):
    saved = study_maker.mapped(study_maker.rooms_study())
    save_study(tmp_path / "étude 研究.sightwalk", saved)
    again = open_study(tmp_path / "étude 研究.sightwalk")
    assert_same_scene(again.study.scene, saved.study.scene)
    assert replace(again.study, scene=saved.study.scene, source="rooms.obj") == saved.study
    np.testing.assert_equal(vars(again.maps[0]), vars(saved.maps[0]))
    assert again.maps[0].cell_map(building_of(again.study))


def test_the_first_format_opens_whole(tmp_path):
    """The two files are never written again: they stand for the studies that users have."""
    rooms = open_study(HERE / "format1-rooms.sightwalk")
    saved = study_maker.rooms_study()
    saved = saved.having(replace(saved.get(ImportSettings), streets=False, plain_floors=True))
    assert (rooms.study.walks, rooms.study.groups) == (saved.walks, saved.groups)
    assert_same_scene(rooms.study.scene, study_maker.rooms_study().scene)
    building, (record,) = building_of(rooms.study), rooms.maps
    assert (building.metres_per_unit, building.up) == (1, "z")
    assert record.layers["area"].shape == (len(record.points),)
    assert 10 < np.median(record.layers["area"]) < 32
    maze, fit = open_study(HERE / "format1-maze.sightwalk"), study_maker.maze_study().fits["all"]
    assert maze.study == Study("LRL", maze=turn_maze("LRL"), groups=study_maker.MAZE_GROUPS)
    np.testing.assert_equal(vars(maze.fits["all"]), vars(fit))


def as_released(path):
    document, arrays = members(path)
    del document["resolved"]["plans"]
    return write_members(path, document, arrays)


@pytest.mark.parametrize("name", ["sheet.dxf", "urban_blocks.dxf", "tall_top_riser.ifc"])
def test_a_study_from_the_first_release_gets_none_of_the_later_guesses(shared, tmp_path, name):
    study = Study(scene=open_scene(shared / "cases" / name))
    save_study(path := tmp_path / "a.sightwalk", study)
    assert open_building(path).regions == building_of(study).regions
    then = Building(study.scene, ImportSettings(streets=False, as_drawn=True, plain_floors=True))
    save_study(path, study, then.reading)
    assert open_building(as_released(path)).regions == then.regions != building_of(study).regions


def test_a_study_remembers_that_its_file_had_x_up(tmp_path):
    (tmp_path / "a.dae").write_bytes(model_writers.dae(made.box(0, 8, 0, 4, 0, 3), up="X_UP"))
    save_study(tmp_path / "a.sightwalk", Study(scene=open_scene(tmp_path / "a.dae")))
    assert open_study(tmp_path / "a.sightwalk").study.scene.had_x_up


def test_every_group_that_the_window_uses_is_saved():
    used = {kind for analysis in ANALYSES.values() for kind in analysis.groups}
    root = Path(sightwalk.app.__file__).parent
    for file in root.rglob("*.py"):
        name = ".".join(["sightwalk.app", *file.relative_to(root).with_suffix("").parts])
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            called = ast.unparse(call.func).split(".")[-1] if isinstance(call, ast.Call) else ""
            if called in ("get", "having", "SettingsForm", "settings_options"):
                module = vars(import_module(name.removesuffix(".__init__")))
                words = (ast.unparse(getattr(each, "func", each)) for each in call.args)
                used |= {module[word] for word in words if isinstance(module.get(word), type)}
    used = {kind for kind in used if hasattr(kind, "__dataclass_fields__")} - {Study}
    # The size of a figure or a movie belongs to one export, and not to the study.
    used = {kind for kind in used if not kind.__module__.startswith("sightwalk.core.export")}
    assert len(used) >= 10
    assert set(map(whole_of, used)) <= set(saved_groups().values()), (
        "Add a line to core/study/groups.py"
    )


def test_groups_and_fields_that_a_file_lacks_take_their_defaults(tmp_path):
    document, arrays = members(HERE / "format1-rooms.sightwalk")
    del document["groups"]["pins"], document["groups"]["import"]["eye_height"], document["fits"]
    study = open_study(write_members(tmp_path / "old.sightwalk", document, arrays)).study
    assert study.get(ImportSettings) == ImportSettings(
        roles=(("name:pane", "solid"),), streets=False, plain_floors=True
    )
    assert not study.get(GROUPS["pins"]).places


def test_the_source_is_found_from_the_study_and_is_not_needed(tmp_path):
    (tmp_path / "job" / "cad").mkdir(parents=True)
    source = made.write_obj(tmp_path / "job" / "cad" / "rooms.obj", made.two_rooms())
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    save_study(tmp_path / "job" / "a.sightwalk", Study(str(source), open_scene(source)))
    moved = shutil.move(tmp_path / "job", tmp_path / "elsewhere") / "a.sightwalk"
    assert members(moved)[0]["source"] == {
        "name": "rooms.obj",
        "path": "cad/rooms.obj",
        "sha256": digest,
    }
    assert Path(open_study(moved).study.source).is_file()
    shutil.rmtree(moved.parent / "cad")
    assert open_building(moved).regions[0] > 20


def test_other_guesses_cannot_move_a_saved_study(tmp_path, monkeypatch):
    source = made.write_obj(tmp_path / "rooms.obj", made.two_rooms())
    scene = open_scene(source)
    pane = Part("window", made.box(1, 2, 3.5, 3.6, 0, 2))
    study = Study(str(source), replace(scene, parts=(*scene.parts, pane)))
    before = building_of(study)
    save_study(tmp_path / "a.sightwalk", study)
    monkeypatch.setattr(
        reading, "find_frame", lambda _, __, given: Frame(given.scale or 2.0, given.up or "y")
    )
    monkeypatch.setattr(reading, "role_of", lambda _: Role.SOLID)
    assert building_of(study).up == "y"
    held = open_study(tmp_path / "a.sightwalk").study
    np.testing.assert_equal(building_of(held).mesh.triangles, before.mesh.triangles)
    assert building_of(held).reading.roles.tolist() == [Role.SOLID, Role.GLASS]
    assert not reloaded(held, str(source)).get(ImportSettings).roles


def test_other_guesses_cannot_change_the_walls_of_a_saved_drawing(tmp_path, monkeypatch):
    corners = np.array([[0, 0], [8, 0], [8, 4], [0, 4], [0, 0], [4, 2]], float)
    lines = np.stack([corners[:-1], corners[1:]], axis=1)
    study = Study("plan.dxf", Scene("plan", (Part("lines", lines=lines),), 1.0))

    def last_is_a_swing(work, parts, scale):
        work.kind[-1] = "swing"

    with monkeypatch.context() as earlier:
        earlier.setattr(sorting, "_name_openings", last_is_a_swing)
        save_study(tmp_path / "a.sightwalk", study)
    assert len(building_of(study).mesh.obstacles) == 2 * 5
    assert len(open_building(tmp_path / "a.sightwalk").mesh.obstacles) == 2 * 4


def test_a_real_drawing_opens_as_it_was_saved(shared, tmp_path):
    study = Study("office.dxf", open_scene(shared / "reference/office20k.dxf"))
    save_study(tmp_path / "a.sightwalk", study)
    again = open_study(tmp_path / "a.sightwalk").study
    assert not again.groups
    assert_same_scene(again.scene, study.scene)
