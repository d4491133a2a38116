"""What users choose about a walk and about a map."""

from dataclasses import dataclass

from sightwalk.core.settings import Settings, setting

WALKING_PACE = 1.4  # metres a second
SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # of playback, in walking paces
TOUR_STEPS = 300


@dataclass(frozen=True)
class WalkSettings(Settings):
    stride: float = setting(
        0.6, "Stride", "Distance walked between two looks.", unit="m", low=0.2, high=10
    )


@dataclass(frozen=True)
class Spacing(Settings):
    spacing: float = setting(0.25, "Spacing", "Width of a map cell.", unit="m", low=0.05, high=10)


@dataclass(frozen=True)
class Visitors(Settings):
    visitors: int = setting(
        64, "Visitors", "How many visitors the map averages, in each region.", low=1, high=4096
    )


@dataclass(frozen=True)
class Seed(Settings):
    seed: int = setting(
        0, "Seed", "Picks where visitors start, and a large graph's samples.", low=0, high=2**31 - 1
    )


@dataclass(frozen=True)
class MapSettings(Seed, Visitors, Spacing):
    """The three together, as a study keeps them."""


Spacing.kept_in = Visitors.kept_in = Seed.kept_in = MapSettings
DEFAULT_WALK, DEFAULT_MAP = WalkSettings(), MapSettings()
