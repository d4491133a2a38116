"""How a file is turned into a building."""

from dataclasses import dataclass

from sightwalk.core.settings import Settings, setting


@dataclass(frozen=True)
class ImportSettings(Settings):
    scale: float | None = setting(
        None,
        "Scale",
        "The length of one unit of the file. Found from the file when not given.",
        float,
        unit="m per unit",
        low=1e-6,
        high=1e4,
    )
    up: str | None = setting(
        None,
        "Up axis",
        "The file's axis that points up. Found from the model when not given.",
        str,
        choices=("y", "z"),
    )
    eye_height: float = setting(
        1.6,
        "Eye height",
        "The eye's height above the surface underfoot.",
        unit="m",
        low=0.1,
        high=2.5,
    )
