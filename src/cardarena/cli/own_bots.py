"""`cardarena status`, `logs`, `retire` and `enter`, and what others say of a season's entry."""

import sys
import time
from datetime import UTC
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardarena.cli.options import DEFAULT_SERVER, AsJson, Authority, LadderName, ServerAddress
from cardarena.cli.output import print_json, print_table
from cardarena.errors import BadInput, CardarenaError
from cardarena.ranking.scale import unit_name, with_interval, with_unit
from cardarena.text import counted, one_line, printable

if TYPE_CHECKING:
    from cardarena.sdk.arena.client import SignedIn
    from cardarena.v1.arena_pb2 import Bot, BotVersion, Deadline, Entry, MatchNote

BotName = Annotated[str, typer.Argument(metavar="NAME", help="A bot of yours.")]
OnLadder = Annotated[
    str, typer.Option("--game", metavar="GAME", help="Its ladder, if the name is on several.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before changing a season's entry.")]


def status(
    server: ServerAddress = DEFAULT_SERVER, authority: Authority = None, as_json: AsJson = False
) -> None:
    """Show your bots' versions, ratings and latest faults."""
    from cardarena.sdk.arena.client import Server

    with Server.parse(server, authority).signed_in() as arena:
        own = arena.bots()
    if as_json:
        bots = [_bot_json(bot) for bot in own.bots]
        said = {"owner": own.owner, "bots": bots, "hosting_refusal": own.hosting_refusal}
        print_json(said | {"deadlines": list(map(deadline_json, own.deadlines))})
        return
    for deadline in own.deadlines:
        print(deadline_text(deadline), end="\n\n")
    if not own.bots:
        print(f"{one_line(own.owner)} has no bots yet: see `cardarena submit` and `connect`.")
        return
    headings = "ladder", "bot", "version", "rating, 95% interval", "winnings", "rated tables"
    rows = [_row(bot, version) for bot in own.bots for version in bot.versions]
    print_table([*headings, "forfeits", "status"], rows, "<<>>>>><")
    if faults := [(bot, note) for bot in own.bots for note in bot.faults]:
        print("\nLatest faults (`cardarena logs NAME` has more):")
        for bot, note in faults:
            print(f"  {_heading(bot.name, note)}: {_fault(note)}")
    for ladder in own.hidden_ladders:
        print(f"\nThe organiser has hidden the ratings of {one_line(ladder)} for now.")
    if own.hosting_refusal:
        print(f"\nSubmitted bots are not playing just now: {one_line(own.hosting_refusal)}.")


def logs(
    name: BotName,
    ladder: OnLadder = "",
    version: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Only this version's matches.")
    ] = None,
    matches: Annotated[int, typer.Option(min=1, max=20, help="How many matches to show.")] = 3,
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
    as_json: AsJson = False,
) -> None:
    """Show what a bot of yours printed, and why it forfeited, in its latest matches."""
    from cardarena.sdk.arena.client import Server
    from cardarena.v1.arena_pb2 import GetLogsRequest

    wanted = GetLogsRequest(
        bot=one_line(name), ladder=one_line(ladder), version=version or 0, matches=matches
    )
    with Server.parse(server, authority).signed_in() as arena:
        notes = arena.ask(arena.stub.GetLogs, wanted).notes
    if as_json:
        print_json([_note_json(note) | {"log": note.log} for note in notes])
        return
    if not notes:
        print(f"{wanted.bot} has forfeited nothing, and printed nothing on the arena.")
    for note in reversed(notes):
        print(f"== {_heading(wanted.bot, note)}")
        if note.log:
            print(printable(note.log).rstrip("\n"))
        if note.forfeits:
            print(f"== {_fault(note)}")


def retire(
    name: BotName,
    ladder: OnLadder = "",
    yes: Yes = False,
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
) -> None:
    """Take a bot of yours off its ladder. Its history stays."""
    from cardarena.sdk.arena.client import Server
    from cardarena.v1.arena_pb2 import RetireRequest

    wanted = RetireRequest(bot=one_line(name), ladder=one_line(ladder))
    with Server.parse(server, authority).signed_in() as arena:
        warn(entry_of(arena, wanted.ladder, wanted.bot).if_retired, ask=not yes)
        done = arena.ask(arena.stub.Retire, wanted)
    print(one_line(f"{done.bot} has left {done.ladder}. Submit or connect it to bring it back."))


def _row(bot: "Bot", version: "BotVersion") -> list[str]:
    standing, rated = version.standing, ["-", "-", "0"]
    if version.HasField("standing"):
        unit = unit_name(standing.unit)
        rating = with_interval(standing.rating, standing.low, standing.high, unit=unit)
        rating += ", capped" * standing.HasField("capped_at")
        won = with_unit(standing.winnings, unit) if standing.HasField("winnings") else "-"
        rated = [rating, won, f"{standing.tables:,}"]
    state = version.status
    if version.status == "active":
        where = "hosted" if version.kind == "hosted" else "online" if version.online else "offline"
        state += f", {where}" + (", provisional" if standing.provisional else "")
    elif reason := version.status_reason:
        state += f" {reason}" if reason.startswith("by ") else f": {reason}"
    if bot.entry.version == version.number:
        state += f", your entry in season {bot.entry.season}"
    return [bot.ladder, bot.name, str(version.number), *rated, f"{version.forfeits:,}", state]


def _heading(name: str, note: "MatchNote") -> str:
    when = f"{note.finished_at.ToDatetime():%Y-%m-%d %H:%M} UTC"
    return one_line(f"{name} version {note.version}, {note.purpose} match {note.match_id}, {when}")


def _fault(note: "MatchNote") -> str:
    lost = f"forfeited {note.forfeits} of {counted(note.tables, 'table')}"
    return f"{lost}, first table {note.fault_table}: {one_line(note.fault_reason)}"


def _bot_json(bot: "Bot") -> dict[str, Any]:
    from cardarena.kit.views import as_json

    versions = [
        {
            "version": version.number,
            "kind": version.kind,
            "status": version.status,
            "reason": version.status_reason,
            "online": version.online,
            "standing": as_json(version.standing) if version.HasField("standing") else None,
            "tables": version.tables,
            "forfeits": version.forfeits,
        }
        for version in bot.versions
    ]
    faults = [_note_json(note) for note in bot.faults]
    entry = {"season": bot.entry.season, "version": bot.entry.version} if bot.entry.season else None
    named = {"ladder": bot.ladder, "bot": bot.name}
    return named | {"versions": versions, "faults": faults, "entry": entry}


def _note_json(note: "MatchNote") -> dict[str, Any]:
    return {
        "match": note.match_id,
        "version": note.version,
        "purpose": note.purpose,
        "finished_at": note.finished_at.ToJsonString(),
        "tables": note.tables,
        "forfeits": note.forfeits,
        "reason": note.fault_reason,
        "table": note.fault_table if note.forfeits else None,
    }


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
