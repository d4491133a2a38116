"""PDF plans, drawn or scanned. The unit is a millimetre of paper, and pages lie side by side."""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.linework import check_points, check_size, segments_of
from sightwalk.core.formats.printed_scale import printed_scale
from sightwalk.core.formats.scene import Caption, Part, Scene
from sightwalk.core.work import checkpoint

Bounds = tuple[float, ...]

MOST_MEGABYTES = 100
MOST_PAGES = 50

_AGAIN = "Export or copy the drawing again."
_MILLIMETRES = 25.4 / 72
_GAP = 0.1
"""Between pages, as a share of the width."""
_PIXELS = 12_000_000
_PIXELS_A_POINT = 300 / 72

logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(path: Path) -> Scene:
    check_size(path, MOST_MEGABYTES)
    return read_isolated(__name__, path)


def parse(path: Path) -> Scene:
    from sightwalk.core.formats.pdf_page import PageContents
    from sightwalk.core.formats.vectors import parts_of

    data = read_bytes(path)
    document = _document(path.name, data)
    off = _layers_off(data) if b"/OC" in data or b"/ObjStm" in data else set()
    pages, scanned, with_pictures, points = [], [], [], 0
    for number, page in enumerate(document, 1):
        checkpoint("Reading the drawing", (number - 1) / len(document))
        width, height = (side * _MILLIMETRES for side in page.get_size())
        sheet = 0.0, 0.0, width, height
        try:
            contents = PageContents(page, _placement(page), shapely.box(*sheet), off)
            check_points(points := points + contents.points)
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        scan = _scan(contents, sheet)
        traced = [] if scan is None else list(_traced(path, page, sheet, scan))
        if traced:
            scanned.append(number)
        elif sum(picture.area for picture in contents.pictures) > 0.05 * width * height:
            with_pictures.append(number)
        drawn, captions = tuple(traced) or parts_of(contents.shapes), tuple(contents.captions)
        pages.append(Scene(path.stem, drawn, captions=captions, pages=(sheet,)))
    scene = _side_by_side(pages)
    if not scene.parts:
        raise InputError(
            f"{path.name} shows no plan: it has no lines, and no picture with clear walls. "
            "Export the plan as PDF or DXF from the program that drew it."
        )
    notes = [
        f"{what} {'pages' if len(numbers) > 1 else 'page'} {', '.join(map(str, numbers))}."
        for what, numbers in (
            ("Walls were traced from the scan on", scanned),
            ("Left out: the pictures on", with_pictures),
        )
        if numbers
    ]
    return replace(scene, notes=(*scene.notes, *notes))


def _side_by_side(pages: list[Scene]) -> Scene:
    """Pages that state another scale than the first to state one are resized to it."""
    scales = [
        printed_scale(page.captions, 0.001, page.parts) if page.parts else None for page in pages
    ]
    first = next(filter(None, scales), None)
    parts, captions, sheets, left = [], [], [], 0.0
    for page, scale in zip(pages, scales, strict=True):
        zoom = scale.metres_per_unit / first.metres_per_unit if scale and first else 1.0
        parts += [replace(part, lines=part.lines * zoom + [left, 0]) for part in page.parts]
        captions += [
            Caption(each.text, each.x * zoom + left, each.y * zoom, each.height * zoom)
            for each in page.captions
        ]
        _, _, width, height = page.pages[0]
        sheets.append((left, 0.0, left + width * zoom, height * zoom))
        left += (1 + _GAP) * width * zoom
    return Scene(
        pages[0].name,
        _merged(parts),
        first.metres_per_unit if first else None,
        notes=(f"The scale is taken from {first.source} on the sheet.",) if first else (),
        paper_metres_per_unit=0.001,
        is_picture=True,
        captions=tuple(captions),
        pages=tuple(sheets),
    )


