"""The tables of docs/validation.md, for the scripts that measure them."""

import re
from pathlib import Path

import numpy as np

from sightwalk.core.tracks.scores import estimate

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    print(text := "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]]) + "\n", flush=True)
    return text


def number(value: float, form: str) -> str:
    return format(value, "z" + form if form[0] == "." else form).replace("-", "−")


def shown(values: np.ndarray, form: str = ".3f") -> str:
    mean, low, high = (number(each, form) for each in estimate(values))
    return f"{mean} ({low} to {high})"


def rewrite(tables: list[str]) -> None:
    """Each replaces the table on the page that has its header."""
    page = PAGE.read_text("utf-8")
    for text in tables:
        old = re.escape(text.partition("\n")[0]) + r"\n(\|.*\n)+"
        page = re.sub(old, text, page, count=1)
    PAGE.write_text(page, "utf-8", newline="\n")
