"""Every feature through the API, the command line and the window, in seconds: clock (CPU).

    python benchmarks/features.py [MODEL [MAZE [ROWS]]]

The API and the window take the features in turn in one process each, so a feature reuses the open
building and earlier maps. A command starts from nothing. The window needs a display, or
QT_QPA_PLATFORM=offscreen. Run it twice: the very first run compiles. ROWS is a regular
expression that picks rows by name; those that draw on a map need its row too.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

LAYERS = {
    "Surprise map": "surprise",
    "After-a-walk map": "after_surprise",
    "Isovist map": "area",
    "3D isovists": "volume",
    "Visibility graph": "integration",
    "Clustering": "clustering",
    "View out": "view_out",
}
EXPORTS = {"Map as PNG": "map.png", "Map as PDF": "map.pdf", "Map as CSV": "map.csv"}
EXPORTS |= {"Map as DXF": "map.dxf", "Map as GLB": "map.glb"}
VIEWS = {"Map, looking ahead": "ahead", "Map, with height": "volume"}
OPTIONS = "options.sightwalk"


def write_inputs(model):
    """A study with a target and one option, and 20 tracks: random tours, and not human data."""
    import numpy as np

    import sightwalk as sw
    from sightwalk.core.isovist.targets import targets_of
    from sightwalk.core.study.state import Study

    building, random = sw.open_building(model), np.random.default_rng(0)
    rows = []
    for person in range(20):
        steps = sw.random_tour(building, 200, seed=person)
        times = random.choice([0.5, 3.0], len(steps), p=[0.95, 0.05]).cumsum()
        rows.append(np.column_stack([np.full(len(steps), person), times, steps]))
    np.savetxt("tracks.csv", np.vstack(rows), "%.3f", ",", header="subject,t,x,y,z", comments="")
    x, y, z = steps[len(steps) // 2].tolist()
    screened = building.edited(sw.Edit("wall", (x, y), (x + 0.5, y), level=z), name="Screen")
    study = Study(model, building.scene).having(targets_of([(x, y, z + 1.5)]))
    sw.save_study(OPTIONS, study, options=[screened])


def commands(model, maze):
    """The map's exports are timed on the isovist map, which is the quickest to make."""
    yield "Open", ["info", model]
    yield "Tour of every room", ["walk", model, "--tour"]
    yield "Surprise map", ["map", model]
    yield "Landmarks", ["landmarks", model]
    yield "Why here?", ["why", model, "--tour", "--step", "50"]
    yield "After-a-walk map", ["map", model, "--after-walk", "--tour"]
    yield "3D isovists", ["isovists", model, "--3d"]
    yield "Visibility graph", ["graph", model]
    yield "Isovist map", ["isovists", model]
    for name, file in EXPORTS.items():
        yield name, ["isovists", model, "-o", file]
    yield "Scatter plot", ["correlate", model, "--x", "surprise", "--y", "area"]
    yield "Compare designs", ["compare", model, model]
    yield "Results sheet", ["walk", model, "--tour", "--sheet", "sheet.png"]
    yield "Movie", ["movie", model, "--tour", "-o", "walk.mp4"]
    yield "Batch of 4 walks", ["batch", "walk", model, "--vary", "seed=0..3", "-o", "batch"]
    yield "Rooms", ["rooms", model]
    yield "Moments", ["walk", model, "--tour", "--moments", "moments.csv"]
    for name, view in VIEWS.items():
        yield name, ["map", model, "--view", view]
    yield "View out", ["map", model, "--layer", "view_out"]
    yield "Print on A3", ["map", model, "--layer", "view_out", "--paper", "A3", "-o", "print.pdf"]
    yield "Tracks", ["tracks", model, "tracks.csv"]
    yield "Target", ["map", OPTIONS, "--layer", "target_seen"]
    yield "Compare options", ["compare", OPTIONS]
    yield "Learning curve", ["maze", maze, "-o", "curve.csv"]
    yield "Fit", ["fit", "people.csv"]


def command_line(model, maze):
    for name, arguments in commands(model, maze):
        command = [sys.executable, "-m", "sightwalk.app", *arguments]
        yield name, partial(subprocess.run, command, check=True, capture_output=True)


