"""A report as text, HTML or JSON, and progress on the way to it."""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from html import escape
from typing import Any, NamedTuple, Self

from cardarena.sdk.process.jobs import OnProgress
from cardarena.text import aligned, counted, one_line
from cardarena.workbench.legs import unwatched
from cardarena.workbench.tally import Conduct


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    """A "<" or ">" for each column."""


Block = str | Table


@dataclass(frozen=True, repr=False)
class Report:
    """Its fields are the command's JSON. It prints as the command's text, or as HTML in Jupyter."""

    game: str
    tables: int
    seed: int
    interrupted: bool

    def blocks(self) -> Iterator[Block]:
        raise NotImplementedError

    def conduct(self) -> Sequence[Conduct]:
        return ()

    def troubles(self) -> Iterator[str]:
        """Lines for standard error."""
        for each in self.conduct():
            for verb, reasons in (
                ("forfeited", each.fault_reasons),
                ("abandoned", each.abandon_reasons),
            ):
                for reason, count in reasons.items():
                    yield one_line(f"{each.bot} {verb} {counted(count, 'table')}: {reason}", 500)
        if self.interrupted:
            yield "Stopped by Ctrl-C: this is the result so far."

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = _without_nan(asdict(self))
        return fields

    def unless_interrupted(self) -> Self:
        if self.interrupted:
            raise Interrupted(self)
        return self

    def __repr__(self) -> str:
        return "\n\n".join(map(_text, self._all_blocks()))

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading dollar signs in a name as mathematics.
        body = "".join(map(as_html, self._all_blocks()))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'

    def _all_blocks(self) -> list[Block]:
        return [*self.blocks(), *filter(None, ["\n".join(self.troubles())])]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the result so far as `report`. It stops a script as any Ctrl-C does."""

    def __init__(self, report: Report) -> None:
        super().__init__(f"\n{report}")
        self.report = report


def remarks_on(conduct: Sequence[Conduct]) -> Iterator[Block]:
    """What language models used, and how many tables were abandoned."""
    rows = []
    for each in conduct:
        if each.illegal_share is not None:
            counts = each.input_tokens, each.output_tokens, each.model_replies
            failed = each.cut_off_replies, each.refused_replies
            cells = [*map("{:,}".format, counts), f"{each.illegal_share:.1%}", *map(str, failed)]
            rows.append((each.bot, *cells, f"{each.cost:,.4f}" if each.cost else "-"))
    if rows:
        headings = "tokens in", "tokens out", "replies", "illegal", "cut off", "refused", "cost"
        yield Table(("bot", *headings), rows, "<>>>>>>>")
    if abandoned := sum(each.abandoned for each in conduct):
        yield f"Abandoned, and counted for nobody: {counted(abandoned, 'table')}."


@contextmanager
def progress_bar(total: int | None, *, show: bool, unit: str = "tables") -> Iterator[OnProgress]:
    """Yields a function to call with each number just finished. Only a terminal shows it."""
    if not (show and sys.stderr.isatty()):
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda finished: progress.advance(task, finished)


def _text(block: Block) -> str:
    if isinstance(block, str):
        return block
    return "\n".join(aligned([block.headings, *block.rows], block.align))


def as_html(block: Block, names: Mapping[str, str] = {}) -> str:
    """`names` renames the bots in a table."""
    if isinstance(block, str):
        return f'<p style="white-space: pre-wrap">{escape(block)}</p>'
    sides = ["left" if side == "<" else "right" for side in block.align]

    def row(cells: Sequence[str], tag: str) -> str:
        inner = "".join(
            f'<{tag} style="text-align: {side}">{escape(one_line(names.get(cell, cell)))}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{inner}</tr>"

    body = "".join(row(cells, "td") for cells in block.rows)
    return f"<table><thead>{row(block.headings, 'th')}</thead><tbody>{body}</tbody></table>"


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value
