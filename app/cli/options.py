"""Flags that commands share, and flags made from `Settings` classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.console import check_named_files, remember
from sightwalk.app.cli.studies import named_study
from sightwalk.core.building.corrections import parse_numbers
from sightwalk.core.errors import InputError
from sightwalk.core.export.settings import FigureSettings, ratio_of
from sightwalk.core.export.showing import showing
from sightwalk.core.memory.associative import AHEAD, with_implied_view
from sightwalk.core.settings import Settings, Spec
from sightwalk.core.study.report import ReportSettings
from sightwalk.core.work import MAX_THREADS, set_threads

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

_FLAGS = {"sight_range": "--range"}
"""Of the settings whose flag is not their name."""


def settings_options(
    keyword: str,
    kinds: type[Settings] | Sequence[type[Settings]],
    *only: str,
    presets: Mapping[str, Settings] | None = None,
) -> Decorator:
    """A flag for each setting (or `only` some). The command gets the settings as `keyword`.

    As "study", several groups go into the study that the command gets. The flags change the
    settings of a study that is named or, with `presets`, those of --preset.
    """
    groups = kinds if isinstance(kinds, Sequence) else [kinds]
    specs = {n: (g, spec) for g in groups for n, spec in g.specs() if not only or n in only}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**flags: Any) -> None:
            given = {name: value for name in specs if (value := flags.pop(name)) is not None}
            given = with_implied_view(given)
            if "view_angle" in given and given["view"] != AHEAD:
                raise click.UsageError(f"--view-angle is for --view ahead, not {given['view']}.")
            preset = flags.pop("preset", None) if presets else None
            study = flags[keyword] if keyword == "study" else named_study()
            for group in groups:
                base = presets[preset] if presets and preset else study.get(group)
                settings = replace(base, **{n: given[n] for n, _ in group.specs() if n in given})
                if keyword == "study":
                    flags[keyword] = study = study.having(settings)
                else:
                    flags[keyword] = settings
                    remember(settings)
            command(**flags)

        for name, (group, spec) in reversed(specs.items()):
            setting_option(name, spec, getattr(group, name))(with_settings)
        if presets:
            click.option(
                "--preset",
                type=click.Choice(list(presets), case_sensitive=False),
                help="Start from these settings. Other flags override them. "
                f"[default: {next(iter(presets))}]",
            )(with_settings)
        return with_settings

    return decorate


def setting_option(name: str, spec: Spec, default: Any) -> Decorator:
    if spec.kind is bool:
        word = name.replace("_", "-")
        return click.option(f"--{word}/--no-{word}", name, default=None, help=spec.help)
    kind: Any = click.Choice(spec.choices, case_sensitive=False) if spec.choices else spec.kind
    metavar = None
    if spec.kind is tuple:
        kind, metavar, default = _names, ",".join(spec.choices), ",".join(default)
    elif name in ("overlay", "plan_scale"):
        kind, metavar = _scale, "1:N"
    facts = [spec.unit, "" if default in (None, "") else f"default: {default}"]
    suffix = "; ".join(filter(None, facts))
    return click.option(
        _FLAGS.get(name, "--" + name.replace("_", "-")),
        name,
        type=kind,
        metavar=metavar,
        default=None,
        help=f"{spec.help} [{suffix}]" if suffix else spec.help,
    )


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _scale(text: str) -> int:
    try:
        return ratio_of(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


def _plan_options(*without: str) -> Decorator:
    """The flags of a figure with plans, which show the study's rooms, pins, walks and north."""
    names = [name for name, _ in FigureSettings.specs() if name not in without]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def shown(**flags: Any) -> None:
            study = flags.get("study") or named_study()
            if flags["page"].north is None:
                flags["page"] = replace(flags["page"], north=study.get(ReportSettings).north)
                remember(flags["page"])
            with showing(study):
                command(**flags)

        return settings_options("page", FigureSettings, *names)(shown)

    return decorate


def file_option(flag: str, help: str, kinds: str = "CSV") -> Decorator:
    return click.option(flag, type=click.Path(path_type=Path), metavar=kinds, help=help)


def files_option(help: str, kinds: str = "FILE", required: bool = False) -> Decorator:
    """-o, which the command gets as `outputs` once all its files are known to be apart."""
    option = click.option(
        "-o",
        "--output",
        "outputs",
        multiple=True,
        required=required,
        type=click.Path(path_type=Path),
        metavar=kinds,
        help=help,
    )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def checked(**flags: Any) -> None:
            check_named_files()
            command(**flags)

        return option(checked)

    return decorate


outputs_option = files_option(
    "Write here; the extension picks the format. May repeat. [default: CSV to the screen]"
)
chart_options = settings_options(
    "page", FigureSettings, "title", "width", "dpi", "paper", "orientation"
)
figure_options, map_figure_options = _plan_options("overlay"), _plan_options()
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
storey_option = click.option("--storey", type=int, help="Use this storey alone, counting from 0.")
threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    expose_value=False,
    callback=lambda context, parameter, count: set_threads(count) if count else None,
    help="Results do not depend on it. [default: all cores]",
)


def at_most_one(**flags: object) -> None:
    given = [f"--{name}" for name, value in flags.items() if value is not None]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} cannot be used together. Choose one.")


def counted_numbers(text: str, *counts: int) -> tuple[float, ...]:
    numbers = parse_numbers(text)
    if len(numbers) not in counts:
        raise InputError(f'"{text}" needs {" or ".join(map(str, counts))} numbers.')
    return numbers


def parsed_option(
    *names: str, parse: Callable[[str], Any], metavar: str, help: str, multiple: bool = False
) -> Decorator:
    """A flag whose text `parse` reads, or refuses with an `InputError`."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except InputError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(*names, type=convert, metavar=metavar, help=help, multiple=multiple)
