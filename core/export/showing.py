"""What a figure's plans take from the study: its pins, its walks and the names of its rooms."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sightwalk.core.study.state import Study

_study: "ContextVar[Study | None]" = ContextVar("shown study", default=None)


@contextmanager
def showing(study: "Study | None") -> Iterator[None]:
    """Figures within the block draw on this study. None leaves the one in force."""
    token = _study.set(study or _study.get())
    try:
        yield
    finally:
        _study.reset(token)


def shown_study() -> "Study":
    from sightwalk.core.study.state import Study

    return _study.get() or Study()
