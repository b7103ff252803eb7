"""Putting a match in the queue, and seeing what is under way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session, col, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus


@dataclass
class OpenMatch:
    match: Match
    version_ids: list[int] = field(default_factory=list)
    hosted: bool = False


def open_matches(session: Session) -> list[OpenMatch]:
    found: dict[int, OpenMatch] = {}
    for match, version_id, kind in session.exec(
        select(Match, BotVersion.id, BotVersion.kind)
        .join(Entrant, col(Entrant.match_id) == Match.id)
        .join(BotVersion)
        .where(col(Match.status).in_(OPEN))
    ):
        each = found.setdefault(match.id, OpenMatch(match))
        each.version_ids.append(version_id)
        each.hosted |= kind == BotKind.HOSTED
    return list(found.values())


def add_match(session: Session, match: Match, version_ids: Sequence[int]) -> None:
    session.add(match)
    session.flush()
    for number, version_id in enumerate(version_ids):
        session.add(Entrant(match_id=match.id, number=number, version_id=version_id))


def versions_voided(session: Session, within: timedelta) -> set[int]:
    voided = Match.status == MatchStatus.VOID, col(Match.finished_at) > now() - within
    return set(session.exec(select(Entrant.version_id).join(Match).where(*voided)))
