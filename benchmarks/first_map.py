"""The first map after an install, and the next, by the clock.

    python benchmarks/first_map.py [MODEL]

Both are the whole `map` command, with a picture. The first starts with no compiled code.
"""

import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    model = sys.argv[1] if sys.argv[1:] else "sample:savoye"
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "sightwalk.app", "map", model, "-o", f"{folder}/map.png"]
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}
        for name in ("First", "Next"):
            start = time.perf_counter()
            subprocess.run(command, env=environment, check=True, capture_output=True)
            print(f"{name} map: {time.perf_counter() - start:.1f} s")
