"""The organiser's actions on ladders, matches and bots."""

from sqlmodel import Session, col

from cardarena.errors import BadInput
from cardarena.text import one_line
from cardarena_services.features.accounts.owners import HOUSE_OWNER
from cardarena_services.features.bots import sanctions
from cardarena_services.features.bots.own_bots import match_notes
from cardarena_services.features.bots.shapes import Note
from cardarena_services.features.bots.versions import find_bot
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.history import match_with_lineup
from cardarena_services.features.matches.models import Match
from cardarena_services.features.organising.organiser import Done, Organiser, logged
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.knockout import withdraw_sanctioned

_NOTES_READ = 20


@logged
def set_paused(session: Session, ladder: str, *, paused: bool) -> str:
    found = ladder_named(session, ladder)
    found.paused = paused
    return f"{found.name} is {'paused' if paused else 'playing'}."


@logged
def cancel(session: Session, match: int) -> str:
    found, _ = match_with_lineup(session, match)
    if not leases.cancel(session, col(Match.id) == found.id, "the operator cancelled it"):
        raise NotNow(f"match {match} has already ended")
    return f"Match {match} is cancelled."


def disqualify(organiser: Organiser, ladder: str, bot: str, reason: str) -> Done:
    """`bot` is OWNER/BOT."""
    owner, slash, name = bot.partition("/")
    if not slash or owner.lower() == HOUSE_OWNER:
        raise BadInput("name the bot as OWNER/BOT; a house bot cannot be disqualified")
    with organiser.database.reading() as session:
        found = find_bot(session, ladder_named(session, ladder), owner, name)
    matches = sanctions.disqualify(organiser.database, found, one_line(reason) or "by the operator")
    with organiser.database.writing() as session:
        withdraw_sanctioned(session)
        said = f"Disqualified {bot}, and unrated {matches:,} of its matches."
        return organiser.done(session, said)


def read_logs(organiser: Organiser, ladder: str, owner: str, bot: str) -> list[Note]:
    with organiser.database.writing() as session:
        found = find_bot(session, ladder_named(session, ladder), owner, bot)
        organiser.done(session, f"Read the logs of {owner}/{found.name} on {ladder}.")
    with organiser.database.reading() as session:
        return match_notes(session, found, _NOTES_READ)
