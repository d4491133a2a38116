"""A format that cannot be read gets its own way out."""

import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("House.0001.RVT", "Revit.*IFC"),
        ("house.pla", "Archicad.*IFC"),
        ("house.graph", "depthmapX.*DXF"),
        ("house.fbx", "Blender.*glTF"),
    ],
)
def test_the_message_names_the_program_and_lists_no_extensions(tmp_path, name, words):
    (tmp_path / name).write_bytes(b"\0")
    with pytest.raises(InputError, match=words) as caught:
        read_scene(tmp_path / name)
    assert ".stl" not in str(caught.value)