def api(model, maze):
    import numpy as np

    import sightwalk as sw
    from sightwalk.core import export
    from sightwalk.core.analyses import map_of
    from sightwalk.core.batch import run_batch
    from sightwalk.core.design_pairs import option_from, pair_of
    from sightwalk.core.evidence import correlation
    from sightwalk.core.export.movie import film_walk
    from sightwalk.core.maze import AgentSettings, ExperimentSettings, open_maze, run_experiment
    from sightwalk.core.maze.fitting import fit_agent
    from sightwalk.core.maze.people import read_people
    from sightwalk.core.sources import open_building
    from sightwalk.core.study import open_study, save_study
    from sightwalk.core.study.designs import Option, options_of
    from sightwalk.core.study.state import Study, Walk
    from sightwalk.core.surprise import MemorySettings, arrival_map, steps_along, walk_surprise
    from sightwalk.core.surprise.comparison import compare_designs
    from sightwalk.core.surprise.explaining import explain_step
    from sightwalk.core.surprise.landmarks import rank_places
    from sightwalk.core.surprise.remembered import remember_walk
    from sightwalk.core.surprise.tours import room_tour

    def opened():
        return (building := open_building(model)).storeys and building

    def toured():
        waypoints = room_tour(building).waypoints
        steps = steps_along(building.route(np.array(waypoints)), 0.6)
        return Walk(waypoints=waypoints), steps, walk_surprise(building, steps)

    building = yield "Open", opened
    walk, steps, table = yield "Tour of every room", toured
    maps, memory, study = {}, MemorySettings(), Study(model, building.scene, walks=(walk,))
    for name, layer in LAYERS.items():
        maps[layer] = yield name, partial(map_of, building, layer, study)
    yield "Landmarks", partial(rank_places, maps["surprise"])
    yield "Why here?", lambda: explain_step(building, remember_walk(building, steps, memory), 50)
    for name, file in EXPORTS.items():
        yield name, partial(export.export_map, file, building, maps["area"], "area")
    yield "Scatter plot", lambda: correlation(*(maps[x].layers[x] for x in ("surprise", "area")))
    yield (
        "Compare designs",
        lambda: compare_designs(
            *pair_of(building, Option(), option_from(study, model)), arrival_map
        ),
    )
    yield "Results sheet", partial(export.export_sheet, "sheet.png", building, steps, memory)
    yield "Movie", partial(film_walk, "walk.mp4", building, table)
    yield "Save a study", partial(save_study, "study.sightwalk", study)
    yield "Open a study", lambda: open_study("study.sightwalk") and open_building("study.sightwalk")
    yield "Batch of 4 walks", partial(run_batch, "walk", [model], "api", vary={"seed": [*range(4)]})
    yield "Rooms", partial(sw.room_table, building)
    yield "Moments", partial(sw.walk_surprise, building, steps, repeats=32)
    for name, view in VIEWS.items():
        yield name, partial(sw.map_of, building, view=view)
    out = maps["view_out"], building, "view_out"
    yield "Print on A3", partial(sw.export, "print.pdf", *out, paper="A3")
    yield "Tracks", partial(sw.score_tracks, building, "tracks.csv")
    saved = open_study(OPTIONS).study
    yield "Target", partial(map_of, building, "target_seen", saved)
    edits = options_of(saved)[1].edits.steps
    yield "Compare options", lambda: sw.compare(building, building.edited(*edits))
    agent = AgentSettings()
    yield "Learning curve", lambda: run_experiment([open_maze(maze)], agent, ExperimentSettings())
    yield "Fit", lambda: fit_agent(read_people(Path("people.csv")), agent)


