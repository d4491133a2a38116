"""The desktop window. Importing this package loads neither Qt nor the analysis code."""

import gc
import sys

from sightwalk.app.window.desktop import start_qt

FIRST_SOURCE = "sample:savoye"


def launch(source: str | None = None) -> int:
    """Show the window on a model (by default the sample villa), and return the exit code."""
    gc.disable()  # loading libraries makes many objects and little garbage
    application = start_qt()
    from sightwalk.app.window.shell import Shell

    # Importing and compiling hold the GIL, so make jobs hand it back to the window sooner.
    sys.setswitchinterval(0.0005)
    application.setApplicationName("Sightwalk")
    shell = Shell()
    jobs, sweeping = shell.workspace.jobs, shell.sweeper.timer
    sweeping.stop()

    def settle() -> None:
        """Sweeping the libraries' objects again and again would drop frames."""
        if not sweeping.isActive() and not any(job.title for job in jobs.active()):
            gc.freeze()
            sweeping.start()

    jobs.changed.connect(settle)
    shell.show_on_screen()
    shell.start(source or FIRST_SOURCE)
    code = application.exec()
    jobs.join()
    return code
