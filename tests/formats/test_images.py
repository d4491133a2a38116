import numpy as np
import pytest
import shapely
from pictured_plans import FLAWS, pictured, shares_right
from PIL import Image, ImageDraw, ImageOps

from sightwalk.core.errors import InputError
from sightwalk.core.formats import pictures, read_scene


def house(paper="white", ink="black", wall=None, fills=False, mode="RGB", zoom=1):
    """Three rooms, with a window at the top, a door with a swing, a table and a label."""
    image = Image.new(mode, (800 * zoom, 600 * zoom), paper)
    draw = ImageDraw.Draw(image)

    def box(left, top, right, bottom):
        return left * zoom, top * zoom, right * zoom - 1, bottom * zoom - 1

    if fills:
        draw.rectangle(box(50, 50, 400, 550), "#f4b080")
        draw.rectangle(box(400, 50, 750, 300), "#70a8e0")
    outer = [(50, 50, 150, 62), (270, 50, 750, 62), (50, 538, 750, 550), (50, 50, 62, 550)]
    inner = [(400, 50, 408, 150), (400, 210, 408, 400), (400, 460, 408, 550), (400, 300, 750, 308)]
    for each in [*outer, (738, 50, 750, 550), *inner, (62, 420, 300, 428)]:
        draw.rectangle(box(*each), wall or ink)
    draw.rectangle(box(149, 50, 271, 62), outline=ink, width=zoom)
    draw.arc(box(348, 90, 468, 211), 0, 90, ink, zoom)
    draw.rectangle(box(408, 150, 468, 151), ink)
    draw.rectangle(box(120, 250, 240, 320), outline=ink, width=zoom)
    draw.text((520 * zoom, 400 * zoom), "Kitchen 12", ink, font_size=22 * zoom)
    return image


def read(image, path, **options):
    image.save(path, **options)
    return {part.name: part for part in read_scene(path).parts}


def crosses(part, start, end):
    return shapely.multilinestrings(part.lines).intersects(shapely.LineString([start, end]))


def scan():
    light = np.linspace(0.55, 0.9, 800) * np.asarray(house(ink="#303030", mode="L"))
    noise = np.random.default_rng(0).normal(0, 5, light.shape)
    return Image.fromarray((light + noise).clip(0, 255).astype(np.uint8))


STYLES = {
    "plain.png": house,
    "noisy.JPG": house,
    "scan.jpg": scan,
    "blueprint.png": lambda: house("#103880", "white"),
    "filled.png": lambda: house(fills=True),
    "grey walls.png": lambda: house(wall="#909090"),
    "palette.png": lambda: house().quantize(8),
    "clear.png": lambda: house((0, 0, 0, 0), mode="RGBA"),
    "white on clear.png": lambda: house((0, 0, 0, 0), "white", mode="RGBA"),
    "16 bits.png": lambda: Image.fromarray(np.asarray(house(mode="L"), np.uint16) * 200 + 3000),
    "smoothed план.png": lambda: house(zoom=3).reduce(3),
}


@pytest.mark.parametrize("name", STYLES)
def test_every_style_gives_the_same_walls(tmp_path, name):
    parts = read(STYLES[name](), tmp_path / name)
    walls = parts["walls"]
    corners = walls.lines.reshape(-1, 2)
    assert [*corners.min(0), *corners.max(0)] == pytest.approx([50, 50, 750, 550], abs=1)
    assert len(walls.lines) < 70
    assert crosses(walls, (100, 160), (100, 200))
    assert not crosses(walls, (100, 310), (390, 310)), "the table"
    assert not crosses(walls, (380, 420), (600, 420)), "the swing"
    assert not crosses(walls, (500, 187), (700, 187)), "the label"
    assert crosses(parts["windows"], (200, 500), (200, 590))
    assert not crosses(parts["windows"], (380, 420), (600, 420))
    assert parts["thin lines"].hidden
    assert parts["text"].kind == "text"


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    parts = read(house().rotate(90, expand=True), tmp_path / "a.jpg", exif=exif)
    assert crosses(parts["windows"], (200, 500), (200, 590))


