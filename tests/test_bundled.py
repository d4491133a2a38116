"""What the installers do at each start, and to a desktop. `.ci/bundle` checks them whole."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from llvmlite import binding

from sightwalk.app import bundled

V3, V2 = bundled.LEVELS
EVERYTHING = dict.fromkeys([*bundled.LEVELS[V3], "avx512f"], True)


@pytest.mark.parametrize("lacking", bundled.LEVELS[V3])
def test_no_code_is_chosen_that_needs_a_missing_instruction(lacking):
    expected = "generic" if lacking in bundled.LEVELS[V2] else V2
    for asked in None, V3, "znver4":
        assert bundled.level_for(EVERYTHING | {lacking: False}, asked) == expected


def test_the_fastest_level_is_chosen_unless_the_slower_is_asked_for():
    assert [bundled.level_for(EVERYTHING, asked) for asked in (None, "znver4", V2)] == [V3, V3, V2]


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="other instructions")
def test_llvm_knows_every_instruction_by_that_name():
    assert set(bundled.LEVELS[V3]) <= set(binding.get_host_cpu_features())


def test_settings_for_other_pythons_are_dropped(monkeypatch):
    given = {"PYTHONHOME": "gis", "NUMBA_CACHE_DIR": "own", "NUMBA_CPU_FEATURES": "+avx512f"}
    monkeypatch.setattr(os, "environ", given | {"LANG": "fr"})
    monkeypatch.setattr(binding, "get_host_cpu_features", lambda: EVERYTHING | {"fma": False})
    bundled.prepare()
    assert "avx" not in os.environ.pop("NUMBA_CPU_FEATURES")
    assert os.environ == {"LANG": "fr", "NUMBA_CPU_NAME": V2, "PYTHONNOUSERSITE": "1"}


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's menus")
def test_uninstalling_an_earlier_copy_leaves_the_later_ones_menu_entry(tmp_path):
    earlier, later, home = tmp_path / "earlier", tmp_path / 'a "later" $one é', tmp_path / "home"

    def register(program, action):
        program.mkdir(exist_ok=True)
        (program / "sightwalk.svg").touch()
        script = shutil.copy(Path(__file__).parents[1] / ".ci/bundles/register.py", program)
        subprocess.run([sys.executable, script, action], env={"HOME": home, "PATH": ""}, check=True)

    register(earlier, "add")
    register(later, "add")
    register(earlier, "remove")
    entry = (home / ".local/share/applications/sightwalk.desktop").read_text("utf-8")
    line = re.search("Exec=(.*)", entry)[1].replace("\\\\", "\\").replace(r"\$", "$")
    assert Path(shlex.split(line)[1]) == later / "command/sightwalk"
    assert (home / ".local/bin/sightwalk").readlink() == later / "command/sightwalk"
    register(later, "remove")
    assert all(path.is_dir() for path in home.rglob("*"))
