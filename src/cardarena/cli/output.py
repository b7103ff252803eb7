"""How commands print. Users' text is never read as markup."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import typer

from cardarena.errors import CardarenaError
from cardarena.text import aligned

if TYPE_CHECKING:
    from cardarena.workbench.showing import Report


def on_a_terminal() -> bool:
    """Whether a person is at a terminal that can show a full screen."""
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has "<" or ">" for each column. Nothing is cut short, whatever the width."""
    heading, *lines = aligned([headings, *rows], align)
    print(f"\x1b[1m{heading}\x1b[0m" if sys.stdout.isatty() else heading, *lines, sep="\n")


def print_report(run: Callable[[], "Report"], *, as_json: bool) -> None:
    """Prints what `run` finds, or had found when Ctrl-C came."""
    from cardarena.workbench.showing import Interrupted, Table

    try:
        report = run()
    except Interrupted as stop:
        report = stop.report
    if as_json:
        print_json(report.to_json())
    for number, block in enumerate(() if as_json else report.blocks()):
        if number:
            print()
        if isinstance(block, Table):
            print_table(*block)
        else:
            print(block)
    sys.stdout.flush()
    for line in report.troubles():
        print(line, file=sys.stderr)
    if report.interrupted:
        raise typer.Exit(128 + signal.SIGINT)
    if not report.tables:
        raise CardarenaError("no table was finished")
