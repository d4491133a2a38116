"""Installs a bundle for a new user, makes a map, opens the window, and uninstalls it."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from systems import PROGRAM, Computer

from sightwalk.app.bundled import LEVELS


def check(system: str, installer: Path) -> None:
    with TemporaryDirectory() as home:
        computer = Computer(system, Path(home))
        folder = computer.home / "My programs"
        program = folder / PROGRAM
        folder.mkdir()
        (work := folder / "villa.sightwalk").write_text("a user's work")
        if computer.is_windows:
            # NSIS takes its folder last and without quotes, so it is given word by word.
            where = "Z:" + str(folder).replace("/", "\\")
            computer.run(installer, "/S", *f"/D={where}".split())
            command = ["cmd", "/c", "sightwalk"]
            uninstall = [folder / "Uninstall Sightwalk.exe", "/S"]
        else:
            computer.run("sh", installer, "--", folder)
            command = [computer.home / ".local/bin/sightwalk"]
            uninstall = ["sh", program / "uninstall.sh"]
        _wait(computer)

        def surprise(level):
            outputs = "-o", f"{level}.csv", "-o", f"{level}.png"
            computer.run(*command, "map", "sample:savoye", *outputs, level=level)
            return np.genfromtxt(Path(home, f"{level}.csv"), delimiter=",", names=True)["surprise"]

        shipped = _compiled(computer)
        with ThreadPoolExecutor() as pool:
            window = pool.submit(computer.rehearse, program, next(iter(LEVELS)), "window")
            first, second = pool.map(surprise, LEVELS)
            window.result()
        assert shipped, "The bundle has no compiled code."
        assert not (new := _compiled(computer) - shipped), f"These were compiled: {new}"
        gap = np.abs(first - second).max() / np.ptp(first)
        assert gap < 1e-3, f"The levels' maps differ by {gap:.2g} of their range."

        computer.run(*uninstall)
        _wait(computer)
        assert list(folder.iterdir()) == [work], "Uninstalling must leave only the user's work."
    print(f"{installer.name}: nothing was compiled, and the levels' maps differ by {gap:.1g}.")


def _compiled(computer: Computer) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_mtime_ns) for path in computer.home.rglob("*.nbc")}


def _wait(computer: Computer) -> None:
    """For Wine to end: the uninstaller goes on in a copy of itself, and PATH is read at a start."""
    if computer.is_windows:
        subprocess.run(["wineserver", "--wait"], env=computer.environment, check=True)
