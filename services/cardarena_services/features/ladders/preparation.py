"""Brings the ladders and house bots in the database into line with the settings and the code."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from sqlmodel import Session, col, select, update

from cardarena.errors import BadInput
from cardarena.games import code_digest, game_names
from cardarena.house import ANCHOR, PREFIX, house_bot
from cardarena.match.absent import game_or_absent
from cardarena.match.spec import game_of, spec_of
from cardarena.match.table import is_zero_sum, possible_scores
from cardarena.ranking.scale import ELO, Bounds
from cardarena.text import counted
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.owners import HOUSE_OWNER, find_owner
from cardarena_services.features.bots.models import LISTED, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.versions import activate, bot_named, version_with
from cardarena_services.features.ladders.ladder_file import LadderPlan
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match, PlayedTable
from cardarena_services.features.matches.replays import replay_of
from cardarena_services.features.names import checked_name
from cardarena_services.features.ratings import evidence
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.ratings.refit import forget_ratings
from cardarena_services.features.seasons.lifecycle import SCHEDULING_LOCK, restart_final

_SCORING = {"forfeit_score", "low_score_wins", "score_scale", "unit_score", "widest_mean"}
_BASIS = {"rules_version", "rank_by", *_SCORING}
"""A ladder's ratings do not outlast a change to any of these."""
_TABLES_TRIED = 500


def prepare_ladders(session: Session, plans: Sequence[LadderPlan]) -> list[str]:
    """Gives warnings for the operator."""
    warnings: list[str] = []
    take_lock(session, "preparation")
    take_lock(session, SCHEDULING_LOCK)
    house = find_owner(session, HOUSE_OWNER) or Owner(name=HOUSE_OWNER, name_key=HOUSE_OWNER)
    session.add(house)
    stored = {ladder.name: ladder for ladder in session.exec(select(Ladder))}
    for ladder in stored.values():
        ladder.enabled = False
    for position, plan in enumerate(plans):
        old = stored.get(plan.name)
        was = old and old.model_dump(include=_BASIS)
        ladder = _store_ladder(session, plan, position, old)
        if ladder.code_digest != (digest := code_digest(ladder.game)):
            ladder.code_digest = digest
            warnings += _check_new_code(session, ladder)
        if ladder.withhold_house_code and plan.game.bots:
            warnings.append(
                f"the {ladder.name} ladder cannot withhold {', '.join(plan.game.bots)}, as they "
                "lie with the rules: move them to a module `house` in the game's package"
            )
        changed = was not in (None, ladder.model_dump(include=_BASIS))
        if changed or not evidence.running_ranking(session, ladder.id).countings:
            _rate_afresh(session, ladder, changed=changed)
        _seat_house_bots(session, ladder, house, plan.house_bots)
    # The code of a house version that has been replaced is gone, so its matches cannot be played.
    replaced = select(Entrant.match_id).join(BotVersion).where(BotVersion.kind == BotKind.HOUSE)
    replaced = replaced.where(col(BotVersion.status).not_in(LISTED))
    leases.cancel(session, col(Match.id).in_(replaced), "a house bot was upgraded or withdrawn")
    gone = [each.id for each in stored.values() if each.game not in game_names()]
    leases.cancel(session, col(Match.ladder_id).in_(gone), "its game was removed")
    return warnings


