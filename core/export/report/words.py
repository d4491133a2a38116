"""Numbers and lists as a sentence has them."""

import math
from collections.abc import Iterable

NONE = "–"
"""In a table, for what has no value."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str], most: int = 4) -> str:
    """Such as "A, B and 3 more"."""
    shown = list(dict.fromkeys(names))
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def percent(share: float) -> str:
    """0% is none at all, and 100% is all."""
    if math.isnan(share):
        return NONE
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def decimal(value: float, places: int = 1, sign: str = "") -> str:
    if math.isnan(value):
        return NONE
    rounded = round(value, places) + 0.0
    return f"{rounded:{sign * bool(rounded)},.{places}f}".replace("-", "−")


def nats(value: float) -> str:
    return f"{decimal(value, 2)}\u00a0nats"


def metres(value: float, power: str = "") -> str:
    return f"{decimal(value, int(value < 10))}\u00a0m{power}"
