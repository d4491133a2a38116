"""People's recorded tracks: importing, drawing, replaying and scoring them."""

from functools import partial

from sightwalk.app.window.dialogs import ask_to_open_several, patterns
from sightwalk.app.window.features.evidence.tracks.drawing import TrackLines
from sightwalk.app.window.features.evidence.tracks.page import ScoreChart, TrackChooser, replaying
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.tracks import Following
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, label, row
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.evidence.track_files import read_tracks
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.tracks import Tracks, TrackSettings
from sightwalk.core.tracks.looks import RESPONSES

PAGE = "Tracks"
_TABLES = f"Tables ({patterns(['.csv', '.tsv', '.txt'])});;All files (*)"
_MOST_NOTES = 4


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    following, models = workspace.shared(Following), workspace.shared(Models)
    scores = following.scores
    shell.plan.add(lines := TrackLines(workspace))

    def remove() -> None:
        document.edit("Remove Tracks", replaying(document.state, None).having(Tracks()))

    def save(what: str, part: str) -> None:
        if found := scores.value:
            export(shell, what, TABLE_EXTENSIONS, export_table, getattr(found, part))

    importing = shell.add_command(
        "Map",
        "Import Tracks…",
        lambda: ask_to_open_several(shell, "Import Tracks", _TABLES, partial(_read, shell)),
        tip="Read where people went, from tables of subject, t, x, y and perhaps z and heading",
    )
    shell.only_for(BUILDING, importing)
    exports = [
        shell.add_command("File", f"Export {what}…", partial(save, what, part))
        for what, part in (("Track Scores", "scores"), ("Track Looks", "looks"))
    ]
    summary, waiting = label(role="heading"), label(role="muted", name="scoring")
    verdicts = [label(role="muted", wrap=True, name=f"verdict on {name}") for name in RESPONSES]
    charts = [ScoreChart(workspace, name) for name in RESPONSES]
    switch = lines.switch()
    switch.setToolTip("Draw where everyone went in the plan")
    shell.add_panel(
        "right",
        "",
        summary,
        TrackChooser(workspace),
        switch,
        waiting,
        *(part for pair in zip(charts, verdicts, strict=True) for part in pair),
        SettingsForm(workspace, TrackSettings),
        row(button("Add Tracks…", importing.trigger), button("Remove Tracks", remove)),
        page=PAGE,
    )

    def offer() -> None:
        has_tracks = bool(following.tracks.tracks)
        shell.pages.withhold(PAGE, not has_tracks)
        summary.setText(following.tracks.summary)
        importing.setEnabled(models.building is not None)
        for action in exports:
            action.setVisible(has_tracks)

    def show_scores() -> None:
        found = scores.value if scores.is_current else None
        waiting.setText("Scoring…" if workspace.jobs.is_busy(scores.slot) else "Not scored.")
        waiting.setVisible(found is None)
        for index, verdict in enumerate(verdicts):
            note = found.notes[index] if found else ""
            verdict.setText(note.partition(": ")[2] if charts[index].rows else note)
            verdict.setVisible(found is not None)
        for action in exports:
            action.setEnabled(found is not None)

    follow(offer, document, models.model)
    follow(show_scores, scores, workspace.jobs)
    shell.pages.currentChanged.connect(lambda: following.wants_scores.set(shell.page == PAGE))


def _read(shell: Shell, paths: list[str]) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    building, storey = workspace.shared(Models).building, workspace.view.storey.value
    subject, known = document.state.subject, document.state.get(Tracks)

    def adopt(read: tuple[Tracks, list[str]]) -> None:
        tracks, notes = read
        if document.state.subject is subject:
            document.put("Import Tracks", tracks)
            shell.show_page(PAGE)
            more = [f"And {len(notes) - _MOST_NOTES} more notes."] * (len(notes) > _MOST_NOTES)
            text = " ".join([f"The study has {tracks.summary}.", *notes[:_MOST_NOTES], *more])
            (workspace.warned if notes else workspace.told).emit(text)

    if building is not None:
        workspace.jobs.submit(
            "import tracks",
            lambda: read_tracks(paths, building, storey, known),
            adopt,
            title="Reading the tracks",
        )
