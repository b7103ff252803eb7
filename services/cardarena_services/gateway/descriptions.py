"""Stored bots and matches as the public API tells of them."""

from collections.abc import Sequence

from cardarena.v1 import arena_pb2 as api
from cardarena_services.features.bots.own_bots import MatchNote, OwnBot, OwnVersion
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import Match


def bot(own: OwnBot, faults: Sequence[MatchNote]) -> api.Bot:
    return api.Bot(
        ladder=own.ladder.name,
        name=own.bot.name,
        versions=map(_version, own.versions),
        faults=map(note, faults),
    )


def note(stored: MatchNote, log: str = "") -> api.MatchNote:
    told = api.MatchNote(
        match_id=stored.match.id,
        version=stored.version_number,
        purpose=stored.match.purpose,
        tables=stored.match.tables,
        forfeits=stored.entrant.forfeits,
        fault_reason=stored.entrant.fault_reason,
        fault_table=stored.entrant.fault_table or 0,
        log=log,
    )
    if stored.match.finished_at:
        told.finished_at.FromDatetime(stored.match.finished_at)
    return told


def match(stored: Match, lineup: Sequence[NamedEntrant], url: str) -> api.GetMatchResponse:
    placings = [
        api.Placing(
            owner=each.owner.name,
            bot=each.bot.name,
            version=each.version.number,
            mean_place=each.entrant.place_total / stored.tables,
            win_rate=each.entrant.wins / stored.tables,
            forfeits=each.entrant.forfeits,
        )
        for each in lineup
    ]
    return api.GetMatchResponse(
        status=stored.status,
        void_reason=stored.void_reason,
        tables=stored.tables,
        placings=placings,
        url=url,
    )


def _version(own: OwnVersion) -> api.BotVersion:
    version, rating = own.version, own.rating
    standing = None
    if rating is not None:
        standing = api.Standing(
            tables=rating.tables,
            rating=rating.rating,
            low=rating.low,
            high=rating.high,
            provisional=rating.provisional,
        )
    return api.BotVersion(
        number=version.number,
        kind=version.kind,
        status=version.status,
        status_reason=version.status_reason,
        online=own.online,
        standing=standing,
        tables=version.tables,
        forfeits=version.forfeits,
    )
