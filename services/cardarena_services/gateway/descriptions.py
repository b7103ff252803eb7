"""The features' descriptions, as the public API's messages."""

from collections.abc import Sequence

from cardarena.v1 import arena_pb2 as api
from cardarena_services.features.bots.shapes import Note, OwnBot, OwnVersion
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import Match


def bot(own: OwnBot, faults: Sequence[Note]) -> api.Bot:
    return api.Bot(
        ladder=own.ladder,
        name=own.bot,
        versions=map(_version, own.versions),
        faults=[note(each.model_copy(update={"log": ""})) for each in faults],
    )


def note(told: Note) -> api.MatchNote:
    return api.MatchNote(match_id=told.match, **told.model_dump(exclude={"match"}))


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
    standing = own.model_dump(include={"tables", "rating", "low", "high", "provisional"})
    return api.BotVersion(
        number=own.version,
        tables=own.tables_played,
        standing=None if own.rating is None else api.Standing(**standing),
        **own.model_dump(include={"kind", "status", "status_reason", "online", "forfeits"}),
    )
