import pytest
import shapely

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.formats import read_scene

SHELL = '<path fill-rule="evenodd" d="M0 0H620V420H0Z M10 10V410H610V10Z"/>'
SOLID = SHELL + '<rect x="305" y="10" width="10" height="400"/>'
STROKED = '<path fill="none" stroke="#000" stroke-width="10" d="M5 5H615V415H5Z M310 5V415"/>'
ROOMS = '<rect x="10" y="10" width="295" height="400" {0}/><rect x="315" y="10" width="295" '
ROOMS += 'height="400" {0}/>'
FOOTPRINT = '<rect width="620" height="420"/>' + ROOMS.format('fill="#fed"')
PATCH = '<rect x="304" y="180" width="12" height="45" {}/>'
WHITE = PATCH.format('fill="#fff"')


def building(tmp_path, body, turn=0):
    path = tmp_path / "plan.svg"
    group = f'<g transform="rotate({turn})">{body}</g>'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{group}</svg>')
    return Building(read_scene(path), ImportSettings(scale=0.02))


def role_across(plan, start, end):
    way = shapely.LineString([(start[0], -start[1]), (end[0], -end[1])])
    pairs = zip(plan.reading.parts, plan.reading.roles, strict=True)
    met = [role for part, role in pairs if shapely.multilinestrings(part.lines).intersects(way)]
    return min(met, default=Role.IGNORED)


OPEN = {
    "solid": SOLID + WHITE,
    "stroked": STROKED + WHITE,
    "rooms on a footprint": FOOTPRINT + WHITE,
    "rooms under the walls": ROOMS.format('fill="#fed"') + SOLID + WHITE,
    "flush and grey": SOLID + '<rect x="305" y="180" width="10" height="45" fill="#ddd"/>',
    "outlined": SOLID + PATCH.format('fill="#fff" stroke="#000"'),
    "with a sill": SOLID + WHITE + '<path stroke="#000" d="M310 180V225"/>',
    "a white line": STROKED + '<path stroke="#fff" stroke-width="10" d="M310 180V225"/>',
    "dark paper": '<rect x="-50" y="-50" width="720" height="520" fill="#123"/>'
    + f'<g fill="#fff">{SOLID}</g>'
    + PATCH.format('fill="#123"'),
}
SHUT = {
    "beneath": WHITE + SOLID,
    "see-through": SOLID + PATCH.format('fill="#fff" fill-opacity="0.3"'),
    "see-through colour": SOLID + PATCH.format('fill="rgba(255,255,255,0.3)"'),
    "see-through group": f'{SOLID}<g opacity="0.3">{WHITE}</g>',
    "hidden": SOLID + PATCH.format('fill="#fff" display="none"'),
    "a niche": SOLID + '<rect x="300" y="180" width="10" height="45" fill="#fff"/>',
    "rooms up to the middle": STROKED + '<rect x="5" y="5" width="305" height="410" fill="#fff"/>',
    "painted in again": SOLID + WHITE + PATCH.format(""),
}


@pytest.mark.parametrize("name", OPEN)
def test_paint_over_a_wall_is_an_opening(tmp_path, name):
    plan = building(tmp_path, OPEN[name])
    assert role_across(plan, (250, 200), (370, 200)) >= Role.DOOR
    assert role_across(plan, (250, 170), (370, 170)) == Role.SOLID


@pytest.mark.parametrize("name", SHUT)
def test_a_wall_that_shows_stays_whole(tmp_path, name):
    assert role_across(building(tmp_path, SHUT[name]), (250, 200), (370, 200)) == Role.SOLID


def test_painted_rooms_connect_at_any_angle(tmp_path):
    plan = building(tmp_path, SOLID + WHITE, turn=27)
    assert len(plan.regions) == 1


@pytest.mark.parametrize(
    ("paint", "role"),
    [
        ('fill="#fff"', Role.DOOR),
        ('fill="#5be"', Role.GLASS),
        ('fill="#fff" stroke="#000"', Role.GLASS),
    ],
)
def test_tinted_or_lined_paint_in_an_outer_wall_is_a_window(tmp_path, paint, role):
    plan = building(tmp_path, f'{SOLID}{WHITE}<rect x="90" width="60" height="10" {paint}/>')
    assert role_across(plan, (120, -30), (120, 50)) == role


def test_a_grey_wall_over_a_grid_line_is_no_opening(tmp_path):
    grid = '<path stroke="#000" d="M310 -50V470"/>'
    plan = building(
        tmp_path, f'{SHELL}{grid}<rect x="305" y="90" width="10" height="99" fill="#ccc"/>'
    )
    assert {part.kind for part in plan.scene.parts} == {"fill", ""}
