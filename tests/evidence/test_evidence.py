"""Every "observation" here is computed from a formula. None comes from people."""

import csv
import io

import ezdxf
import made
import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from sightwalk.app.cli import main
from sightwalk.core import evidence as core
from sightwalk.core.building import CellMap, ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_table
from sightwalk.core.export.evidence import export_scatter
from sightwalk.core.sources import open_building
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.observations import ScatterAxes, Zone, Zones
from sightwalk.core.study.state import Study

SPACING = 0.25


def strip(name, left, right):
    return Zone(name, ((left, -1), (right, -1), (right, 5), (left, 5)))


@pytest.fixture(scope="module")
def rooms():
    return made.building(made.two_rooms())


def formulas(building, observations=None):
    grid = building.grid(SPACING)
    x, y, _ = grid.points.T
    cells = CellMap(grid, {"area": x - 1, "drift": x**2 + np.sin(3 * y)})
    return core.Evidence(building, SPACING, [cells], observations)


def read(building, tmp_path, text, storey=None):
    (path := tmp_path / "formula.csv").write_text(text)
    return core.read_observations(path, building, storey)


def test_correlations_match_scipy_with_ties():
    random = np.random.default_rng(0)
    x = random.integers(0, 9, 500).astype(float)
    y = np.round(x**2 + random.normal(0, 20, 500))
    line = stats.linregress(x, y)
    expected = 500, line.rvalue, stats.spearmanr(x, y)[0], line.slope, line.intercept
    assert core.correlation(x, y) == pytest.approx(expected)


def test_too_few_or_constant_values_have_no_correlation():
    assert "too few" in core.correlation(np.arange(2.0), np.arange(2.0)).summary()
    assert "not vary" in core.correlation(np.arange(9.0), 32 + 1e-14 * np.arange(9)).summary()


def test_a_log_axis_counts_what_it_leaves_out(rooms):
    evidence = formulas(rooms)
    x, y = evidence.layers.values()
    sample = evidence.sample(ScatterAxes("area", "drift", log_x=True))
    assert sample.correlation.pearson == pytest.approx(
        stats.pearsonr(np.log(x[x > 0]), y[x > 0])[0]
    )
    assert f"{(x <= 0).sum()} at or below zero" in sample.omissions


def test_statistics_and_correlations_by_zone(rooms):
    evidence, edges = formulas(rooms), [(0, 2), (2, 4), (4, 5), (5, 8)]
    zones = Zones().adding(*(strip("Bay", *each) for each in edges))
    (x, y), across = evidence.layers.values(), evidence.grid.points[:, 0]
    masks = [(left <= across) & (across < right) for left, right in edges]
    table = core.zone_statistics(evidence, zones, ["drift"])
    assert table["zone"].tolist() == ["Bay", "Bay 2", "Bay 3", "Bay 4"]
    assert table["cells"].sum() == len(x)
    assert table["floor_area"][3] == pytest.approx(12, rel=0.1)
    usual = {"mean": np.mean, "median": np.median, "sd": stats.tstd, "min": min, "max": max}
    for name, of in usual.items():
        assert table[name] == pytest.approx([of(y[mask]) for mask in masks])
    found = core.zone_correlations(evidence, evidence.sample(ScatterAxes("area", "drift")), zones)
    means = np.array([(x[mask].mean(), y[mask].mean()) for mask in masks]).T
    pairs = [(x, y), *((x[mask], y[mask]) for mask in masks), means]
    assert found["pearson"] == pytest.approx([stats.pearsonr(*each)[0] for each in pairs])
    assert found["n"].tolist() == [len(each[0]) for each in pairs]


def test_points_keep_to_their_side_of_a_wall_and_strays_are_reported(rooms, tmp_path):
    text = "x,y,count\n3.85,0.5,1\n4.15,0.5,2\n-0.3,2,3\n50,2,4\n2,2,\n"
    observations, notes = read(rooms, tmp_path, text)
    assert "2 of 5 points are off" in notes[0]
    sample = formulas(rooms, observations).sample(ScatterAxes("area", "count"))
    assert sample.y.tolist() == [1, 2]
    assert sample.x[0] + 1 < 4 < sample.x[1] + 1
    assert sample.omissions == "Left out: 2 off the floor, 1 with no value."