def _document(name: str, data: bytes) -> Any:
    import pypdfium2

    if b"%PDF" not in data[:1024]:
        raise InputError(f"{name} {'is not a PDF' if data.strip() else 'is empty'}. {_AGAIN}")
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is protected by a password. Open it in a PDF viewer, and print or save "
                "it as a PDF without one."
            ) from None
        raise InputError(f"{name} is cut short or damaged. {_AGAIN}") from None
    if len(document) > MOST_PAGES:
        raise InputError(
            f"{name} has {len(document):,} pages, and the limit is {MOST_PAGES}. "
            "Print only the pages with plans to a new PDF."
        )
    return document


def _layers_off(data: bytes) -> set[str]:
    """PDFium names an object's layers, but does not say which are switched off."""
    from pypdf import PdfReader

    try:
        root: Any = PdfReader(BytesIO(data)).root_object
        layers, state = root["/OCProperties"]["/OCGs"], root["/OCProperties"]["/D"]
        listed = {key: list(state[key]) if key in state else [] for key in ("/ON", "/OFF")}
        off = listed["/OFF"]
        if state.get("/BaseState") == "/OFF":
            off += [layer for layer in layers if layer not in listed["/ON"]]
        on = [layer for layer in layers if layer not in off]
        return {str(layer["/Name"]) for layer in off} - {str(layer["/Name"]) for layer in on}
    except Exception:  # It has no layers, or only PDFium can repair or decrypt it.
        return set()


def _placement(page: Any) -> Array:
    """From the page's own coordinates to millimetres, as a viewer shows it."""
    x0, y0, x1, y1 = page.get_bbox()
    turn = (-1j) ** (page.get_rotation() // 90) * _MILLIMETRES
    corners = np.array([complex(x0, y0), complex(x1, y1)]) * turn
    x, y = -corners.real.min(), -corners.imag.min()
    return np.array([[turn.real, -turn.imag, x], [turn.imag, turn.real, y], [0, 0, 1]])


def _scan(contents: Any, sheet: Bounds) -> Bounds | None:
    """The bounds of the page's pictures, if the plan is in them and not in its lines."""
    page = shapely.box(*sheet)
    pictures = shapely.union_all(contents.pictures)
    if pictures.area < 0.1 * page.area:
        return None
    # A scan may come in strips, and a logo lies apart from it.
    pieces = shapely.get_parts(pictures.buffer(0.2, join_style="mitre"))
    pictures = shapely.multipolygons(
        pieces[shapely.area(pieces) > 0.2 * shapely.area(pieces).max()]
    )
    drawn = [shape.paint.points for shape in contents.shapes if not shape.hidden]
    lines = shapely.linestrings(segments_of(np.concatenate([np.empty((0, 2)), *drawn])))
    long = lines[shapely.length(lines) > 0.01 * page.length]
    upon = shapely.intersects(pictures.buffer(-0.005 * page.length), long).sum()
    if upon >= 6 or (len(long) > 30 and pictures.area < 0.3 * page.area):
        return None
    return tuple((pictures & page).bounds)


def _traced(path: Path, page: Any, sheet: Bounds, scan: Bounds) -> Iterator[Part]:
    from sightwalk.core.formats.images import traced

    left, bottom, right, top = scan
    area = (right - left) * (top - bottom) / _MILLIMETRES**2
    zoom = min(_PIXELS_A_POINT, 0.99 * math.sqrt(_PIXELS / area))
    margins = np.abs(np.subtract(scan, sheet)) / _MILLIMETRES
    picture = page.render(zoom, crop=tuple(margins), draw_annots=False).to_pil()
    try:
        scene = traced(picture, path)
    except InputError:  # a photograph
        return
    for part in scene.parts:
        yield replace(part, lines=part.lines * _MILLIMETRES / zoom + [left, bottom])


def _merged(parts: list[Part]) -> tuple[Part, ...]:
    """One part for each pen and layer, whichever pages it is on."""
    alike: dict[tuple[Any, ...], list[Part]] = {}
    for part in parts:
        key = part.name, part.layer, part.material, part.kind, part.hidden
        alike.setdefault(key, []).append(part)
    return tuple(
        replace(each[0], lines=np.concatenate([part.lines for part in each]))
        for each in alike.values()
    )
