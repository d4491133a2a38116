"""What one page of a PDF paints and says."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
import shapely
from pypdf.generic import create_string_object

from sightwalk.core.arrays import Array
from sightwalk.core.formats.linework import check_points, clipped, packed_lines
from sightwalk.core.formats.paint import Paint, filled_area
from sightwalk.core.formats.scene import Caption
from sightwalk.core.formats.svg_shapes import FlatteningPen, affine, moved, zoom
from sightwalk.core.formats.vectors import PaintedShape


class PageContents:
    """The shapes, captions and pictures of a page, placed by `matrix` and cut to `sheet`."""

    def __init__(self, page: Any, matrix: Array, sheet: shapely.Geometry, off: set[str]) -> None:
        self.shapes: list[PaintedShape] = []
        self.captions: list[Caption] = []
        self.pictures: list[shapely.Geometry] = []
        self.points = 0
        self._page, self._off = page, off
        self._texts: dict[int, tuple[complex, float, shapely.Geometry]] = {}
        self._pen_at = ctypes.c_float(), ctypes.c_float()
        self._visit(
            _listed(page, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject),
            matrix,
            sheet,
            (),
        )
        self._words(matrix)
        self._comments(matrix)

    def _visit(
        self, things: Iterator[Any], outer: Array, sheet: shapely.Geometry, within: tuple[str, ...]
    ) -> None:
        windows: dict[tuple[int, ...], shapely.Geometry] = {(): sheet}
        for thing in things:
            kind, layers = pdfium.FPDFPageObj_GetType(thing), (*within, *_layers(thing))
            window = self._window(thing, outer, windows)
            hidden = not self._off.isdisjoint(layers)
            own = pdfium.FS_MATRIX(1, 0, 0, 1, 0, 0)
            pdfium.FPDFPageObj_GetMatrix(thing, own)
            matrix = outer @ affine(own.a, own.b, own.c, own.d, own.e, own.f)
            if window.is_empty:
                continue
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                paint, is_dashed = self._paint(thing, matrix, window), _is_dashed(thing)
                if len(paint.points):
                    layer = " / ".join(dict.fromkeys(layers))
                    self.shapes.append(PaintedShape(paint, layer, "", is_dashed, hidden=hidden))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                inner = _listed(
                    thing, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject
                )
                self._visit(inner, matrix, window, layers)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE and not hidden:
                self.pictures.append(_bounds(thing, outer) & window)
            elif kind == pdfium.FPDF_PAGEOBJ_TEXT and not hidden:
                size, along = ctypes.c_float(), complex(*matrix[:2, 0]) or 1
                pdfium.FPDFTextObj_GetFontSize(thing, size)
                height = 0.7 * abs(size.value) * zoom(matrix)
                self._texts[_address(thing)] = along / abs(along), height, window

    def _window(
        self, thing: Any, matrix: Array, known: dict[tuple[int, ...], shapely.Geometry]
    ) -> shapely.Geometry:
        clip = pdfium.FPDFPageObj_GetClipPath(thing)
        paths = range(pdfium.FPDFClipPath_CountPaths(clip))
        # Objects under one clip share its points.
        firsts = (pdfium.FPDFClipPath_GetPathSegment(clip, path, 0) for path in paths)
        key = tuple(map(_address, firsts))
        if key not in known:
            window = known[()]
            for path in paths:
                steps = range(pdfium.FPDFClipPath_CountPathSegments(clip, path))
                segments = (pdfium.FPDFClipPath_GetPathSegment(clip, path, n) for n in steps)
                # The library does not tell the clip's rule. Holes mostly come out right by this.
                window &= filled_area(self._outline(segments, matrix, close=True), even_odd=True)
            shapely.prepare(window)
            known[key] = window
        return known[key]

    def _outline(self, segments: Iterator[Any], matrix: Array, close: bool) -> Array:
        pen, (x, y), controls = FlatteningPen(close), self._pen_at, []
        for segment in segments:
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            kind, point = pdfium.FPDFPathSegment_GetType(segment), (x.value, y.value)
            if kind == pdfium.FPDF_SEGMENT_MOVETO:
                pen.moveTo(point)
            elif kind == pdfium.FPDF_SEGMENT_LINETO:
                pen.lineTo(point)  # also that which closes a path
            else:
                controls.append(point)
                if len(controls) == 3:
                    pen.curveTo(*controls)
                    controls = []
        pen.endPath()
        self.points += len(pen.points)
        check_points(self.points)
        return moved(np.array(pen.points).reshape(-1, 2), matrix)

    def _paint(self, path: Any, matrix: Array, window: shapely.Geometry) -> Paint:
        rule, is_stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        pdfium.FPDFPath_GetDrawMode(path, rule, is_stroked)
        pdfium.FPDFPageObj_GetStrokeWidth(path, width)
        fill, cover = _colour(path, pdfium.FPDFPageObj_GetFillColor) if rule else ("", 0)
        stroke, ink = _colour(path, pdfium.FPDFPageObj_GetStrokeColor) if is_stroked else ("", 0)
        if fill and (tile := pdfium.FPDFPageObj_GetRenderedFillPattern(self._page.pdf, path)):
            pdfium.FPDFBitmap_Destroy(tile)
            fill = "pattern"
        is_bare, even_odd = bool(fill and not stroke), rule.value == pdfium.FPDF_FILLMODE_ALTERNATE
        segments = _listed(path, pdfium.FPDFPath_CountSegments, pdfium.FPDFPath_GetPathSegment)
        points = self._outline(segments, matrix, is_bare)
        if is_bare and len(points) and clipped(points, window) is not points:
            # A wall may be a sheet of paint, cut to its shape by the clip.
            area = shapely.get_parts(filled_area(points, even_odd) & window)
            points, even_odd = packed_lines(shapely.get_rings(area)), True
        thickness, is_opaque = width.value * zoom(matrix), (cover if fill else ink) > 229
        return Paint(
            points, fill, stroke, thickness, is_opaque, even_odd, None if is_bare else window
        )

    def _words(self, placement: Array) -> None:
        """A caption for each run of letters, since an object may hold a letter or a table."""
        letters, box, space, end = self._page.get_textpage(), pdfium.FS_RECTF(), "", 0j
        runs: list[list[Any]] = []
        for index in range(letters.count_chars()):
            text = self._texts.get(_address(pdfium.FPDFText_GetTextObject(letters, index)))
            letter = chr(min(pdfium.FPDFText_GetUnicode(letters, index), 0x10FFFF))
            if text is None or not letter.strip() or not letter.isprintable():
                space = " "
                continue
            pdfium.FPDFText_GetLooseCharBox(letters, index, box)
            corners = moved(np.array([[box.left, box.bottom], [box.right, box.top]]), placement)
            (along, height, window), (low, high) = text, corners @ (1, 1j)
            half = abs(((high - low) / along).real) / 2 * along
            start = (low + high) / 2 - half
            gap = (start - end) / along
            if runs and abs(gap.real) < 0.9 * height and abs(gap.imag) < 0.4 * height:
                runs[-1][0] += space + letter
            else:
                runs.append([letter, start, 0j, height, window])
            runs[-1][2] = end = start + 2 * half
            space = ""
        for words, start, end, height, window in runs:
            middle = complex(start + end) / 2
            if shapely.contains_xy(window, middle.real, middle.imag):
                self.captions.append(Caption(words, middle.real, middle.imag, height))

    def _comments(self, matrix: Array) -> None:
        """AutoCAD draws its own fonts as lines, and puts the words in a comment over them."""
        for note in _listed(self._page, pdfium.FPDFPage_GetAnnotCount, pdfium.FPDFPage_GetAnnot):
            box = pdfium.FS_RECTF()
            if _entry(note, b"T") == "AutoCAD SHX Text" and pdfium.FPDFAnnot_GetRect(note, box):
                corners = moved(np.array([[box.left, box.bottom], [box.right, box.top]]), matrix)
                (x, y), height = corners.mean(axis=0).tolist(), np.ptp(corners, axis=0).min()
                self.captions.append(Caption(_entry(note, b"Contents"), x, y, float(height)))
            pdfium.FPDFPage_CloseAnnot(note)


def _listed(holder: Any, count: Any, get: Any) -> Iterator[Any]:
    return (get(holder, index) for index in range(count(holder)))


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _bounds(thing: Any, matrix: Array) -> shapely.Geometry:
    sides = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(thing, *sides)
    box = shapely.box(*(side.value for side in sides))
    return shapely.transform(box, lambda points: moved(points, matrix))


def _colour(thing: Any, get: Any) -> tuple[str, int]:
    """As "#rrggbb", or empty if it does not show, and its opacity out of 255."""
    channels = [ctypes.c_uint() for _ in range(4)]
    if not get(thing, *channels):
        return "gradient", 0
    *colour, opacity = (channel.value for channel in channels)
    return f"#{bytes(colour).hex()}" if opacity else "", opacity


def _is_dashed(path: Any) -> bool:
    if (count := pdfium.FPDFPageObj_GetDashCount(path)) <= 0:
        return False
    dashes = (ctypes.c_float * count)()
    pdfium.FPDFPageObj_GetDashArray(path, dashes, count)
    return any((list(dashes) * 2)[1::2])


def _layers(thing: Any) -> Iterator[str]:
    """The names of the optional content groups that it is in."""
    for mark in _listed(thing, pdfium.FPDFPageObj_CountMarks, pdfium.FPDFPageObj_GetMark):
        name, size = (ctypes.c_ubyte * 1024)(), ctypes.c_ulong()
        if pdfium.FPDFPageObjMark_GetParamBlobValue(mark, b"Name", name, len(name), size):
            yield str(create_string_object(bytes(name)[: size.value]))


def _entry(note: Any, key: bytes) -> str:
    room = (ctypes.c_ushort * (pdfium.FPDFAnnot_GetStringValue(note, key, None, 0) // 2 + 1))()
    pdfium.FPDFAnnot_GetStringValue(note, key, room, ctypes.sizeof(room))
    return bytes(room).decode("utf-16-le", "replace").strip("\0")
