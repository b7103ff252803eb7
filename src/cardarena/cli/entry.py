"""An owner's entry in a season: `cardarena enter`, and what other commands say of it."""

import sys
import time
from datetime import UTC
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.cli.options import DEFAULT_SERVER, Authority, LadderName, ServerAddress
from cardarena.errors import BadInput, CardarenaError
from cardarena.text import counted, one_line

if TYPE_CHECKING:
    from cardarena.sdk.arena.client import SignedIn
    from cardarena.v1.arena_pb2 import Deadline, Entry

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before changing a season's entry.")]


def enter(
    ladder: LadderName,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="A bot of yours.")] = "",
    version: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Default: the one in play now.")
    ] = None,
    best: Annotated[
        bool, typer.Option("--best", help="Take your choice back: your best-rated bot enters.")
    ] = False,
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
) -> None:
    """Choose which version is your entry in a ladder's season."""
    from cardarena.sdk.arena.client import Server
    from cardarena.v1.arena_pb2 import ChooseEntryRequest

    if bool(name) == best or (best and version):
        raise BadInput("give either the name of a bot of yours, or --best")
    wanted = ChooseEntryRequest(ladder=one_line(ladder), bot=one_line(name), version=version or 0)
    with Server.parse(server, authority).signed_in() as arena:
        done = arena.ask(arena.stub.ChooseEntry, wanted)
    print(deadline_text(done.deadline))


def deadline_text(deadline: "Deadline") -> str:
    """In this machine's time zone."""
    season, when = f"Season {deadline.season} of {deadline.ladder}", "has no deadline yet"
    if deadline.frozen:
        when = "has frozen its entries"
    elif deadline.HasField("closes_at"):
        closes = deadline.closes_at.ToDatetime(UTC).astimezone()
        hours, minutes = divmod(max(0, int(closes.timestamp() - time.time())) // 60, 60)
        left = counted(hours // 24, "day") if hours >= 48 else f"{hours} h {minutes} min"
        when = f"closes {closes:%a %d %b %Y, %H:%M %Z}, in {left}"
    entry = f"Your entry is {deadline.bot} version {deadline.version}"
    if not deadline.bot:
        entry = "You have no entry"
    elif deadline.chosen:
        entry += ", which you chose"
    elif not deadline.frozen:
        entry += ", your best-rated; `cardarena enter` chooses another"
    return one_line(f"{season} {when}. {entry}.", 500)


def deadline_json(deadline: "Deadline") -> dict[str, object]:
    return {
        "ladder": deadline.ladder,
        "season": deadline.season,
        "closes_at": deadline.closes_at.ToJsonString() if deadline.HasField("closes_at") else None,
        "frozen": deadline.frozen,
        "bot": deadline.bot or None,
        "version": deadline.version or None,
        "chosen": deadline.chosen,
    }


def entry_of(arena: "SignedIn", ladder: str, name: str) -> "Entry":
    """Blank unless the owner's one bot of that name, on that ladder if given, is an entry."""
    from cardarena.v1.arena_pb2 import Entry

    named = [
        bot.entry
        for bot in arena.bots().bots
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
