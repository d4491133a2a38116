"""Seldom-used parts of the SVG, COLLADA and STL specifications."""

import numpy as np
import pytest

from sightwalk.core.formats import read_scene

LINE = '<path d="M10 20H30" {}/>'
BOX = '<rect x="10" y="20" width="20" height="10"/>'


def svg(folder, body):
    (path := folder / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 200">'
        f'<g stroke="black" fill="none">{body}</g></svg>'
    )
    return read_scene(path)


@pytest.mark.parametrize(
    ("body", "bounds"),
    [
        ('<path d="M010 010L090 00.5 100.05 1e001"/>', (10, 0.5, 100.05, 10)),
        ('<polyline points="010,020 030,040"/>', (10, 20, 30, 40)),
        ('<path d="M10 50A0 0 0 0 1 50 50a5 0 0 0110 10"/>', (10, 50, 60, 60)),
        ('<path d="M0 0a-5 5 0 0110 0 5 5 0 00010 0"/>', (0, -5, 20, 5)),
        (LINE.format('transform="rotate(90)" transform-origin="20 20"'), (20, 10, 20, 30)),
        (LINE.format('transform="scale(2)" transform-origin="top"'), (-30, 40, 10, 40)),
        (LINE.format('style="transform: translateX(1in) translateY(10%)"'), (106, 40, 126, 40)),
        (LINE.format('style="transform: scaleX(2) scaleY(3)"'), (20, 60, 60, 60)),
        (LINE.format('style="transform: rotate(.25turn)"'), (-20, 10, -20, 30)),
        (LINE.format('style="transform: skew(45deg)"'), (30, 20, 50, 20)),
        (LINE.format('transform="skewY(45)"'), (10, 30, 30, 50)),
        (LINE.format('transform="scale(9)" style="transform: none"'), (10, 20, 30, 20)),
        (
            '<g style="transform: scale(2); transform-box: fill-box; transform-origin: center">'
            f"{BOX}</g>",
            (0, 15, 40, 35),
        ),
        ('<svg x="5" width="20" height="50"><path d="M0 5H40"/></svg>', (5, 5, 25, 5)),
        ('<svg width="20" height="50" overflow="visible"><path d="M0 5H40"/></svg>', (0, 5, 40, 5)),
        (
            '<symbol id="s"><path d="M0 5H40"/></symbol><use href="#s" width="9" height="9"/>',
            (0, 5, 9, 5),
        ),
    ],
)
def test_svg_lies_where_a_browser_draws_it(tmp_path, body, bounds):
    points = svg(tmp_path, body).parts[0].lines.reshape(-1, 2) * [1, -1]
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx(bounds, abs=0.01)


def test_svg_text_becomes_captions(tmp_path):
    scene = svg(
        tmp_path,
        f'{BOX}<text x="1" y="2" font-size="10" transform="scale(2)">First <tspan>floor</tspan>'
        '<tspan y="9">1:50</tspan></text><text display="none">Gone</text>',
    )
    found = {(c.text, c.x, c.y, round(c.height)) for c in scene.captions}
    assert found == {("First floor", 2, -4, 14), ("1:50", 2, -18, 14)}


def dae(folder, node="", geometry="", name="", encoding="utf-8"):
    """A triangle from the origin to (1, 0, 0) and (0, 1, 2), in metres with z up."""
    (path := folder / "a.dae").write_text(
        f"""<?xml version="1.0" encoding="{encoding}"?><COLLADA>
        <asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="g" name="Door">{geometry}<mesh>
        <source id="s"><float_array>0 0 0 1 0 0 0 1 2</float_array></source>
        <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
        <triangles><input semantic="VERTEX" source="#v"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries><library_visual_scenes><visual_scene>
        <node name="{name}">{node}<instance_geometry url="#g"/></node>
        </visual_scene></library_visual_scenes></COLLADA>""",
        encoding,
    )
    return read_scene(path).parts[0]


CENTIMETRES = '<asset><unit meter="0.01"/></asset>'


@pytest.mark.parametrize("name", ["", "Leaf"])
@pytest.mark.parametrize(
    ("node", "geometry", "corner"),
    [
        (f"{CENTIMETRES}<translate>100 0 0</translate>", "", (1, 0.01, 0.02)),
        ("<translate>100 0 0</translate>", CENTIMETRES, (100, 0.01, 0.02)),
        (CENTIMETRES, '<asset><unit meter="1"/></asset>', (0, 1, 2)),
        ("<asset><up_axis>Y_UP</up_axis></asset>", "", (0, -2, 1)),
        ("<lookat>5 0 0 0 0 0 0 0 1</lookat>", "", (7, 0, 1)),
        ("<skew>45 0 1 0 1 0 0</skew>", "", (1, 1, 2)),
    ],
)
def test_collada_assets_and_transforms_apply_within_a_node(tmp_path, node, geometry, corner, name):
    assert dae(tmp_path, node, geometry, name).triangles[0, 2] == pytest.approx(np.array(corner))


def test_collada_names_come_from_the_node_or_else_the_geometry(tmp_path):
    assert dae(tmp_path).name == "Door"
    assert dae(tmp_path, name="壁", encoding="shift_jis").name == "壁"


@pytest.mark.parametrize("name", ["faceted_house", "vertex and facet", "solid normal"])
def test_an_stl_solid_may_be_named_with_the_formats_own_words(tmp_path, name):
    (path := tmp_path / "a.stl").write_text(
        f"solid {name}\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
        f"endloop\nendfacet\nendsolid {name}\n"
    )
    assert [(part.name, len(part.triangles)) for part in read_scene(path).parts] == [(name, 1)]
