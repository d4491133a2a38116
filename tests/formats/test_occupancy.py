import math

import numpy as np
import pytest
import shapely
from PIL import Image

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene


def room():
    """8 by 4 m of floor at 5 cm a pixel, from 1 m right of the origin and 2 m above it."""
    grey = np.full((140, 220), 205, np.uint8)
    grey[19:101, 19:180] = 0
    grey[20:100, 20:180] = 254
    return grey


def save(folder, grey, image="map.pgm", **fields):
    Image.fromarray(grey).save(folder / image)
    fields = {"image": image, "resolution": 0.05, "origin": [0, 0, 0]} | fields
    (folder / "site.yaml").write_text("".join(f"{key}: {at}\n" for key, at in fields.items()))
    return folder / "site.yaml"


def floor_of(path):
    scene = read_scene(path)
    return shapely.union_all(shapely.polygons(scene.floor * scene.metres_per_unit))


@pytest.mark.parametrize("image", ["map.pgm", "map.png"])
def test_either_file_opens_the_map_in_its_own_frame(tmp_path, image):
    description = save(tmp_path, room(), image, origin=[10, -5, math.pi / 2])
    for path in (description, tmp_path / image):
        assert floor_of(path).bounds == pytest.approx((4, -4, 8, 4), abs=0.005)


@pytest.mark.parametrize(
    ("grey", "fields"),
    [
        (255 - room(), {"negate": 1}),
        (room(), {"free_thresh": 0.25}),
        (np.select([room() == 254, room() == 0], [0, 100], 255).astype(np.uint8), {"mode": "raw"}),
        (np.dstack([room() | 254, (room() == 254) * np.uint8(255)]), {"mode": "scale"}),
    ],
)
def test_unknown_is_never_free(tmp_path, grey, fields):
    path = save(tmp_path, grey, "map.png", **fields)
    assert floor_of(path).area == pytest.approx(32, rel=0.002)
    walls = shapely.multilinestrings(read_scene(path).parts[0].lines * 0.05)
    assert walls.length == pytest.approx(24, rel=0.002)


def test_rays_and_specks_go_but_a_column_stays(tmp_path):
    grey = room()
    grey[50:52, 180:] = 254
    grey[30, 30], grey[70, 90] = 0, 205
    grey[60:66, 120:126] = 0
    floor = floor_of(save(tmp_path, grey))
    assert floor.bounds == pytest.approx((1, 2, 9, 6), abs=0.005)
    assert len(floor.interiors) == 1


def test_a_wall_of_single_pixels_stays_shut(tmp_path):
    grey = room()
    grey[np.arange(20, 100), np.arange(50, 130)] = 0
    walls = shapely.multilinestrings(read_scene(save(tmp_path, grey)).parts[0].lines)
    assert all(walls.intersects(shapely.LineString([(25, y), (175, y)])) for y in range(42, 119))


def test_an_image_alone_opens_with_a_note(tmp_path):
    save(tmp_path, room()).unlink()
    assert "No YAML" in read_scene(tmp_path / "map.pgm").notes[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.05", "-1", "cannot be used"),
        ("[0, 0, 0]", "here", "cannot be used"),
        ("image", "[", "does not describe"),
        ("map.pgm", "lost.pgm", "needs the image lost.pgm"),
        ("origin", "free_thresh: 0\norigin", "no free floor"),
    ],
)
def test_a_bad_description_is_refused(tmp_path, old, new, cause):
    path = save(tmp_path, room())
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_scene(path)
