"""Scales that a sheet states."""

import numpy as np
import pytest

from sightwalk.core.formats.printed_scale import paper_unit, printed_scale
from sightwalk.core.formats.scene import Caption, Part


@pytest.mark.parametrize(
    ("texts", "metres"),
    [
        ({0: "0", 10: "1", 20: "2", 50: "5 m"}, 0.1),
        ({0: "0", 10: "5'", 20: "10'"}, 0.152),
        ({0: "0", 10: "0,5", 20: "1", 24: "Metres", 99: "1:100"}, 0.05),
        ({0: "0", 10: "1", 20: "2"}, None),  # the names of grid lines
        ({0: "0", 10: "1", 20: "7 m"}, None),
        ({0: 'SCALE: 1/4" = 1\'-0"'}, 0.048),
        ({0: "1\" = 20'"}, 0.24),
        ({0: 'Slope 1/4" = 1\'-0"'}, None),
        ({0: "1:100", 50: "1:500"}, None),
    ],
)
def test_a_bar_or_a_single_ratio_gives_the_scale(texts, metres):
    found = printed_scale([Caption(text, x, 0, 2) for x, text in texts.items()], 0.001)
    assert (found and found.metres_per_unit) == pytest.approx(metres)


def test_a_bar_is_measured_between_its_ticks_not_its_labels():
    labels = [Caption(text, x, 2, 2) for x, text in ((0.5, "0"), (10.5, "5"), (21.5, "10 m"))]
    bar = Part("", lines=np.array([[(0, 0), (20, 0)]], float))
    assert printed_scale(labels, None, [bar]).metres_per_unit == 0.5


@pytest.mark.parametrize(
    ("size", "unit"), [((0.841, 0.594), 1), ((297, 420), 0.001), ((84.1, 59.4), None)]
)
def test_a_drawing_the_size_of_a_sheet_is_on_paper(size, unit):
    assert paper_unit(np.array([(0, 0), size])) == unit
