"""`cardarena submit`, `runtime` and `challenge`: bots that the arena runs, and their matches."""

import sys
import time
from typing import Annotated

import typer

from cardarena.cli import options
from cardarena.cli.entry import deadline_json, deadline_text, entry_of, warn
from cardarena.cli.options import DEFAULT_SERVER, AsJson, Authority, LadderName, ServerAddress
from cardarena.cli.output import print_json, print_table
from cardarena.errors import CardarenaError
from cardarena.ranking.scale import with_unit
from cardarena.text import counted, one_line, printable


def submit(
    ladder: LadderName,
    path: Annotated[str, typer.Argument(metavar="PATH", help=options.UPLOAD_HELP)],
    name: Annotated[str, typer.Option(help="The bot's name on the ladder.")],
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
    as_json: AsJson = False,
) -> None:
    """Upload a bot for the arena to run, and wait for its trial match."""
    from cardarena.sdk.arena.client import Server, await_trial, send
    from cardarena.sdk.bot.packing import pack
    from cardarena.v1.arena_pb2 import GetLogsRequest

    target = Server.parse(server, authority)
    archive = pack(path, target.runtime)
    with target.signed_in() as arena:
        warn(entry_of(arena, one_line(ladder), one_line(name)).if_submitted, ask=False)
        sent = send(arena, one_line(ladder), one_line(name), archive)
        title = one_line(f"{sent.bot} version {sent.version}")
        known = "Uploaded" if sent.new_version else "These files are already"
        print(f"{known} {title}.", file=sys.stderr if as_json else sys.stdout, flush=True)
        version = await_trial(arena, sent)
        log = ""
        if version.status == "rejected":
            wanted = GetLogsRequest(bot=sent.bot, ladder=sent.ladder, version=sent.version)
            logs = arena.ask(arena.stub.GetLogs, wanted)
            log = "".join(note.log for note in logs.notes)
        deadlines = [each for each in arena.bots().deadlines if each.ladder == sent.ladder]
    passed = version.status == "active"
    if as_json:
        named = {"ladder": sent.ladder, "bot": sent.bot, "version": sent.version}
        verdict = {"passed": passed, "status": version.status, "reason": version.status_reason}
        rest = {"log": log, "deadlines": list(map(deadline_json, deadlines))}
        print_json(named | {"new_version": sent.new_version} | verdict | rest)
    elif passed:
        print(f"It passed its trial, and is playing: {one_line(sent.ladder_url)}")
    elif log:
        print(printable(log).rstrip("\n"), file=sys.stderr)
    for deadline in () if as_json else deadlines:
        print(deadline_text(deadline))
    if version.status == "rejected":
        raise CardarenaError(f"{title} failed its trial: {version.status_reason}")
    if not passed:
        raise CardarenaError(f"{title} is now {version.status}: {version.status_reason}")


def runtime(
    server: ServerAddress = DEFAULT_SERVER, authority: Authority = None, as_json: AsJson = False
) -> None:
    """Show the programs, packages and limits that a submitted bot has on an arena."""
    from cardarena.kit.views import as_json as fields_of
    from cardarena.sdk.arena.client import Server

    offered = Server.parse(server, authority).runtime()
    if as_json:
        print_json(fields_of(offered))
        return
    print(one_line(f"{offered.system} on {offered.processor}"))
    for headings, rows in (
        (("program", "version"), offered.programs.items()),
        (("limit", "value"), offered.limits.items()),
        (("package", "version"), offered.packages.items()),
    ):
        print()
        print_table(headings, sorted((name.lower(), str(value)) for name, value in rows), "<<")


def challenge(
    ladder: LadderName,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Your bot on that ladder.")],
    opponent: Annotated[str, typer.Argument(metavar="OPPONENT", help="OWNER/BOT or house:NAME.")],
    tables: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="Play at most this many tables.")
    ] = None,
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
    as_json: AsJson = False,
) -> None:
    """Play an unrated match on the arena against a bot of your choice."""
    from cardarena.kit.views import as_json as fields_of
    from cardarena.sdk.arena.client import Server, poll_pause
    from cardarena.v1.arena_pb2 import ChallengeRequest, GetMatchRequest

    wanted = ChallengeRequest(
        ladder=one_line(ladder), bot=one_line(name), opponent=one_line(opponent), tables=tables or 0
    )
    with Server.parse(server, authority).signed_in() as arena:
        queued = arena.ask(arena.stub.Challenge, wanted)
        number = queued.match_id
        began = time.monotonic()
        while True:
            match = arena.ask(arena.stub.GetMatch, GetMatchRequest(match_id=number))
            if match.status not in ("queued", "running"):
                break
            time.sleep(poll_pause(began))
    if match.status != "finished":
        raise CardarenaError(f"match {number} could not be played: {match.void_reason}")
    if as_json:
        bots = [fields_of(placing) for placing in match.placings]
        said = {"match": number, "tables": match.tables, "unit": match.unit}
        print_json(said | {"bots": bots, "url": match.url})
        return
    print(f"Match {number}, unrated, {counted(match.tables, 'table')}: {one_line(match.url)}")
    rows = [
        [each.bot, each.owner, f"{each.mean_place:.2f}", f"{each.win_rate:.0%}", str(each.forfeits)]
        for each in match.placings
    ]
    headings = ["bot", "owner", "mean place", "wins", "forfeits"]
    if match.placings[0].HasField("winnings"):
        headings.append(f"winnings ({match.unit})")
        rows = [
            [*row, with_unit(each.winnings)] for row, each in zip(rows, match.placings, strict=True)
        ]
    print_table(headings, rows, "<<".ljust(len(headings), ">"))
