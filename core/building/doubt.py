"""What the user should check about a reading, and the ways to set it right."""

from dataclasses import dataclass

from sightwalk.core.building.settings import ImportSettings, Place

UNSURE = "The file may be misread"
"""For pictures that have no room for the doubts themselves."""


@dataclass(frozen=True)
class Alternative:
    label: str
    """A few words for a button, such as "Read as feet"."""
    settings: ImportSettings
    """The present settings, changed so that the file is read this way."""


@dataclass(frozen=True)
class Doubt:
    kind: str
    """One word for programs, such as "unit", "up", "walls", "storeys", "stair" or "cut_off"."""
    text: str
    """What looks wrong, where, and the likely cause."""
    place: Place | None = None
    alternatives: tuple[Alternative, ...] = ()
