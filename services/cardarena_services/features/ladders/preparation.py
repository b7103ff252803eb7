"""Brings the ladders and house bots in the database into line with the settings and the code."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.house import PREFIX, house_bots
from cardarena.match.spec import game_of, spec_of
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.owners import HOUSE_OWNER, find_owner
from cardarena_services.features.bots.models import (
    LISTED,
    Bot,
    BotKind,
    BotVersion,
    Presence,
    VersionStatus,
)
from cardarena_services.features.bots.versions import activate, bot_named, version_with
from cardarena_services.features.ladders.ladder_file import LadderPlan
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import OPEN, Entrant, Match, WorkerBeat
from cardarena_services.features.names import checked_name
from cardarena_services.features.ratings.models import Ranking


def prepare_ladders(session: Session, plans: Sequence[LadderPlan]) -> None:
    take_lock(session, "preparation")
    house = find_owner(session, HOUSE_OWNER) or Owner(name=HOUSE_OWNER, name_key=HOUSE_OWNER)
    session.add(house)
    stored = {ladder.name: ladder for ladder in session.exec(select(Ladder))}
    for ladder in stored.values():
        ladder.enabled = False
    for position, plan in enumerate(plans):
        ladder = _store_ladder(session, plan, position, stored.get(plan.name))
        _seat_house_bots(session, ladder, house)
    # The code of a house version that has been replaced is gone, so its matches cannot be played.
    replaced = select(Entrant.match_id).join(BotVersion).where(BotVersion.kind == BotKind.HOUSE)
    replaced = replaced.where(col(BotVersion.status).not_in(LISTED))
    leases.cancel(session, col(Match.id).in_(replaced), "a house bot was upgraded")


def forget_running_services(session: Session) -> None:
    """Spares a restarted arena the wait for its last run's leases and presences to lapse."""
    session.exec(delete(Presence))
    session.exec(delete(WorkerBeat))
    session.exec(update(Match).where(col(Match.status).in_(OPEN)).values(due_at=now()))


def _store_ladder(session: Session, plan: LadderPlan, position: int, old: Ladder | None) -> Ladder:
    checked_name("a ladder's name", plan.name)
    game, settings = plan.game, plan.settings
    if old is not None:
        was = game_of(old.spec())
        if (was.name, was.seats, was.options) != (game.name, game.seats, game.options):
            raise BadInput(
                f"ladders.{plan.name}: its ratings were earned at `{was}`, not `{game}`; "
                "give the new rules a new ladder name"
            )
    values: dict[str, Any] = {
        "name": plan.name,
        "position": position,
        "game": game.name,
        "seats": game.seats,
        "options": dict(spec_of(game).options),
        "rules_version": game.rules_version,
        "bank_seconds": settings.clock.bank,
        "increment_seconds": settings.clock.increment,
        "startup_seconds": settings.clock.startup,
        "hosted_only": settings.hosted_only,
        "withhold_house_code": settings.withhold_house_code,
        "enabled": True,
    }
    if old is not None:
        return old.sqlmodel_update(values)
    ladder = Ladder(**values)
    session.add(ladder)
    session.flush()
    session.add(Ranking(ladder_id=ladder.id))
    return ladder


def _seat_house_bots(session: Session, ladder: Ladder, house: Owner) -> None:
    current = []
    for name, house_bot in house_bots(ladder.game).items():
        bot = bot_named(session, ladder, house, PREFIX + name)
        version, _ = version_with(session, bot, BotKind.HOUSE, str(house_bot.version))
        activate(session, version)
        current.append(version.id)
    withdrawn = (
        select(BotVersion)
        .join(Bot)
        .where(Bot.ladder_id == ladder.id, Bot.owner_id == house.id)
        .where(col(BotVersion.status).in_(LISTED), col(BotVersion.id).not_in(current))
    )
    for version in session.exec(withdrawn):
        version.status = VersionStatus.RETIRED
