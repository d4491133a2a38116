"""The one way in which a figure becomes a file."""

import io
import json
import logging
import re
import textwrap
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from sightwalk.core.building import Building
from sightwalk.core.building.doubt import UNSURE
from sightwalk.core.export.lettering import set_lettering
from sightwalk.core.export.provenance import CAUTION, provenance, recording
from sightwalk.core.export.settings import MM_PER_INCH, FigureSettings
from sightwalk.core.files import atomic_write
from sightwalk.core.work import checkpoint

_TEXT_AS_TEXT: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "sightwalk"}
_LINE = 0.145  # inches
_one_at_a_time = threading.Lock()  # matplotlib's parameters are global
# It would warn whenever a font for another script has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@contextmanager
def text_as_text() -> Iterator[None]:
    """Save figures within this block."""
    with _one_at_a_time, rc_context(_TEXT_AS_TEXT):
        yield


def save_figure(
    figure: Figure, path: str | Path, page: FigureSettings, building: Building | None = None
) -> None:
    data = figure_bytes(figure, Path(path).suffix[1:].lower(), page, building)
    with atomic_write(path) as stream:
        stream.write(data)


def figure_bytes(
    figure: Figure, kind: str, page: FigureSettings, building: Building | None = None
) -> bytes:
    """A "png", "svg" or "pdf" file of the page's size, with the record of its making inside."""
    (across, down), stream = figure.get_size_inches(), io.BytesIO()
    with recording(groups=[page]):
        record = provenance(building)
    remarks, (lines, band) = [record.get("edited")], doubts_band(record, across)
    if page.overlay and lines:  # its size is its scale
        remarks, lines, band = [*remarks, UNSURE], [], 0.0
    zoom, size = page.placing(across, down + band)
    page.check_size(*size, kind)
    record["size_mm"] = [round(side * MM_PER_INCH, 4) for side in size]
    wide, tall = np.divide(size, zoom) + 1e-9  # the hair keeps rounding from losing a pixel
    box = (
        Bbox.from_bounds((across - wide) / 2, down - tall, wide, tall)
        if band or page.paper
        else None
    )
    maker, text = f"Sightwalk {record['version']}", json.dumps(record)
    formats: dict[str, dict[str, Any]] = {
        "png": {
            "metadata": {"Software": maker, "Description": text},
            "pil_kwargs": {"dpi": (page.dpi, page.dpi), "compress_level": 3},
        },
        "svg": {"metadata": {"Creator": maker, "Description": text, "Date": None}},
        "pdf": {"metadata": {"Creator": maker, "Subject": text, "CreationDate": None}},
    }
    checkpoint("Drawing the figure")
    with text_as_text(), _marked(figure, remarks, lines):
        set_lettering(figure)
        figure.savefig(stream, format=kind, dpi=page.dpi * zoom, bbox_inches=box, **formats[kind])
    checkpoint("Drawing the figure", 1.0)
    if kind == "png" or abs(zoom - 1) < 1e-9:
        return stream.getvalue()
    return (
        _zoomed_pdf(stream, zoom) if kind == "pdf" else _sized_svg(stream, *np.multiply(size, 72))
    )


def doubts_band(record: dict[str, Any], across: float) -> tuple[list[str], float]:
    """The lines that state a record's doubts below a figure so wide, and their height in inches."""
    letters = max(int((across - 0.8) * 15.5), 1)
    lines = [line for text in record["doubts"] for line in textwrap.wrap(f"Check: {text}", letters)]
    return lines, _LINE * (len(lines) + 2) * bool(lines)


@contextmanager
def _marked(figure: Figure, remarks: list[str | None], lines: list[str]) -> Iterator[None]:
    """Remarks in the top margin, where no title replaces them, and `lines` below the figure."""
    with ExitStack() as marks:
        if lines:
            x, text = 0.4 / figure.get_figwidth(), "\n".join(lines)
            foot = figure.text(x, 0, text, size=8.5, color=CAUTION, va="top", parse_math=False)
            marks.callback(foot.remove)
        if remark := ". ".join(filter(None, remarks)):
            x, y = 1 - np.array([0.3, 0.2]) / figure.get_size_inches()
            mark = figure.text(x, y, remark, size=8.5, color=CAUTION, ha="right", va="top")
            mark.set_parse_math(False)
            mark.set_bbox({"fc": "white", "lw": 0, "pad": 2})  # an overlay has colours there
            marks.callback(mark.remove)
        yield


def _sized_svg(stream: io.BytesIO, width: float, height: float) -> bytes:
    size = f'width="{width:.4f}pt" height="{height:.4f}pt"'.encode()
    return re.sub(rb'width="[\d.]+pt" height="[\d.]+pt"', size, stream.getvalue(), count=1)


def _zoomed_pdf(stream: io.BytesIO, zoom: float) -> bytes:
    from pypdf import PdfWriter

    document, zoomed = PdfWriter(clone_from=stream), io.BytesIO()
    document.pages[0].scale_by(zoom)
    document.pages[0].compress_content_streams()
    document.write(zoomed)
    return zoomed.getvalue()
