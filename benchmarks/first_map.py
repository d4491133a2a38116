"""The first map after installing a wheel, and the next, by the clock.

    python benchmarks/first_map.py [MODEL]

Both are the whole `map` command, with a picture. It needs uv, which installs no bytecode, so the
first also pays for that.
"""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    model = sys.argv[1] if sys.argv[1:] else "sample:savoye"
    usual = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "NUMBA_"))}
    run = partial(subprocess.run, env=usual, check=True, capture_output=True)
    with TemporaryDirectory() as folder:
        home = Path(folder, "environment")
        run(["uv", "build", "--out-dir", folder, Path(__file__).parents[1]])
        run(["uv", "venv", "--python", sys.executable, home])
        run(["uv", "pip", "install", "--python", home, *Path(folder).glob("*.whl")])
        command = home / ("Scripts" if os.name == "nt" else "bin") / "sightwalk"
        for name in ("First", "Next"):
            start = time.perf_counter()
            run([command, "map", model, "-o", Path(folder, "map.png")])
            print(f"{name} map: {time.perf_counter() - start:.1f} s")
