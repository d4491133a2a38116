"""Tables of rooms, correlations, tracks and journeys."""

from pathlib import Path
from typing import Any, NamedTuple

from sightwalk.core import analyses, evidence
from sightwalk.core.arrays import Results, Table
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.study.observations import Observations, ScatterAxes
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing
from sightwalk.core.tasks.keywords import check_chosen, needs_of, study_with
from sightwalk.core.tracks import Tracks, scores
from sightwalk.core.wayfinding import (
    NEEDS,
    Wayfinding,
    wayfinding_of,
)
from sightwalk.core.wayfinding.settings import End


def room_table(
    building: Building,
    *layers: str,
    other: Building | None = None,
    study: Study | None = None,
    **settings: Any,
) -> Table:
    """A row for each room: its name, storey, area in m², and the mean of each of `layers`.

    With an `other` design, it has that one's values, each followed by its change. A saved `study`
    gives its settings and its renamed, merged, split and drawn rooms.

    >>> table = sw.room_table(house, "drift", spacing=0.5)
    >>> walled = house.edited(sw.Edit("wall", (2, 0), (2, 2)))
    >>> lost = -sw.room_table(house, other=walled)["area_change"].sum()
    """
    study = study_with(building, needs_of(layers), settings, study)
    for layer in layers:
        check_chosen(layer, study)
    return evidence.mapped_rooms([building, *filter(None, [other])], layers, study)


class Findings(NamedTuple):
    sample: evidence.Sample
    correlations: Table
    statistics: Table
    notes: list[str]


def correlate(
    building: Building,
    x: str,
    y: str,
    observed: str | Path | None = None,
    zones: str | Path | None = None,
    study: Study | None = None,
    log_x: bool = False,
    log_y: bool = False,
    **settings: Any,
) -> Findings:
    """Set two layers, or columns of an `observed` file, against each other.

    It gives the `sample` of pairs, tables of `correlations` and `statistics` for each of a file's
    `zones`, and `notes` on what was assumed or left out.

    >>> pearson = sw.correlate(house, "area", "count", "counts.csv").sample.correlation.pearson
    """
    study, notes = study or Study(), list[str]()
    if observed:
        observations, notes = evidence.read_observations(observed, building)
        study = study.having(observations)
    x, y = (evidence.variable_named(each, study.get(Observations)) for each in (x, y))
    needs = Spacing, *needs_of(filter(analyses.analysis_of, (x, y)))
    found = evidence.evidence_of(building, study_with(building, needs, settings, study), (x, y))
    sample = found.sample(ScatterAxes(x, y, log_x, log_y))
    areas = evidence.read_zones(zones, building) if zones else study.get(RoomChanges)
    within = Results(evidence.zone_correlations(found, sample, areas), *sample.settings)
    by_zone = Results(evidence.zone_statistics(found, areas), *sample.settings)
    return Findings(sample, within, by_zone, [*notes, *filter(None, [sample.omissions])])


def score_tracks(
    building: Building,
    *files: str | Path,
    storey: int | None = None,
    study: Study | None = None,
    **settings: Any,
) -> scores.TrackScores:
    """Score surprise and its plain rivals against the tracks in `files`, or else in `study`.

    It gives tables of `scores` and of all the `looks`, and `notes`. Rows with no height are on
    `storey`. To map the tracks, give `map_of` or `correlate` their files as `tracks`.

    >>> auc = sw.score_tracks(house, "tracks.csv", pause_time=2).scores["auc"]
    """
    kinds = [kind for kind in scores.NEEDS if kind is not Tracks]
    study, notes = study_with(building, kinds, settings, study), list[str]()
    if files or not study.get(Tracks).tracks:
        tracks, notes = read_tracks(files, building, storey)
        study = study.having(tracks)
    found = scores.score(building, study)
    return found._replace(notes=notes + found.notes)


def wayfind(
    building: Building,
    start: End = None,
    goal: End = None,
    study: Study | None = None,
    **settings: Any,
) -> Wayfinding:
    """Let newcomers learn the way between two points or rooms. An end left out is every room.

    `journeys` is a list of (start, goal), and `signs` a list of points; `map_of` takes both too.
    The result has the tables `curve()`, `worst()`, `by_room()` and `look_alikes((x, y, z))`, and
    `watch(number)` gives one visitor's attempts.

    >>> detours = sw.wayfind(house, (1, 1), (6, 3), runs=20, signs=[(2, 2)]).curve()["detour"]
    """
    if start is not None or goal is not None:
        settings["journeys"] = [(start, goal), *settings.get("journeys", ())]
    return wayfinding_of(building, study_with(building, NEEDS, settings, study))
