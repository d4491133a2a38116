"""PDF plans. Pages are written in millimetres, so that the answers can be read off."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter

from sightwalk.core.errors import InputError
from sightwalk.core.formats import pdf, read_scene

POINTS = 72 / 25.4
RESOURCES = """/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>
/Properties << /walls 3 0 R /old 4 0 R >> /XObject << /Stamp 5 0 R >> /Pattern << /Tiles 6 0 R >>"""


def stream(text, entries=""):
    return f"<< {entries} /Length {len(text)} >>\nstream\n{text}\nendstream"


def write(folder, *pages, entries=""):
    """Pages of 200 by 100 mm."""
    kids = " ".join(f"{7 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R "
        "/OCProperties << /OCGs [3 0 R 4 0 R] /D << /OFF [4 0 R] >> >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Type /OCG /Name <FEFF{'Стены'.encode('utf-16-be').hex()}> >>",
        "<< /Type /OCG /Name (Old) >>",
        stream("0 0 m 9 0 l S", "/Subtype /Form /BBox [0 -1 5 1] /Matrix [2 0 0 2 1 0]"),
        stream(
            "0 0 m 2 2 l S",
            "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 2 2] /XStep 2 /YStep 2 "
            "/Resources << >>",
        ),
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {200 * POINTS} {100 * POINTS}] {entries} "
            f"/Resources << {RESOURCES} >> /Contents {len(objects) + 2} 0 R >>",
            stream(f"{POINTS} 0 0 {POINTS} 0 0 cm {page}"),
        ]
    text, table = "%PDF-1.5\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    text += (
        f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}"
    )
    (path := folder / "plan.pdf").write_bytes(f"{text}\n%%EOF\n".encode())
    return path


def lines(scene):
    return np.concatenate([part.lines for part in scene.parts])


def length(segments):
    return np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).sum()


def test_pages_lie_side_by_side_with_their_text(tmp_path):
    title = "BT /F 5 Tf 20 80 Td (First floor) Tj ET"
    scene = read_scene(write(tmp_path, "10 20 m 50 20 l S", f"10 30 m 50 30 l S {title}"))
    first, second = scene.pages
    assert first == pytest.approx((0, 0, 200, 100), abs=1e-3)
    assert second[0] > first[2]
    expected = [[[10, 20], [50, 20]], [[second[0] + 10, 30], [second[0] + 50, 30]]]
    assert lines(scene) == pytest.approx(np.array(expected), abs=1e-3)
    assert (len(scene.parts), scene.paper_metres_per_unit) == (1, 0.001)
    (caption,) = scene.captions
    assert (caption.text, round(caption.height, 1)) == ("First floor", 3.5)
    assert 20 < caption.x - second[0] < 45
    assert 80 < caption.y < 85


@pytest.mark.parametrize(
    ("entries", "start"),
    [
        ("/Rotate 90", (20, 190)),
        ("/Rotate 180", (190, 80)),
        ("/Rotate 270", (80, 10)),
        (f"/CropBox [{5 * POINTS} {8 * POINTS} 400 200]", (5, 12)),
    ],
)
def test_a_page_is_read_as_a_viewer_shows_it(tmp_path, entries, start):
    scene = pdf.parse(write(tmp_path, "10 20 m 50 20 l S", entries=entries))
    assert lines(scene)[0, 0] == pytest.approx(start, abs=1e-3)


@pytest.mark.parametrize(
    ("page", "expected", "kind"),
    [
        ("10 10 30 20 re S", 100, ""),
        ("10 10 m 40 10 l 40 50 l s", 120, ""),
        ("10 10 m 40 10 l 40 50 l f", 120, "fill"),
        ("20 10 m 20 15.523 15.523 20 10 20 c S", 5 * np.pi, ""),
        ("[2 1] 0 d 10 10 m 40 10 l S", 30, "dashed"),
        ("/Pattern cs /Tiles scn 10 10 30 20 re f", 100, "hatch"),
        ("150 10 m 900 10 l S", 50, ""),
        ("q 0 0 20 99 re W n 10 10 m 40 10 l S Q q 0 0 30 99 re W n 10 20 m 40 20 l S Q", 30, ""),
        ("10 10 m 40 10 l 40 50 l W n 0 0 200 100 re f", 120, "fill"),
        ("3 0 0 3 10 10 cm /Stamp Do", 30, ""),
    ],
)
def test_paths_keep_their_shape_and_kind_within_clips_and_forms(tmp_path, page, expected, kind):
    (part,) = pdf.parse(write(tmp_path, page)).parts
    assert (length(part.lines), part.kind) == (pytest.approx(expected, rel=1e-3), kind)


def test_pens_and_layers_name_the_parts(tmp_path):
    page = (
        "/OC /walls BDC 1 0 0 RG 0.5 w 10 10 m 40 10 l S EMC "
        "/OC /old BDC 10 20 m 40 20 l S BT /F 5 Tf 20 80 Td (Gone) Tj ET EMC"
    )
    scene = pdf.parse(write(tmp_path, page))
    assert [(part.layer, part.material, part.hidden) for part in scene.parts] == [
        ("Стены", "stroke #ff0000 0.5", False),
        ("Old", "stroke #ff0000 0.5", True),
    ]
    assert not scene.captions


def test_text_written_in_pieces_is_one_caption_a_line(tmp_path):
    page = "BT /F 5 Tf 20 80 Td (Scale ) Tj (1) Tj (:) Tj (50) Tj 0 -5 Td (Hall) Tj ET 0 0 9 9 re S"
    assert [c.text for c in pdf.parse(write(tmp_path, page)).captions] == ["Scale 1:50", "Hall"]


def test_pages_are_brought_to_one_scale_by_their_bar_or_ratio(tmp_path):
    bar = "BT /F 4 Tf 20 80 Td [(0) -4444 (2) -4444 (4)] TJ 46 0 Td (m) Tj ET"  # 20 mm apart
    ratio = "BT /F 4 Tf 20 80 Td (Scale 1:50) Tj ET"
    scene = pdf.parse(write(tmp_path, f"9 9 m 59 9 l S {bar}", f"9 9 m 109 9 l S {ratio}"))
    metres = [length(line[None]) * scene.metres_per_unit for line in lines(scene)]
    assert metres == pytest.approx([5, 5], rel=1e-3)


def test_only_later_paint_opens_a_wall(tmp_path):
    wall, white = "0 g 10 50 100 2 re f", "1 g 50 49 9 4 re f"
    for page, expected in (f"{wall} {white}", 2 * 91 + 8), (f"{white} {wall}", 204):
        parts = pdf.parse(write(tmp_path, page)).parts
        (black,) = (part for part in parts if part.material == "fill #000000")
        assert length(black.lines) == pytest.approx(expected, abs=0.5)


def test_a_scanned_page_is_traced_at_its_size_on_paper(tmp_path):
    picture = Image.new("L", (1000, 700), 255)
    ImageDraw.Draw(picture).rectangle((100, 100, 899, 499), outline=0, width=12)
    picture.save(tmp_path / "scan.pdf", resolution=254)
    scene = pdf.parse(tmp_path / "scan.pdf")
    corners = lines(scene).reshape(-1, 2)
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([10, 20, 90, 60], abs=0.3)
    assert "scan on page 1" in scene.notes[0]


def test_a_real_plans_bar_gives_the_size_printed_in_its_basement(shared):
    scene = pdf.parse(shared / "buildings/asheville_pdf/floorplan.pdf")
    walls = np.concatenate([p.lines for p in scene.parts if p.material == "fill #000000"])
    left, _, right, _ = scene.pages[3]
    walls = walls[(walls[:, 0, 0] > left) & (walls[:, 0, 0] < right)]
    depths = np.abs(walls[:, 1, 1] - walls[:, 0, 1]) * scene.metres_per_unit
    assert np.isclose(depths, (35 * 12 + 1) * 0.0254, rtol=0.005).sum() >= 2


def test_bad_files_say_what_is_wrong(tmp_path):
    whole = write(tmp_path, "10 20 m 50 20 l S")
    locked = PdfWriter(clone_from=whole)
    locked.encrypt("secret", algorithm="RC4-128")
    locked.write(tmp_path / "locked.pdf")
    for data, words in (
        ((tmp_path / "locked.pdf").read_bytes(), "password"),
        (whole.read_bytes()[:150], "cut short"),
        (b"", "empty"),
        (b"<html>", "not a PDF"),
        (write(tmp_path, "BT /F 5 Tf (Words) Tj ET").read_bytes(), "no plan"),
        (write(tmp_path, *[""] * 51).read_bytes(), "51 pages"),
    ):
        whole.write_bytes(data)
        with pytest.raises(InputError, match=words):
            pdf.parse(whole)
