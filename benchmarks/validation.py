"""The tables in docs/validation.md: python benchmarks/validation.py FOLDER [--quick] [--write].

FOLDER holds mapN_walls.csv and mapN_tracks.csv for each plan, as that page describes.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from pages import rewrite, shown, table

import sightwalk as sw
from sightwalk.core.evidence import correlation
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import DEFAULT_WALK, Spacing
from sightwalk.core.surprise.walk_results import FORGETTING_RATE
from sightwalk.core.tracks import Tracks, TrackSettings
from sightwalk.core.tracks.looks import RESPONSES, looks_along
from sightwalk.core.tracks.scores import (
    RIVALS,
    aucs_by_person,
    joined,
    labels_of,
    score,
    scores_of,
)

RULES = TrackSettings(pause_time=1.0)
LABELS = labels_of("around")
WINGS = 5


def open_plans(folder: Path) -> list[tuple[sw.Building, Study]]:
    """Each plan with its tracks, in which a row is marked wherever a diamond is picked up."""
    plans = []
    with tempfile.TemporaryDirectory() as scratch:
        for file in sorted(folder.glob("*_tracks.csv")):
            header, *lines = file.read_text().splitlines()
            found = np.loadtxt(lines, delimiter=",", usecols=header.split(",").index("diamonds"))
            marks = (np.diff(found, prepend=0) > 0).astype(int)
            rows = [f"{line},{mark}" for line, mark in zip(lines, marks.tolist(), strict=True)]
            (marked := Path(scratch, file.name)).write_text("\n".join([f"{header},skip", *rows]))
            building = sw.open_building(file.with_name(file.name.replace("_tracks", "_walls")))
            plans.append(
                (building, Study().having(RULES).having(read_tracks([marked], building)[0]))
            )
    if not plans:
        raise SystemExit(f"{folder} has no files named *_tracks.csv.")
    return plans


def random_pauses(tracks: Tracks, random: np.random.Generator) -> np.ndarray:
    """At each look, were the same ways walked at an even pace with stops at random."""
    paused = []
    for track in tracks.tracks:
        metres = np.diff(track.walked, prepend=0)
        seconds = 1e-3 + metres / 7 + 2.0 * random.poisson(metres / 50)
        made_up = replace(track, times=seconds.cumsum())
        paused.append(looks_along(made_up, DEFAULT_WALK.stride, RULES).responses["pause"])
    return np.concatenate(paused)


def auc_rows(aucs: list[dict], names: list[str]) -> list[list[str]]:
    return [
        [
            LABELS[name],
            *(shown(each[name]) for each in aucs),
            " and ".join(str((each[name] > 0.5).sum()) for each in aucs),
        ]
        for name in names
    ]


def footfall_rows(plans: list[tuple[sw.Building, Study]]) -> list[list[str]]:
    """Spearman's ρ over the floor that can be reached, as a mean and range over the plans."""
    found: dict[str, list[float]] = {"integration": [], "surprise": []}
    for building, study in plans:
        study = study.having(Spacing(1.0))
        footfall = sw.map_of(building, "track_footfall", study)
        walked = footfall.grid.region[footfall.layers["track_footfall"].argmax()]
        for layer, values in found.items():
            pairs = sw.correlate(building, layer, "track_footfall", study=study).sample
            inside = footfall.grid.region[pairs.cells] == walked
            values.append(correlation(pairs.x[inside], pairs.y[inside]).spearman)
    return [
        [
            layer.capitalize(),
            *(f"{each(values):.2f}".replace("-", "−") for each in (np.mean, min, max)),
        ]
        for layer, values in found.items()
    ]


def wing_rows(by_plan: list[dict]) -> list[list[str]]:
    """The wings follow each other along y, from where the tracks start."""
    wings = [WINGS * np.abs(each["y"] - each["y"][0]) / np.ptp(each["y"]) for each in by_plan]
    wing, looks = np.concatenate(wings).astype(int).clip(0, WINGS - 1), joined(by_plan)
    within = [(wing == number) & np.isfinite(looks["pause"]) for number in range(WINGS)]
    return [
        ["Mean surprise, nats", *(f"{looks['surprise'][rows].mean():.2f}" for rows in within)],
        ["Looks before a pause", *(f"{looks['pause'][rows].mean():.1%}" for rows in within)],
    ]


def main(folder: Path, quick: bool, write: bool) -> None:
    clocks = time.perf_counter(), time.process_time()
    plans = open_plans(folder)
    by_plan = [score(*plan).looks for plan in plans]
    looks = joined(by_plan)
    print(*scores_of(looks)[1], sep="\n")
    wall, cpu = time.perf_counter() - clocks[0], time.process_time() - clocks[1]
    count = sum(len(study.get(Tracks).tracks) for _, study in plans)
    print(f"Read and scored {count} tracks in {wall:.0f} s, with {cpu:.0f} s of CPU.\n")

    columns = [*RESPONSES.values(), "People above chance"]
    aucs, surprises = [aucs_by_person(looks, name) for name in RESPONSES], [*LABELS][: -len(RIVALS)]
    tables = [table(["Predictor", *columns], auc_rows(aucs, [*LABELS]))]
    leads = [
        [f"{LABELS[ours]}, less {RIVALS[rival].lower()}"]
        + [shown(each[ours] - each[rival], "+.3f") for each in aucs]
        for ours in surprises
        for rival in ("area_change", "short_ahead")
    ]
    tables.append(table(["Difference in AUC", *RESPONSES.values()], leads))
    random = np.random.default_rng(0)
    made_up = np.concatenate([random_pauses(study.get(Tracks), random) for _, study in plans])
    chance = aucs_by_person(looks | {"pause": made_up}, "pause")
    rows = [[label, shown(chance[name])] for name, label in LABELS.items()]
    tables.append(table(["Predictor", "Made-up pauses"], rows))
    tables.append(table(["Fifth of the plan", *map(str, range(1, WINGS + 1))], wing_rows(by_plan)))
    if not quick:
        fading = sw.MemorySettings(forget=FORGETTING_RATE)
        looks = joined([score(building, study.having(fading)).looks for building, study in plans])
        aucs = [aucs_by_person(looks, name) for name in RESPONSES]
        tables.append(
            table([f"Forgetting at {FORGETTING_RATE}", *columns], auc_rows(aucs, surprises))
        )
        tables.append(table(["Footfall against", "Mean ρ", "Least", "Most"], footfall_rows(plans)))
    if write:
        rewrite(tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quick", action="store_true", help="skip forgetting and footfall")
    parser.add_argument("--write", action="store_true", help="replace the page's tables")
    main(**vars(parser.parse_args()))
