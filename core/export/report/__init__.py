"""The report: one PDF of all that a study shows, for a reader who has never seen Sightwalk."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk.core.export import check_output, recording
from sightwalk.core.export.provenance import groups_of
from sightwalk.core.export.showing import showing
from sightwalk.core.files import atomic_write

if TYPE_CHECKING:
    from sightwalk.core.building import Building, CellMap
    from sightwalk.core.study.state import Study

REPORT_EXTENSIONS = (".pdf",)


def export_report(
    path: str | Path,
    building: "Building",
    study: "Study",
    maps: "Iterable[CellMap]" = (),
    layers: Iterable[str] = (),
) -> None:
    """`maps` are of this building, and are used if they have the study's settings.

    Each storey is drawn with surprise, and then with each of the other `layers`.
    """
    check_output(path, REPORT_EXTENSIONS)
    from sightwalk.core.export.report.contents import report_bytes
    from sightwalk.core.export.report.survey import ReportSurvey

    walk = {"walk": study.walk} if study.walk.waypoints else {}
    with showing(study), recording(groups=groups_of(study), options=walk):
        data = report_bytes(ReportSurvey(building, study, maps, layers))
    with atomic_write(path) as stream:
        stream.write(data)