def window(model, maze):
    from PySide6.QtCore import QEventLoop, QSettings, QTimer
    from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QWidget

    from sightwalk.app.window.results.maps import Maps
    from sightwalk.app.window.results.models import Models
    from sightwalk.app.window.shell import Shell
    from sightwalk.core.surprise import MapSettings, MemorySettings

    os.environ["SIGHTWALK_DATA"] = folder = str(Path.cwd())
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    sys.setswitchinterval(0.0005)
    application, shell = QApplication([]), Shell()
    workspace = shell.workspace

    def settled(action=lambda: None):
        action()
        loop, timer = QEventLoop(), QTimer(application, interval=5)
        timer.timeout.connect(
            lambda: workspace.jobs.is_idle and shell.plan.is_drawn and loop.quit()
        )
        timer.start()
        loop.exec()
        timer.stop()

    def press(command, file=None, paper=None):
        shell.commands[command].trigger()
        while file:
            dialog = next(each for each in shell.findChildren(QDialog) if each.isVisible())
            if isinstance(dialog, QFileDialog):
                dialog.reject()
                dialog.fileSelected.emit(path := str(Path(file).absolute()))
                dialog.filesSelected.emit([path])
                return
            if paper:
                dialog.findChild(QComboBox, "export paper").setCurrentText(paper)
            dialog.accept()

    def choose(layer):
        workspace.view.layer.set(layer)
        workspace.shared(Maps).request()

    def look(view):
        workspace.document.put("View", MemorySettings(view=view))
        choose("surprise")

    def compare():
        press("Compare with File", model if Path(model).exists() else "study.sightwalk")

    def step(action, *arguments):
        return partial(settled, partial(action, *arguments))

    shell.resize(1366, 768)
    shell.show()
    settled(partial(shell.start, None))
    yield "Open", step(workspace.shared(Models).open, model)
    yield "Tour of every room", step(press, "Tour Every Room")
    for name, layer in LAYERS.items():
        yield name, step(choose, layer)
    settled(partial(choose, "area"))
    for name, file in EXPORTS.items():
        yield name, step(press, "Export Map", file)
    settled(partial(choose, "surprise"))
    workspace.view.cursor.set(30.0)
    yield "Why here?", step(press, "Why Here?")
    yield "Scatter plot", step(press, "Scatter Plot")
    yield "Results sheet", step(press, "Export Results Sheet", "sheet.png")
    yield "Movie", step(press, "Export Movie", "walk.mp4")
    yield "Save a study", step(press, "Save As", "study.sightwalk")
    yield "Open a study", step(shell.open_requested.emit, "study.sightwalk")
    yield "Compare designs", step(compare)
    shell.views.setCurrentIndex(0)
    yield "Rooms", step(press, "Rooms")
    yield "Moments", step(workspace.document.put, "Seed", MapSettings(seed=1))
    for name, view in VIEWS.items():
        yield name, step(look, view)
    settled(partial(choose, "view_out"))
    yield "Print on A3", step(press, "Export Map", "print.pdf", "A3")
    yield "Tracks", step(press, "Import Tracks", "tracks.csv")
    settled(partial(press, "Save As", "study.sightwalk"))
    settled(partial(shell.open_requested.emit, OPTIONS))
    yield "Target", step(choose, "target_seen")
    workspace.view.layer.set("surprise")
    yield "Compare options", step(press, "Compare Options")
    shell.views.setCurrentIndex(0)
    yield "Learning curve", step(workspace.shared(Models).open, maze)
    settled(partial(workspace.shared(Models).open, "LRRLLR"))
    settled(partial(press, "Load People", "people.csv"))
    yield "Fit", step(shell.findChild(QWidget, "Fit Parameters").click)


def time_all(steps, rows):
    """Each step is sent its own result."""
    seconds, result = {}, None
    try:
        while True:
            name, work = steps.send(result)
            result, start, spent = None, time.perf_counter(), sum(os.times()[:4])
            if name in ("Open", "Tour of every room") or re.search(rows, name):
                result = work()
                cpu = sum(os.times()[:4]) - spent
                seconds[name] = f"{time.perf_counter() - start:.2f} ({cpu:.2f})"
    except StopIteration:
        return seconds


def main(model="sample:savoye", maze="LRRLLR", rows=""):
    model = str(Path(model).absolute()) if Path(model).exists() else model
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True)
        # The fit's target is the agent's own curve, not human data.
        run([sys.executable, "-m", "sightwalk.app", "maze", "--preset", "slow", "-o", "people.csv"])
        with chdir(folder):
            write_inputs(model)
        for way in WAYS:
            run([sys.executable, Path(__file__).absolute(), way, model, maze, rows])
            columns.append(json.loads((Path(folder) / "seconds.json").read_text()))
    print("| Feature | API | Command | Window |\n|---|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column.get(name, '') for column in columns)} |")


WAYS = {"api": api, "command": command_line, "window": window}

if __name__ == "__main__":
    if len(sys.argv) == 5:
        way, model, maze, rows = sys.argv[1:]
        Path("seconds.json").write_text(json.dumps(time_all(WAYS[way](model, maze), rows)))
        sys.stdout.flush()
        os._exit(0)  # the window would ask about unsaved work
    main(*sys.argv[1:])
