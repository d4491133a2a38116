"""Installing must work on computers other than this one."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("system", "machine", "is_intel_mac"),
    [
        ("darwin", "x86_64", True),
        ("darwin", "arm64", False),
        ("linux", "x86_64", False),
        ("win32", "AMD64", False),
    ],
)
def test_only_intel_macs_are_held_to_the_last_numba_built_for_them(system, machine, is_intel_mac):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    computer = {"sys_platform": system, "platform_machine": machine}
    needs = [
        need
        for need in map(Requirement, project["dependencies"])
        if need.marker is None or need.marker.evaluate(computer)
    ]
    for name, last_built, following in ("numba", "0.62.1", "0.63"), ("llvmlite", "0.45.1", "0.46"):
        (versions,) = (need.specifier for need in needs if need.name == name)
        assert last_built in versions
        assert (following in versions) != is_intel_mac


# Stands for a system's Python, which refuses pip, and for the one in an environment that it makes.
PYTHON = """#!/bin/sh
case "$0 $*" in
*"-m venv"*) for folder; do :; done; mkdir -p "$folder/bin"; cp "$0" "$folder/bin/python" ;;
*/python3\\ -m\\ pip*) echo "error: externally-managed-environment" >&2; exit 1 ;;
*"-m pip install"*) echo "pip" >> calls; cp ../uv "${0%/*}/uv" ;;
esac
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not use the script")
def test_the_script_needs_neither_uv_nor_the_systems_pip(tmp_path):
    (tools := tmp_path / "tools").mkdir()
    (checkout := tmp_path / "my checkout").mkdir()
    for name in "mkdir", "cp":
        (tools / name).symlink_to(shutil.which(name))
    for path, code in (tools / "python3", PYTHON), (tmp_path / "uv", '#!/bin/sh\necho "$1">>calls'):
        path.write_text(code)
        path.chmod(0o755)
    for _ in range(2):
        command = [shutil.which("bash"), ROOT / ".ci/install"]
        subprocess.run(command, cwd=checkout, env={"PATH": str(tools)}, check=True)
    assert (checkout / "calls").read_text().split() == ["pip", "sync", "sync"]
