"""Rewrites reference.md from the docstrings of `sightwalk`. Run it after changing one."""

import inspect
import re
from pathlib import Path

import sightwalk as sw
from sightwalk.core.analyses import ANALYSES, settings_of
from sightwalk.core.export import FigureSettings
from sightwalk.core.export.movie import MovieSettings
from sightwalk.core.settings import Settings
from sightwalk.core.study.looks import MapStyle

PAGE = Path(__file__).with_name("reference.md")
SECTIONS = {
    "Buildings": "open_building Building ImportSettings Edit",
    "Walks": "random_tour steps_along walk_surprise MemorySettings explain_step",
    "Maps": "map_of Map compare room_table correlate score_tracks wayfind add_layer",
    "What is seen": "isovist measure first_person",
    "Files": "export report open_study save_study run_batch",
    "Memories": "AssociativeMemory RBMM Minerva2",
    "Mazes": "open_maze twelve_mazes AgentSettings ExperimentSettings run_experiment watch_run "
    "read_people fit_groups",
    "Errors and progress": "InputError Watcher watching set_threads",
}
MEMBERS = {
    "Building": "place route grid edited original regions notes",
    "Map": "table image landmarks explain",
    "AgentSettings": "preset",
}
INTRODUCTION = """# Python reference

Every name of `import sightwalk as sw`. [Python](python.md) shows them at work.
`docs/make_reference.py` makes this page from the docstrings.

Places are metres with z up, and z is the surface underfoot. A point given as (x, y) is on storey 0.
A table is a dict of NumPy columns. `**settings` are the [keywords](#keywords) at the end.
In the examples, `house = sw.open_building("house.obj")`, and `shapely` and `contextlib` are
imported."""


def call(name, thing):
    """Its signature, without annotations, and with … for a default that is not a plain value."""
    parameters = []
    for each in inspect.signature(thing).parameters.values():
        is_plain = isinstance(each.default, int | float | str | tuple | None)
        default = each.default if is_plain or each.default is each.empty else ...
        if each.name != "self":
            parameters.append(each.replace(annotation=each.empty, default=default))
    return f"`{name}{inspect.Signature(parameters)}`".replace("Ellipsis", "…")


def settings_table(kinds):
    rows = ["| Setting | Default | Unit | Meaning |", "|---|---|---|---|"]
    for kind in kinds:
        for name, spec in kind.specs():
            meaning = spec.help + f" Choices: {', '.join(spec.choices)}." * bool(spec.choices)
            rows.append(f"| `{name}` | `{getattr(kind(), name)!r}` | {spec.unit} | {meaning} |")
    return "\n".join(rows)


def entry(name):
    thing = getattr(sw, name)
    words, example = re.split(r"\n\n(?=>>>)", inspect.getdoc(thing), maxsplit=1)
    yield f"### {name}"
    is_settings = inspect.isclass(thing) and issubclass(thing, Settings)
    if not is_settings and name not in ("Building", "Map", "InputError"):
        yield call(name, thing)
    yield words
    if is_settings:
        yield settings_table([thing])
    members = []
    for member in MEMBERS.get(name, "").split():
        found = getattr(thing, member)
        shown = call(member, found) if callable(found) else f"`{member}`"
        members.append(f"- {shown}: {inspect.getdoc(found).splitlines()[0]}")
    if members:
        yield "\n".join(members)
    yield f"```pycon\n{example}\n```"


def page():
    blocks = [INTRODUCTION]
    for title, names in SECTIONS.items():
        blocks += [f"## {title}", *(block for name in names.split() for block in entry(name))]
    mapping = [kind for kind in settings_of(ANALYSES.values()) if kind is not sw.MemorySettings]
    blocks += [
        "## Keywords",
        "A map or a measure takes those of these and of `MemorySettings` that its layer uses.",
        settings_table(mapping),
        "`export` takes these.",
        settings_table([MapStyle, FigureSettings, MovieSettings]),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
