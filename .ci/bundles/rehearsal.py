"""Run by a bundle's own Python: uses the commands and the window, which compiles their kernels.

It takes the level, then the steps, `commands` or `window`. It writes into the current folder.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from sightwalk.app import bundled

SAMPLE = "sample:savoye"
ROOMS = "x1,y1,x2,y2\n0,0,9,0\n9,0,9,5\n9,5,0,5\n0,5,0,0\n4,0,4,2\n4,3,4,5\n"
COMMANDS = f"""
map {SAMPLE} --spacing 1 -o map.png -o map.pdf -o map.dxf -o map.glb -o map.geojson
map {SAMPLE} --spacing 1 --layer target_seen --target 15,10,5 -o map.csv
map {SAMPLE} --spacing 1 --view volume -o map.csv
map rooms.csv --view ahead -o map.png
map rooms.csv --after-walk --tour -o map.csv
graph rooms.csv --from 1,1 -o map.csv
isovists rooms.csv --field-of-view 120 -o map.csv
landmarks rooms.csv -o places.csv
why rooms.csv --tour --step 3
walk rooms.csv --tour --measures --sheet sheet.png
movie rooms.csv --tour --size small --speed 20 -o walk.mp4
movie rooms.csv --tour --size small --speed 20 -o walk.gif
report rooms.csv --tour -o report.pdf
wayfind rooms.csv --runs 10
maze LRRLLR --runs 10 -o curve.csv --choices choices.csv
fit choices.csv
"""


def commands():
    from sightwalk.app.cli import main
    from sightwalk.core.analyses import every_layer, map_of
    from sightwalk.core.errors import InputError
    from sightwalk.core.sources import open_building
    from sightwalk.core.study.state import Study
    from sightwalk.core.surprise.settings import Spacing

    Path("rooms.csv").write_text(ROOMS)
    for line in COMMANDS.strip().splitlines():
        print("sightwalk", line, flush=True)
        main(line.split(), standalone_mode=False)
    for source in "rooms.csv", SAMPLE:
        building = open_building(source)
        study = Study().having(Spacing(1.5))
        for layer in every_layer():
            with suppress(InputError):  # it needs a walk, a target or tracks
                map_of(building, layer, study)


def window():
    from PySide6.QtCore import QSettings

    from sightwalk.app.window import FIRST_SOURCE
    from sightwalk.app.window.desktop import start_qt

    os.environ["SIGHTWALK_DATA"] = here = str(Path.cwd())
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, here)
    application = start_qt()
    from sightwalk.app.window.shell import Shell

    def settle():
        calm = 0
        while calm < 20:
            application.processEvents()
            time.sleep(0.03)
            calm = calm + 1 if shell.workspace.jobs.is_idle else 0

    shell = Shell()
    shell.show()
    shell.start(FIRST_SOURCE)
    settle()
    for command in "Map Building", "Tour Every Room":
        shell.commands[command].trigger()
        settle()
    for view in reversed(range(shell.views.count())):
        shell.views.setCurrentIndex(view)
        settle()
    shell.grab().save("window.png")
    return shell


if __name__ == "__main__":
    level, *steps = sys.argv[1:]
    bundled.prepare()
    if os.environ["NUMBA_CPU_NAME"] != level:
        sys.exit(f"This processor cannot run {level} code, so it cannot build the bundle.")
    kept = [{"commands": commands, "window": window}[step]() for step in steps]
    sys.stdout.flush()
    os._exit(0)  # the window would ask about unsaved work
