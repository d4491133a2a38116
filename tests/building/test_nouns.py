"""The noun of a name decides what a part is."""

import numpy as np
import pytest

from sightwalk.core.building.interpretation.roles import Role, role_of
from sightwalk.core.formats import Part

FACE, LINE = np.eye(3)[None], np.eye(2)[None]
NAMES = {
    Role.DOOR: "Ground Floor Doors, Doors - Floor 2, Stair doors, Doors to roof, Glass door, "
    "Curtain wall door, Doors and windows, Wall doors, Puertas planta baja",
    Role.GLASS: "Roof windows, First floor glazing, Glass partitions, Curtain wall, Stair glass",
    Role.SOLID: "Stair walls, Walls - stair, Toilet partitions, Roof terrace wall, Wall with door, "
    "Walls and doors, Window wall, Glass wool wall, Muros de escalera",
}


@pytest.mark.parametrize("shape", [{"triangles": FACE}, {"lines": LINE}], ids=["model", "drawing"])
@pytest.mark.parametrize("role", NAMES)
def test_the_noun_decides(role, shape):
    found = {name: role_of(Part("", layer=name, **shape)) for name in NAMES[role].split(", ")}
    assert found == dict.fromkeys(found, role)


@pytest.mark.parametrize("name", ["Wall tiles", "A-WALL-PATT", "Door tags", "Ground floor stairs"])
def test_what_only_mentions_a_wall_or_door_is_ignored_in_a_drawing(name):
    assert role_of(Part("", lines=LINE, layer=name)) is Role.IGNORED


@pytest.mark.parametrize("material", ["Glass", "Water", "Glass wool", "Water-resistant board"])
def test_a_class_outranks_a_materials_name_but_not_its_opacity(material):
    assert role_of(Part("", FACE, material=material, kind="IfcWall")) is Role.SOLID
    assert role_of(Part("", FACE, material=material, kind="IfcWall", opacity=0.3)) is Role.GLASS
