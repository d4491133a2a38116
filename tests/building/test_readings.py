"""Small awkward files, against the answers that come with them."""

import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main

CASES = Path(__file__).resolve().parents[3] / "shared" / "cases"
ANSWERS = CASES / "readings.tsv"
TEXT = ANSWERS.read_text("utf-8") if ANSWERS.exists() else ""
ROWS = list(csv.DictReader(TEXT.splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_storeys_regions_and_area(row):
    words = ["info", str(CASES / row["file"]), "--json", *row["flags"].split()]
    facts = json.loads(CliRunner().invoke(main, words, catch_exceptions=False).stdout)
    found = {"storeys": len(facts["storeys"]), "regions": len(facts["regions"])}
    assert {n: found[n] for n in found if row[n]} == {n: int(row[n]) for n in found if row[n]}
    if row["area"]:
        assert sum(facts["regions"]) == pytest.approx(float(row["area"]), rel=0.1)
