"""Commands about one bot."""

from typing import Annotated

import typer

from cardarena_services.admin.access import LadderName, organiser_of, tell


def disqualify(
    context: typer.Context,
    ladder: LadderName,
    bot: Annotated[str, typer.Argument(metavar="OWNER/BOT")],
    reason: Annotated[str, typer.Option(help="Its owner is told this.")] = "by the operator",
) -> None:
    """Remove a bot, and refit as if its matches had never been played. This cannot be undone."""
    from cardarena_services.features.organising import play

    tell(play.disqualify(organiser_of(context), ladder, bot, reason))
