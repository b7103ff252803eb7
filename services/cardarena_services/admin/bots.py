"""Commands about one bot."""

from typing import Annotated

import typer

from cardarena.errors import BadInput
from cardarena.text import one_line
from cardarena_services.admin.access import LadderName, database_of


def disqualify(
    context: typer.Context,
    ladder: LadderName,
    bot: Annotated[str, typer.Argument(metavar="OWNER/BOT")],
    reason: Annotated[str, typer.Option(help="Its owner is told this.")] = "by the operator",
) -> None:
    """Remove a bot, and refit as if its matches had never been played. This cannot be undone."""
    from cardarena_services.features.accounts.owners import HOUSE_OWNER
    from cardarena_services.features.bots import sanctions
    from cardarena_services.features.bots.versions import find_bot
    from cardarena_services.features.ladders.lookup import ladder_named

    owner, slash, name = bot.partition("/")
    if not slash or owner.lower() == HOUSE_OWNER:
        raise BadInput("name the bot as OWNER/BOT; a house bot cannot be disqualified")
    database = database_of(context)
    with database.reading() as session:
        found = find_bot(session, ladder_named(session, ladder), owner, name)
    matches = sanctions.disqualify(database, found, one_line(reason))
    print(f"Disqualified {bot}, and unrated {matches:,} of its matches.")
