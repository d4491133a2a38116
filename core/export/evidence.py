"""A scatter plot as a file."""

from pathlib import Path

from sightwalk.core.evidence import Sample
from sightwalk.core.export import CURVE_EXTENSIONS, check_output, export_table, is_table
from sightwalk.core.files import atomic_write

SCATTER_EXTENSIONS = CURVE_EXTENSIONS


def export_scatter(path: str | Path, sample: Sample, title: str = "") -> None:
    """A figure, or a table with a row for each pair."""
    check_output(path, SCATTER_EXTENSIONS)
    if is_table(path):
        export_table(path, sample.table())
        return
    from sightwalk.core.export.scatter_figure import scatter_figure

    figure = scatter_figure(title, sample)
    with atomic_write(path) as stream:
        figure.savefig(stream, format=Path(path).suffix[1:].lower())
