"""How commands print. Users' text is never read as markup."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from cardarena.text import counted, one_line


def on_a_terminal() -> bool:
    """Whether a person is at a terminal that can show a full screen."""
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has "<" or ">" for each column. Nothing is cut short, whatever the width."""
    lines = [list(headings), *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = (
            f"{cell:{side}{width}}" for cell, side, width in zip(line, align, widths, strict=True)
        )
        text = "  ".join(cells).rstrip()
        print(f"\x1b[1m{text}\x1b[0m" if number == 0 and sys.stdout.isatty() else text)


def print_faults(bot: str, reasons: dict[str, int]) -> None:
    for reason, count in reasons.items():
        line = f"{bot} forfeited {counted(count, 'table')}: {reason}"
        print(one_line(line, 500), file=sys.stderr)


@contextmanager
def table_progress(total: int | None, *, show: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of tables just finished."""
    if not (show and sys.stderr.isatty()):
        yield lambda tables: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "tables", TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda tables: progress.advance(task, tables)
