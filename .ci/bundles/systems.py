"""Runs a bundle's programs as they would run for a new user who has no Python."""

import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
PROGRAM = "sightwalk-program"  # the only folder that installing replaces, or uninstalling deletes


class Computer:
    def __init__(self, system: str, home: Path) -> None:
        self.home, self.is_windows = home, system == "windows"
        (tools := home / "tools").mkdir()
        for tool in Path("/usr/bin").iterdir():
            if not tool.name.startswith(("python", "pypy")):
                (tools / tool.name).symlink_to(tool)
        self.environment = {"HOME": str(home), "PATH": str(tools), "LC_ALL": "C.UTF-8"}
        self.environment["QT_QPA_PLATFORM"] = "offscreen"
        if self.is_windows:
            # .ci/windows gives the reasons for these.
            self.environment |= {
                "WINEDEBUG": "-all",
                "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
                "WINEQT_QPA_PLATFORM": "offscreen",
                "WINEQT_QPA_FONTDIR": "Z:/usr/share/fonts/truetype/dejavu",
            }
            self.run("winecfg", "-v", "win10")
            self.environment["WINEDLLOVERRIDES"] += ";ucrtbase=native,builtin"

    def run(self, *command: str | Path, level: str = "") -> str:
        """Through pipes, the only standard streams that Wine gives to Python."""
        done = subprocess.run(
            [shutil.which("wine"), *command] if self.is_windows else command,
            cwd=self.home,
            env=self.environment | {"NUMBA_CPU_NAME": level},
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=3600,
        )
        if done.returncode:
            raise SystemExit(f"{done.stdout}\n{command} ended with status {done.returncode}.")
        return done.stdout

    def rehearse(self, program: Path, level: str, *steps: str) -> None:
        python = program / ("python.exe" if self.is_windows else "bin/python3")
        print(self.run(python, "-I", HERE / "rehearsal.py", level, *steps, level=level), flush=True)
