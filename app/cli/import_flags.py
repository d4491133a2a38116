"""The flags that say how a file becomes a building."""

from dataclasses import replace
from functools import wraps
from typing import Any

import click

from sightwalk.app.cli.options import (
    Command,
    Decorator,
    at_most_one,
    counted_numbers,
    parsed_option,
    settings_options,
)
from sightwalk.app.cli.studies import named_study, with_import
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.corrections import parse_length, parse_numbers, scale_between
from sightwalk.core.building.interpretation.roles import ROLE_NAMES
from sightwalk.core.errors import InputError


def _rule(text: str) -> tuple[str, str]:
    pattern, _, role = text.rpartition("=")
    if not pattern or role.strip().lower() not in ROLE_NAMES:
        raise InputError(f'"{text}" needs a pattern, "=" and one of {", ".join(ROLE_NAMES)}.')
    if pattern.lower().startswith("class:"):
        pattern = "kind:" + pattern.partition(":")[2]
    return pattern, role.strip().lower()


def role_option(help: str) -> Decorator:
    return parsed_option(
        "--role", "roles", parse=_rule, metavar="PATTERN=ROLE", multiple=True, help=help
    )


def _measured_scale(text: str) -> float:
    points, _, length = text.partition("=")
    ends = counted_numbers(points, 4)
    return scale_between(ends[:2], ends[2:], parse_length(length))


def _plan(text: str) -> tuple[Any, ...]:
    name, _, box = text.rpartition("=")
    if not name.strip():
        raise InputError(f'"{text}" needs a name, "=" and a box, as in "Ground floor=0,0,30,20".')
    return name.strip(), *counted_numbers(box, 4)


def _place(text: str) -> tuple[float, ...]:
    return (*counted_numbers(text, 2, 3), 0.0)[:3]


def _link(text: str) -> tuple[tuple[float, ...], ...]:
    if text.count(":") != 1:
        raise InputError(f'"{text}" needs two places with ":" between, as in 2,3,0:2,3,3.1.')
    return tuple(map(_place, text.split(":")))


_FLAGS = (
    parsed_option(
        "--measure",
        parse=_measured_scale,
        metavar="X,Y,X,Y=LENGTH",
        help="Set the scale from two points, in the file's units, and their true distance.",
    ),
    role_option(
        'Make parts solid, glass, door or ignored, as in "layer:A-FURN=solid" or '
        '"*tree*=ignored". May repeat; the last that fits wins.',
    ),
    click.option(
        "--checked",
        metavar="KIND",
        multiple=True,
        help="Drop the doubts of this kind, which you have looked into. May repeat.",
    ),
    parsed_option(
        "--floors",
        parse=parse_numbers,
        metavar="Z,Z,...",
        help="The storeys' elevations. Found from the model when not given. [m]",
    ),
    parsed_option(
        "--plan",
        "plans",
        parse=_plan,
        metavar="NAME=X0,Y0,X1,Y1",
        multiple=True,
        help="Make a storey of the plan in this box of a drawing, in the file's units. Repeat it "
        "for each storey, lowest first.",
    ),
    click.option(
        "--as-drawn/--no-as-drawn",
        default=None,
        help="Leave a drawing as one storey, with every view of its sheet where it is.",
    ),
    parsed_option(
        "--crop",
        parse=lambda text: counted_numbers(text, 4),
        metavar="X0,Y0,X1,Y1",
        help="Keep only this box of the plan: left, bottom, right, top. [m]",
    ),
    parsed_option(
        "--within",
        parse=lambda text: counted_numbers(text, 4),
        metavar="X0,Y0,X1,Y1",
        help="Map only this box of the plan. The rest still blocks sight. [m]",
    ),
    click.option(
        "--streets/--no-streets",
        default=None,
        help="Map the streets between closed outlines, and not their insides. Found from the "
        "plan when not given.",
    ),
    *(
        parsed_option(
            flag, parse=_place, metavar="X,Y[,Z]", multiple=True, help=f"{does} May repeat. [m]"
        )
        for flag, does in (
            ("--include", "Map the floor at this place too."),
            ("--exclude", "Leave out the region at this place."),
        )
    ),
    parsed_option(
        "--link",
        "links",
        parse=_link,
        metavar="X,Y,Z:X,Y,Z",
        multiple=True,
        help="Join two places on the floor, as a lift does. May repeat. [m]",
    ),
    click.option(
        "--plain-floors/--no-plain-floors",
        default=None,
        help="Join no stair that misses its floor, and do not tell earth, ceiling voids and "
        "mezzanines from other floors.",
    ),
)


def import_options(command: Command) -> Command:
    """Every import setting as a flag. The command gets them in `study`."""

    @wraps(command)
    def with_settings(importing: ImportSettings, measure: float | None, **flags: Any) -> None:
        at_most_one(scale=click.get_current_context().params["scale"], measure=measure)
        given = {
            name: flags.pop(name)
            for name in ("roles", "floors", "crop", "within", "include", "exclude", "links")
        }
        chosen = {name: value for name, value in {**given, "scale": measure}.items() if value}
        chosen["checked"] = importing.checked + flags.pop("checked")
        if plans := flags.pop("plans"):
            chosen |= {"plans": plans, "as_drawn": False}
        for name in ("streets", "plain_floors", "as_drawn"):
            if (switch := flags.pop(name)) is not None:
                chosen[name] = switch
        for name in chosen.keys() & {"roles", "include", "exclude", "links"}:
            chosen[name] = getattr(importing, name) + chosen[name]
        command(**flags, study=with_import(named_study(), replace(importing, **chosen)))

    for flag in reversed(_FLAGS):
        flag(with_settings)
    return settings_options("importing", ImportSettings)(with_settings)
