"""A scatter plot as a file."""

from pathlib import Path

from sightwalk.core.evidence import Sample
from sightwalk.core.export import CURVE_EXTENSIONS, check_output, export_table, is_table
from sightwalk.core.export.provenance import recording
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings


def export_scatter(
    path: str | Path, sample: Sample, name: str = "", page: FigureSettings = USUAL_PAGE
) -> None:
    """A figure, or a table with a row for each pair."""
    check_output(path, CURVE_EXTENSIONS)
    with recording(groups=sample.settings):
        if is_table(path):
            export_table(path, sample.table())
            return
        from sightwalk.core.export.saving import save_figure
        from sightwalk.core.export.scatter_figure import scatter_figure

        save_figure(scatter_figure(page.title or name, sample), path, page)
