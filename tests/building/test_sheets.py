"""Several plans on a sheet become storeys, and nothing else does."""

import json
from dataclasses import replace
from pathlib import Path

import ezdxf
import numpy as np
import pytest
from click.testing import CliRunner
from made_sheets import box, elevation, house, path, sheet_of, two_storeys, write_dxf

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.corrections import as_flags, moved
from sightwalk.core.building.floors.storeys import storey_names
from sightwalk.core.building.interpretation.sheets.titles import level_of, title_of
from sightwalk.core.errors import InputError
from sightwalk.core.export.geometry import write_points
from sightwalk.core.export.overlay import Overlay
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.formats import Part
from sightwalk.core.isovist import sight_of
from sightwalk.core.isovist.volume import volume_measures
from sightwalk.core.study.places import viewpoints
from sightwalk.core.study.state import Study


def doubts(building):
    return [each for each in building.reading.doubts if each.kind == "storeys"]


def size(building):
    return pytest.approx(np.ptp(building.bounds, axis=0), abs=1e-6)


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"turn": 33, "unit": 0.001},
        {"turn": 180, "mirror": True, "unit": 0.0254},
        {"turn": 90, "origin": (4e5, 5e6)},
    ],
)
def test_titled_plans_are_storeys_that_lie_exactly_on_each_other(how):
    building = Building(two_storeys(**how))
    alone = Building(sheet_of((house(6), (0, 0)), **how))
    assert building.storey_names == ("Ground floor plan", "First floor plan")
    assert building.bounds == pytest.approx(alone.bounds, abs=1e-6, rel=0)
    assert building.storeys[0].walkable_area == pytest.approx(alone.regions[0], rel=0.01)
    assert len(building.regions) == 2
    assert not building.doubts and not building.layout.sealed.any()
    assert "SOUTH ELEVATION" in " ".join(building.notes)


def test_each_storey_has_its_own_walls_floor_and_ceiling():
    building = Building(two_storeys())
    upstairs = Building(sheet_of((house(4, 8), (0, 0))))
    place, same = building.stand([(1, 6)], 1), upstairs.stand([(1, 6)])
    assert place.tolist() == [[1, 6, 3]]
    own, other = (
        sight_of(each).isovist(at[0]).polygon for each, at in ((building, place), (upstairs, same))
    )
    assert own == pytest.approx(other)
    volumes = volume_measures(building, place), volume_measures(upstairs, same)
    assert volumes[0]["volume"] == pytest.approx(volumes[1]["volume"], rel=1e-3)


def test_an_edit_stays_on_its_storey():
    building = Building(two_storeys())
    edited = building.edited(sw.Edit("wall", (0, 5), (4, 5), 0.1, 3.0))
    assert len(edited.section(1.6)) == len(building.section(1.6))
    assert len(edited.regions) == 3


@pytest.mark.parametrize(
    "names",
    [
        ("Basement 2", "Basement", "Lower Ground Floor", "Ground Floor", "Mezzanine", "1st Floor"),
        ("Level -1", "LEVEL 00", "Level 2", "Level 10", "Attic"),
        ("Planta Sótano", "PLANTA BAJA", "Planta Primera", "Planta 2ª", "Ático"),
        ("Sous-sol", "Rez-de-chaussée", "1er étage", "Deuxième étage", "Combles"),
        ("Kellergeschoss", "Grundriss EG", "1. OG", "2. Obergeschoss", "Dachgeschoss"),
        ("Piano interrato", "Piano terra", "Piano primo"),
        ("Kelder", "Begane grond", "1e verdieping"),
        ("Подвал", "План 1 этажа", "2 этаж"),
        ("B1", "1F", "2階", "3层"),
    ],
)
def test_names_say_the_order(names):
    levels = [level_of(name) for name in names]
    assert None not in levels and levels == sorted(set(levels))


@pytest.mark.parametrize("text", ["Kitchen", "Elevator", "Up to first floor", "Floor drain", "12"])
def test_a_note_is_no_title(text):
    assert title_of(text) is None


def test_a_basement_lies_below_zero_and_a_smaller_plan_finds_its_walls():
    cellar = house(width=5.8, swings=False) + np.array([0.3, 0])
    building = Building(
        sheet_of(
            (house(6), (0, 0), "Planta baja"),
            (house(3, 6), (0, 15), "Planta sótano"),
            (cellar, (20, 0), "Planta primera"),
            (np.concatenate([house(), path((0, 4), (12, 4))]), (20, 15), "Planta de cubiertas"),
        )
    )
    assert building.storey_names == ("Planta sótano", "Planta baja", "Planta primera")
    assert building.elevations.tolist() == [-3, 0, 3]
    assert size(building) == [12.4, 8.4]


