import pytest
from pictured_plans import pictured
from PIL import Image, ImageOps

from sightwalk.core.building import ImportSettings
from sightwalk.core.sources import open_building


@pytest.mark.parametrize("seed", range(4))
def test_the_scale_is_guessed_from_the_doors_and_doubted(tmp_path, seed):
    plan = pictured(seed, "solid", "none")
    plan.image.save(path := tmp_path / "plan.png")
    guessed = open_building(path)
    assert guessed.metres_per_unit == pytest.approx(plan.metres_per_pixel, rel=0.12)
    assert [doubt.kind for doubt in guessed.doubts] == ["unit"]
    measured = open_building(path, ImportSettings(scale=plan.metres_per_pixel))
    assert (len(measured.regions), measured.doubts) == (1, ())


VARIANTS = {
    "as it is": (1, lambda image: image),
    "doubled": (2, lambda image: ImageOps.scale(image, 2)),
    "turned": (1, lambda image: image.rotate(3, Image.Resampling.BICUBIC, fillcolor="white")),
    "negative": (1, ImageOps.invert),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_real_house_with_lines_for_doors_connects(shared, tmp_path, name):
    zoom, change = VARIANTS[name]
    with Image.open(shared / "buildings/villa_png/example3.png") as image:
        change(image.convert("RGB")).save(path := tmp_path / "plan.png")
    house = open_building(path)
    assert house.metres_per_unit * zoom == pytest.approx(0.048, rel=0.1)
    assert house.regions[0] > 0.98 * sum(house.regions)
