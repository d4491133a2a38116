import made
import numpy as np
import pytest
from click.testing import CliRunner

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.isovist.target_sight import sightings_of
from sightwalk.core.isovist.targets import Target, part_at, targets_of

DESK = made.box(6, 7, 1, 2, 0, 0.8)
SIGN = made.box(3.93, 3.95, 3, 3.6, 1.4, 1.8)
WALLS = [(0, 0, 8, 0), (8, 0, 8, 4), (8, 4, 0, 4), (0, 4, 0, 0), (4, 0, 4, 1.5), (4, 2.2, 4, 4)]


@pytest.fixture(scope="module")
def rooms():
    desks = [Part("Desk", DESK), Part("Desk", DESK - (5, 0.8, 0))]
    scene = Scene("Rooms", (*made.scene(made.two_rooms()).parts, *desks, Part("Sign", SIGN)))
    return Building(scene, ImportSettings(scale=1.0, up="z"))


def seen(building, target, points, **settings):
    return sw.measure(building, points, "target_seen", targets=[target], **settings)["target_seen"]


def is_clear(eyes, point, triangles):
    """Möller and Trumbore's test of every line against every triangle."""
    a, u, v = triangles[:, 0], *(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)
    along, start = (point - eyes)[:, None], eyes[:, None] - a
    p, q = np.cross(along, v), np.cross(start, u)
    with np.errstate(all="ignore"):
        s, t, far = (
            (one * other).sum(axis=2) / (p * u).sum(axis=2)
            for one, other in ((start, p), (along, q), (v, q))
        )
        return ~((s >= 0) & (t >= 0) & (s + t <= 1) & (far > 0) & (far < 1)).any(axis=1)


def test_a_point_is_seen_across_storeys_as_brute_force_says_and_on_a_survey_grid():
    solids, point, offset = made.straight_stair(), np.array([3.13, 0.47, 4.21]), (5e5, 6e6)
    far = made.building(solids, offset=offset, glass=[made.box(1, 1.02, 2, 4, 0, 2.8)])
    mapped = sw.map_of(far, "target_seen", spacing=0.5, targets=[point + np.append(offset, 0)])
    eyes, found = mapped.grid.points - (*offset, -1.6), mapped.layers["target_seen"]
    assert (found == is_clear(eyes, point, np.concatenate(solids))).all()
    assert 0 < found[mapped.grid.storey == 0].mean() < found[mapped.grid.storey == 1].mean()


def test_the_share_of_a_wall_is_what_the_doorway_projects_onto_it_in_a_drawing():
    plan, x = Building(scene_from_segments(WALLS)), np.linspace(0.5, 3, 6)
    found = seen(plan, [(8, 0, 1), (8, 4, 2)], np.column_stack([x, np.full(6, 1.85)]))
    assert found == pytest.approx(0.7 * (8 - x) / (4 - x) / 4, abs=1 / 64)


def test_a_low_screen_hides_the_foot_of_a_wall():
    hall = made.building([*made.shell(8, 4), made.box(6, 6.01, 0, 4, 0, 1.3)])
    hidden_below = 1.6 - 0.3 * 6 / 4.01
    found = seen(hall, [(8, 0.5, 0), (8, 3.5, 2)], [(2, 2, 0)])
    assert found == pytest.approx(1 - hidden_below / 2, abs=1 / 64)


@pytest.mark.parametrize(
    ("x", "sides"), [(3.95, [1, 0]), (3.96, [1, 0]), (4.0, [1, 1]), (4.05, [0, 1])]
)
def test_the_wall_that_a_target_lies_on_or_in_does_not_hide_it(rooms, x, sides):
    for target in ((x, 0.6, 1.5), [(x, 0.2, 1), (x, 1.2, 2)]):
        assert seen(rooms, target, [(3, 0.7, 0), (5, 0.7, 0)]).tolist() == sides


def test_nor_does_the_desk_that_a_point_lies_in(rooms):
    assert seen(rooms, (6.6, 1.4, 0.4), [(5, 1), (7.5, 3), (2, 3.5)]).tolist() == [1, 1, 0]


