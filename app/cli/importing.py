"""The flags that say how a file becomes a building, and the report of what was read."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import click

from sightwalk.app.cli.options import Command, at_most_one, settings_options
from sightwalk.app.cli.studies import named_study, with_import
from sightwalk.core.building import Building, ImportSettings, unit_name
from sightwalk.core.building.adjusting import (
    parse_length,
    parse_numbers,
    scale_between,
    sealed_regions,
)
from sightwalk.core.building.groups import TITLES, groups_by
from sightwalk.core.building.roles import ROLE_NAMES
from sightwalk.core.errors import InputError

_MOST_ROWS = 40


def _numbers(text: str, *counts: int) -> tuple[float, ...]:
    numbers = parse_numbers(text)
    if len(numbers) not in counts:
        raise InputError(f'"{text}" needs {" or ".join(map(str, counts))} numbers.')
    return numbers


def _rule(text: str) -> tuple[str, str]:
    pattern, _, role = text.rpartition("=")
    if not pattern or role.strip().lower() not in ROLE_NAMES:
        raise InputError(f'"{text}" needs a pattern, "=" and one of {", ".join(ROLE_NAMES)}.')
    if pattern.lower().startswith("class:"):
        pattern = "kind:" + pattern.partition(":")[2]
    return pattern, role.strip().lower()


def _measured_scale(text: str) -> float:
    points, _, length = text.partition("=")
    ends = _numbers(points, 4)
    return scale_between(ends[:2], ends[2:], parse_length(length))


def _place(text: str) -> tuple[float, ...]:
    return (*_numbers(text, 2, 3), 0.0)[:3]


def _flag(
    *names: str, parse: Callable[[str], Any], metavar: str, help: str, multiple: bool = False
) -> Callable[[Command], Command]:
    def convert(text: str) -> Any:
        try:
            return parse(text)
        except InputError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(*names, type=convert, metavar=metavar, help=help, multiple=multiple)


_FLAGS = (
    _flag(
        "--measure",
        parse=_measured_scale,
        metavar="X,Y,X,Y=LENGTH",
        help="Set the scale from two points, in the file's units, and their true distance.",
    ),
    _flag(
        "--role",
        "roles",
        parse=_rule,
        metavar="PATTERN=ROLE",
        multiple=True,
        help='Make parts solid, glass, door or ignored, as in "layer:A-FURN=solid" or '
        '"*tree*=ignored". May repeat; the last that fits wins.',
    ),
    _flag(
        "--floors",
        parse=parse_numbers,
        metavar="Z,Z,...",
        help="The storeys' elevations. Found from the model when not given. [m]",
    ),
    _flag(
        "--crop",
        parse=lambda text: _numbers(text, 4),
        metavar="X0,Y0,X1,Y1",
        help="Keep only this box of the plan: left, bottom, right, top. [m]",
    ),
    *(
        _flag(flag, parse=_place, metavar="X,Y[,Z]", multiple=True, help=f"{does} May repeat. [m]")
        for flag, does in (
            ("--include", "Map the floor at this place too."),
            ("--exclude", "Leave out the region at this place."),
        )
    ),
)


def import_options(command: Command) -> Command:
    """Every import setting as a flag. The command gets them in `study`."""

    @wraps(command)
    def with_settings(importing: ImportSettings, measure: float | None, **flags: Any) -> None:
        at_most_one(scale=click.get_current_context().params["scale"], measure=measure)
        given = {
            name: flags.pop(name) for name in ("roles", "floors", "crop", "include", "exclude")
        }
        chosen = {name: value for name, value in {**given, "scale": measure}.items() if value}
        for name in chosen.keys() & {"roles", "include", "exclude"}:
            chosen[name] = getattr(importing, name) + chosen[name]
        command(**flags, study=with_import(named_study(), replace(importing, **chosen)))

    for flag in reversed(_FLAGS):
        flag(with_settings)
    return settings_options("importing", ImportSettings)(with_settings)


def facts_of(building: Building) -> dict[str, Any]:
    return {
        "name": building.name,
        "metres_per_unit": building.metres_per_unit,
        "up": building.up,
        "storeys": [
            {"elevation": each.elevation, "walkable_area": round(each.walkable_area, 2)}
            for each in building.storeys
        ],
        "regions": [round(area, 2) for area in building.regions],
        "unreachable": [
            {"region": region, "area": round(building.regions[region], 2), "at": place}
            for region, place in sealed_regions(building)
        ],
        "roles": {
            title.lower(): {group.text: group.roles for group in groups_by(building.reading, field)}
            for field, title in TITLES.items()
        },
        "notes": building.notes,
    }


def report_of(building: Building) -> str:
    facts = facts_of(building)
    width, depth = building.bounds[1] - building.bounds[0]
    lines = [
        building.name,
        f"Unit:      {unit_name(building.metres_per_unit)}",
        f"Up axis:   {building.up}",
        f"Plan:      {width:,.1f} × {depth:,.1f} m",
        *(
            f"Storey {index}:  at {each.elevation:.2f} m, {each.walkable_area:,.0f} m² walkable"
            for index, each in enumerate(building.storeys)
        ),
        f"Regions:   {', '.join(f'{area:,.0f}' for area in building.regions)} m²",
        *building.notes,
    ]
    if sealed := facts["unreachable"]:
        rows = ["{:,.0f} m² at {:.2f},{:.2f},{:.2f}".format(e["area"], *e["at"]) for e in sealed]
        lines += _section("Cannot be reached from the largest region", rows)
    labelled = [label for label, groups in facts["roles"].items() if any(groups)]
    for label in [each for each in labelled if each != "name"] or labelled:
        rows = [
            f"{text or '(none)':<32}  " + ", ".join(f"{n} {role}" for role, n in roles.items())
            for text, roles in facts["roles"][label].items()
        ]
        lines += _section(f"Roles by {label}", rows)
    return "\n".join(lines)


def _section(title: str, rows: list[str]) -> list[str]:
    if len(rows) > _MOST_ROWS:
        rows = [*rows[:_MOST_ROWS], f"and {len(rows) - _MOST_ROWS:,} more, which --json lists"]
    return ["", f"{title}:", *(f"  {row}" for row in rows)]
