import gc
import weakref

import numpy as np
import pytest
from isovist_oracle import box, ring
from pytest import approx

from sightwalk.core.building import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import Section, Sight, sight_of
from sightwalk.core.isovist.sight import SectionCache


class Funnel:
    """A building whose square room is as wide as the eye is high."""

    confines = envelope = box(-10, -10, 10, 10)
    settings = ImportSettings()

    def __init__(self):
        self.cuts = []

    def sight_level(self, z):
        return np.round(z) + 2

    def section(self, height):
        self.cuts.append(height)
        return ring(box(-1, -1, 1, 1) * height / 2)


def test_each_point_sees_the_section_at_its_own_height():
    building = Funnel()
    z = np.random.default_rng(0).uniform(0, 9, 500)
    points, widths = np.column_stack([0 * z, 0 * z, z]), np.round(z) + 2
    assert sight_of(building).measures(points)["area"] == approx(widths**2)
    assert sight_of(building).rays(points)[:, 90] == approx(widths / 2)
    assert sight_of(building).isovist(points[7]).polygon.max() == approx(widths[7] / 2)
    assert sorted(building.cuts) == sorted(set(widths))


def test_a_point_outside_is_named_by_its_place_in_the_whole_list():
    with pytest.raises(InputError, match=r"Point 3 \(40, 0, 1\) lies outside"):
        Sight(Funnel()).rays([(0, 0, 5), (0, 0, 3), (40, 0, 1)])


def test_no_points_give_no_rays():
    assert Sight(Funnel()).rays(np.empty((0, 3))).shape == (0, 360)


def test_the_cache_drops_what_was_used_longest_ago():
    building = Funnel()
    size = Section(Funnel().section(2), building.confines).nbytes
    sight = Sight(building, SectionCache(max_bytes=int(2.5 * size)))
    for z in (0, 1, 0, 2, 0, 1):
        sight.isovist((0, 0, z))
    assert building.cuts == [2, 3, 4, 3]


def test_sharing_sections_does_not_keep_a_building_alive():
    building = Funnel()
    sight_of(building).isovist((0, 0, 0))
    alive = weakref.ref(building)
    del building
    gc.collect()
    assert alive() is None
