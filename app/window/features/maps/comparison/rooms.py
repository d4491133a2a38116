"""Each room's area and mean in both designs."""

from PySide6.QtWidgets import QWidget

from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.table import SortedTable
from sightwalk.app.window.widgets import column, follow, label
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.evidence.room_tables import column_of
from sightwalk.core.layers import layer_label


def room_changes(workspace: Workspace) -> QWidget:
    found, table = workspace.shared(Comparer).rooms, SortedTable("compare rooms")
    meaning = label(role="muted", wrap=True)
    meaning.setContentsMargins(12, 8, 12, 0)

    def fill() -> None:
        rooms, layer = found.value, workspace.view.layer.value
        if rooms is None or (name := column_of(layer)) not in rooms:
            table.fill({})
            meaning.clear()
            return
        columns = {"Room": rooms["room"], "Storey": rooms["storey_name"]}
        columns |= {
            "m² in B": rooms["area"].round(1),
            "Change, m²": rooms["area_change"].round(1) + 0.0,
        }
        change = rooms[f"{name}_change"]
        columns |= {"Mean in A": rooms[name] - change, "Mean in B": rooms[name], "Change": change}
        table.fill(columns, signed={"Change, m²", "Change"})
        meaning.setText(f"Means of {layer_label(layer)} over each room. A change is B − A.")

    follow(fill, found)
    return column(meaning, table)
