import csv
import io
import json

import made
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main


@pytest.fixture
def run(tmp_path):
    model = made.write_obj(tmp_path / "$two$ rooms.obj", made.two_rooms())

    def run(command, *flags):
        arguments = [command, str(model), *map(str, flags)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def rows(result):
    return [{k: float(v) for k, v in r.items()} for r in csv.DictReader(io.StringIO(result.stdout))]


def test_a_moment_is_listed_written_and_explained_alike(run, tmp_path):
    flags, path = ("--steps", 30, "--repeats", 6), tmp_path / "moments.csv"
    single, listed = run("walk", *flags), run("walk", *flags, "--moments", path)
    assert listed.stdout == single.stdout
    first = next(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
    assert f"#1 {first['place']}" in listed.stderr
    facts = json.loads(run("why", *flags, "--moment", 1, "--json").stdout)
    assert (facts["step"], facts["words"]) == (int(first["walk_step"]), first["words"])
    assert "m²" in run("why", *flags, "--step", 9).stdout.splitlines()[1]
    assert "no moment 99" in run("why", *flags, "--moment", 99).stderr
    for plain, banded in zip(rows(single), rows(run("walk", *flags, "--band")), strict=True):
        assert plain.items() < banded.items()
        assert banded["surprise_low"] <= banded["surprise_high"]


def test_a_step_has_the_walk_s_value(run, tmp_path):
    flags = "--steps", 30, "--forget", 0.05
    surprise = [row["surprise"] for row in rows(run("walk", *flags))]
    facts = json.loads(run("why", *flags, "--json").stdout)
    assert facts["step"] == surprise.index(max(surprise))
    assert facts["surprise"] == pytest.approx(max(surprise), abs=1e-4)
    for step, name, start in ((0, "a.png", b"\x89PNG"), (7, "a.pdf", b"%PDF")):
        text = run("why", *flags, "--step", step, "-o", tmp_path / name).stdout
        assert f"surprise {surprise[step]:.2f} nats" in text
        assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    "flags", [("--visitors", 9, "--entrance", "1,1"), ("--after-walk", "--steps", 9, "--calibrate")]
)
def test_a_cell_has_the_map_s_value(run, flags):
    cell = rows(run("map", *flags))[300]
    facts = json.loads(run("why", *flags, "--at", f"{cell['x']},{cell['y']}", "--json").stdout)
    value = facts["map"]["mean"] if "map" in facts else facts["surprise"]
    assert value == pytest.approx(cell.get("surprise", cell.get("after_surprise")), abs=1e-4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--at", "40,2"), "no mapped floor"),
        (("--at", "-1e300,2"), "no mapped floor"),
        (("--at", "1"), "two numbers"),
        (("--at", "1,1", "--step", 2), "cannot be used together"),
        (("--at", "1,1", "--tour"), "Add --after-walk"),
        (("--after-walk",), "Say which"),
        (("--steps", 5, "--step", 5), "Choose 0 to 4"),
        (("-o", "why.csv"), "end the name with .png"),
    ],
)
def test_refusals_name_the_cause(run, flags, message):
    result = run("why", *flags)
    assert result.exit_code and message in result.stderr
