"""Commands about one ladder."""

import typer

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