def test_a_part_does_not_hide_itself_and_matches_brute_force(rooms):
    assert seen(rooms, "sign", [(2, 3, 0), (6, 3.3, 0)]).tolist() == [1, 0]
    desk, places = part_at(rooms, 6.5, 1.5, 0, 0.05), rooms.grid(1.0).points
    assert desk == Target("Desk", ((6, 1, 0), (7, 2, 0.8)), "name:Desk")
    random, areas = np.random.default_rng(0), np.ptp(DESK, axis=1).clip(1e-9)
    areas = np.sort(areas, axis=1)[:, 1:].prod(axis=1)
    faces = DESK[random.choice(12, 200, p=areas / areas.sum())]
    spots = np.einsum("nk,nkj->nj", random.dirichlet([1, 1, 1], 200), faces) + np.array(
        [0, 0, 1e-4]
    )
    others = np.concatenate([*made.two_rooms(), DESK - (5, 0.8, 0), SIGN])
    plain = np.mean([is_clear(places + np.array([0, 0, 1.6]), at, others) for at in spots], axis=0)
    found = seen(rooms, desk, places)
    assert np.abs(found - plain).max() < 0.1 and (found[places[:, 0] > 4.1] == 1).all()


def test_a_drawn_desk_is_picked_within_its_outline():
    desk = np.reshape([(5, 1, 7, 1), (7, 1, 7, 2), (7, 2, 5, 2), (5, 2, 5, 1)], (-1, 2, 2)) * 1.0
    parts = scene_from_segments(WALLS).parts[0], Part("Desk", lines=desk, layer="Furniture")
    plan = Building(Scene("Plan", parts), ImportSettings(scale=1.0))
    assert part_at(plan, 2, 2, 0, 0.05) is part_at(plan, 0, 2, 0, 0.05) is None
    assert seen(plan, part_at(plan, 6, 1.5, 0, 0.05), [(6, 3), (3.5, 3.8)]).tolist() == [1, 0]


def test_several_give_their_mean_and_their_best_within_the_limits_of_sight(rooms):
    layers, both = ("target_seen", "target_best"), {"A": (1, 3, 2), "B": (7, 3.5, 2)}
    found = sw.measure(rooms, [(3, 3)], *layers, targets=both)
    assert [found[name][0] for name in layers] == [0.5, 1]
    assert not seen(rooms, both["A"], [(3, 3)], sight_range=2)
    assert [seen(rooms, both["A"], [(3, 3)], field_of_view=90, facing=f)[0] for f in (0, 180)] == [
        0,
        1,
    ]


def test_an_edit_hides_or_erases_a_target(rooms):
    assert not seen(rooms.edited(sw.Edit("wall", (3, 2), (3, 4))), "Sign", [(2, 3.2)])
    assert not seen(rooms.edited(sw.Edit("erase", (3.8, 3.3), (4.2, 3.3), 1)), "Sign", [(2, 3.2)])


@pytest.mark.parametrize("bad", [(1, 1), (1, 1, np.nan), [(1, 1, 0), (1, 1, 2)], "piano", None])
def test_bad_targets_are_refused(rooms, bad):
    with pytest.raises(InputError, match=r"target|stretch"):
        seen(rooms, bad, [(2, 2)])


def test_targets_have_names_of_their_own_and_scale_with_the_model():
    targets = targets_of([(1, 2, 3), "*desk*", "desk", (0, 0, 1)])
    assert [each.name for each in targets.targets] == ["Target 1", "desk", "desk 2", "Target 2"]
    assert targets.moved(Frame(1, "z"), Frame(2, "z")).targets[0].places == ((2, 4, 6),)


def test_a_sighting_holds_from_its_step_to_the_next():
    shares = np.array([[0, 0.1, 1, 0, 1, 1], [0] * 6])
    twice, never = sightings_of(targets_of(["a", "b"]).targets, shares, 2.0 * np.arange(6))
    assert twice.stretches == ((2, 6), (8, 10)) and (twice.first, twice.metres) == (2, 6)
    assert np.isnan(never.first) and never.metres == 0


def test_the_walk_command_tells_when_each_appears(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made.write_obj(tmp_path / "a.obj", made.two_rooms())
    (tmp_path / "p.csv").write_text("x,y\n1,3.5\n1,1.85\n2,1.85\n3,1.85\n3,3.5\n")
    flags = "--target Lamp=7,1.85,1.5 --target-wall 0,1,1:0,3,2 --sightings s.csv"
    done = CliRunner().invoke(main, f"walk a.obj --points p.csv {flags}".split())
    assert "seen_Lamp" in done.stdout and "Target 1: Seen from the start" in done.stderr
    rows = [row.split(",") for row in (tmp_path / "s.csv").read_text().splitlines()]
    (lamp,) = (row[1:] for row in rows if row[0] == "Lamp")
    assert list(map(float, lamp)) == pytest.approx([1.65, 3.65, 1])