def test_a_table_as_a_spreadsheet_saves_it(rooms, tmp_path):
    text = "Survey\n\nID;X (mm);Y (mm);Count (am);Count (pm);Area;Note\n1;1000;2000;1,5;n/a;3;wet\n"
    observations, notes = read(rooms, tmp_path, text + "Total;1000;2000;1,5;;3;\n")
    assert observations.places[0][:2] == (1, 2)
    assert dict(observations.columns) == {
        "Count (am)": (1.5,),
        "Area (observed)": (3,),
    }
    assert "total" in notes[0]
    assert "Note" in notes[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,1\n", "no column of numbers"),
        ("x,y,n\n1,1,2\n2,2,3\n3,3,four\n", "line 4"),
        ("x,y,n\n1000,1000,2\n", "no point is on the floor"),
        ("x,y,storey,n\n1,1,3,2\n", "no storey 3"),
    ],
)
def test_bad_tables_name_the_cause(rooms, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(rooms, tmp_path, text)


def test_storeys_come_from_a_number_or_a_height_and_are_never_guessed(tmp_path):
    building = made.building(made.straight_stair())
    grid = building.grid(SPACING)
    level = grid.points[np.abs(grid.points[:, 2] - building.elevation(1)) < 0.01]
    x, y, z = level[len(level) // 2]
    text = f"x,y,z,floor,n\n{x:.2f},{y:.2f},,1,1\n{x:.2f},{y:.2f},{z + 1.6:.2f},,2\n"
    assert formulas(building, read(building, tmp_path, text)[0]).storeys.tolist() == [1, 1]
    with pytest.raises(InputError, match="storeys"):
        read(building, tmp_path, f"x,y,n\n{x:.2f},{y:.2f},1\n")


def test_zones_from_a_table_and_a_drawing_agree(rooms, tmp_path):
    zone = strip("Hall", 0, 4)
    rows = "".join(f"Hall,{x},{y}\n" for x, y in zone.outline)
    (tmp_path / "zones.csv").write_text("Zone,X,Y\n" + rows)
    drawing = ezdxf.new(units=6)
    drawing.modelspace().add_lwpolyline(zone.outline, close=True, dxfattribs={"layer": "Hall"})
    drawing.saveas(tmp_path / "zones.dxf")
    for name in ("zones.csv", "zones.dxf"):
        (found,) = core.read_zones(tmp_path / name, rooms).zones
        assert (found.name, found.outline) == (zone.name, zone.outline)


def test_zones_share_the_correction_of_a_plan_with_a_wrong_unit(tmp_path):
    drawing, zone = ezdxf.new(units=ezdxf.units.MM), strip("Hall", 0, 4)
    drawing.modelspace().add_lwpolyline([(0, 0), (8, 0), (8, 4), (0, 4)], close=True)
    drawing.saveas(tmp_path / "plan.dxf")
    building = open_building(tmp_path / "plan.dxf", ImportSettings(scale=1.0))
    drawing.modelspace().add_lwpolyline(zone.outline, close=True, dxfattribs={"layer": "Hall"})
    drawing.saveas(tmp_path / "zones.dxf")
    assert core.read_zones(tmp_path / "zones.dxf", building).zones[-1] == zone


def test_names_stay_text(rooms, tmp_path):
    name = r"=$\bad$<b>"
    observations, _ = read(rooms, tmp_path, f"x,y,{name}\n1,1,1\n2,2,4\n6,2,36\n")
    evidence = formulas(rooms, observations)
    export_scatter(tmp_path / "plot.svg", evidence.sample(ScatterAxes("area", name)), name)
    assert "<b>" not in (tmp_path / "plot.svg").read_text("utf-8")
    export_table(tmp_path / "z.csv", core.zone_statistics(evidence, Zones((strip(name, 0, 8),))))
    last = (tmp_path / "z.csv").read_text().splitlines()[-1].split(",")
    assert last[0] == last[4] == "'" + name


def test_the_command_uses_what_a_study_keeps(rooms, tmp_path):
    rows = "".join(f"{x},{y},{x * y}\n" for x in (1, 3, 5, 7) for y in (1, 2, 3))
    observations, _ = read(rooms, tmp_path, "x,y,Product\n" + rows)
    study = Study(scene=rooms.scene).having(observations).having(Zones((strip("West", 0, 4),)))
    save_study(path := tmp_path / "rooms.sightwalk", study)
    assert open_study(path).study.groups == study.groups
    flags = ["--x", "AREA", "--y", "product", "-o", tmp_path / "pairs.csv"]
    result = CliRunner().invoke(main, ["correlate", str(path), *map(str, flags)])
    assert result.exit_code == 0, result.output
    overall, west, _ = csv.DictReader(io.StringIO(result.stdout))
    pairs = np.loadtxt(tmp_path / "pairs.csv", delimiter=",", skiprows=1)[:, -2:].T
    assert float(overall["pearson"]) == pytest.approx(stats.pearsonr(*pairs)[0], abs=1e-6)
    assert (overall["n"], west["zone"], west["n"]) == ("12", "West", "6")
