"""The current walk, walked many times more: its band, and the moments that hold."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.routes import Experience
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import WALKING, Workspace
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.layers import AFTER, ERROR, SURPRISES
from sightwalk.core.surprise import MapSettings, MemorySettings
from sightwalk.core.surprise.moments import REPEATS, RepeatedWalk, repeat_walk


def surprise_for(layer: str) -> str:
    """The surprise that a walk shows beside a layer."""
    own = layer.removeprefix(AFTER).removesuffix(ERROR)
    return own if own in SURPRISES else "surprise"


def _repeated(building: Building, walk: Experience, *settings: Any) -> RepeatedWalk:
    return repeat_walk(building, walk.table, *settings)


class Retraced(QObject):
    """It starts once the single walk is on show, and gives way to the next."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._single = workspace, workspace.shared(Walks).experience
        view = workspace.view
        self._result = Derived(
            workspace.jobs,
            "repeats",
            self._inputs,
            _repeated,
            [self._single, workspace.document, view.layer, view.modes],
            title="Walking the route again",
        )
        self._result.changed.connect(self.changed)

    @property
    def shown(self) -> RepeatedWalk | None:
        return self._result.value if self._result.is_current else None

    def making(self, layer: str = "") -> Callable[[], RepeatedWalk] | None:
        """For an export, which need not wait for the window's. `layer` ranks the moments."""
        inputs = self._inputs(layer)
        return partial(_repeated, *inputs) if inputs else None

    def _inputs(self, layer: str = "") -> Inputs | None:
        walk, state, view = self._single.value, self._workspace.document.state, self._workspace.view
        if not (walk and self._single.is_current and len(walk.walked) > 1):
            return None
        settings = state.get(MemorySettings), state.get(MapSettings).seed, REPEATS
        words = state.get(RoomChanges), layer or surprise_for(view.layer.value)
        return (
            (walk.route.building, walk, *settings, *words) if WALKING in view.modes.value else None
        )
