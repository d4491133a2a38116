"""The real buildings whose facts are sure, opened with no settings."""

import pytest

from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import open_building

# Folder, extension, metres a unit, up, floors, and the least share of the largest region.
FACTS = [
    ("savoye_ifc", "ifc", 1, "z", [0.15, 3.45, 6.75], 0.85),
    ("fzk_ifc", "ifc", 1, "z", [0, 2.7], 1),
    ("office_ifc", "ifc", 1, "z", [0, 4.267], 0.9),
    ("barcelona_obj", "obj", 1, "y", [1.8], 1),
    ("sh3d_obj", "obj", 0.01, "y", [0], 1),
    ("su_block_obj", "obj", 1, "y", [0], 1),
    ("willow_dae", "dae", 0.0254, "z", [0], 0.9),
    ("dream_glb", "glb", 1, "y", [0], 0.8),
    ("ics_glb", "glb", 1, "y", [0], 0.8),
    ("hacklab_skp", "skp", 0.0254, "z", [0], 0.9),
    ("dream_skp", "skp", 0.0254, "z", [0.3, 3.5], 1),
    ("floorplan_dxf", "dxf", 0.0254, "z", [0], 0.9),
    ("willow_pgm", "pgm", 0.1, "z", [0], 0.9),
]


@pytest.mark.parametrize(("folder", "extension", "scale", "up", "floors", "joined"), FACTS)
def test_scale_axis_and_floors_are_found(shared, folder, extension, scale, up, floors, joined):
    building = open_building(next((shared / "buildings" / folder).glob(f"*.{extension}")))
    assert (building.metres_per_unit, building.up) == (pytest.approx(scale), up)
    assert building.elevations == pytest.approx(floors, abs=0.15)
    assert building.regions[0] >= joined * sum(building.regions)
    assert (sight_of(building).measures(building.grid(0.25).points)["area"] > 0).all()
    largest = building.surface.nodes.z[building.layout.label == 0]
    assert len(set(building.storey_of(largest))) == len(floors)


def test_the_lawn_and_roof_of_a_house_are_not_mapped(shared):
    house = open_building(next((shared / "buildings" / "fzk_ifc").glob("*.ifc")))
    points = house.grid(0.25).points
    assert (points >= 0).all() and (points < (12, 10, 2.8)).all()
