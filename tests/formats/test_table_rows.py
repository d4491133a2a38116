"""Rows that are not values: units, totals and missed attempts."""

import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats import segments
from sightwalk.core.formats.tables import read_measured, read_points, read_table
from sightwalk.core.maze.people import read_people


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "table.csv").write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "x,y\nmm,[cm]\n1500,200\n3000,400\n",
        "name,x (m),y\n-,m,(m)\na,1.5,2\nb,3,4\n",
        "x,y\n-,-\n1.5,2\n3,4\n",
        "x,y\n1.5,2\n3,4\nTotal,6\n",
        "name,x,y\na,1.5,2\nSubtotal,1.5,2\nb,3,4\nTOTAL:,4.5,6\nAverage,,\n",
        "x,y,rating\n1.5,2,average\n3,4,good\n",
    ],
)
def test_units_and_totals_are_not_points(saved, text):
    assert read_points(saved(text))[:, :2].tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"), [("x (m),y\nmm,mm\n1,2\n", "Keep one unit"), ("x,y\nm,px\n1,2\n", "px")]
)
def test_doubtful_units_are_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_points(saved(text))


def test_a_row_of_units_scales_segments_and_observations(saved):
    assert segments.read(saved("x1,y1,x2,y2\nmm,mm,mm,mm\n0,0,9,0\n")).metres_per_unit == 0.001
    table, [(_, counts)], _ = read_measured(saved("x,y,count\ncm,cm,\n100,200,7\n"), 10)
    assert (table["y"].tolist(), counts.tolist()) == ([2], [7])


def test_one_name_in_several_spellings_is_one_subject(saved):
    path = saved("subject,attempt,error\nZoë,1,40\nZOE\u0308,2,30\nzoë.,3,20\n")
    assert list(read_people(path).by_subject()) == ["Zoë"]


def test_a_zone_may_be_called_total(saved):
    path = saved("zone,x,y\nTotal,0,0\nTotal,1,0\nTotal,1,1\n")
    assert len(read_table(path, ("zone", "x", "y"), text=["zone"])["x"]) == 3


@pytest.mark.parametrize(
    "extra", ["Al,3,", "Al,3", "Al,3,NA", "Al,3,-", "Total,3,70", "Mean,1,40\nMean,2,30"]
)
def test_missed_attempts_and_summaries_are_not_errors(saved, extra):
    path = saved(f"subject,attempt,error\n,,%\nAl,1,40\nAl,2,30\n{extra}\n")
    assert read_people(path).rows == (("Al", 1, 40), ("Al", 2, 30))
