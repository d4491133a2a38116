"""Tables that run on over pages, with their headings on each."""

from collections.abc import Sequence
from typing import NamedTuple

from sightwalk.core.export.lettering import wrapped
from sightwalk.core.export.plan_drawing import INK, MUTED
from sightwalk.core.export.report.pages import ACCENT, SMALL, ReportPages, leading

_SIZE, _PAD, _BAR, _INDENT = 8.0, 0.025, 0.75, 0.24


class TableColumn(NamedTuple):
    heading: str
    width: float = 0.0
    """Inches. Columns that have none share what is left, and hold words."""
    bar: str = ""
    """The colour of a bar after each number."""


Entry = str | tuple[str, float]
"""Words, perhaps with the length of their bar from 0 to 1."""


def write_table(
    pages: ReportPages, columns: Sequence[TableColumn], rows: Sequence[Sequence[Entry] | str]
) -> None:
    """A row that is only words heads the rows after it."""
    free = (pages.width - sum(each.width for each in columns)) / sum(not c.width for c in columns)
    widths = [each.width or free for each in columns]
    rooms = [each.width - 0.1 if each.width else free - _INDENT for each in columns]

    def write_row(entries: Sequence[Entry], is_head: bool = False) -> None:
        size, colour = (SMALL, MUTED) if is_head else (_SIZE, INK)
        cells = [each if isinstance(each, tuple) else (each, 0.0) for each in entries]
        lines = [wrapped(cell[0], room, size) for cell, room in zip(cells, rooms, strict=True)]
        count = max(map(len, lines))
        for line in range(count):
            if pages.need((1 if line else min(count, 6)) * leading(size) + 2 * _PAD):
                write_head()
            x, y = pages.x, pages.y + _PAD
            for column, width, own, cell in zip(columns, widths, lines, cells, strict=True):
                end = x + width - (_BAR + 0.08) * bool(column.bar and not is_head)
                if line < len(own) and (not column.width or (is_head and column.bar)):
                    pages.put(x + _INDENT * (x > pages.x), y, own[line], size, colour)
                elif line < len(own):
                    pages.put(end, y, own[line], size, colour, ha="right")
                if not line and cell[1] > 0:
                    pages.box(end + 0.08, y + 0.025, _BAR * cell[1], 0.09, column.bar)
                x += width
            pages.y += leading(size)
        pages.y += 2 * _PAD
        pages.rule(INK, 0.6) if is_head else pages.rule()

    def write_head() -> None:
        write_row([each.heading[:200] for each in columns], True)

    pages.need(0.9)
    write_head()
    for row in rows:
        if isinstance(row, str):
            if pages.need(0.6):
                write_head()
            pages.y += 0.09
            pages.write(row, _SIZE, ACCENT, bold=True, after=0.01)
            pages.rule()
        else:
            write_row(row)
    pages.y += 0.16
