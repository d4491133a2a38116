from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.image import imread

from sightwalk.core.building import Building, CellMap, ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_map, export_walk
from sightwalk.core.export.map_figure import map_figure
from sightwalk.core.export.sheet import arrange
from sightwalk.core.export.walk_figure import walk_figure
from sightwalk.core.formats import read_scene

NAME = r"Villa $\nosuch{$ à 100%"


@pytest.fixture(scope="module")
def villa():
    return Building(replace(read_scene("sample:savoye"), name=NAME), ImportSettings())


@pytest.fixture(scope="module")
def depth_map(villa):
    grid = villa.grid(0.5)
    return CellMap(grid, {"surprise": grid.points[:, 1]})


def walk_through(points):
    x, y, z = np.array(points, float).T
    ramp = np.arange(len(x))
    return {"step": ramp, "x": x, "y": y, "z": z, "imb": 2.0 * ramp, "amb": 0 * x, "surprise": ramp}


def test_the_map_shows_each_value_in_its_place_from_any_thread(villa, depth_map, tmp_path):
    with ThreadPoolExecutor() as pool:
        pool.submit(export_map, tmp_path / "map.png", villa, depth_map).result()
    picture = imread(tmp_path / "map.png")
    sheet = map_figure(villa, depth_map, "surprise", None)
    assert NAME in [text.get_text() for text in sheet.figure.texts]
    low, high = depth_map.colour_range("surprise")
    for storey, point in [(0, (13, 11)), (1, (12, 3)), (1, (2, 18)), (2, (4, 4))]:
        across, up = sheet.plans[storey].transData.transform(point - sheet.origin)
        expected = colormaps["inferno"](0.1 + 0.9 * (point[1] - low) / (high - low))
        np.testing.assert_allclose(picture[-int(up), int(across)], expected, atol=0.06)


def test_plans_and_scale_bar_share_one_scale(villa, depth_map):
    sheet = map_figure(villa, depth_map, "surprise", None)
    (bar,) = [axes for axes in sheet.figure.axes if axes.get_label() == "scale bar"]
    metre = bar.transData.get_matrix()[0, 0]
    assert bar.get_xticklabels()[-1].get_text() == f"{bar.get_xlim()[1]:g} m"
    for axes in sheet.plans.values():
        np.testing.assert_allclose(axes.transData.get_matrix().diagonal()[:2], metre)


def test_one_storey(villa, depth_map, tmp_path):
    assert list(map_figure(villa, depth_map, "surprise", 1).plans) == [1]
    export_map(tmp_path / "map.csv", villa, depth_map, storey=1)
    rows = np.genfromtxt(tmp_path / "map.csv", delimiter=",", names=True)
    assert rows["storey"].tolist() == [1] * (depth_map.grid.storey == 1).sum()
    with pytest.raises(InputError, match="no storey 3"):
        export_map(tmp_path / "map.png", villa, depth_map, storey=3)


@pytest.mark.parametrize(
    ("count", "width", "height", "columns"),
    [(1, 20, 20, 1), (3, 20, 20, 3), (8, 20, 20, 4), (4, 200, 10, 1), (4, 10, 200, 4)],
)
def test_plans_are_arranged_to_suit_their_shape(count, width, height, columns):
    assert arrange(count, width, height)[0] == columns


def test_a_walk_is_drawn_on_the_storeys_it_touches(villa):
    sheet = walk_figure(villa, walk_through([(9, 3, 0.15), (9, 6, 0.15), (4, 4, 6.75)]))
    drawn = {storey: len(axes.collections[-1].get_paths()) for storey, axes in sheet.plans.items()}
    assert drawn == {0: 2, 2: 1}
    imb, amb = sheet.figure.axes[-2:]
    assert imb.lines[0].get_ydata().tolist() == [0, 2, 4]
    assert amb.lines[0].get_ydata().tolist() == [0, 0, 0]


@pytest.mark.filterwarnings("error")
def test_a_walk_of_one_step(villa, tmp_path):
    export_walk(tmp_path / "walk.png", villa, walk_through([(9, 3, 0.15)]))
    assert imread(tmp_path / "walk.png").std() > 0.05
