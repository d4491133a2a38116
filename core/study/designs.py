"""The second design of a comparison, which a study keeps whole so that it needs no other file."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.edits import NO_EDITS, Edits
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats.scene import Scene


@dataclass(frozen=True)
class SecondDesign:
    """With no scene, a building is compared with itself before its edits."""

    belongs_to_subject: ClassVar[bool] = True
    name: str = ""
    scene: Scene | None = None
    settings: ImportSettings = field(default_factory=ImportSettings)
    edits: Edits = NO_EDITS

    def moved(self, before: Frame, after: Frame) -> Self:
        """It has a scale of its own."""
        return self
