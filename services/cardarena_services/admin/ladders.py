"""Commands about one ladder, and its bots and matches."""

from typing import Annotated

import typer

from cardarena.text import counted
from cardarena_services.admin.access import LadderName, database_of, do, folder_of
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.game_failures import latest_failures
from cardarena_services.features.organising import play
from cardarena_services.features.seasons.fair_play import findings
from cardarena_services.features.seasons.lifecycle import season_named
from cardarena_services.runtime.games import register_games
from cardarena_services.runtime.settings import load_settings

FinalName = Annotated[str, typer.Argument(help="Look at its final, not at the ladder.")]
BotName = Annotated[str, typer.Argument(metavar="OWNER/BOT")]
Reason = Annotated[str, typer.Option(help="Its owner is told this.")]


def pause(context: typer.Context, ladder: LadderName) -> None:
    """Start no more matches on a ladder. Open ones finish, and trials go on."""
    do(context, play.set_paused, ladder, paused=True)


def resume(context: typer.Context, ladder: LadderName) -> None:
    """Let a paused ladder play again."""
    do(context, play.set_paused, ladder, paused=False)


def fair_play(context: typer.Context, ladder: LadderName, season: FinalName = "") -> None:
    """Name pairs whose results together stand out, and a final's entries that play alike."""
    folder = folder_of(context)
    file = load_settings().ladders_file or (folder and folder.ladders_file)
    if file and file.exists():
        register_games(file)
    with database_of(context).reading() as session:
        home = ladder_named(session, ladder)
        found = findings(session, home, season_named(session, home, season) if season else None)
    for heading, own in found.items():
        print(f"{heading}:{' none' * (not own)}")
        for each in own:
            print(f"  {each.words}")
            for match, table in each.tables:
                print(f"    /matches/{match}/tables/{table}")


def failures(context: typer.Context, ladder: LadderName) -> None:
    """Show where a ladder's game has lately raised an exception or hung, with the traceback."""
    with database_of(context).reading() as session:
        latest = latest_failures(session, ladder_named(session, ladder), most=20)
        for each in reversed(latest):
            when, tables = f"{each.failed_at:%Y-%m-%d %H:%M} UTC", counted(each.tables, "table")
            print(f"{when}, match {each.match_id}, {tables} void: {each.reason}")
        print(f"\n{latest[0].traceback}" if latest else f"The game of {ladder} has not failed.")


def disqualify(
    context: typer.Context, ladder: LadderName, bot: BotName, reason: Reason = "by the operator"
) -> None:
    """Remove a bot, and refit as if its matches had never been played. This cannot be undone."""
    do(context, play.disqualify, ladder, bot, reason)


def cancel(context: typer.Context, match: Annotated[int, typer.Argument(min=0)]) -> None:
    """Stop a match that is queued or running. None of its tables count, and nobody is blamed."""
    do(context, play.cancel, match)