def _store_ladder(session: Session, plan: LadderPlan, position: int, old: Ladder | None) -> Ladder:
    checked_name("a ladder's name", plan.name)
    game, settings, by_score = plan.game, plan.settings, plan.rank_by == "score"
    if old is not None:
        was = game_or_absent(old.spec())
        if (was.name, was.seats, was.options) != (game.name, game.seats, game.options):
            raise BadInput(
                f"ladders.{plan.name}: its ratings were earned at `{was}`, not `{game}`; "
                "give the new rules a new ladder name"
            )
    lowest, highest = possible_scores(game) if by_score else Bounds()
    values: dict[str, Any] = {
        "name": plan.name,
        "position": position,
        "game": game.name,
        "seats": game.seats,
        "options": dict(spec_of(game).options),
        "rules_version": game.rules_version,
        "bank_seconds": settings.clock.table or settings.clock.bank,
        "increment_seconds": 0.0 if settings.clock.table else settings.clock.increment,
        "table_seconds": settings.clock.table,
        "startup_seconds": settings.clock.startup,
        "hosted_only": settings.hosted_only,
        "withhold_house_code": settings.withhold_house_code,
        "public_notes": settings.public_notes,
        "rank_by": plan.rank_by,
        "unit": game.ranked_unit if by_score else ELO,
        "forfeit_score": game.forfeit_score if by_score else None,
        "low_score_wins": game.low_score_wins and by_score,
        "score_scale": game.score_scale,
        "unit_score": game.ranked_scale if by_score and game.ranking_unit else None,
        "widest_mean": game.widest_mean if by_score else None,
        "zero_sum": by_score and is_zero_sum(game),
        "lowest_score": lowest if math.isfinite(lowest) else None,
        "highest_score": highest if math.isfinite(highest) else None,
        "anchor": ANCHOR if ANCHOR in plan.house_bots else plan.house_bots[0],
        "enabled": True,
    }
    if old is not None:
        return old.sqlmodel_update(values)
    session.add(ladder := Ladder(**values))
    session.flush()
    session.add(Ranking(ladder_id=ladder.id))
    return ladder


def _rate_afresh(session: Session, ladder: Ladder, *, changed: bool) -> None:
    """From its stored tables, less any that were played under other rules."""
    other_rules = col(Match.rules_version) != ladder.rules_version
    leases.cancel(session, (col(Match.ladder_id) == ladder.id) & other_rules, "the rules changed")
    restart_final(session, ladder)
    ranking = evidence.running_ranking(session, ladder.id)
    outdated = update(Match).where(col(Match.ranking_id) == ranking.id, other_rules)
    session.exec(outdated.values(ranking_id=None))
    evidence.count_afresh(session, ladder, ranking)
    if changed:
        forget_ratings(session, ranking)


def _seat_house_bots(session: Session, ladder: Ladder, house: Owner, names: Sequence[str]) -> None:
    listed = select(BotVersion).join(Bot).where(col(BotVersion.status).in_(LISTED))
    listed = listed.where(Bot.ladder_id == ladder.id, Bot.owner_id == house.id)
    before, current = session.exec(listed).all(), []
    for name in names:
        bot = bot_named(session, ladder, house, PREFIX + name)
        fingerprint = str(house_bot(ladder.game, name).version)
        version, _ = version_with(session, bot, BotKind.HOUSE, fingerprint)
        activate(session, version)
        current.append(version.id)
    for version in session.exec(listed.where(col(BotVersion.id).not_in(current))):
        version.status = VersionStatus.RETIRED
    if before and {version.id for version in before} != set(current):
        evidence.mark_for_refit(session, ladder.id)


def _check_new_code(session: Session, ladder: Ladder) -> Iterator[str]:
    """Gives warnings. Raises BadInput if tables of the version in play no longer replay."""
    changed = f"the code of {ladder.game} has changed"
    for version in range(1, ladder.rules_version + 1):
        rows = session.exec(
            select(Match, PlayedTable)
            .join(PlayedTable)
            .where(Match.ladder_id == ladder.id, Match.rules_version == version)
            .where(col(PlayedTable.actions).is_not(None))
            .order_by(col(PlayedTable.match_id).desc())
            .limit(_TABLES_TRIED)
        ).all()
        wrong = next((why for row in rows if (why := _why_wrong(*row))), "")
        if version < ladder.rules_version:
            if wrong:
                yield (
                    f"{changed}, and no longer plays rules version {version}: the {ladder.name} "
                    "ladder keeps those results, but will refuse replays that do not fit"
                )
        elif wrong:
            raise BadInput(
                f"{changed} without a new rules version, and {wrong}. Put the old rules back, or "
                f"set newest_rules = {version + 1}, which starts the {ladder.name} ratings afresh"
            )
        elif rows:
            yield (
                f"{changed}. The latest {counted(len(rows), 'table')} of the {ladder.name} ladder "
                f"replay as before; if a rule is different, set newest_rules = {version + 1}"
            )


def _why_wrong(match: Match, table: PlayedTable) -> str:
    try:
        replay_of(game_of(match.spec()), table, [""] * len(table.seating)).verify()
    except BadInput as error:
        return f"table {table.number} of match {match.id} no longer replays ({error})"
    return ""
