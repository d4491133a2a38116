"""The desktop window. Importing this package loads neither Qt nor the analysis code."""

import gc
import sys

FIRST_SOURCE = "sample:savoye"


def launch(source: str | None = None) -> int:
    """Show the window on a model (by default the sample villa), and return the exit code."""
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    from sightwalk.app.window.shell import Shell

    # Importing and compiling hold the GIL, so make jobs hand it back to the window sooner.
    sys.setswitchinterval(0.0005)
    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setApplicationName("Sightwalk")
    shell = Shell()
    # By then the libraries are loaded. Sweeping their objects again and again would drop frames.
    shell.open_requested.connect(lambda _: gc.freeze(), Qt.ConnectionType.SingleShotConnection)
    shell.show()
    shell.start(source or FIRST_SOURCE)
    code = application.exec()
    shell.workspace.jobs.join()
    return code
