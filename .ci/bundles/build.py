"""Builds Sightwalk's installers, with Python and the compiled kernels inside."""

import argparse
import io
import os
import plistlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from check import check
from contents import PYTHON, gather
from PIL import Image
from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader
from systems import HERE, PROGRAM, PROJECT, Computer

from sightwalk.app.bundled import LEVELS

VERSION = version("sightwalk")
ICON = PROJECT / "assets/glyph-sightwalk.svg"
FILES = {"linux": "linux-x86_64.run", "windows": "windows-x86_64.exe", "macos": "macos-arm64.dmg"}
STEPS = ("gather", "compile", "pack", "check")
START = "-I -m sightwalk.app.bundled"


def compile_kernels(system, program):
    """A level's code is run as it is compiled, so this processor must have every level."""

    def rehearse(level):
        with TemporaryDirectory() as folder:
            Computer(system, Path(folder)).rehearse(program, level, "commands", "window")

    with ThreadPoolExecutor() as pool:
        list(pool.map(rehearse, ["generic"] if system == "macos" else LEVELS))


def pack(system, program, installer, quick):
    installer.parent.mkdir(exist_ok=True)
    (command := program / "command").mkdir(exist_ok=True)
    shutil.copy(HERE / "register.py", program)
    if system == "windows":
        _icon().save(program / "sightwalk.ico")
        line = f'@"%~dp0..\\python.exe" {START} %*\n'
        (command / "sightwalk.cmd").write_text(line, newline="\r\n")
        names = {"PROGRAM": program, "INSTALLER": installer, "VERSION": VERSION, "START": START}
        names["PYTHON"] = PYTHON.replace(".", "")
        names["COMPRESSION"] = "SetCompress off" if quick else "SetCompressor /SOLID lzma"
        _run("makensis", "-V2", *(f"-D{k}={v}" for k, v in names.items()), HERE / "windows.nsi")
        return
    line = f'own=$(readlink -f "$0")\nexec "${{own%/*/*}}/bin/python3" {START} "$@"\n'
    (command / "sightwalk").write_text("#!/bin/sh\n" + line)
    (command / "sightwalk").chmod(0o755)
    if system == "macos":
        _pack_application(program, installer)
        return
    shutil.copy(ICON, program / "sightwalk.svg")
    for script in "install", "uninstall":
        shutil.copy(HERE / f"{script}.sh", program)
    options = ["--complevel", "1"] if quick else ["--xz", "--complevel", "6", "--threads", "0"]
    options += ["--quiet", "--nomd5", "--nocrc", "--sha256", "--tar-format", "gnu"]
    _run("makeself", *options, program, installer, f"Sightwalk {VERSION}", "sh", "install.sh")


def _pack_application(program, installer):
    with TemporaryDirectory() as folder:
        contents = Path(folder, "Sightwalk.app/Contents")
        shutil.copytree(program, contents / "Resources" / PROGRAM, symlinks=True)
        _icon().save(contents / "Resources/sightwalk.icns")
        (start := contents / "MacOS/Sightwalk").parent.mkdir()
        start.write_text(f'#!/bin/sh\nexec "${{0%/*/*}}/Resources/{PROGRAM}/command/sightwalk"\n')
        start.chmod(0o755)
        about = {"Name": "Sightwalk", "Executable": "Sightwalk", "Identifier": "sightwalk"}
        about |= {"IconFile": "sightwalk", "PackageType": "APPL", "ShortVersionString": VERSION}
        plist = plistlib.dumps({f"CFBundle{key}": value for key, value in about.items()})
        (contents / "Info.plist").write_bytes(plist)
        Path(folder, "Applications").symlink_to("/Applications")
        _run("hdiutil", "create", "-ov", "-volname", "Sightwalk", "-srcfolder", folder, installer)


def _icon():
    reader, png = QImageReader(str(ICON)), QBuffer()
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(png, "PNG")
    return Image.open(io.BytesIO(png.data().data()))


def _run(*command):
    subprocess.run(command, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(".ci/bundle", description=__doc__)
    parser.add_argument("--system", choices=FILES, help="by default, all that can be built here")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="only these")
    parser.add_argument("--quick", action="store_true", help="compress little or not at all")
    asked = parser.parse_args()
    possible = ["macos"] if sys.platform == "darwin" else ["linux", "windows"]
    for system in [asked.system] if asked.system else possible:
        program = PROJECT / "build/bundles" / system / PROGRAM
        installer = PROJECT / "dist" / f"Sightwalk-{VERSION}-{FILES[system]}"
        if "gather" in asked.steps:
            gather(system, program)
        if "compile" in asked.steps:
            compile_kernels(system, program)
        if "pack" in asked.steps:
            pack(system, program, installer, asked.quick)
        if "check" in asked.steps and system != "macos":
            check(system, installer)
