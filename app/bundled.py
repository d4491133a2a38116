"""Where the installers' `sightwalk` starts: `python -I -m sightwalk.app.bundled`.

They carry the kernels compiled for each of `LEVELS`, and never for the machine that built them.
"""

import os
from collections.abc import Mapping

_BASELINE = ("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3")  # NumPy needs as much
_AVX2 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
LEVELS = {"x86-64-v3": _BASELINE + _AVX2, "x86-64-v2": _BASELINE}
"""LLVM's names for families of processors, fastest first, with the instructions that each has."""
_FOREIGN = ("PYTHON", "NUMBA_", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")


def level_for(features: Mapping[str, bool], asked: str | None = None) -> str:
    """The level asked for if the processor can run it, and otherwise the fastest that it can."""
    levels = [name for name, needs in LEVELS.items() if all(map(features.get, needs))]
    return asked if asked in levels else next(iter(levels), "generic")


def prepare() -> None:
    """Call this before numba is imported. Readers and batch workers inherit what it sets."""
    from llvmlite.binding import get_host_cpu_features

    level = level_for(get_host_cpu_features(), os.environ.get("NUMBA_CPU_NAME"))
    for name in list(os.environ):
        if name.startswith(_FOREIGN):  # meant for the user's other programs
            del os.environ[name]
    # Given no features, numba would add this processor's to the level's. An empty variable would
    # not do, since Windows drops it.
    features = ",".join(f"+{name}" for name in LEVELS.get(level, ()))
    os.environ.update(NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES=features, PYTHONNOUSERSITE="1")


if __name__ == "__main__":
    prepare()
    from sightwalk.app.cli import main

    main(prog_name="sightwalk")
