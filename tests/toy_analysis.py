"""An analysis declared in one place. Importing this registers it."""

from dataclasses import dataclass

from sightwalk.core.analyses import Analysis, register
from sightwalk.core.building import CellMap
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.settings import Settings, setting
from sightwalk.core.surprise.settings import Spacing


@dataclass(frozen=True)
class SlopeSettings(Settings):
    gain: float = setting(1.0, "Gain", "Multiplies the easting.", low=0, high=9)


def eastings(building, study):
    grid = building.grid(study.get(Spacing).spacing)
    return CellMap(grid, {"easting": study.get(SlopeSettings).gain * grid.points[:, 0]})


TOY = register(
    Analysis(
        "toy",
        "Toy",
        "How far east each place is.",
        describe(easting=Quantity("Easting", "m", "The x coordinate, times the gain.")),
        (Spacing, SlopeSettings),
        eastings,
    )
)
