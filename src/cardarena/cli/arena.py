"""`cardarena submit`, `runtime`, `challenge` and `connect`: playing on an arena."""

import signal
import sys
import time
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from cardarena.cli import options
from cardarena.cli.options import DEFAULT_SERVER, AsJson, Authority, LadderName, ServerAddress
from cardarena.cli.output import print_json, print_table
from cardarena.cli.own_bots import Yes, deadline_json, deadline_text, entry_of, warn
from cardarena.errors import BadInput, CardarenaError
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


def connect(
    ladder_name: LadderName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.BOT_HELP)],
    name: Annotated[str, typer.Option(help="The bot's name on the ladder.")],
    tables: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Leave after this many tables.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="Names this version. Default: a hash of the bot's files.")
    ] = None,
    matches: Annotated[
        int, typer.Option(min=1, max=8, help="Matches to play at once, each in its own process.")
    ] = 1,
    challenges: Annotated[
        bool, typer.Option("--challenges", help="Also take unrated matches and games with people.")
    ] = False,
    yes: Yes = False,
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
) -> None:
    """Play a bot on an arena's ladder from this machine, until Ctrl-C."""
    from cardarena.cli.progress import ConnectionProgress
    from cardarena.match.absent import game_or_absent
    from cardarena.match.spec import seconds
    from cardarena.sdk.arena.client import Server
    from cardarena.sdk.arena.connection import Connection
    from cardarena.sdk.arena.credentials import token_for
    from cardarena.sdk.bot.contents import version_of
    from cardarena.sdk.bot.source import find_bot
    from cardarena.sdk.process.players import check_loads, player_for, shared_launch
    from cardarena.v1.arena_pb2 import Hello

    source = find_bot(bot)
    target = Server.parse(server, authority)
    ladder = target.ladder(ladder_name)
    try:
        game = game_or_absent(ladder.game)
    except BadInput as error:
        raise CardarenaError(f"rules mismatch with the {ladder.name} ladder: {error}") from None
    with ExitStack() as stack:
        launch = stack.enter_context(shared_launch())
        players = [
            stack.enter_context(closing(player_for(source, game.name, launch)))
            for _ in range(matches)
        ]
        ready, *_ = [check_loads(player) for player in players]
        increment = seconds(ladder.clock.increment)
        if ready.seconds_a_turn > increment and not ladder.clock.HasField("table"):
            warn(
                f"This bot may take {ready.seconds_a_turn:g} s a turn, and the ladder's clock adds "
                f"{increment:g} s. If it forfeits on time, ask the operator for a slower ladder.",
                ask=False,
            )
        hello = Hello(
            ladder=ladder.name,
            bot=one_line(name),
            fingerprint=one_line(version) if version else version_of(source),
            rules_version=game.rules_version,
            wants_events=ready.wants_events,
            wants_endings=ready.wants_endings,
            max_tables=ready.max_tables,
            table_limit=tables,
            accepts_challenges=challenges,
        )
        with target.signed_in() as arena:
            entry = entry_of(arena, ladder.name, hello.bot)
        if entry.fingerprint != hello.fingerprint:
            warn(entry.if_connected, ask=not yes)
        progress = stack.enter_context(closing(ConnectionProgress(hello.bot)))
        connection = Connection(target, token_for(target.address), hello, players, progress)
        stack.callback(progress.tell_use, connection.model_use)

        def leave(*_: object) -> None:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.default_int_handler)
            connection.leave()
            progress.leaving()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, leave)
        try:
            connection.run()
        except KeyboardInterrupt:
            raise CardarenaError(
                "stopped at once: open tables are forfeited unless the bot is back soon"
            ) from None
