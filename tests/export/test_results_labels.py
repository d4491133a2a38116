"""What is drawn over what in a figure."""

import made
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from sightwalk.core.building import Building, CellMap, ImportSettings, scene_from_segments
from sightwalk.core.export.map_figure import map_figure
from sightwalk.core.export.results_sheet import ResultsSheet
from sightwalk.core.export.walk_figure import walk_figure
from sightwalk.core.surprise.walk_results import MarkedStep, walk_results


def pixels_of(sheet):
    canvas = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[::-1, :, :3]


def assert_ends_are_clear(sheet):
    pixels_of(sheet)
    texts = sheet.plans[0].texts
    boxes = {text: (text.get_bbox_patch() or text).get_window_extent() for text in texts}
    ends = [text for text in texts if text.get_text() in ("Start", "End")]
    assert len(ends) == 2
    for end in ends:
        assert not boxes[end].count_overlaps([boxes[each] for each in texts if each is not end])


@pytest.mark.parametrize("way", [1, -1])
def test_start_and_end_are_clear_of_badges_and_of_each_other(way):
    building = made.building(made.shell(24, 24))
    points = np.column_stack([np.full(6, 12), 12 + way * np.linspace(0, 2.5, 6), np.zeros(6)])
    results = walk_results(building, points)
    most, least = ([MarkedStep(step, 0.0) for step in steps] for steps in ((0, 1), (4, 5)))
    assert_ends_are_clear(ResultsSheet(building, results._replace(most=most, least=least)))
    points[:, 1] = 12 + way * np.linspace(0, 0.9, 6)
    assert_ends_are_clear(walk_figure(building, walk_results(building, points).keeping))


def test_a_wall_of_one_line_shows_on_the_darkest_map():
    corners = [(0, 0), (8, 0), (8, 4), (0, 4)]
    walls = [*zip(corners, np.roll(corners, 1, axis=0), strict=True), [(4, 0), (4, 3)]]
    building = Building(scene_from_segments(np.array(walls, float)), ImportSettings(scale=1.0))
    grid = building.grid(0.25)
    sheet = map_figure(building, CellMap(grid, {"surprise": 0 * grid.points[:, 0]}), "surprise", 0)
    x, y = sheet.plans[0].transData.transform((4, 1.5) - sheet.origin).astype(int)
    assert np.ptp(pixels_of(sheet)[y, x - 8 : x + 8].mean(axis=1)) > 120
