from dataclasses import replace

import made
import made_sheets
import numpy as np
import pytest
import shapely
from click.testing import CliRunner

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.rooms import RoomChange, RoomChanges, room_labels, rooms_of
from sightwalk.core.building.rooms.changes import MERGE, SPLIT, check_change
from sightwalk.core.formats.scene import Caption, Part
from sightwalk.core.study.state import Study

HALF = 3.95 * 4
"""The floor of each of the two rooms, without its half of the threshold."""


@pytest.fixture(scope="module")
def pair():
    return made.building(made.two_rooms())


def names(rooms, *spots):
    return [rooms[at].name for at in rooms.at([(*spot, 0)[:3] for spot in spots])]


def with_parts(solids, *parts):
    scene = made.scene(solids)
    return Building(replace(scene, parts=(*scene.parts, *parts)))


def space(number, title, x0, x1):
    return Part(number, made.box(x0, x1, 0, 4, 0, 2.5), kind="IfcSpace", title=title)


def drawn(*captions, parts=()):
    """8 × 4 m, with a doorway in the line at x = 4."""
    walls = made_sheets.box(0, 0, 8, 4), [[(4, 0), (4, 1.5)], [(4, 2.4), (4, 4)]]
    scene = sw.open_building(shapely.MultiLineString(list(np.concatenate(walls)))).scene
    return rooms_of(Building(replace(scene, captions=captions, parts=(*scene.parts, *parts))))


@pytest.mark.parametrize("degrees", [0, 33])
def test_rooms_reach_the_walls_under_furniture_and_meet_at_the_door(degrees):
    furniture = made.box(0, 2, 0, 1.6, 0, 0.5), made.box(5.6, 6.4, 0.8, 3.2, 0, 0.75)
    rooms = rooms_of(made.building([*made.two_rooms(0.9), *furniture], degrees))
    assert [room.area for room in rooms] == pytest.approx([HALF, HALF], rel=0.015)
    (door,) = rooms.doorways
    assert door.point == pytest.approx(made.moved((4, 1.95, 0), degrees), abs=0.3)
    assert (door.kind, door.width) == ("door", pytest.approx(0.9, abs=0.2))
    assert rooms.of_node[list(door.nodes)].tolist() == list(door.rooms)
    assert rooms.at([room.centre for room in rooms]).tolist() == [0, 1]
    assert rooms.at([(40, 0, 0)]).tolist() == [-1]


def test_stairs_and_links_join_storeys():
    scene = made.scene(made.straight_stair())
    rooms = rooms_of(Building(scene, ImportSettings(links=(((1, 4, 0), (1, 4, 3)),))))
    ways = {way.kind: {rooms[at].storey for at in way.rooms} for way in rooms.doorways}
    assert ways["stair"] == ways["link"] == {0, 1}
    assert rooms.place((4, 3, 3)).endswith(", Storey 1")


def test_spaces_give_their_own_names_and_areas():
    spaces = space("A1", "Office", 0, 2), space("A2", "Office", 2, 3.95), space("B", "", 4.05, 8)
    rooms = rooms_of(with_parts(made.two_rooms(), *spaces))
    areas = {room.name: room.area for room in rooms}
    assert areas == pytest.approx({"Office A1": 8, "Office A2": 7.8, "B": HALF})
    assert (rooms.of_node >= 0).sum() == sum(len(room.nodes) for room in rooms) > 2000
    assert rooms.place((3.8, 1.85, 0)) == "B door"
    assert rooms.place((2.1, 2, 0)) == "Office A2"  # an opening from wall to wall is no door


def test_a_named_floor_names_its_room_and_its_storey():
    floor = Part("Ground floor / Room_Great_hall", made.box(0, 3.95, 0, 4, -0.02, 0))
    lamp = Part("Room light", made.box(5, 7, 1, 3, 2.6, 2.7))
    building = with_parts(made.two_rooms(), floor, lamp)
    assert names(rooms_of(building), (1, 1), (7, 1)) == ["Great hall", "Room 1"]
    assert building.storey_names == ("Ground floor",)


def test_captions_name_rooms_and_notes_do_not():
    lines = Caption("MASTER", 2, 2.3, 0.2), Caption("BEDROOM", 2, 2, 0.2)
    notes = Caption("3.9 x 4.0 m", 2, 1.7, 0.2), Caption("new boiler", 7, 3, 0.1)
    rooms = drawn(*lines, *notes, Caption("UP", 5, 1, 0.2), Caption("TV SNUG", 6, 2, 0.2))
    assert {room.name: round(room.area) for room in rooms} == {"Master bedroom": 16, "TV snug": 16}
    rooms = drawn(Caption("Kitchen", 2, 1, 0.2), Caption("Dining", 2, 3, 0.2))
    assert names(rooms, (1, 0.5), (1, 3.5), (6, 2)) == ["Kitchen", "Dining", "Room 1"]


