"""What follows when a game's own code keeps failing.

A void table has no result, so a losing bot could provoke one. The bot that the failures have in
common is therefore paused first, and the ladder only if they go on without one.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, update
from sqlmodel import Session, col, select

from cardarena.v1.engine_pb2 import VoidTable
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.bots.models import IN_PLAY, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, GameFailure, Match
from cardarena_services.features.matches.results import entrants_of

REPEATS = 3
"""So many matches with a failure pause a bot. So many of house bots alone, or so many owners with
a bot that was paused, pause the ladder."""
UNEXPLAINED = 12
"""Matches with a failure and no bot paused for it, that pause the ladder whoever played."""
_REMEMBERED = timedelta(days=1)
_WHY_PAUSED = (
    f"the game's own code failed in {REPEATS} of its matches, and it is what they had in common; "
    "tell the operator, then connect or submit it again to resume"
)


def record_failures(session: Session, match: Match, voids: Sequence[VoidTable]) -> str:
    """Call it once, as the match closes. Gives what was paused, in words, if anything was."""
    take_lock(session, f"game failures {match.ladder_id}")
    movers = Counter(void.last_entrant for void in voids if void.HasField("last_entrant"))
    versions = [entrant.version_id for entrant in entrants_of(session, match.id)]
    session.merge(
        GameFailure(
            match_id=match.id,
            ladder_id=match.ladder_id,
            tables=len(voids),
            reason=voids[0].reason,
            traceback=voids[0].traceback,
            last_mover=versions[movers.most_common()[0][0]] if movers else None,
        )
    )
    unsettled = GameFailure.ladder_id == match.ladder_id, col(GameFailure.settled).is_(False)
    lately = col(GameFailure.failed_at) > now() - _REMEMBERED
    recent = session.exec(select(GameFailure).where(*unsettled, lately)).all()
    owned = {failure.match_id: _owned_versions(session, failure.match_id) for failure in recent}

    def failures_of(suspect: BotVersion) -> list[GameFailure]:
        """One that another bot was paused for is explained, unless this one made the move too."""
        own = {v.id for each in owned.values() for v in each if v.bot_id == suspect.bot_id}
        return [
            failure
            for failure in recent
            if any(version.id in own for version in owned[failure.match_id])
            and (not failure.blamed or failure.last_mover in own)
        ]

    def suspicion(suspect: BotVersion) -> tuple[int, int]:
        failures = failures_of(suspect)
        return len(failures), sum(each.last_mover == suspect.id for each in failures)

    suspect = max(owned[match.id], key=suspicion, default=None)
    paused = ""
    if suspect and len(failures := failures_of(suspect)) >= REPEATS:
        for failure in failures:
            failure.blamed = True
        paused = _pause_bot(session, suspect)
    blamed = select(Bot.owner_id).join(BotVersion).where(_paused_for_this(match.ladder_id))
    owners = len(session.exec(blamed.distinct()).all())
    unexplained = [failure for failure in recent if not failure.blamed]
    of_the_house = sum(not owned[failure.match_id] for failure in unexplained)
    if max(of_the_house, owners) >= REPEATS or len(unexplained) >= UNEXPLAINED:
        for failure in recent:
            failure.settled = True
        return _pause_ladder(session, session.get_one(Ladder, match.ladder_id))
    return paused


def latest_failures(session: Session, ladder: Ladder, most: int) -> Sequence[GameFailure]:
    own = select(GameFailure).where(GameFailure.ladder_id == ladder.id)
    return session.exec(own.order_by(col(GameFailure.failed_at).desc()).limit(most)).all()


def _owned_versions(session: Session, match_id: int) -> Sequence[BotVersion]:
    played = select(BotVersion).join(Entrant).where(Entrant.match_id == match_id)
    return session.exec(played.where(BotVersion.kind != BotKind.HOUSE)).all()


def _pause_bot(session: Session, version: BotVersion) -> str:
    if version.status not in IN_PLAY:
        return ""
    on_trial = version.status == VersionStatus.TRIAL
    version.status = VersionStatus.REJECTED if on_trial else VersionStatus.PAUSED
    version.status_reason = _WHY_PAUSED
    return f"the bot {session.get_one(Bot, version.bot_id).name}"


def _pause_ladder(session: Session, ladder: Ladder) -> str:
    """The game is to blame after all, so the bots that were paused for it are let go."""
    ladder.paused = True
    let_go = update(BotVersion).where(_paused_for_this(ladder.id))
    session.exec(let_go.values(status=VersionStatus.ACTIVE, status_reason=""))
    return f"the {ladder.name} ladder"


def _paused_for_this(ladder_id: int) -> ColumnElement[bool]:
    bots = select(Bot.id).where(Bot.ladder_id == ladder_id).correlate(None)
    paused = col(BotVersion.status) == VersionStatus.PAUSED
    for_this = col(BotVersion.status_reason) == _WHY_PAUSED
    return col(BotVersion.bot_id).in_(bots) & paused & for_this
