"""The report's parts in their order, bound into one file."""

import io
import json

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PdfWriter

from sightwalk.core.export.lettering import set_family
from sightwalk.core.export.provenance import provenance
from sightwalk.core.export.report import method, options, seen, storeys, storyboard, summary, ways
from sightwalk.core.export.report.pages import ReportPages
from sightwalk.core.export.report.survey import ReportSurvey
from sightwalk.core.export.saving import text_as_text
from sightwalk.core.study.report import PARTS
from sightwalk.core.work import checkpoint

_WRITERS = {
    "storeys": storeys.write_storeys,
    "rooms": storeys.write_rooms,
    "outlook": seen.write_view_out,
    "walk": storyboard.write_walk,
    "targets": seen.write_targets,
    "wayfinding": ways.write_wayfinding,
    "options": options.write_options,
    "views": storyboard.write_views,
}
"""Each writes nothing if it has nothing to show."""


def report_bytes(survey: ReportSurvey) -> bytes:
    body, front = ReportPages(survey.settings.paper), ReportPages(survey.settings.paper)
    for part in PARTS:
        if part in survey.settings.parts:
            _WRITERS[part](body, survey)
    method.write_method(body, survey)
    summary.write_summary(front, body, survey)
    front.append(body)
    front.number(survey.title, survey.building.caution)

    record, stream = provenance(survey.building), io.BytesIO()
    about = {"Creator": f"Sightwalk {record['version']}", "Subject": json.dumps(record)}
    document = PdfPages(stream, metadata={"Title": survey.title, **about})
    for done, figure in enumerate(front.figures):
        checkpoint("Writing the report", done / len(front.figures))
        _set_fonts(figure)
        with text_as_text():
            document.savefig(figure, dpi=figure.dpi)
    with text_as_text():  # closing embeds the fonts
        document.close()
    bound, stream = PdfWriter(clone_from=stream), io.BytesIO()
    for title, figure in front.bookmarks:
        bound.add_outline_item(title=title, page_number=front.figures.index(figure))
    bound.write(stream)
    checkpoint("Writing the report", 1.0)
    return stream.getvalue()


def _set_fonts(figure: Figure) -> None:
    """Of the texts that may be a user's. Finding every text would make each axis lay out ticks."""
    texts = [*figure.texts]
    for axes in figure.axes:
        key = axes.get_legend()
        texts += [*axes.texts, axes.xaxis.label, *(key.get_texts() if key else ())]
    for text in texts:
        if not (text.get_text().isascii() and text.get_text().isprintable()):
            set_family(text)