def test_untitled_plans_are_storeys_in_doubt():
    views = (house(6), (0, 0)), (house(4, 8), (20, 0)), (elevation(), (0, -14))
    building = Building(scene := sheet_of(*views, (box(-5, -20, 40, 14), (0, 0))))
    assert building.storey_names == ("Storey 0", "Storey 1")
    assert size(building) == [12.4, 8.4]
    [doubt] = doubts(building)
    reversed_, as_drawn = (Building(scene, each.settings) for each in doubt.alternatives)
    assert len(reversed_.section(1.6)) == len(building.section(4.6)) > len(building.section(1.6))
    assert len(as_drawn.elevations) == 1 and as_drawn.bounds[1, 0] > 32
    assert not doubts(reversed_) and not doubts(as_drawn)


def test_an_untitled_elevation_and_roof_are_left_out_in_doubt():
    roof = np.concatenate([house(), path((0, 0), (4, 4), (8, 4), (12, 0)), path((4, 4), (0, 8))])
    for other in (roof, elevation()):
        building = Building(sheet_of((house(6), (0, 0)), (other, (0, 15))))
        assert building.bounds.round(6).tolist() == [[-0.2, -0.2], [12.2, 8.2]]
        assert len(building.elevations) == 1 and building.doubts


def test_a_copy_of_a_storey_is_left_out():
    plans = (house(6), (0, 0), "Ground floor"), (house(6), (20, 0), "Ground floor - furniture")
    building = Building(sheet_of(*plans))
    assert len(building.elevations) == 1 and size(building) == [12.4, 8.4]


def test_a_wing_without_doors_stays_with_its_storey():
    views = (house(6), (0, 0), "Level 0"), (house(4, 8), (0, 16), "Level 1")
    building = Building(sheet_of(*views, (house(width=5, depth=4), (14.5, 0))))
    assert len(building.elevations) == 2 and size(building) == [19.9, 8.4]


ROOMS = house(3, 6, 9, swings=False, depth=5)


@pytest.mark.parametrize(
    "views",
    [
        [(house(6), (0, 0)), (house(3, width=7, depth=16), (20, 0))],
        [(house(6), (0, 0), "Ground floor"), (house(width=5, depth=5), (16, 0), "Garage")],
        [(house(6), (0, 0), "Ground floor A"), (house(3, width=7, depth=16), (20, 0), "Level 0")],
        [(ROOMS, (0, 0)), (ROOMS, (0, 7.4)), (ROOMS, (0, 14.8))],
        [(box(0, 0, 20, 20), (30 * x, 30 * y)) for x in range(3) for y in range(2)],
        [(house(width=50, depth=24), (0, 0)), (ROOMS, (6, 8)), (ROOMS, (30, 8))],
        [(house(6), (0, 0), "Section A-A")],
    ],
    ids=["site", "garage", "one level", "wings", "blocks", "hall with cores", "section's mark"],
)
def test_what_is_no_sheet_of_storeys_stays_as_drawn(views):
    building = Building(sheet_of(*views))
    assert not building.reading.stack.plans and not doubts(building)


def test_pages_are_storeys_and_the_page_that_has_them_all_is_preferred():
    pages = tuple((50 * page - 5, -8, 50 * page + 40, 24) for page in range(3))
    single = [(house(6), (0, 0), "Main floor"), (house(4, 8), (55, 3), "2nd floor")]
    building = Building(sheet_of(*single, pages=pages))
    assert building.storey_names == ("Main floor", "2nd floor") and size(building) == [12.4, 8.4]
    larger = [(lines * 1.7, at, title) for lines, at, title in single]
    both = [(house(6), (100, 0), "Main floor"), (house(4, 8), (113.4, 0), "2nd floor")]
    building = Building(sheet_of(*larger, *both, pages=pages))
    assert len(building.elevations) == 2 and size(building) == [12.4, 8.4]


def test_the_frame_of_a_picture_is_left_out():
    frame = np.concatenate([box(0, 0, 20, 16), box(0.1, 0.1, 19.9, 1.6), box(0.1, 1.7, 19.9, 15.9)])
    scene = sheet_of((frame, (0, 0)), (house(6, swings=False), (4, 4)), is_picture=True)
    building = Building(scene, ImportSettings(scale=1))
    assert size(building) == [12.4, 8.4] and not building.doubts


@pytest.mark.parametrize("how", [{}, {"turn": 20, "mirror": True}])
def test_a_frame_that_cuts_the_plan_off_goes_with_its_title_block(how):
    rows = [path((30, y), (42, y)) for y in (1, 1.8, 4, 7)]
    rules = [box(0, 0, 42, 30), box(-2, -1, 43, 31), box(30, 0, 42, 10), path((35, 0), (35, 4))]
    plan = house(4, 8), (0.2, 21.8)
    scene = sheet_of((np.concatenate(rows + rules), (0, 0)), plan, **how)
    walls = replace(scene.parts[0], layer="Walls")
    building = Building(replace(scene, parts=(walls,)))
    assert building.regions == pytest.approx(Building(sheet_of(plan, **how)).regions, rel=0.02)


