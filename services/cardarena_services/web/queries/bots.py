"""One bot as anyone sees it."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from heapq import nsmallest
from typing import Annotated

from fastapi import Depends
from sqlmodel import Session

from cardarena.errors import unknown
from cardarena.match.absent import type_or_absent
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots import records
from cardarena_services.features.bots.models import LISTED, BotVersion
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.bots.shapes import Version, name_fields, version_fields
from cardarena_services.features.bots.versions import find_bot
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.replays import public_reason
from cardarena_services.features.matches.results import counts_of
from cardarena_services.features.matches.shapes import MatchFacts
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.models import Rating, RatingPoint
from cardarena_services.features.ratings.standings import mean_lead
from cardarena_services.features.refusals import NotFound
from cardarena_services.features.seasons.hiding import check_shown
from cardarena_services.web import shapes
from cardarena_services.web.queries.ladders import facts_of
from cardarena_services.web.queries.matches import match_page, rounds_played
from cardarena_services.web.site import Number

_VERSIONS_CHARTED, _LOSSES, _MATCHES_SEARCHED = 12, 8, 50


@dataclass(frozen=True)
class BotAddress:
    """The parameters of each route that is about one bot."""

    ladder: str
    owner: str
    bot: str
    version: Number = None


WhichBot = Annotated[BotAddress, Depends()]


class Profile:
    """A bot, and the one of its versions whose results are read."""

    def __init__(self, session: Session, which: BotAddress) -> None:
        self._session, number = session, which.version
        self._ladder = ladder_named(session, which.ladder)
        check_shown(session, self._ladder)
        self._bot = find_bot(session, self._ladder, which.owner, which.bot)
        self._ranking = running_ranking(session, self._ladder.id)
        self._rated = records.versions_of(session, self._bot, self._ranking)
        versions = {version.number: version for version, _ in self._rated}
        if number is None:
            listed = (each for each, version in versions.items() if version.status in LISTED)
            number = next(listed, max(versions, default=1))
        if number not in versions:
            raise NotFound(str(unknown("version", number, versions)))
        self._version = versions[number]

    def summary(self) -> shapes.BotProfile:
        session, ladder = self._session, self._ladder
        owner, online = session.get_one(Owner, self._bot.owner_id), online_versions(session)
        versions = {
            version.id: Version(**version_fields(ladder, owner, self._bot, version, rating, online))
            for version, rating in self._rated
        }
        game, counts = type_or_absent(self._ladder.game), counts_of(session, self._version.id)
        return shapes.BotProfile(
            ladder=facts_of(self._ladder),
            shown=versions[self._version.id],
            versions=list(versions.values()),
            history=self._history(),
            worst_losses=[
                shapes.Loss(
                    match=match.id,
                    table=entrant.worst_table or 0,
                    entrant=entrant.number,
                    margin=entrant.worst_margin,
                    lost=entrant.worst_margin / 2 / ladder.score_scale if ladder.zero_sum else None,
                    finished_at=match.finished_at,
                )
                for entrant, match in records.worst_losses(session, self._version.id, _LOSSES)
            ],
            statistics=game.statistics(counts),
        )

    def opponents(self, cursor: int | None, limit: int) -> shapes.Page[shapes.Opponent]:
        skip, ladder = cursor or 0, self._ladder
        met = records.records_of(self._session, self._ranking, self._version.id, skip, limit + 1)
        lead_of = partial(mean_lead, zero_sum=ladder.zero_sum)
        rows = [
            shapes.Opponent(
                **name_fields(record.owner, record.bot, record.version),
                games=record.games,
                share=record.wins / record.games,
                lead=lead_of(record.lead, record.games) if ladder.by_score else None,
            )
            for record in met
        ]
        return shapes.Page[shapes.Opponent].of(rows, limit, lambda _: skip + limit)

    def matches(self, cursor: int | None, limit: int) -> shapes.Page[MatchFacts]:
        played = records.matches_of(self._session, self._version.id, cursor, limit + 1)
        return match_page(self._session, played, limit)

    def extremes(self) -> shapes.Extremes:
        played = records.matches_of(self._session, self._version.id, None, _MATCHES_SEARCHED)
        sign = -1 if type_or_absent(self._ladder.game).low_score_wins else 1
        rounds = list(rounds_played(self._session, played, self._version.id))
        worst, best = (nsmallest(_LOSSES, rounds, lambda r: way * r.score) for way in (sign, -sign))  # noqa: B023
        return shapes.Extremes(searched=len(rounds), worst=worst, best=best)

    def faults(self, cursor: int | None, limit: int) -> shapes.Page[shapes.Fault]:
        faults = records.faults_of(self._session, self._version.id, cursor, limit + 1)
        rows = [
            shapes.Fault(
                match=match.id,
                table=entrant.fault_table,
                entrant=entrant.number,
                kind=entrant.fault_kind,
                reason=public_reason(entrant.fault_kind, entrant.fault_reason),
                forfeits=entrant.forfeits,
                finished_at=match.finished_at,
            )
            for entrant, match in faults
        ]
        return shapes.Page[shapes.Fault].of(rows, limit, lambda fault: fault.match)

    def _history(self) -> list[shapes.Point]:
        """The stored points of the newest versions and this one, and where each stands now."""
        charted = {
            version.id: (version, rating)
            for age, (version, rating) in enumerate(self._rated)
            if age < _VERSIONS_CHARTED or version is self._version
        }
        points: list[tuple[BotVersion, datetime, RatingPoint | Rating]] = [
            (charted[point.version_id][0], point.at, point)
            for point in records.rating_points(self._session, charted)
        ]
        charted_tables = {version.id: point.tables for version, _, point in points}
        for version, now in charted.values():
            if now and version.last_played_at and now.tables > charted_tables.get(version.id, 0):
                points.append((version, version.last_played_at, now))
        told = {"rating", "low", "high", "tables"}
        return [
            shapes.Point(version=version.number, at=at, **point.model_dump(include=told))
            for version, at, point in sorted(points, key=lambda each: each[1])
        ]
