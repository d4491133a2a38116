"""Tells this user's desktop of the bundle that this file is in: `register.py add|remove`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).absolute().parent
ENTRY = """[Desktop Entry]
Type=Application
Name=Sightwalk
Comment=Shows where a building surprises people and how people learn a route
Exec=sh "{command}" open %f
Icon=sightwalk
Categories=Graphics;Engineering;
MimeType=application/x-sightwalk;
StartupWMClass=Sightwalk
"""
FILE_TYPE = """<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sightwalk">
    <comment>Sightwalk study</comment>
    <icon name="sightwalk"/>
    <glob pattern="*.sightwalk"/>
  </mime-type>
</mime-info>
"""


def linux(add: bool) -> None:
    """The command, the menu entry, the icon and the file type."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    command, link = PROGRAM / "command/sightwalk", Path.home() / ".local/bin/sightwalk"
    # An entry escapes its command twice: as for a shell, and as any of its strings.
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(command)).replace("\\", r"\\").replace("%", "%%")
    entry = data / "applications/sightwalk.desktop"
    files = {
        entry: ENTRY.format(command=quoted).encode(),
        data / "mime/packages/sightwalk.xml": FILE_TYPE.encode(),
        data / "icons/hicolor/scalable/apps/sightwalk.svg": (
            PROGRAM / "sightwalk.svg"
        ).read_bytes(),
    }
    if add:
        for path in link, *files:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
        link.symlink_to(command)
        for path, content in files.items():
            path.write_bytes(content)
    else:  # what a later install in another folder has taken over stays
        if link.resolve() == command.resolve():
            link.unlink()
        if entry.exists() and entry.read_bytes() == files[entry]:
            for path in files:
                path.unlink(missing_ok=True)
    for tool, name in ("update-mime-database", "mime"), ("update-desktop-database", "applications"):
        if shutil.which(tool):
            subprocess.run([tool, data / name], capture_output=True)


def windows(add: bool) -> None:
    """The command. NSIS does the rest, but would cut a long PATH short."""
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        own = str(PROGRAM / "command")
        others = [each for each in path.split(";") if each and each.lower() != own.lower()]
        winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, own] if add else others))


if __name__ == "__main__":
    (windows if os.name == "nt" else linux)(sys.argv[1] == "add")
