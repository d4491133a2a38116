import copy
import errno
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import study_maker
from hypothesis import given, settings
from hypothesis import strategies as st
from study_maker import members, write_members

from sightwalk.core.errors import InputError
from sightwalk.core.formats import Part
from sightwalk.core.study import open_study, save_study

ROOMS, MAZE = (Path(__file__).parent / f"format1-{name}.sightwalk" for name in ("rooms", "maze"))
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
JSON = LEAVES | st.lists(LEAVES, max_size=4) | st.dictionaries(st.text(), LEAVES, max_size=1)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "fuzz.sightwalk"


def places(value):
    """Each (container, key) of a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=150)
@given(st.sampled_from([ROOMS, MAZE]), st.integers(-200, 5000), st.integers(0, 9), st.binary())
def test_damaged_bytes_are_refused_or_harmless(scratch, file, at, cut, junk):
    data = file.read_bytes()
    at %= len(data)
    scratch.write_bytes(data[:at] + junk[:cut] + data[at + cut :])
    with suppress(InputError):
        assert open_study(scratch).study.groups == open_study(file).study.groups


@settings(max_examples=250)
@given(st.sampled_from([ROOMS, MAZE]), st.integers(0, 10_000), JSON, st.booleans())
def test_any_structure_is_refused_or_can_be_saved_again(scratch, file, at, value, remove):
    document, arrays = members(file)
    everywhere = list(places(document))
    container, key = everywhere[at % len(everywhere)]
    container[key] = value
    if remove:
        del container[key]
    try:
        opened = open_study(write_members(scratch, document, arrays))
    except InputError as error:
        assert "fuzz.sightwalk" in str(error)
    else:
        save_study(scratch, opened)


@pytest.mark.parametrize(
    "change",
    [
        lambda document: document.update(format=2, scene="unheard of"),
        lambda document: document["groups"].update(daylight={}),
        lambda document: document["groups"]["pins"].update(colours=[]),
        lambda document: document["walks"][1].update(speed=2),
        lambda document: document["maps"][0].update(analysis="daylight"),
    ],
)
def test_a_newer_study_says_so(scratch, change):
    document, arrays = members(ROOMS)
    change(document)
    with pytest.raises(InputError, match=r"newer Sightwalk.*Update"):
        open_study(write_members(scratch, document, arrays))


@pytest.mark.parametrize(
    "span", [{"shape": [10**9, 3, 3]}, {"shape": [-1, 3, 3]}, {"type": "|O"}, {"offset": -8}]
)
def test_an_absurd_array_is_refused(scratch, span):
    document, arrays = members(ROOMS)
    document["scene"]["parts"][0]["triangles"].update(span)
    with pytest.raises(InputError, match="damaged"):
        open_study(write_members(scratch, document, arrays))


def test_bombs_are_refused(scratch):
    document, arrays = members(ROOMS)
    with pytest.raises(InputError, match="unpacks to far more"):
        open_study(write_members(scratch, document, bytes(40_000_000)))
    document["scene"]["parts"] = copy.deepcopy(document["scene"]["parts"]) * 100
    with pytest.raises(InputError, match="larger than the file"):
        open_study(write_members(scratch, document, arrays))
    with zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("study.json", "[" * 100_000)
        archive.writestr("arrays.bin", "")
    with pytest.raises(InputError, match="damaged"):
        open_study(scratch)


def test_a_very_repetitive_model_is_no_bomb(scratch):
    study = study_maker.rooms_study()
    filler = Part("filler", np.zeros((400_000, 3, 3)), hidden=True)
    scene = replace(study.scene, parts=(*study.scene.parts, filler))
    save_study(scratch, replace(study, scene=scene))
    assert len(open_study(scratch).study.scene.parts[-1].triangles) == 400_000


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = Path(shutil.copy(MAZE, tmp_path))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_study(path, study_maker.rooms_study())
    assert path.read_bytes() == MAZE.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_killing_a_save_leaves_the_earlier_file(tmp_path):
    path = Path(shutil.copy(ROOMS, tmp_path))
    script = """if True:
        import os, sys
        from sightwalk.core.study import open_study, save_study

        def stall(descriptor):
            os.ftruncate(descriptor, 100)
            print("half written", flush=True)
            sys.stdin.read()

        os.fsync = stall
        save_study(sys.argv[1], open_study(sys.argv[2]))
    """
    command = [sys.executable, "-c", script, path, MAZE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saver:
        assert saver.stdout.readline().strip() == b"half written"
        saver.kill()
    assert path.read_bytes() == ROOMS.read_bytes()
