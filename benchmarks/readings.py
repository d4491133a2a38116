"""How often generated drawings and models are read right, on seeds that the tests do not use.

python benchmarks/readings.py [COUNT]
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import made_drawings
import varied_models

FIRST_SEED = 1_000_000


def main(count: int) -> None:
    print("| Files | Right | Right, but doubted | Wrong, and doubted | Wrong, with no doubt |")
    print("|---|---|---|---|---|")
    for name, outcome in (("drawings", made_drawings.outcome), ("models", varied_models.outcome)):
        found = Counter(outcome(FIRST_SEED + seed) for seed in range(count))
        cells = [(True, False), (True, True), (False, True), (False, False)]
        shares = " | ".join(f"{found[cell] / count:.1%}" for cell in cells)
        print(f"| {count} {name} | {shares} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
