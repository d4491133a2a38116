from hypothesis import given, settings
from hypothesis import strategies as st

from sightwalk.core.errors import InputError
from sightwalk.core.maze.files import read_maze, save_maze

PIECES = [
    *("o---o", "o---o---o", "o   o---o", "+---+---+", ".---.   .", "o   o", "o---o---o---o"),
    *("|   |", "| S   G |", "|   |   |", "  S", "|", "|SG.|", "#####", "#S G#", "#", ". .", "ß"),
]
LINES = st.tuples(st.sampled_from(["", "", "", " ", "\t", "\xa0"]), st.sampled_from(PIECES))
DRAWN = st.lists(LINES.map("".join), max_size=7).map(lambda lines: "\n".join(lines).encode())


@settings(max_examples=400)
@given(DRAWN | st.binary(max_size=40))
def test_any_file_is_refused_or_gives_a_maze_that_can_be_saved(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "jumbled.txt").write_bytes(content)
    try:
        maze = read_maze(path)
    except InputError:
        return
    save_maze(path, maze)
    again = read_maze(path)
    assert (again.passages == maze.passages).all()
    assert (again.start, again.goals - {maze.start}) == (maze.start, maze.goals - {maze.start})
