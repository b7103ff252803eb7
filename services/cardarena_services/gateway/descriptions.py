"""The features' descriptions, as the public API's messages."""

from collections.abc import Mapping, Sequence

from cardarena.v1 import arena_pb2 as api
from cardarena_services.features.bots.shapes import Account, Deadline, Note, OwnBot, OwnVersion
from cardarena_services.features.matches.shapes import MatchFacts


def account(own: Account, faults: Mapping[tuple[str, str], Sequence[Note]]) -> api.ListBotsResponse:
    """`faults` goes by the names of the ladder and the bot."""
    bots = [_bot(each, faults.get((each.ladder, each.bot), ())) for each in own.bots]
    return api.ListBotsResponse(
        owner=own.owner,
        bots=bots,
        deadlines=map(deadline, own.deadlines),
        hidden_ladders=own.hidden_ladders,
    )


def verdicts(own: Account) -> api.ListBotsResponse:
    """Only what it takes to follow a submission."""
    listed = account(own, {})
    for each in listed.bots:
        for version in each.versions:
            version.ClearField("standing")
    return listed


def deadline(told: Deadline) -> api.Deadline:
    return api.Deadline(**told.model_dump())


def _bot(own: OwnBot, faults: Sequence[Note]) -> api.Bot:
    return api.Bot(
        ladder=own.ladder,
        name=own.bot,
        versions=map(_version, own.versions),
        entry=api.Entry(**own.entry.model_dump()) if own.entry else None,
        faults=[note(each.model_copy(update={"log": ""})) for each in faults],
    )


def note(told: Note) -> api.MatchNote:
    return api.MatchNote(match_id=told.match, **told.model_dump(exclude={"match"}))


def match(facts: MatchFacts, url: str) -> api.GetMatchResponse:
    told = {"owner", "bot", "version", "mean_place", "win_rate", "forfeits", "winnings"}
    placings = [api.Placing(**each.model_dump(include=told)) for each in facts.entrants]
    whole = facts.model_dump(include={"status", "void_reason", "tables", "unit"})
    return api.GetMatchResponse(**whole, placings=placings, url=url)


def _version(own: OwnVersion) -> api.BotVersion:
    standing = own.model_dump(include=set(api.Standing.DESCRIPTOR.fields_by_name))
    return api.BotVersion(
        number=own.version,
        tables=own.tables_played,
        standing=None if own.rating is None else api.Standing(**standing),
        **own.model_dump(include={"kind", "status", "status_reason", "online", "forfeits"}),
    )