def test_outlines_on_a_layer_of_rooms_take_their_captions():
    outline = Part("", lines=made_sheets.box(0.1, 0.1, 3.9, 3.1), layer="A-AREA", hidden=True)
    bed = Part("", lines=made_sheets.box(5, 0, 7, 2), layer="Bedroom", hidden=True)
    captions = Caption("Kitchen", 1, 1, 0.2), Caption("Dining", 3, 2.5, 0.2)
    rooms = drawn(*captions, Caption("ATTIC HATCH", 6, 3, 0.1), parts=[outline, bed])
    assert (names(rooms, (6, 1)), rooms.storey_names) == (["Room 1"], ("Storey 0",))
    assert rooms[rooms.named("dining / kitchen")].area == pytest.approx(3.8 * 3)


def test_changes_outlast_edits_and_a_study(pair, tmp_path):
    found = rooms_of(pair)
    changes = RoomChanges().renaming(found, found.at((1, 1, 0))[0], "Hall")
    changes = changes.adding(RoomChange("", ((3, 1), (3, 2)), kind=SPLIT))
    rooms = rooms_of(pair, changes)
    assert names(rooms, (2.9, 3.5), (3.1, 3.5)) == ["Hall", "Hall 2"]
    assert rooms[rooms.named("hall")].area == pytest.approx(12, rel=0.01)
    changes = changes.adding(RoomChange("", ((6, 3), (3.5, 3)), kind=MERGE))
    walled = pair.edited(sw.Edit("wall", (0, 2), (2, 2), thickness=0.2))
    sw.save_study(path := tmp_path / "a.sightwalk", Study(scene=pair.scene).having(changes))
    table = sw.room_table(pair, other=walled, study=sw.open_study(path).study)
    change = dict(zip(table["room"], table["area_change"], strict=True))
    assert change == pytest.approx({"Hall": -0.4, "Hall 2": 0}, abs=0.02)
    assert table["area"].sum() == pytest.approx(2 * HALF + 0.07 - 0.4, rel=0.01)
    for idle in (
        RoomChange("", ((1, 1), (2, 2)), kind=MERGE),
        RoomChange("", ((20, 1), (20, 2)), kind=SPLIT),
    ):
        with pytest.raises(sw.InputError):
            check_change(found, idle)


def test_a_room_that_a_wall_cuts_in_two_is_two_pieces(pair):
    rooms = rooms_of(pair.edited(sw.Edit("wall", (2, 0), (2, 4))))
    assert (len(rooms), len(rooms.in_pieces), len(rooms.in_pieces.doorways)) == (2, 3, 1)


def test_drawn_rooms_may_overlap(pair):
    whole = RoomChange("All", ((-1, -1), (9, -1), (9, 5), (-1, 5)))
    nook = RoomChange("Nook", ((0, 0), (2, 0), (2, 2), (0, 2)))
    for order in ((whole, nook), (nook, whole)):
        rooms = rooms_of(pair, RoomChanges(order))
        assert names(rooms, (1, 1), (6, 1)) == ["Nook", "All"]
        assert len(rooms[rooms.named("Nook")].nodes) == 18 * 18
        counts = map(len, rooms.members(np.array([(1.0, 1, 0), (6, 1, 0)])))
        assert dict(zip([room.name for room in rooms], counts, strict=True)) == {
            "All": 2,
            "Nook": 1,
        }


def test_labels_keep_inside_their_rooms_and_clear_of_markers():
    rooms = drawn(Caption("Living room", 2, 2, 0.2), Caption("Bath", 6, 2, 0.2))

    def labels(letter, *avoid, margin=0.0):
        def size_of(text):
            return letter * max(map(len, text.split("\n"))), letter * (1 + text.count("\n"))

        found = room_labels(rooms, 0, size_of, avoid, margin=margin)
        return {text: (x, y) for text, x, y in found}

    assert labels(0.2)["Bath"] == pytest.approx((6, 2), abs=0.05)
    assert labels(0.5).keys() == {"Living\nroom", "Bath"}
    assert labels(0.9).keys() == {"Bath"}
    assert abs(labels(0.2, shapely.Point(6, 2).buffer(0.25))["Bath"][1] - 2) > 0.35
    assert abs(labels(0.2, shapely.LineString([(4, 2), (8, 2)]), margin=0.4)["Bath"][1] - 2) > 0.5


def test_the_command_gives_areas_and_means(tmp_path):
    path = made.write_obj(tmp_path / "a.obj", made.two_rooms())
    flags = "--layer", "AREA", "--layer", "drift", "--spacing", "0.5"
    head, *rows = CliRunner().invoke(main, ["rooms", str(path), *flags]).stdout.splitlines()
    assert head == "room,storey,area,isovist_area,drift,storey_name"
    mapped = sw.map_of(sw.open_building(path), "drift", spacing=0.5)
    drift, is_west = mapped.layers["drift"], mapped.grid.points[:, 0] < 4
    means = sorted(float(row.split(",")[4]) for row in rows)
    assert means == pytest.approx(sorted([drift[is_west].mean(), drift[~is_west].mean()]))
