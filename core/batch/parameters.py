"""A batch's parameters: their names, their values as people type them, and their grid."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from itertools import product
from typing import Any

from sightwalk.core.analyses import every_layer
from sightwalk.core.batch.kinds import Kind, kind_of
from sightwalk.core.errors import InputError
from sightwalk.core.maze import PRESETS, AgentSettings
from sightwalk.core.memory.associative import with_implied_view
from sightwalk.core.settings import Spec
from sightwalk.core.study.state import Study

MAX_RUNS = 100_000
Parameters = dict[str, Any]
Roles = tuple[tuple[str, str], ...]

_NUMBER = r"\s*([+-]?\d{0,15}\.?\d{1,15})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_PRESET = Spec("Preset", "Start from these settings.", str, choices=tuple(PRESETS))


def specs_of(kind: Kind) -> dict[str, Spec]:
    specs = {"preset": _PRESET} if AgentSettings in kind.groups else {}
    if kind.name == "map":
        specs["layer"] = Spec("Layer", "What to map.", str, choices=tuple(every_layer()))
    for group in kind.groups:
        specs |= dict(group.specs())
    return specs


def applied(kind: Kind, study: Study, parameters: Parameters) -> Study:
    if "preset" in parameters:
        study = study.having(PRESETS[parameters["preset"]])
    for group in kind.groups:
        own = {name: parameters[name] for name, _ in group.specs() if name in parameters}
        study = study.having(replace(study.get(group), **with_implied_view(own)))
    return study


def grid_of(
    analysis: str, fixed: Mapping[str, Any], varied: Iterable[tuple[str, Any]]
) -> tuple[Parameters, list[Parameters]]:
    """The checked fixed values, and every combination of the varied ones."""
    kind = kind_of(analysis, every_layer())
    specs = specs_of(kind)
    named = {_name(name, specs): value for name, value in fixed.items()}
    settled = {name: _value(value, specs[name]) for name, value in named.items()}
    axes: dict[str, list[Any]] = {}
    for typed, values in varied:
        if (name := _name(typed, specs)) in axes or name in settled:
            raise InputError(f"{name} is given twice. Put all its values in one list.")
        listed = _listed(values) if isinstance(values, str) else values
        axes[name] = list(dict.fromkeys(_value(each, specs[name]) for each in listed))
        if not axes[name]:
            raise InputError(f"{name} has no values. List them, as in seed=0,1 or seed=0..4.")
    check_count(math.prod(map(len, axes.values())))
    layers = axes.get("layer") or [settled.get("layer", "surprise")]
    used = specs_of(kind_of(analysis, layers))
    for name in (*settled, *axes):
        _name(name, used)
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    for each in grid:
        applied(kind, Study(), settled | each)
    return settled, grid


def check_count(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"A batch takes up to {MAX_RUNS:,} runs, not {runs:,}. Use fewer values.")


def shown(value: Any) -> Any:
    return "+".join(value) if isinstance(value, tuple) else value


def _name(typed: str, specs: Mapping[str, Spec]) -> str:
    name = typed.strip().lower().lstrip("-").replace("-", "_")
    name = "sight_range" if name == "range" else name
    if name not in specs:
        near = "".join(f" Did you mean {each}?" for each in get_close_matches(name, specs, 1))
        raise InputError(
            f'This analysis has no setting "{typed}".{near} Choose from: {", ".join(specs)}.'
        )
    return name


def _listed(text: str) -> list[str]:
    values = []
    for item in filter(str.strip, text.split(",")):
        if not (span := _RANGE.fullmatch(item)):
            values.append(item)
            continue
        first, last, step = (Decimal(each or 1) for each in span.groups())
        if step <= 0 or last < first or (not span[3] and (last - first) % 1):
            raise InputError(f'"{item}" is not a range. Write LOW..HIGH:STEP, as in 0..0.5:0.1.')
        check_count(count := int((last - first) / step) + 1)
        values += [str(first + index * step) for index in range(count)]
    return values


def _value(given: Any, spec: Spec) -> Any:
    if spec.kind is tuple:
        value: Any = tuple(re.findall(r"\w+", given.lower()) if isinstance(given, str) else given)
    elif spec.choices:
        value = str(given).strip().lower()
    elif spec.kind is str:
        value = str(given).strip()
    else:
        try:
            value = float(given)
        except (TypeError, ValueError):
            raise InputError(
                f'{spec.label} must be a number, not "{given}". Write values as in 0,0.05 or 0..4.'
            ) from None
    spec.check(value)
    return spec.kind(value)
