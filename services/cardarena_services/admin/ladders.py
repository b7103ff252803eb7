"""Commands about one ladder."""

import typer

from cardarena.text import counted
from cardarena_services.admin.access import LadderName, transaction


def _set_paused(context: typer.Context, ladder: str, *, paused: bool) -> None:
    from cardarena_services.features.ladders.lookup import ladder_named

    with transaction(context) as session:
        ladder_named(session, ladder).paused = paused


def pause(context: typer.Context, ladder: LadderName) -> None:
    """Start no more matches on a ladder. Open ones finish, and trials go on."""
    _set_paused(context, ladder, paused=True)
    print(f"{ladder} is paused.")


def resume(context: typer.Context, ladder: LadderName) -> None:
    """Let a paused ladder play again."""
    _set_paused(context, ladder, paused=False)
    print(f"{ladder} is playing.")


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
