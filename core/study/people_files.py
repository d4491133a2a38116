"""People's data, gathered from tables and studies alike."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sightwalk.core.errors import InputError
from sightwalk.core.maze import Maze
from sightwalk.core.maze.error_table import Tell
from sightwalk.core.maze.people import People, merge_people, read_people
from sightwalk.core.study.file import is_study, open_study


def gather_people(
    paths: Sequence[str | Path], junctions: int | None, tell: Tell, mazes: Sequence[Maze] = ()
) -> People:
    def read(path: Path) -> People:
        if not is_study(path):
            return read_people(path, junctions, tell, mazes)
        if (people := open_study(path).people) is None:
            raise InputError(f"{path.name} holds no people's data. Name a study that does.")
        filed = [replace(each, walked_here=False) for each in people.subjects()]
        return People.of_subjects(path.stem, filed)

    return merge_people([read(Path(path)) for path in paths], tell)
