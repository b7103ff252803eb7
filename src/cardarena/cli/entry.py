"""Says so before a command changes the owner's entry in a season."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.errors import CardarenaError
from cardarena.text import one_line

if TYPE_CHECKING:
    from cardarena.sdk.client import SignedIn
    from cardarena.v1.arena_pb2 import Entry

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before changing a season's entry.")]


def entry_of(arena: "SignedIn", ladder: str, name: str) -> "Entry":
    """Blank unless the owner's one bot of that name, on that ladder if given, is an entry."""
    from cardarena.sdk.client import CALL_SECONDS
    from cardarena.v1.arena_pb2 import Entry, ListBotsRequest

    own = arena.stub.ListBots(ListBotsRequest(), timeout=CALL_SECONDS, metadata=arena.metadata)
    named = [
        bot.entry
        for bot in own.bots
        if bot.name.lower() == name.lower() and ladder.lower() in ("", bot.ladder)
    ]
    return named[0] if len(named) == 1 else Entry()


def warn(warning: str, *, ask: bool) -> None:
    """Only a person at a terminal is asked. A script is told, and goes on."""
    if not warning:
        return
    print(one_line(warning, 500), file=sys.stderr)
    if ask and sys.stdin.isatty() and sys.stderr.isatty() and not typer.confirm("Go on?", err=True):
        raise CardarenaError("nothing was changed")
