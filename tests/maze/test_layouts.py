from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.maze import (
    TWELVE,
    centres,
    generate_maze,
    maze_building,
    open_maze,
    save_maze,
    turn_maze,
)
from sightwalk.core.maze.layout import NORTH, beside
from sightwalk.core.surprise import MapSettings, arrival_map

GRID = "#####\n#..G#\n#.###\n#S..#\n#####\n"


def junctions_and_turns(maze):
    """Follow the one way from the start to the goal, by walking it backwards."""
    steps, (cell,) = maze.distances(), maze.goals
    path = [cell]
    while cell != maze.start:
        cell = min((beside(cell, way) for way in maze.exits(cell)), key=lambda c: steps[c[::-1]])
        path.insert(0, cell)
    for before, here, after in zip(path, path[1:], path[2:], strict=False):
        if len(maze.exits(here)) > 2:
            (ax, ay), (bx, by) = np.subtract(here, before), np.subtract(after, here)
            yield here, (ax, ay), {1: "L", -1: "R"}[ax * by - ay * bx]


def count_passages(maze):
    return np.unpackbits(maze.passages).sum() // 2


@given(st.text("LR", min_size=1, max_size=40) | st.sampled_from([*TWELVE, "L" * 40, "LLRR" * 10]))
def test_any_turn_string_is_a_tree_solved_by_those_turns(turns):
    maze = turn_maze(turns)
    assert "".join(turn for *_, turn in junctions_and_turns(maze)) == turns
    assert count_passages(maze) == (maze.distances() >= 0).sum() - 1
    assert (np.bitwise_count(maze.passages) > 2).sum() == len(turns)


@pytest.mark.parametrize("turns", [*TWELVE[:3], "LLLLL"])
def test_both_arms_look_alike(turns):
    maze = turn_maze(turns)
    for cell, (dx, dy), _ in junctions_and_turns(maze):
        (rays,) = sight_of(maze_building(maze)).rays([[*centres(cell), 0]])
        rays = np.roll(rays, -round(np.degrees(np.arctan2(dy, dx))))
        assert rays[1:130] == pytest.approx(rays[:-130:-1], abs=1e-4)


def test_the_generator_follows_its_seed_and_adds_loops():
    maze = generate_maze(8, 6, seed=3)
    assert maze == open_maze("generate:8x6:3")
    assert (maze.passages != generate_maze(8, 6, seed=4).passages).any()
    assert (maze.distances() >= 0).all() and count_passages(maze) == 47
    assert count_passages(generate_maze(8, 6, 3, loops=1)) == 7 * 6 + 8 * 5


def test_an_edited_maze_is_saved_whole(tmp_path):
    maze = (
        generate_maze(5, 7, 1)
        .toggled((2, 2), NORTH)
        .with_start((1, 1))
        .with_goals([(4, 0), (0, 6)])
    )
    save_maze(tmp_path / "edited.txt", maze)
    again = open_maze(tmp_path / "edited.txt")
    assert (again.passages == maze.passages).all()
    assert (again.start, again.goals) == (maze.start, maze.goals)


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.lower().replace(".", " "),
        "\ufeffMy maze\r\n\r\n" + GRID.replace("\n", " \r\n") + "\r\nS is the start\r\n",
        "  " + GRID.replace("\n", "\n\n  "),
    ],
)
def test_a_character_grid_as_people_type_it(tmp_path, text):
    (tmp_path / "grid.txt").write_bytes(text.encode())
    maze = open_maze(tmp_path / "grid.txt")
    assert (maze.start, maze.goals) == ((1, 1), {(3, 3)})
    assert maze.distances()[3, 3] == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no maze"),
        (GRID.replace("#.###", "#x###"), "Line 3"),
        (GRID.replace("G", "S"), "2 starts"),
        (GRID.replace("G", "."), "no goal"),
        (GRID.replace("#.###", "#####"), "cannot be reached"),
        ("o---o---o\n| S   G |\no   o   o\n|   |", "cut short"),
        ("#" * 300, "limit"),
    ],
)
def test_a_bad_maze_names_its_fault(tmp_path, text, cause):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        open_maze(tmp_path / "bad.txt").check_solvable()


@given(
    st.booleans(), st.lists(st.tuples(st.integers(0, 200), st.text("#SG|o-+. \n\t\0é", max_size=4)))
)
def test_damaged_files_are_read_or_refused(tmp_path_factory, micromouse, damage):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    save_maze(path, generate_maze(4, 4))
    text = path.read_text() if micromouse else GRID
    for at, junk in damage:
        text = text[:at] + junk + text[at + 1 :]
    path.write_text(text, encoding="utf-8")
    with suppress(InputError):
        maze = open_maze(path)
        assert maze.distances()[maze.start[::-1]] == 0


def test_contest_mazes(shared):
    apec = open_maze(shared / "mazes/apec2018.txt")
    assert (apec.start, apec.goals) == ((0, 0), {(7, 7), (7, 8), (8, 7), (8, 8)})
    assert open_maze(shared / "mazes/japan2019hef.txt").passages.shape == (32, 32)
    open_maze(shared / "mazes/minimaze.txt", goal=(4, 4)).check_solvable()
    with pytest.raises(InputError, match="--goal"):
        open_maze(shared / "mazes/minimaze.txt").check_solvable()


def test_a_maze_is_a_building():
    maze = generate_maze(4, 4, 2)
    building = maze_building(maze)
    assert len(building.storeys) == len(building.regions) == 1
    cell_map = arrival_map(building, MapSettings(visitors=2))
    assert {maze.cell_at(x, y) for x, y, _ in cell_map.grid.points} == set(np.ndindex(4, 4))
    assert cell_map.layers["surprise"].max() > 0


@pytest.mark.parametrize("corridor", ". ")
@pytest.mark.parametrize("gap", [" ", "  ", "\t", ",", "; "])
def test_a_grid_with_its_cells_set_apart_is_the_same_maze(tmp_path, gap, corridor):
    (path := tmp_path / "maze.txt").write_text(GRID)
    tight = open_maze(path)
    rows = ["  " + gap.join(row.replace(".", corridor)) for row in GRID.split()]
    path.write_text("\n".join(["Étage 1", *rows]), encoding="utf-16")
    assert open_maze(path) == tight
