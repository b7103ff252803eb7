"""`cardarena status`, `logs` and `retire`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardarena.cli.entry import Yes, deadline_json, deadline_text, entry_of, warn
from cardarena.cli.options import DEFAULT_SERVER, AsJson, Authority, ServerAddress
from cardarena.cli.output import print_json, print_table
from cardarena.ranking.scale import unit_name, with_interval, with_unit
from cardarena.text import counted, one_line, printable

if TYPE_CHECKING:
    from cardarena.v1.arena_pb2 import Bot, BotVersion, MatchNote

BotName = Annotated[str, typer.Argument(metavar="NAME", help="A bot of yours.")]
OnLadder = Annotated[
    str, typer.Option("--game", metavar="GAME", help="Its ladder, if the name is on several.")
]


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
    return {
        "ladder": bot.ladder,
        "bot": bot.name,
        "versions": versions,
        "faults": faults,
        "entry": entry,
    }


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