def test_tiles_that_run_from_room_to_room_are_floor():
    room = np.concatenate([path((5, 2), (5, 0), (0, 0), (0, 6), (5, 6), (5, 4))])
    scene = sheet_of((room, (0, 0)), (room * (-1, 1), (20, 0)))
    tiles = [path((x, 0), (x, 6)) for x in range(21)] + [path((0, y), (20, y)) for y in range(7)]
    paving = Part("Tiles", lines=np.concatenate(tiles), layer="Tiles", kind="hatch")
    assert len(Building(scene).regions) == 2
    paved = Building(replace(scene, parts=(*scene.parts, paving)))
    assert paved.regions == pytest.approx([107], rel=0.05)


def test_boxes_overrule_the_titles_and_a_crop_alone_picks_from_the_sheet(tmp_path):
    file = write_dxf(tmp_path / "sheet.dxf", two_storeys())
    settings = ImportSettings(plans=(("Hall", -1, -1, 13, 9), ("Cellar", 19, 0, 33, 10)))

    def storeys(settings):
        result = CliRunner().invoke(main, ["info", str(file), "--json", *as_flags(settings)])
        return [(each["name"], each["elevation"]) for each in json.loads(result.stdout)["storeys"]]

    assert storeys(replace(settings, plans=settings.plans[::-1])) == [("Cellar", -3), ("Hall", 0)]
    assert storeys(ImportSettings(as_drawn=True)) == [("Storey 0", 0)]
    cropped = Building(two_storeys(), ImportSettings(crop=(19, 0, 33, 10)))
    assert cropped.bounds[0] == pytest.approx([19.8, 0.8])
    with pytest.raises(InputError, match='"Loft" holds no walls'):
        Building(two_storeys(), ImportSettings(plans=(("Loft", 50, 50, 60, 60),)))


def test_exports_land_on_each_plan_and_points_come_back_from_it(tmp_path):
    building = Building(two_storeys())
    places = np.array([[1.0, 6, 0], [2, 5, 3]])
    write_points(file := tmp_path / "views.dxf", building, dict(zip("xyz", places.T, strict=True)))
    drawn = [each.dxf.location.xyz for each in ezdxf.readfile(file).modelspace().query("POINT")]
    assert np.array(drawn) == pytest.approx(np.array([[1, 6, 0], [22, 6, 0]]))
    assert viewpoints(file, building) == pytest.approx(places)
    for text in ("x,y\n1,6\n22,6", "x,y,z\n1,6,0\n2,5,3", "x,y,storey\n1,6,0\n2,5,1"):
        (table := tmp_path / "views.csv").write_text(text)
        assert viewpoints(table, building) == pytest.approx(places)
    lower, upper = (Overlay.of(building, at, FigureSettings(overlay=100)).extent for at in (0, 1))
    assert np.subtract(upper, lower) == pytest.approx([20, 1, 20, 1])


def test_places_stay_on_their_plans_when_the_reading_changes():
    def frame(**settings):
        return Building(two_storeys(), ImportSettings(**settings)).frame

    places, found = ((1, 6, 0), (2, 5, 3)), frame()
    swapped = frame(plans=(("Basement", -1, -1, 13, 9), ("Ground floor", 19, 0, 33, 10)))
    for after, expected in (
        (frame(scale=2), [(2, 12, 0), (4, 10, 3)]),
        (frame(as_drawn=True), [(1, 6, 0), (22, 6, 0)]),
        (swapped, [(21, 7, -3), (22, 6, 0)]),
    ):
        assert np.array(moved(places, found, after)) == pytest.approx(np.array(expected))


def test_a_study_keeps_its_boxes(tmp_path):
    file = write_dxf(tmp_path / "sheet.dxf", two_storeys())
    settings = ImportSettings(plans=(("Cellar", 19, 0, 33, 10), ("Hall", -1, -1, 13, 9)))
    study = Study(str(file), two_storeys()).having(settings)
    sw.save_study(tmp_path / "sheet.sightwalk", study)
    assert sw.open_building(tmp_path / "sheet.sightwalk").storey_names == ("Cellar", "Hall")


def test_a_storey_takes_the_nearest_stated_name():
    stated = [(-1.0, "Footings"), (0.0, "Ground"), (6.6, " Roof  deck"), (9.5, "Parapet")]
    assert storey_names(np.array([0.15, 3.45, 6.75]), stated) == ("Ground", "Storey 1", "Roof deck")


@pytest.mark.parametrize(
    ("name", "storeys", "across"),
    [
        (
            "escaldes_dxf",
            ("School yard floor", "Ground floor", "1st floor", "2nd floor", "Top floor"),
            79,
        ),
        ("asheville_pdf", ("Basement", "Main Floor", "2nd Floor"), 12),
        ("pabellon_dxf", ("Storey 0",), 52),
    ],
)
def test_real_sheets(name, storeys, across):
    if not (folder := Path(__file__).parents[3] / "shared" / "buildings" / name).exists():
        pytest.skip("The real files are absent.")
    building = sw.open_building(next(folder.iterdir()))
    assert building.storey_names == storeys
    assert np.ptp(building.bounds[:, 0]) == pytest.approx(across, rel=0.12)
