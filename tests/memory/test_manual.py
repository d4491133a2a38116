"""The manual's examples run as printed, and give the figures that it states."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "memory-api.md").read_text(encoding="utf-8")


def test_the_examples_run_and_print_the_table(capsys):
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, {"__name__": "example"})
    rows = capsys.readouterr().out.splitlines()
    assert len(rows) == 3
    assert "\n".join(rows) in MANUAL
