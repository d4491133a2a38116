import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import read_points, read_table


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,-2\n3,4.25\n",
        "\ufeffX;Y\r\n1,5;-2\r\n3;4,25",
        "y\tname\tx\n−2\ta, b\t1,5\n4,25\tc\t3\n",
        'x,y\n"1,5",-2\n3,"4,25"\n',
        "My walk, day 1\n\n x (m) , Y [m] ,\n 1.5 , -2 ,\n,,\n\n3,4.25,\n",
        "x (mm),y (cm)\n1500,-200\n3e3,425\n",
        "sep=;\nx;y\n1,500;-2,000\nx;y\n3,000;4,250\n",
        "# x,y,z\n1.5,-2,\n3,4.25\n",
    ],
)
def test_spellings_of_two_points(saved, text):
    np.testing.assert_allclose(read_points(saved(text)), [[1.5, -2, np.nan], [3, 4.25, np.nan]])


@pytest.mark.parametrize("cell", ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5"])
def test_thousands_marks(saved, cell):
    assert read_points(saved(f"x;y\n{cell};0\n"))[0, 0] == 1234567.5


def test_text_columns_and_synonyms(saved):
    table = read_table(
        saved("Rat;Trial;Error percent (%)\n007;1;40,5\nZoë;2;30\n"),
        ("attempt", "error_percent"),
        ("subject", "sd"),
        text=("subject",),
        synonyms={"attempt": ("trial",), "subject": ("rat",)},
    )
    assert {name: column.tolist() for name, column in table.items()} == {
        "attempt": [1, 2],
        "error_percent": [40.5, 30],
        "subject": ["007", "Zoë"],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("1,2\n3,4\n", "no header names the columns x, y"),
        ("x,y,X\n1,2,3\n", "more than one column"),
        ("x,y\n1,2\n\n3,north\n", 'line 4 has "north" for y'),
        ("x,y\n1,nan\n", 'line 2 has "nan"'),
        ("x,y\n1,\n", "line 2 has no value for y"),
        ("x,y\n1,5,2,5\n", "line 2.*more cells"),
        ('x,y\n"1,250",2\n', "1.250 or 1250"),
        ("x;y\n1.250;2,5\n", "1.250 or 1250"),
        ("x (px),y (px)\n1,2\n", "unit"),
        ("PK\3\4\0\0", "CSV UTF-8"),
    ],
)
def test_bad_tables_name_their_fault(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(text))
