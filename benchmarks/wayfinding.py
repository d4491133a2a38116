"""How well and how fast visitors learn a building.

python benchmarks/wayfinding.py speed BUILDING          2,000 visitors, against plain NumPy
python benchmarks/wayfinding.py learning BUILDING...    against no memory, and stored by surprise
python benchmarks/wayfinding.py invariance BUILDING...  with another seed, and turned by 37°
python benchmarks/wayfinding.py wings                   identical wings, distinct ones and a sign
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from invariance import TURN, square_means, turned
from scipy.stats import spearmanr

from sightwalk.core.building import CellMap
from sightwalk.core.building.floors.links import metres_along
from sightwalk.core.building.rooms import rooms_of
from sightwalk.core.sources import open_building
from sightwalk.core.tasks.tables import wayfind
from sightwalk.core.wayfinding import Wayfinding
from sightwalk.core.work import set_threads

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from made_wings import DISTINCT, IDENTICAL, comb, star
from plain_wayfinder import plain_metres

PLAIN_RUNS = 99
ROUTES = 40


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def detours(result: Wayfinding) -> np.ndarray:
    return result.curve()["detour"]


def speed(path: str) -> None:
    set_threads(1)
    wayfind(star(IDENTICAL), runs=1)  # loads the kernels
    building = open_building(path)
    rooms_of(building)
    result, first = timed(partial(wayfind, building, runs=2000))
    visitors, runs = result.visitors, len(result.metres)
    _, again = timed(partial(Wayfinding, visitors))
    errands = [visitors.errand(goal) for goal in visitors.goals[:PLAIN_RUNS]]
    plain, slow = timed(lambda: [plain_metres(visitors, *each) for each in enumerate(errands)])
    same = np.isclose(plain, result.metres[:PLAIN_RUNS]).all(axis=1).sum()
    print(f"{runs:,} visitors, 6 attempts each, on one core: {again:.2f} s with their scoring")
    print(f"With finding the bays and what is seen in them: {first:.2f} s")
    print(f"Plain NumPy, without scoring, is {slow / PLAIN_RUNS * runs / again:.0f} times as slow")
    print(f"It walks the same in {same} of {PLAIN_RUNS} runs")


def learning(*paths: str) -> None:
    print("| Building | No memory | Attempts 1, 2, 3, 6 | Excess left | Attempts 2 to 6 ", end="")
    print("| By surprise | Exits in sight | Shortest over route |\n|" + "---|" * 8)
    for path in paths:
        building = open_building(path)
        learn = partial(wayfind, building, runs=2000)
        result, blank = learn(), detours(learn(memory="none"))[-1]
        curve, surprised = detours(result), learn(by_surprise=True)
        change = (surprised.metres - result.metres)[:, 1:].mean(axis=1) / result.shortest.mean()
        network, visitors = result.visitors.network, result.visitors
        ends = network.points[np.column_stack([visitors.starts, visitors.goals])[:ROUTES]]
        some = ", ".join(f"{each:.2f}" for each in curve[[0, 1, 2, 5]])
        routes = sum(metres_along(building.route(each))[-1] for each in ends)
        print(
            f"| {building.name} | {blank:.1f} | {some} "
            f"| {(curve[-1] - 1) / (blank - 1):.0%} | {curve[1:].mean():.2f} "
            f"| {change.mean():+.2f} ± {1.96 * change.std() / len(change) ** 0.5:.2f} "
            f"| {network.is_in_sight.mean():.1%} | {result.shortest[:ROUTES].sum() / routes:.2f} |"
        )


def invariance(*paths: str) -> None:
    """Spearman's correlation of each layer with the default's, on the averages of 1 m squares."""

    def squares(cells: CellMap, layer: str, turn: complex) -> dict[Any, float]:
        return square_means(CellMap(cells.grid, {"surprise": cells.layers[layer]}), turn)

    for path in paths:
        building = open_building(path)
        usual = wayfind(building)
        cells = usual.cell_map()
        others = ("seed", wayfind(building, seed=1), 1), ("turned", wayfind(turned(building)), TURN)
        for name, other, turn in others:
            print(building.name, name, detours(usual)[[0, 5]].round(2), end=" to ")
            print(detours(other)[[0, 5]].round(2), end="")
            changed = other.cell_map()
            for layer in cells.layers:
                a, b = squares(cells, layer, 1), squares(changed, layer, turn)
                pairs = np.array([(a[each], b[each]) for each in a.keys() & b.keys()])
                pairs = pairs[np.isfinite(pairs).all(axis=1)]
                print(f", {layer} {spearmanr(pairs).statistic:.2f}", end="")
            print()


def wings() -> None:
    print("| Plan | Turn | Wings | Attempt 1 | Attempts 2 to 6 | With a sign: 1 | 2 to 6 |")
    print("|" + "---|" * 7)
    for plan in (star, comb):
        for turn in (0, 37):
            for name, sizes in (("identical", IDENTICAL), ("distinct", DISTINCT)):
                result = wayfind(building := plan(sizes, turn), runs=2000)
                worst = result.worst(1)
                signed = wayfind(building, runs=2000, signs=[[worst[axis][0] for axis in "xyz"]])
                curves = map(detours, (result, signed))
                cells = " | ".join(f"{each[0]:.2f} | {each[1:].mean():.2f}" for each in curves)
                print(f"| {plan.__name__} | {turn}° | {name} | {cells} |")


if __name__ == "__main__":
    commands = {each.__name__: each for each in (speed, learning, invariance, wings)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
