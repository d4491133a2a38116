"""Saving a study, asking about unsaved work, recovering it, and reloading the source."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence

from sightwalk.app.window.dialogs import Role, Step, ask, ask_to_open, ask_to_save
from sightwalk.app.window.features.files.studies.recovery import Recovery, left_behind
from sightwalk.app.window.results.studies import Studies
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.study.file import EXTENSION, StudyFile, is_study
from sightwalk.core.study.source import is_file_source


def install(shell: Shell) -> None:
    workspace, keys = shell.workspace, QKeySequence.StandardKey
    document, studies = workspace.document, workspace.shared(Studies)
    recovery = workspace.shared(Recovery)
    saving = shell.add_command(
        "File",
        "&Save",
        lambda: save(shell),
        icon="content-save-outline",
        shortcut=keys.Save,
        tip="Save the model with its edits, walks, settings and maps as one study",
        toolbar=True,
    )
    naming = shell.add_command("File", "Save &As…", lambda: save_as(shell), shortcut="Ctrl+Shift+S")
    reloading = shell.add_command(
        "File",
        "Re&load Source",
        lambda: _reload(shell),
        shortcut="Ctrl+R",
        tip="Read the model's file again, and keep the roles, edits and walks",
    )

    def show_state() -> None:
        subject, name = document.state.subject, _name(shell).replace("[*]", "[*][*]")
        shell.setWindowTitle(f"{name}[*] — Sightwalk" if subject else "Sightwalk")
        shell.setWindowModified(studies.is_modified)
        saving.setEnabled(subject is not None)
        naming.setEnabled(subject is not None)
        reloading.setEnabled(is_file_source(document.state.source))

    def before_closing(proceed: Step) -> None:
        def leave() -> None:
            recovery.close()
            proceed()

        when_work_is_safe(shell, leave)

    follow(show_state, studies)
    studies.stored.connect(shell.remember)
    studies.overtaken.connect(lambda path, write: _ask_about_change(shell, path, write))
    shell.close_guards.append(before_closing)
    shell.installEventFilter(_SourceWatcher(shell))
    offer_recovery(shell)


def save(shell: Shell, then: Step = lambda: None) -> None:
    studies = shell.workspace.shared(Studies)
    if studies.home.path:
        studies.save(studies.home.path, then)
    else:
        save_as(shell, then)


def save_as(shell: Shell, then: Step = lambda: None) -> None:
    studies = shell.workspace.shared(Studies)
    _ask_for_file(shell, _name(shell), lambda path: studies.save(path, then))


def _ask_about_change(shell: Shell, path: str, write: Callable[[str], None]) -> None:
    copy = f"{Path(path).stem} copy"
    ask(
        shell,
        f"{Path(path).name} has changed on disk since this window opened or saved it.",
        "Another window or person may have saved it. If you replace it, their changes are lost.",
        {
            "Save a Copy…": (Role.AcceptRole, lambda: _ask_for_file(shell, copy, write)),
            "Replace": (Role.DestructiveRole, lambda: write(path)),
            "Cancel": (Role.RejectRole, lambda: None),
        },
    )


def _ask_for_file(shell: Shell, stem: str, write: Callable[[str], None]) -> None:
    def chosen(path: str) -> None:
        if not is_study(path):  # the dialog takes the end of "Villa v1.2" for an extension
            path += EXTENSION
            if Path(path).exists():
                text = f"{Path(path).name} already exists. Replace it?"
                replace = {"Replace": (Role.DestructiveRole, lambda: chosen(path))}
                ask(shell, text, "", {"Cancel": (Role.RejectRole, lambda: None), **replace})
                return
        write(str(Path(path).absolute()))

    ask_to_save(shell, "Save Study", stem, {EXTENSION: "Sightwalk study"}, chosen)


def when_work_is_safe(shell: Shell, proceed: Step) -> None:
    """Call `proceed` once nothing is unsaved, or the user has chosen to give it up."""
    shell.workspace.leaving.emit()
    studies = shell.workspace.shared(Studies)
    if not studies.is_modified and not studies.is_saving:
        proceed()
        return

    def save_first() -> None:
        save(shell, lambda: when_work_is_safe(shell, proceed))  # it may be edited meanwhile

    if studies.is_saving and studies.home.path:
        save_first()
        return
    ask(
        shell,
        f"Save the changes to {_name(shell)}?",
        "Edits, walks, settings and maps that you do not save will be lost.",
        {
            "Save": (Role.AcceptRole, save_first),
            "Don't Save": (Role.DestructiveRole, proceed),
            "Cancel": (Role.RejectRole, lambda: None),
        },
    )


def offer_recovery(shell: Shell) -> None:
    if (found := left_behind()) is None:
        return
    studies, (name, home) = shell.workspace.shared(Studies), found.description()
    when = datetime.fromtimestamp(found.path.stat().st_mtime)

    def adopt(saved: StudyFile) -> None:
        studies.home.path, studies.home.sha256 = home, found.home_sha256()
        shell.workspace.shared(Recovery).take_over(found)

    def discard() -> None:
        found.discard()
        offer_recovery(shell)

    ask(
        shell,
        f"Recover your unsaved work on {name}?",
        f"Sightwalk did not close properly. It kept a copy on {when:%d %B at %H:%M}.",
        {
            "Recover": (Role.AcceptRole, lambda: studies.load("Recovering", found.path, adopt)),
            "Discard": (Role.DestructiveRole, discard),
            "Later": (Role.RejectRole, found.release),
        },
    )


def _reload(shell: Shell) -> None:
    shell.workspace.leaving.emit()
    source, studies = shell.workspace.document.state.source, shell.workspace.shared(Studies)
    if Path(source).is_file():
        studies.reload(source)
    else:
        kinds = f"Files of its kind (*{Path(source).suffix});;All files (*)"
        ask_to_open(shell, f"Where Is {Path(source).name} Now?", kinds, studies.reload)


def _name(shell: Shell) -> str:
    subject = shell.workspace.document.state.subject
    return Path(shell.workspace.shared(Studies).home.path).stem or (subject.name if subject else "")


class _SourceWatcher(QObject):
    """Looks at the source when the user comes back, perhaps from the program that made it."""

    _seen: tuple[str, float] | None = None

    def eventFilter(self, shell: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and isinstance(shell, Shell):
            source = shell.workspace.document.state.source
            with suppress(OSError, ValueError):
                if (now := (source, Path(source).stat().st_mtime)) != self._seen:
                    self._seen = now
                    shell.workspace.shared(Studies).check_source()
        return False
