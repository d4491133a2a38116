"""Gathers what a bundle carries: Python, the wheels, and the licences of both."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from importlib.metadata import distributions
from pathlib import Path

import rattler
from systems import HERE, PROJECT

# The newest Python and, for Windows, Qt that Debian 12's Wine can load, and so compile and check.
PYTHON = "3.11"
WINDOWS_QT = "PySide6-Essentials<6.9"
# Each system's name to conda and to uv, and the oldest release that the bundle must run on.
PLATFORMS = {
    "linux": ("linux-64", "x86_64-manylinux_2_35", {"__glibc": "2.35", "__unix": "0"}),
    "windows": ("win-64", "x86_64-pc-windows-msvc", {"__win": "10"}),
    "macos": ("osx-arm64", "aarch64-apple-darwin", {"__osx": "14", "__unix": "0"}),
}
# Qt needs these, and a desktop may lack them. Installing them would take an administrator.
X11 = ["xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"]
# Unused, or the desktop's own must be used.
LEFT_OUT = ("ld_impl", "libxcb", "ncurses", "pthread-stubs", "readline", "tk", "xorg-")
UNUSED = ["include", "share", "conda-meta", "Scripts", "Library", "*.pdb", "lib/*.a"]
UNUSED += ["CACHEDIR.TAG", "compiler_compat", "Tools", "bin/[!p]*"]
UNUSED_IN_WHEELS = ["bin", "*/**/tests", "PySide6/**/qml", "sightwalk-*/direct_url.json"]


def packages_in(program: Path) -> Path:
    windows = (program / "python.exe").exists()
    return program / ("Lib" if windows else f"lib/python{PYTHON}") / "site-packages"


def gather(system: str, program: Path) -> None:
    shutil.rmtree(program, ignore_errors=True)
    asyncio.run(_install_python(system, program))
    packages = packages_in(program)
    # setuptools would pack whatever an earlier build left, so the wheel is made from an sdist.
    wheels = program.with_name("wheel")
    subprocess.run(["uv", "build", "--quiet", "--clear", "--out-dir", wheels, PROJECT], check=True)
    (wheel,) = wheels.glob("*.whl")
    command = ["uv", "pip", "install", "--quiet", "--target", packages, "--link-mode=copy"]
    command += ["--only-binary=:all:", "--python-version", PYTHON]
    command += ["--python-platform", PLATFORMS[system][1], f"{wheel}[ifc]"]
    command += [WINDOWS_QT] if system == "windows" else []
    subprocess.run(command, check=True, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"})

    _list_licences(program)
    for library in program.glob("Library/bin/*.dll"):  # conda would find them through PATH
        shutil.move(library, program / "DLLs")
    for library in program.glob("lib/libxcb-*"):
        shutil.move(library, packages / "PySide6/Qt/lib")
    for folder, patterns in (program, UNUSED), (packages, UNUSED_IN_WHEELS):
        for path in [path for pattern in patterns for path in folder.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    # Bytecode holds its source's time, which NSIS rounds to an even second.
    for source in program.rglob("*.py"):
        os.utime(source, (source.stat().st_mtime // 2 * 2,) * 2)


async def _install_python(system: str, program: Path) -> None:
    name, _, oldest = PLATFORMS[system]
    build = rattler.BuildString("0")
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {PYTHON}.*", *(X11 if system == "linux" else [])],
        platforms=[name, "noarch"],
        virtual_packages=[
            rattler.GenericVirtualPackage(rattler.PackageName(key), rattler.Version(version), build)
            for key, version in oldest.items()
        ],
    )
    records = [each for each in records if not each.name.normalized.startswith(LEFT_OUT)]
    await rattler.install(records, program, platform=rattler.Platform(name), show_progress=False)


def _list_licences(program: Path) -> None:
    texts, rows = program / "licences", []
    for path in program.glob("conda-meta/*.json"):
        record = json.loads(path.read_bytes())
        if record["files"]:
            rows.append(f"{record['name']} {record['version']}: {record['license']}")
            if (own := Path(record["extracted_package_dir"], "info/licenses")).is_dir():
                shutil.copytree(own, texts / record["name"])
    for wheel in distributions(path=[str(packages_in(program))]):
        if wheel.name == "sightwalk":
            continue
        about, files = wheel.metadata, wheel.files or []
        classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
        licence = about.get("License-Expression") or ", ".join(c.split(" :: ")[-1] for c in classes)
        licence = licence or about.get("License", "see its text").splitlines()[0]
        links = [about.get("Home-page"), *about.get_all("Project-URL", [])]
        libraries = {file.name.split("-")[0] for file in files if file.parts[0].endswith(".libs")}
        row = [f"{wheel.name} {wheel.version}: {licence}", *[x for x in links if x][:2]]
        row += [f"Built with: {', '.join(sorted(libraries))}"] if libraries else []
        rows.append("\n    ".join(row))
        for file in files:
            if re.search("(?i)licen|copying|notice", str(file)) and file.suffix != ".py":
                copy = texts.joinpath(wheel.name, *file.parts[1:])
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), copy)
    for text in Path("/usr/share/common-licenses").glob("*GPL-*"):  # some wheels leave them out
        shutil.copy(text, texts)
    preface = (HERE / "licences.txt").read_text("utf-8")
    listing = "\n".join([preface, *sorted(rows, key=str.lower), ""])
    (program / "LICENCES.txt").write_text(listing, "utf-8")
