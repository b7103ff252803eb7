"""Ladders and their bots."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from cardarena.errors import BadInput
from cardarena.text import csv_text
from cardarena_services.features.accounts.owners import HOUSE_OWNER
from cardarena_services.features.bots.versions import find_bot
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.shapes import MatchFacts
from cardarena_services.features.ratings.standings import HeadToHead
from cardarena_services.features.seasons.hiding import check_shown, check_unsealed
from cardarena_services.features.seasons.shapes import SeasonFacts, SeasonResult
from cardarena_services.web import shapes
from cardarena_services.web.queries import ladders, matches
from cardarena_services.web.queries.bots import Profile, WhichBot
from cardarena_services.web.shapes import Fault, Page
from cardarena_services.web.site import Cursor, Limit, Reader, Site, saved_as

router = APIRouter(prefix="/ladders", tags=["Ladders"])

Older = Annotated[bool, Query(description="Add the versions that are no longer listed.")]
Since = Annotated[datetime | None, Query(description="Finished then or later.")]
BotName = Annotated[str | None, Query(description="OWNER/BOT or house:NAME.")]
Leaders = Annotated[int, Query(ge=1, le=100)]
_BOT = "/{ladder}/bots/{owner}/{bot}"


@router.get("")
def every_ladder(site: Site) -> Page[shapes.Standings]:
    """Every ladder, with its leaders."""
    with site.database.reading() as session:
        return Page(rows=ladders.leaders(session))


@router.get("/{ladder}")
def standings(
    site: Site, ladder: str, older: Older = False, cursor: Cursor = None, limit: Limit = 100
) -> shapes.Standings:
    """The standings, best first."""
    with site.database.reading() as session:
        found = ladder_named(session, ladder)
        return ladders.standings_of(session, found, cursor, limit, older=older)


@router.get("/{ladder}/standings.csv", response_class=Response)
def standings_as_csv(site: Site, ladder: str, older: Older = False) -> Response:
    """All the standings, as CSV. As on the page, a provisional version has no rank."""
    with site.database.reading() as session:
        check_shown(session, found := ladder_named(session, ladder))
        rows = ladders.standings_of(session, found, None, None, older=older).rows
    columns = list(dict.fromkeys(["rank", *shapes.Standing.model_fields]))
    cells = (
        row.model_dump(mode="json", exclude={"rank"} if row.provisional else None) for row in rows
    )
    text = csv_text(columns, (map(row.get, columns) for row in cells))
    return Response(text, headers=saved_as(f"{found.name}.csv"), media_type="text/csv")


@router.get("/{ladder}/history.jsonl", response_class=StreamingResponse)
def match_history(
    site: Site, reader: Reader, ladder: str, since: Since = None, bot: BotName = None
) -> StreamingResponse:
    """Every finished table as a replay, one to a line. In a season, only your own seats."""
    owner, _, name = (bot or "").rpartition("/")
    with site.database.reading() as session:
        found = ladder_named(session, ladder)
        if reader.owner_id is None:
            check_unsealed(session, found, matches.OWN_SEATS_ONLY)
        player = find_bot(session, found, owner or HOUSE_OWNER, name) if bot else None
    lines = matches.history_lines(site.database, found, since and _in_utc(since), player, reader)
    headers = saved_as(f"{found.name}.jsonl")
    return StreamingResponse(lines, headers=headers, media_type="application/jsonl")


@router.get("/{ladder}/head-to-head")
def head_to_head(site: Site, ladder: str, limit: Leaders = 10) -> HeadToHead:
    """How the leaders have done against each other."""
    with site.database.reading() as session:
        return ladders.head_to_head(session, ladder_named(session, ladder), limit)


@router.get("/{ladder}/seasons")
def seasons(site: Site, ladder: str) -> Page[SeasonFacts]:
    """The ladder's seasons, newest first."""
    with site.database.reading() as session:
        return Page(rows=ladders.seasons_of(session, ladder_named(session, ladder)))


@router.get("/{ladder}/seasons/{season}")
def season_result(site: Site, ladder: str, season: str) -> SeasonResult:
    """A season's final standings."""
    with site.database.reading() as session:
        return ladders.season_result(session, ladder_named(session, ladder), season)


@router.get(_BOT)
def profile(site: Site, which: WhichBot) -> shapes.BotProfile:
    """A bot's versions, rating history and worst losses."""
    with site.database.reading() as session:
        return Profile(session, which).summary()


@router.get(f"{_BOT}/opponents")
def opponents(
    site: Site, which: WhichBot, cursor: Cursor = None, limit: Limit = 50
) -> Page[shapes.Opponent]:
    """Its record against each opponent, the most met first."""
    with site.database.reading() as session:
        return Profile(session, which).opponents(cursor, limit)


@router.get(f"{_BOT}/matches")
def matches_played(
    site: Site, which: WhichBot, cursor: Cursor = None, limit: Limit = 50
) -> Page[MatchFacts]:
    """Its matches, newest first."""
    with site.database.reading() as session:
        return Profile(session, which).matches(cursor, limit)


@router.get(f"{_BOT}/rounds")
def extreme_rounds(site: Site, which: WhichBot) -> shapes.Extremes:
    """Its worst and best recent rounds, such as hands of poker."""
    with site.database.reading() as session:
        return Profile(session, which).extremes()


@router.get(f"{_BOT}/faults")
def faults(site: Site, which: WhichBot, cursor: Cursor = None, limit: Limit = 50) -> Page[Fault]:
    """The matches in which it forfeited, and why, newest first."""
    with site.database.reading() as session:
        return Profile(session, which).faults(cursor, limit)


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise BadInput("since: must lie between the years 1 and 9999") from None
