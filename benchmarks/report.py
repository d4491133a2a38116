"""Seconds from a model's file to its finished report, with a walk and a target.

python benchmarks/report.py [MODEL]
"""

import sys
import tempfile
import time
from pathlib import Path

from pypdf import PdfReader

from sightwalk.core.export.report import export_report
from sightwalk.core.formats import sample_walk
from sightwalk.core.isovist.targets import targets_of
from sightwalk.core.sources import open_building
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.tours import room_tour


def report(model, path):
    building, promenade = open_building(model), sample_walk(model)
    walk = room_tour(building).waypoints if promenade is None else promenade.tolist()
    x, y, z = walk[len(walk) // 2]
    study = Study().with_waypoints(tuple(map(tuple, walk))).having(targets_of([(x, y, z + 1.5)]))
    export_report(path, building, study)


def main(model="sample:savoye"):
    print("| Report | Pages | MB | Clock | CPU |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.pdf")
        for name in ("The first, which loads the code", "The next"):
            clock, cpu = time.perf_counter(), time.process_time()
            report(model, path)
            took = f"{time.perf_counter() - clock:.1f} | {time.process_time() - cpu:.1f}"
            pages, size = len(PdfReader(path).pages), path.stat().st_size / 1e6
            print(f"| {name} | {pages} | {size:.1f} | {took} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
