"""Compiles the later stages of a map on the other cores, while the first start reads its file.

numba compiles one kernel at a time in a process, but processes share its cache.
"""

import atexit
import compileall
import gc
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

import numpy as np

from sightwalk.core.work import thread_count

_ROOM = np.array([(0, 0), (4, 0), (4, 3), (0, 3)], float)


@cache
def on_first_compilation() -> None:
    """Or at once, if nothing has run since an install that wrote no bytecode, such as uv's."""
    compiler = Path(__file__).with_name("compiler.py")
    can_keep = os.access(compiler.parent, os.W_OK) and not sys.dont_write_bytecode
    if can_keep and not Path(cache_from_source(compiler)).exists():
        _start_processes()
    from numba.core import event

    class FirstCompilation(event.Listener):
        def on_start(self, _: event.Event) -> None:
            _start_processes()

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", FirstCompilation())


@cache
def _start_processes() -> None:
    count = min(thread_count() - 1, len(STAGES))
    for first in range(count):
        with suppress(OSError):  # this process compiles whatever it does not find
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *list(STAGES)[first::count]],
                cwd=Path(__file__).parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            atexit.register(process.kill)


def _bytecode() -> None:
    """Importing it would also lock the list of fonts, and this process may be killed."""
    if not sys.dont_write_bytecode and (spec := find_spec("matplotlib")) and spec.origin:
        for part in (".", "axes"):
            compileall.compile_dir(Path(spec.origin).parent / part, maxlevels=0, quiet=2)


def _isovists() -> None:
    from sightwalk.core.isovist.horizon import Horizon
    from sightwalk.core.isovist.section import Section

    walls = np.stack([_ROOM[:-1], _ROOM[1:]], axis=1)  # sight leaves by the fourth side
    Section(walls, 4 * _ROOM - 6, Horizon(1.0, _ROOM)).rays([(1, 1), (2, 2)])


def _memory() -> None:
    """Not the views' small kernels. With those too, the main process would catch up."""
    from sightwalk.core.building import Tree
    from sightwalk.core.memory import AssociativeMemory, depth_first
    from sightwalk.core.memory.kernels import WIDTH
    from sightwalk.core.surprise.arrival import looks_along

    memory = AssociativeMemory()
    for block in (memory.imb, memory.amb):
        block.present(np.zeros((1, WIDTH)))
    nodes, metres = np.arange(3, dtype=np.int32), np.arange(3.0)
    depth_first(looks_along(Tree(nodes - 1, nodes, metres, metres, nodes), 1.0).previous)


def _picture() -> None:
    """Last, since it needs the kernels that read a file."""
    import shapely

    from sightwalk.core.building.cell_lookup import cells_at
    from sightwalk.core.sources import open_building
    from sightwalk.core.surprise.tally import Tally, Visit

    building = open_building(shapely.linearrings(_ROOM))
    grid = building.grid(0.25)
    tally = Tally(grid, grid, np.ones(len(grid.points), bool))
    tally.add(Visit(np.arange(2), np.ones((2, 2), order="F")))
    tally.cell_map()
    cells_at(building, grid, 0, *_ROOM.T)


STAGES = {stage.__name__: stage for stage in (_bytecode, _isovists, _memory, _picture)}

if __name__ == "__main__":
    gc.disable()
    for name in sys.argv[1:]:
        STAGES[name]()
