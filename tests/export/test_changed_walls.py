"""New and demolished walls, in a plan, a figure and a DXF drawing."""

import ezdxf
import made
import pytest
import shapely

import sightwalk as sw
from sightwalk.core.building.edits import Edit

EDITS = (
    Edit("wall", (1, 1), (3, 1)),
    Edit("glass", (6, 1), (6, 3), 0.04),
    Edit("opening", (1.5, 1), (2, 1), 0.3),
    Edit("erase", (4, 1), (4, 3), 0.4),
)


@pytest.fixture(scope="module")
def option():
    walls = [*made.shell(8, 4), made.box(3.9, 4.1, 0, 4, 0, 3)]
    return sw.Building(made.scene(walls)).edited(*EDITS, name="From $5 to $6")


def test_only_what_stands_is_new_and_only_what_stood_is_demolished(option):
    new, glass, demolished, lines = option.plan(0).changes
    assert (new.area, glass.area, len(lines)) == pytest.approx((0.15, 0.08, 0))
    assert demolished.symmetric_difference(shapely.box(3.9, 1, 4.1, 3)).area < 1e-6
    assert option.original.plan(0).changes is None


def test_a_wall_of_one_line_is_demolished_as_a_line(tmp_path):
    drawn = sw.open_building([shapely.box(0, 0, 8, 4), shapely.LineString([(4, 0), (4, 4)])])
    sw.export(tmp_path / "a.dxf", sw.map_of(drawn.edited(EDITS[3]), "area", spacing=1))
    (line,) = ezdxf.readfile(tmp_path / "a.dxf").query('LINE[layer=="SIGHTWALK-DEMOLISHED-0"]')
    assert sorted([line.dxf.start.xyz, line.dxf.end.xyz]) == [(4, 1, 0), (4, 3, 0)]


def test_exports_name_the_option_and_carry_both(option, tmp_path):
    mapped = sw.map_of(option, "area", spacing=1)
    sw.export(tmp_path / "a.svg", mapped, dpi=50)
    for words in ("From $5 to $6: 4 what-if edits", "New wall", "New glass", "Demolished"):
        assert f">{words}</text>" in (tmp_path / "a.svg").read_text("utf-8")
    sw.export(tmp_path / "a.dxf", mapped)
    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    for kind, area in (("NEW", 0.15), ("NEW-GLASS", 0.08), ("DEMOLISHED", 0.4)):
        rings = drawing.query(f'LWPOLYLINE[layer=="SIGHTWALK-{kind}-0"]')
        areas = [shapely.Polygon(each.get_points("xy")).area for each in rings]
        assert sum(areas) == pytest.approx(area)
    assert drawing.layers.get("SIGHTWALK-DEMOLISHED-0").dxf.linetype == "SIGHTWALK-DASHED"
