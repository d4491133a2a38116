"""A figure drawn small by the very call that will write it, and its real size in words."""

import io
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PIL import Image

from sightwalk.core.export.settings import MM_PER_INCH, FigureSettings

if TYPE_CHECKING:
    from sightwalk.core.export.overlay import Overlay

FigureWriter = Callable[[str, FigureSettings], object]
_USUAL_WIDTH = 10.0  # inches


def preview(write: FigureWriter, page: FigureSettings, kind: str, pixels: int) -> tuple[bytes, str]:
    """A PNG of about `pixels` a side. It fails as writing a "png", "svg" or "pdf" would."""
    inches = max(page.pages[0]) if page.paper else (page.width or 0) / MM_PER_INCH or _USUAL_WIDTH
    picture = _drawn(write, replace(page, dpi=min(max(round(pixels / inches), 30), 400)))
    record = json.loads(Image.open(io.BytesIO(picture)).info["Description"])
    across, down = (side / MM_PER_INCH for side in record["size_mm"])
    page.check_size(across, down, kind)
    words = "{:.0f} × {:.0f} mm".format(*record["size_mm"])
    if kind == "png":
        words += f", or {int(across * page.dpi + 0.01):,} × {int(down * page.dpi + 0.01):,} pixels"
    ratio = record["settings"]["figure"]["plan_scale"]
    return picture, f"{words}." + f" Plans are at 1:{ratio}, if printed at 100%." * bool(ratio)


def preview_overlay(write: FigureWriter, overlay: "Overlay", pixels: int) -> tuple[bytes, str]:
    ratio = overlay.size.max() * overlay.pixel / pixels * 100_000 / MM_PER_INCH
    draft = replace(overlay.page, dpi=100, overlay=min(max(round(ratio), 1), 100_000))
    return _drawn(write, draft), str(overlay)


def _drawn(write: FigureWriter, page: FigureSettings) -> bytes:
    with TemporaryDirectory() as folder:
        write(str(path := Path(folder, "preview.png")), page)
        return path.read_bytes()
