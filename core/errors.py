"""Faults of the input, which users can mend, and faults of Sightwalk's own."""


class InputError(ValueError):
    """A file, point or setting cannot be used. The message names the cause and the remedy.

    >>> sw.MemorySettings(forget=-1)
    Traceback (most recent call last):
    InputError: Forgetting must be between ...
    """


class ProgramError(Exception):
    """Sightwalk or its installation is at fault, where the input might else be blamed."""


OWN_FAULTS = (ProgramError, ImportError, NameError)
"""What no file can cause. A reader's `except Exception` must let these pass."""


def unexplained(name: str, error: Exception, remedy: str) -> InputError:
    """For an error that a damaged file raises, but that a fault in its reader would raise too."""
    return InputError(
        f"{name} could not be read, so it may be cut short or damaged "
        f"({type(error).__name__}: {str(error)[:120]}). {remedy} "
        "If other programs open it, the fault may be Sightwalk's."
    )
