import csv
from functools import partial

import made
import numpy as np
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.analyses import map_of
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.errors import InputError
from sightwalk.core.study import open_study, save_study
from sightwalk.core.study.designs import Option, added
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings, arrival_map
from sightwalk.core.surprise.comparison import Design, compare_designs

areas = partial(map_of, layer="area")
arrivals = partial(arrival_map, settings=MapSettings(visitors=16))


def compared(a, b, make_map, **placing):
    designs = Design("a", made.building(a)), Design("b", made.building(b, **placing))
    return compare_designs(*designs, make_map)


def test_identical_designs_differ_by_exactly_nothing():
    comparison = compared(made.two_rooms(), made.two_rooms()[::-1], arrivals)
    assert not comparison.change("surprise").any()
    summary = comparison.summary("surprise")
    assert summary.higher == summary.lower == summary.only_a == summary.only_b == 0


def test_a_new_block_that_renumbers_the_cells_leaves_the_visitors_alone():
    annex = [made.moved(solid, offset=(-6, -2)) for solid in made.shell(5, 4)]
    comparison = compared(made.two_rooms(), made.two_rooms() + annex, arrivals)
    assert np.nanmax(np.abs(comparison.change("surprise"))) < 1e-3
    assert comparison.summary("surprise").only_b > 12


def test_a_longer_room_has_a_known_change():
    comparison = compared(made.shell(6, 4), made.shell(8, 4), areas)
    summary, table = comparison.summary("area"), comparison.table("area")
    assert summary[1:3] == pytest.approx((24, 32))
    assert (summary.higher, summary.lower, summary.only_a) == (summary.shared, 0, 0)
    assert summary.only_b == pytest.approx(2 * 3.75, abs=0.5)
    assert table["x"][table["floor"] == "b"].min() > 5.5
    shorter = compared(made.shell(8, 4), made.shell(6, 4), areas).summary("area")
    assert (shorter.only_a, shorter.lower) == (summary.only_b, summary.higher)


def test_other_storeys_are_named_and_other_sites_are_refused():
    comparison = compared(made.shell(8, 5), made.straight_stair(), areas)
    assert comparison.levels == ((0, 0), (None, 1))
    assert "only B has floor at +3.00 m" in comparison.notes[0]
    with pytest.raises(InputError, match="do not overlap"):
        compared(made.shell(6, 4), made.shell(6, 4), areas, offset=(50, 0))


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def test_commands_take_files_and_studies(tmp_path):
    a = made.write_obj(tmp_path / "a.obj", made.shell(8, 4))
    b = made.write_obj(tmp_path / "b.obj", made.two_rooms())
    assert "only one design" in run("compare", a).stderr
    figure = tmp_path / "figure.png"
    assert "Mean change: +" in run("compare", a, b, "--visitors", 8, "-o", figure).stderr
    assert figure.stat().st_size > 10_000
    first = next(csv.DictReader(run("landmarks", b).stdout.splitlines()))
    assert (first["name"], float(first["x"])) == ("L1", pytest.approx(4, abs=1))

    study, path = Study(scene=made.scene(made.shell(8, 4))), tmp_path / "s.sightwalk"
    save_study(path, study.having(Edits((Edit("wall", (4, 0), (4, 4), 0.1, 0.0),))))
    assert "Mean: 32 to 15.8 m²" in run("compare", path, "--layer", "area").stderr
    assert "Mean change: 0 m²" in run("compare", path, path, "--layer", "area").stderr
    save_study(path, added(study, Option(Edits(name="long"), made.scene(made.shell(9, 4)))))
    assert open_study(path).options == ["Existing", "long"]
    assert "Mean change: +4 m²" in run("compare", path, "--layer", "area").stderr
    assert "needs a walk" in run("compare", path, "--layer", "after_surprise").stderr
    save_study(path, study.with_waypoints(((1, 1, 0), (3, 1, 0))))
    assert "Mean change: +" in run("compare", path, b, "--layer", "after_surprise").stderr
