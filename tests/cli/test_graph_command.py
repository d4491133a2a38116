import csv
import io

import made
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from sightwalk.app.cli import main
from sightwalk.core.isovist.visibility import large, measures

DEPTHMAPX = {
    "connectivity": "Connectivity",
    "mean_depth": "Visual Mean Depth",
    "integration": "Visual Integration [HH]",
    "clustering": "Visual Clustering Coefficient",
    "entropy": "Visual Entropy",
    "control": "Visual Control",
    "controllability": "Visual Controllability",
    "node_count": "Visual Node Count",
}


def graph(*arguments):
    return CliRunner().invoke(main, ["graph", *map(str, arguments)], catch_exceptions=False)


def numbers(text):
    rows = list(csv.DictReader(io.StringIO(text)))
    return {name: np.array([float(row[name] or "nan") for row in rows]) for name in rows[0]}


@pytest.fixture
def house(tmp_path):
    return made.write_obj(tmp_path / "house.obj", made.straight_stair())


@pytest.mark.parametrize(
    ("model", "flags", "reference"),
    [
        ("buildings/gallery_dxf/*.dxf", ["--scale", 1], "gallery_0.06"),
        ("reference/hospital.dxf", [], "hospital_0.55"),
    ],
)
def test_agrees_with_depthmapx(shared, model, flags, reference):
    points = shared / "reference" / f"depthmapx_{reference}.csv"
    found = numbers(graph(next(shared.glob(model)), *flags, "--points", points).stdout)
    expected = numbers(points.read_text())
    assert list(found) == ["x", "y", "z", *DEPTHMAPX]
    for ours, theirs in DEPTHMAPX.items():
        np.testing.assert_allclose(found[ours], expected[theirs], rtol=1e-5, err_msg=ours)


def test_a_grid_with_a_radius_an_origin_and_a_figure(house, tmp_path):
    table, figure = tmp_path / "graph.csv", tmp_path / "graph.png"
    graph(house, "--spacing", 0.5, "--radius", 1, "--from", "1,4", "-o", table, "-o", figure)
    found = numbers(table.read_text())
    assert (found["node_count"] == found["connectivity"] + 1).all()
    assert (found["step_depth"] == 1).sum() == found["connectivity"][found["step_depth"] == 0]
    assert found["walking_distance"][found["storey"] == 1].min() > 3
    assert Image.open(figure).width > 500


def test_a_figure_computes_its_layer_alone(house, tmp_path, monkeypatch):
    monkeypatch.delattr(measures, "neighbourhoods")
    assert not graph(house, "--spacing", 1, "-o", tmp_path / "integration.svg").exit_code


def test_a_table_gains_a_chosen_layer_and_the_errors_of_estimates(house, monkeypatch):
    exact = list(numbers(graph(house, "--spacing", 1).stdout))
    assert exact == ["x", "y", "z", *DEPTHMAPX, "storey"]
    chosen = numbers(graph(house, "--spacing", 1, "--layer", "through_vision").stdout)
    assert chosen.keys() - exact == {"through_vision", "through_vision_se"}
    monkeypatch.setattr(large, "_SMALL", 0)
    monkeypatch.setattr(large, "_EFFORT", 0)
    one, other = (graph(house, "--spacing", 0.3, "--seed", seed) for seed in (1, 2))
    assert list(numbers(one.stdout))[: len(exact)] == exact
    assert numbers(one.stdout)["integration_se"].max() > 0
    assert "Estimated, with a median standard error of" in one.stderr
    assert one.stdout != other.stdout


def test_says_what_is_undefined(house, tmp_path):
    points = tmp_path / "points.csv"
    points.write_text("x,y,z\n1,4,0\n7,4,0\n7,4,3\n")
    result = graph(house, "--points", points)
    assert numbers(result.stdout)["connectivity"].tolist() == [1, 1, 0]
    assert "mean_depth is undefined at points that see no other: 1 of 3" in result.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--layer", "step_depth"], "--from"), (["--from", "50,50"], "no mapped floor")],
)
def test_refusals(house, flags, cause):
    result = graph(house, *flags)
    assert result.exit_code
    assert cause in result.stderr
