"""Keeps what users and their bots write from being anything but text."""

import csv
import io
import re
import shlex
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Safe for a terminal and a database: controls but tab and newline become U+FFFD."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(printable(text[: limit * 4]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def quoted(word: str) -> str:
    """For a command that is to be copied. Windows's own shell knows only double quotes."""
    safe = shlex.quote(word)
    return safe if safe == word or re.search(r'["$`!\\]', word) else f'"{word}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def brief_time(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def aligned(rows: Iterable[Sequence[str]], align: str) -> list[str]:
    """A line for each row. `align` has "<" or ">" for each column. Nothing is cut short."""
    lines = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    styles = [f"{side}{width}" for side, width in zip(align, widths, strict=True)]
    return ["  ".join(map(format, line, styles)).rstrip() for line in lines]


_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula is given a leading apostrophe."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(_inert, headings))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula and not re.fullmatch(r"-[\d.,]*", str(cell)) else cell
