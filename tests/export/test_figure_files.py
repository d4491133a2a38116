import hashlib
import json
from xml.etree import ElementTree

import made
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from pypdf import PdfReader

from sightwalk.app.cli import main
from sightwalk.core.study.looks import MapStyle, colours_of

TITLE = r"$\nosuch$ <b>&amp; Вилла"


@pytest.fixture
def model(tmp_path):
    return made.write_obj(tmp_path / "rooms.obj", made.two_rooms())


def isovists(model, *flags, into=()):
    outputs = [word for name in into for word in ("-o", str(model.parent / name))]
    return CliRunner().invoke(main, ["isovists", str(model), "--spacing", "0.5", *flags, *outputs])


@pytest.mark.parametrize("width", [85, 170])
def test_every_format_has_the_size_the_title_and_the_record(model, tmp_path, width):
    flags = "--title", TITLE, "--width", str(width), "--dpi", "127", "--seed", "7"
    result = isovists(model, *flags, into=["a.png", "a.svg", "a.pdf", "a.csv"])
    assert (result.exit_code, result.stdout) == (0, "")
    png, pdf = Image.open(tmp_path / "a.png"), PdfReader(tmp_path / "a.pdf")
    svg, points = ElementTree.parse(tmp_path / "a.svg").getroot(), width / 25.4 * 72
    assert png.width == pytest.approx(5 * width, abs=1)
    assert png.info["dpi"][0] == pytest.approx(127, abs=0.1)
    assert float(svg.get("width").removesuffix("pt")) == pytest.approx(points)
    assert float(pdf.pages[0].mediabox.width) == pytest.approx(points)
    assert TITLE in svg.itertext()
    assert "Вилла" in pdf.pages[0].extract_text()
    inside = png.info["Description"], svg.findtext(".//{*}description"), pdf.metadata.subject
    for text in (*inside, (tmp_path / "a.csv.json").read_text()):
        record = json.loads(text)
        digest = hashlib.sha256(model.read_bytes()).hexdigest()
        assert record["input"] == {"name": "rooms.obj", "sha256": digest}
        assert (record["seed"], record["settings"]["mapping"]["spacing"]) == (7, 0.5)
        assert tmp_path.name not in text


def test_an_overlay_lands_on_the_floor(model, tmp_path):
    assert "1:50" in isovists(model, "--overlay", "1:50", "--dpi", "127", into=["o.png"]).stderr
    alpha = np.array(Image.open(tmp_path / "o.png"))[..., 3]
    across, _, _, down, left, top = np.loadtxt(tmp_path / "o.pgw")
    assert (across, down) == (0.01, -0.01)
    rows, columns = np.nonzero(alpha)
    xs, ys = left + across * columns, top + down * rows
    assert [xs.min(), xs.max(), ys.min(), ys.max()] == pytest.approx([0, 8, 0, 4], abs=0.16)


def test_one_refused_output_leaves_every_file_as_it_was(model, tmp_path):
    (tmp_path / "a.csv").write_text("earlier")
    before = set(tmp_path.iterdir())
    result = isovists(model, "--width", "1200", "--dpi", "1200", into=["a.csv", "a.png"])
    assert result.exit_code and "lower resolution" in result.stderr
    assert set(tmp_path.iterdir()) == before
    assert (tmp_path / "a.csv").read_text() == "earlier"


def test_the_colours_of_a_direction_close_the_circle():
    span = MapStyle().span("drift_angle", (20, 300))
    first, half, last = colours_of(MapStyle(), "drift_angle", np.array([1, 180, 359]), span)
    assert np.abs(first.astype(int) - last).max() < 6 < np.abs(first.astype(int) - half).max()
