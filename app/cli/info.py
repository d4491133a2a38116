"""The command that reports what was read from a file."""

import json
from typing import Any

import click
import numpy as np

from sightwalk.app.cli.buildings import doubt_text, flags_for, model_options, read_building
from sightwalk.app.cli.console import note, progress_bar
from sightwalk.app.cli.options import json_option, settings_options
from sightwalk.core.building import Building, unit_name
from sightwalk.core.building.corrections import check_places, sealed_regions
from sightwalk.core.building.interpretation.part_groups import TITLES, groups_by
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, MapSettings

_MOST_ROWS = 40


@click.command()
@model_options
@settings_options("mapping", MapSettings, "seed")
@json_option
def info(model: str, study: Study, storey: int | None, mapping: MapSettings, as_json: bool) -> None:
    """Say what was read from MODEL: unit, up axis, storeys, regions and roles."""
    with progress_bar():
        building = read_building(model, study)
        check_places(building)
        facts = _facts_of(building, study.get(Entrances))
        text = json.dumps(facts, indent=2) if as_json else _report_of(building, facts)
    click.echo(text)
    for doubt in building.doubts:
        note(doubt_text(building, doubt))


def _facts_of(building: Building, entrances: Entrances) -> dict[str, Any]:
    return {
        "name": building.name,
        "metres_per_unit": building.metres_per_unit,
        "up": building.up,
        "storeys": [
            {
                "name": each.name,
                "elevation": each.elevation,
                "walkable_area": round(each.walkable_area, 2),
            }
            for each in building.storeys
        ],
        "regions": [round(area, 2) for area in building.regions],
        "unreachable": [
            {"region": region, "area": round(building.regions[region], 2), "at": place}
            for region, place in sealed_regions(building, entrances.places)
        ],
        "roles": {
            title.lower(): {group.text: group.roles for group in groups_by(building.reading, field)}
            for field, title in TITLES.items()
        },
        "notes": building.notes,
        "doubts": [
            {
                "kind": doubt.kind,
                "text": doubt.text,
                "at": doubt.place,
                "alternatives": [
                    {"label": each.label, "flags": flags_for(building, each)}
                    for each in doubt.alternatives
                ],
            }
            for doubt in building.doubts
        ],
    }


def _report_of(building: Building, facts: dict[str, Any]) -> str:
    width, depth = np.ptp(building.mesh.hull, axis=0)
    lines = [
        building.name,
        f"Unit:      {unit_name(building.metres_per_unit)}",
        f"Up axis:   {building.up}",
        f"Plan:      {width:,.1f} × {depth:,.1f} m",
        *(
            f"Storey {index}:  at {each.elevation:.2f} m, {each.walkable_area:,.0f} m² walkable"
            + f" ({each.name})" * (each.name != f"Storey {index}")
            for index, each in enumerate(building.storeys)
        ),
        f"Regions:   {', '.join(f'{area:,.0f}' for area in building.regions)} m²",
        *building.notes,
    ]
    if sealed := facts["unreachable"]:
        rows = ["{:,.0f} m² at {:.2f},{:.2f},{:.2f}".format(e["area"], *e["at"]) for e in sealed]
        lines += _section("Cannot be reached", rows)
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