@pytest.mark.parametrize("degrees", [0, 3, 20, 45])
def test_slanting_walls_keep_their_length(tmp_path, degrees):
    image = Image.new("L", (600, 600))
    ImageDraw.Draw(image).rectangle((150, 150, 449, 449), outline=255, width=10)
    image = ImageOps.invert(image.rotate(degrees, Image.Resampling.BILINEAR))
    lines = read(image, tmp_path / "a.png")["walls"].lines
    assert len(lines) <= 10
    assert shapely.multilinestrings(lines).length == pytest.approx(4 * 300 + 4 * 280, rel=0.002)


@pytest.mark.parametrize("outer", [1, 10])
def test_hollow_walls_block(tmp_path, outer):
    image = Image.new("L", (600, 400), 255)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 599, 399), outline=0, width=outer)
    draw.rectangle((300, 0, 308, 300), outline=0)
    walls = read(image, tmp_path / "a.png")["walls"]
    assert crosses(walls, (250, 200), (304, 200))
    assert not crosses(walls, (250, 50), (350, 50))


def test_bad_files_are_refused_with_their_cause(tmp_path, monkeypatch):
    path = tmp_path / "a.png"
    with pytest.raises(InputError, match="Cannot read"):
        read_scene(path)
    with pytest.raises(InputError, match="no walls"):
        read(Image.new("L", (50, 50), 255), path)
    with pytest.raises(InputError, match="not look like a plan"):
        read(Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8)), path)
    house().save(path)
    whole = path.read_bytes()
    for content in (b"", b"hello", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="cut short"):
            read_scene(path)
    monkeypatch.setattr(pictures, "MAX_PIXELS", 1000)
    with pytest.raises(InputError, match="million pixels"):
        read(house(), path)


def test_a_row_of_piers_is_not_text(tmp_path):
    image = house()
    for left in range(480, 680, 28):
        ImageDraw.Draw(image).rectangle((left, 250, left + 22, 261), "black")
    assert crosses(read(image, tmp_path / "a.png")["walls"], (545, 320), (545, 370))


@pytest.mark.parametrize("lines", [(403,), (400, 407)])
def test_a_line_across_an_inner_opening_is_a_door(tmp_path, lines):
    image = house()
    for x in lines:
        ImageDraw.Draw(image).line((x, 400, x, 460), "black")
    parts = read(image, tmp_path / "a.png")
    way = (380, 165), (430, 165)
    assert crosses(parts["doors"], *way)
    assert not crosses(parts["walls"], *way)
    assert not crosses(parts["windows"], *way)


def test_a_window_onto_a_yard_is_no_door(tmp_path):
    image = Image.new("L", (800, 600), 255)
    draw = ImageDraw.Draw(image)
    for box in (50, 50, 750, 550), (250, 200, 550, 400):
        draw.rectangle(box, outline=0, width=12)
    for window in (150, 50, 270, 61), (340, 200, 460, 211):
        draw.rectangle(window, 255, 0)
    draw.rectangle((380, 389, 425, 400), 255)
    draw.line((380, 395, 425, 395), 0)
    draw.rectangle((50, 296, 250, 303), 0)
    parts = read(image, tmp_path / "a.png")
    assert crosses(parts["windows"], (400, 380), (400, 420))
    assert crosses(parts["doors"], (400, 180), (400, 220))


def test_random_houses_are_read_right(tmp_path):
    shares = []
    for seed in range(15):
        plan = pictured(seed, ("solid", "grey", "thin inside")[seed % 3], FLAWS[seed % 5])
        plan.image.save(path := tmp_path / "a.png", compress_level=1)
        shares.append(list(shares_right(plan, read_scene(path)).values()))
    assert np.mean(shares, axis=0).min() > 0.95


def test_hollow_walls_are_told_from_doors_and_furniture_in_the_same_pen(tmp_path):
    plan = pictured(2, "hollow", "none")
    plan.image.save(path := tmp_path / "a.png")
    assert set(shares_right(plan, read_scene(path)).values()) == {1}
