"""What the table of rooms shows, worked out in a job."""

from dataclasses import dataclass, field

import numpy as np

from sightwalk.app.window.features.evidence.scatter_page import title_of
from sightwalk.core.arrays import Results, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges, Rooms, rooms_of
from sightwalk.core.evidence import Evidence, table_of_rooms, zone_correlations, zone_statistics
from sightwalk.core.evidence.room_tables import is_share
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.observations import ScatterAxes

_SPREAD = {"n": "n", "median": "median", "sd": "SD", "min": "min", "max": "max"}


@dataclass(frozen=True, eq=False)
class RoomListing:
    rooms: Rooms
    changes: RoomChanges
    evidence: Evidence
    names: tuple[str, ...]
    columns: Table = field(default_factory=dict)
    """Under the headings that the user reads."""
    remark: str = ""

    def table(self) -> Table:
        cells = CellMap(self.evidence.grid, self.evidence.layers, settings=self.evidence.settings)
        return table_of_rooms(self.rooms, [cells], [n for n in self.names if n in cells.layers])

    def statistics(self) -> Table:
        table = zone_statistics(self.evidence, self.changes, every_room=True)
        return Results(table, *self.evidence.settings)


def list_rooms(
    building: Building,
    changes: RoomChanges,
    evidence: Evidence,
    names: tuple[str, ...],
    with_spread: bool,
    axes: ScatterAxes | None,
) -> RoomListing:
    """With the mean of each of `names`, and the correlation of the `axes` if there are any."""
    rooms, remark = rooms_of(building, changes), ""
    plain = table_of_rooms(rooms)
    columns = {"Room": plain["room"]}
    if len(rooms.storey_names) > 1:
        columns["Storey"] = plain["storey_name"]
    columns["m²"] = plain["area"].round(1)
    for name in names:
        own = zone_statistics(evidence, changes, [name], every_room=True)
        if is_share(name) and name in evidence.layers:
            columns[f"{LAYERS[name].label}\n(% of floor)"] = np.round(100 * own["mean"])
            continue
        columns[title_of(name).replace(" (", "\n(")] = own["mean"]
        title = LAYERS[name].label if name in LAYERS else name
        columns |= {f"{title}\n{word}": own[key] for key, word in _SPREAD.items() if with_spread}
    if axes:
        found = zone_correlations(evidence, evidence.sample(axes), changes, every_room=True)
        columns["Pairs"] = found["n"][1:-1]
        columns |= {key.capitalize(): found[key][1:-1].round(2) for key in ("pearson", "spearman")}
        remark = (
            f"{title_of(axes.y)} on {title_of(axes.x)}: Pearson's r is {found['pearson'][0]:.2f} "
            f"over the whole building, and {found['pearson'][-1]:.2f} across the rooms' means."
        )
    return RoomListing(rooms, changes, evidence, names, columns, remark)
