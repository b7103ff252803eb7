"""Commands about one ladder."""

import typer

from cardarena.text import counted
from cardarena_services.admin.access import LadderName, organiser_of, tell, transaction


def pause(context: typer.Context, ladder: LadderName) -> None:
    """Start no more matches on a ladder. Open ones finish, and trials go on."""
    from cardarena_services.features.organising import play

    tell(play.set_paused(organiser_of(context), ladder, paused=True))


def resume(context: typer.Context, ladder: LadderName) -> None:
    """Let a paused ladder play again."""
    from cardarena_services.features.organising import play

    tell(play.set_paused(organiser_of(context), ladder, paused=False))


def failures(context: typer.Context, ladder: LadderName) -> None:
    """Show where a ladder's game has lately raised an exception or hung, with the traceback."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.matches.game_failures import latest_failures

    with transaction(context) as session:
        latest = latest_failures(session, ladder_named(session, ladder), most=20)
        for each in reversed(latest):
            when, tables = f"{each.failed_at:%Y-%m-%d %H:%M} UTC", counted(each.tables, "table")
            print(f"{when}, match {each.match_id}, {tables} void: {each.reason}")
        print(f"\n{latest[0].traceback}" if latest else f"The game of {ladder} has not failed.")
