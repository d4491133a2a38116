import csv
import io

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.export import check_output, export_table, write_csv
from sightwalk.core.files import atomic_write


def test_numbers_survive_the_round_trip(tmp_path):
    random = np.random.default_rng(0)
    count = 25_000
    table = {
        "step": np.arange(count),
        "x": random.uniform(5e6, 6e6, count),
        "area": 10 ** random.uniform(-9, 9, count),
    }
    export_table(tmp_path / "table.CSV", table)
    step, x, area = np.loadtxt(tmp_path / "table.CSV", delimiter=",", skiprows=1).T
    assert (step == table["step"]).all()
    np.testing.assert_allclose(x, table["x"], rtol=0, atol=1e-7)
    np.testing.assert_allclose(area, table["area"], rtol=1e-8)


def test_text_stays_text_and_nan_is_empty():
    stream = io.StringIO()
    write_csv({"name": np.array(["=1+1", 'a, "b"\n%s']), "imb": np.array([np.nan, -1])}, stream)
    rows = list(csv.reader(io.StringIO(stream.getvalue())))
    assert rows == [["name", "imb"], ["'=1+1", ""], ['a, "b"\n%s', "-1"]]


@pytest.mark.parametrize(
    ("name", "message"),
    [("map.jpg", r"\.csv"), ("absent/map.csv", "does not exist"), ("folder.csv", "a folder")],
)
def test_hopeless_outputs_are_refused_early(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name, (".csv",))


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left on device"), InputError), (KeyError(), KeyError)],
)
def test_a_failed_write_keeps_the_old_file(tmp_path, failure, raised):
    path = tmp_path / "map.csv"
    path.write_text("old")
    with pytest.raises(raised), atomic_write(path) as stream:
        stream.write(b"half")
        raise failure
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
