"""Settings declare their default, range, unit and help once. Forms and flags derive from them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from sightwalk.core.errors import InputError


@dataclass(frozen=True)
class Spec:
    """What users are told about one setting, and which values it takes."""

    label: str
    help: str
    kind: type
    unit: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the choices, in a form

    def check(self, value: Any) -> None:
        if self.choices:
            for chosen in value if self.kind is tuple else [value]:
                if chosen not in self.choices:
                    options = ", ".join(self.choices)
                    raise InputError(f"{self.label} must be one of {options}, not {chosen!r}.")
        elif self.kind in (int, float):
            if not self.low <= value <= self.high:
                span = f"{self.low:,.10g} and {self.high:,.10g} {self.unit}".rstrip()
                raise InputError(f"{self.label} must be between {span}, not {value}.")
            if self.kind is int and value != int(value):
                raise InputError(f"{self.label} must be a whole number, not {value}.")


def setting(default: Any, label: str, help: str, kind: type | None = None, **limits: Any) -> Any:
    """A field of a `Settings` class. A default of None means "automatic", and needs `kind`."""
    spec = Spec(label, help, kind or type(default), **limits)
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """Base of every group of settings. An instance is always within its declared ranges."""

    kept_in: ClassVar["type[Settings] | None"] = None
    """The larger group in which a study keeps these, if any."""

    def __post_init__(self) -> None:
        for name, spec in self.specs():
            if (value := getattr(self, name)) is not None:
                spec.check(value)

    @classmethod
    def specs(cls) -> Iterator[tuple[str, Spec]]:
        for each in fields(cls):
            if "spec" in each.metadata:
                yield each.name, each.metadata["spec"]


def whole_of(kind: type) -> type:
    """The group that a study keeps for `kind`."""
    return getattr(kind, "kept_in", None) or kind
