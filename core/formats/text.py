"""From bytes to text, for every file that does not state its own encoding."""

from pathlib import Path

from sightwalk.core.files import read_bytes

KEEP_BYTES = "backslashreplace"
"""A byte that fits no letter is spelled out, so that different names stay different."""


def read_text(path: Path) -> str:
    data = read_bytes(path)
    return data.decode(encoding_of(data), KEEP_BYTES)


def encoding_of(data: bytes) -> str:
    import chardet  # slow to import

    # chardet weighs only the start of what it is given, and plain ASCII lines tell it nothing.
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    eras = chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME
    return chardet.detect(lines, encoding_era=eras, prefer_superset=True)["encoding"] or "ascii"
