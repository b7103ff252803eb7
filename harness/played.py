"""Puts bots and finished matches into a database, with no service running."""

import secrets

from sqlmodel import select

from cardarena.house import house_bot
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.spec import game_of
from cardarena_services.features.accounts.owners import find_owner, sign_up
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.bots.versions import activate, bot_named, find_bot, version_with
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match
from cardarena_services.features.matches.results import record_result
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.seasons.models import Season


def add_bot(database, owner_name, name="bot", kind=BotKind.HOSTED, ladder="kadi"):
    """The id of a new active version."""
    with database.writing() as session:
        owner = find_owner(session, owner_name) or sign_up(session, owner_name)[0]
        bot = bot_named(session, ladder_named(session, ladder), owner, name)
        version, _ = version_with(session, bot, kind, secrets.token_hex(8))
        activate(session, version)
        return version.id


def open_season(session, ladder, name, **terms):
    """On terms that the organiser could not give, such as a deadline that has passed."""
    session.add(season := Season(ladder_id=ladder.id, name=name, **terms))
    return season


def house_version(database, name, ladder="kadi"):
    with database.reading() as session:
        bot = find_bot(session, ladder_named(session, ladder), "house", f"house:{name}")
        return session.exec(select(BotVersion.id).where(BotVersion.bot_id == bot.id)).one()


def queue_match(database, version_ids, tables=3, ladder="kadi"):
    with database.writing() as session:
        found = ladder_named(session, ladder)
        match = Match(
            **found.model_dump(include={"game", "seats", "options", "rules_version"}),
            ladder_id=found.id,
            ranking_id=running_ranking(session, found.id).id,
            purpose="ladder",
            queue="house",
            tables=tables,
            rotated=True,
        )
        session.add(match)
        session.flush()
        for number, version in enumerate(version_ids):
            session.add(Entrant(match_id=match.id, number=number, version_id=version))
        return match.id


def claim(database, match_id, lease_seconds=600):
    with database.writing() as session:
        return leases.claim(session, match_id, "worker", lease_seconds)


def play_and_store(database, match, bots, seed=0):
    """`bots` holds a HouseBot, or the name of one, to play each entrant's part."""
    terms = MatchTerms("m", game_of(match.spec()), None, match.secret or seed.to_bytes(16))
    players = [
        HousePlayer(house_bot(match.game, bot) if isinstance(bot, str) else bot) for bot in bots
    ]
    outcome = Outcome.empty(len(bots))
    for leg in plan_match(
        terms.game, len(bots), match.tables, terms.secret, rotate=not match.secret
    ):
        outcome.add(play_leg(terms, leg, players))
    with database.writing() as session:
        return record_result(session, match, outcome, [""] * len(bots))


def add_match(database, lineup, tables=12, seed=0, ladder="kadi"):
    """`lineup` maps each version id to the house bot that plays its part."""
    match = claim(database, queue_match(database, list(lineup), tables, ladder))
    assert play_and_store(database, match, list(lineup.values()), seed)
    return match.id
