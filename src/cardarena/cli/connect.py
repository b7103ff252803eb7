"""`cardarena connect`."""

import signal
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from cardarena.cli.entry import Yes, entry_of, warn
from cardarena.cli.options import BOT_HELP, DEFAULT_SERVER, Authority, LadderName, ServerAddress
from cardarena.errors import BadInput, CardarenaError
from cardarena.text import one_line


def connect(
    ladder_name: LadderName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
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
