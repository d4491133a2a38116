import math

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene

LINE = '<path d="M0 0H10" stroke="black" fill="none"/>'


@pytest.fixture
def svg(tmp_path):
    def read(body, size='viewBox="0 0 100 100"', before=""):
        path = tmp_path / "план 1.svg"
        spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        path.write_text(f"{before}<svg {spaces} {size}>{body}</svg>", "utf-8")
        return read_scene(path)

    return read


def lines(scene):
    return np.concatenate([part.lines for part in scene.parts if not part.hidden])


@pytest.mark.parametrize(
    ("shape", "length"),
    [
        ('<rect width="50%" height="10"/>', 120),
        ('<rect width="20" height="10" rx="2"/>', 44 + 4 * math.pi),
        ('<circle r="5"/>', 10 * math.pi),
        ('<ellipse rx="2" ry="1"/>', 9.68845),
        ('<polygon points="0,0 3,0 3,4"/>', 12),
        ('<polyline points="0,0 3,0 3,4" fill="none" stroke="red"/>', 7),
        ('<line x2="1in" stroke="red"/>', 96),
        ('<path d="M0 0a5 5 0 0110 0" stroke="red"/>', 5 * math.pi),
        ('<path d="M0 0Q.5 0 1 1" stroke="red"/>', 1.47894),
        ('<path d="M0 0h3v4zm10 0h3v4"/>', 24),
    ],
)
def test_shapes_have_their_lengths(svg, shape, length):
    found = np.linalg.norm(np.diff(lines(svg(shape)), axis=1), axis=2).sum()
    assert found == pytest.approx(length, rel=5e-4)


def test_transforms_nest_and_y_is_up(svg):
    scene = svg(f'<g transform="translate(5 1)"><g transform="rotate(90) scale(2)">{LINE}</g></g>')
    np.testing.assert_allclose(lines(scene), [[[5, -1], [5, -21]]])


def test_symbols_are_drawn_only_where_they_are_used(svg):
    scene = svg(
        f'<symbol id="Door" viewBox="0 0 10 10">{LINE}</symbol><defs>{LINE}</defs>'
        '<use xlink:href="#Door" x="3" y="4" width="20" height="40"/>'
    )
    assert scene.parts[0].name == "Door"
    np.testing.assert_allclose(lines(scene), [[[3, -14], [23, -14]]])


def test_layers_styles_and_undeclared_prefixes(svg):
    scene = svg(
        "<style>.a{stroke:#f00;stroke-width:2;fill:none} #off{display:none}</style>"
        '<g inkscape:groupmode="layer" inkscape:label="Walls"><g id="g12">'
        '<path class="a" stroke="blue" d="M0 0H1"/>'
        '<path class="a" style="stroke-dasharray:2 1" d="M0 0H1"/></g></g>'
        '<g id="off"><rect width="1" height="1"/></g>'
    )
    assert [(p.layer, p.kind, p.material, p.hidden) for p in scene.parts] == [
        ("Walls", "", "stroke #ff0000 2", False),
        ("Walls", "dashed", "stroke #ff0000 2", False),
        ("off", "fill", "fill #000000", True),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "shift_jis"])
def test_any_number_of_undeclared_prefixes_loses_nothing(tmp_path, encoding):
    head = f'<?xml version="1.0" encoding="{encoding}"?>' * (encoding == "shift_jis")
    text = f'{head}<svg>{"<a:b/>" * 300}<g id="壁">{LINE}</g></svg>'
    (tmp_path / "a.svg").write_text(text, encoding)
    assert [part.layer for part in read_scene(tmp_path / "a.svg").parts] == ["壁"]


def test_clip_paths_cut_lines(svg):
    clip = '<clipPath id="c"><rect x="2" y="-1" width="3" height="2"/></clipPath>'
    far = f'<g transform="translate(0 9)">{LINE}</g>'
    scene = svg(f'{clip}<g clip-path="url(#c)" transform="scale(2)">{LINE}{far}</g>')
    np.testing.assert_allclose(lines(scene), [[[4, 0], [10, 0]]])


@pytest.mark.parametrize(
    ("text", "metres"),
    [("", None), ("1:200", 0.02), ("Scale 1 : 20", 0.002), ("Ramp 1:12", None), ("11:50", None)],
)
def test_paper_is_a_scale_only_with_a_stated_ratio(svg, text, metres):
    scene = svg(f"{LINE}<text>{text}</text>", 'width="297mm" height="21cm" viewBox="0 0 2970 2100"')
    assert scene.paper_metres_per_unit == pytest.approx(1e-4)
    assert scene.metres_per_unit == pytest.approx(metres)


def test_entities_are_read_from_the_file_alone(svg, tmp_path):
    assert len(lines(svg("&a;", before=f"<!DOCTYPE svg [<!ENTITY a '{LINE}'>]>"))) == 1
    (tmp_path / "other.xml").write_text(LINE)
    outside = f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{(tmp_path / "other.xml").as_uri()}">]>'
    with pytest.raises(InputError):
        svg("&a;", before=outside)


def test_endless_and_huge_copies_are_refused(svg):
    with pytest.raises(InputError, match="copy of itself"):
        svg(f'<g id="a">{LINE}<use href="#a"/></g>')
    levels = "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 10 + "</g>" for n in range(9))
    with pytest.raises(InputError, match="limit"):
        svg(f'<g id="a0">{LINE}</g>{levels}')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("<html/>", "not an SVG"),
        (f"<svg>{LINE}<g>", "cut short"),
        ("<svg>" + "<a:b/>" * 300 + f"{LINE}<g>", "cut short"),
        ("<svg><image/></svg>", "PNG"),
        ('<svg><path d="M0 0L1"/></svg>', "line 1 is damaged"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path, text, cause):
    (tmp_path / "a.svg").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_scene(tmp_path / "a.svg")
