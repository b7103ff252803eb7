"""Matches and replays."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse, PlainTextResponse, Response

from cardarena.errors import BadInput
from cardarena.games import usual_ladder
from cardarena.match.notations import notation_named, record_of
from cardarena.match.replay import Replay
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.models import MatchStatus
from cardarena_services.features.matches.shapes import MatchFacts, match_facts
from cardarena_services.web.queries import matches
from cardarena_services.web.queries.matches import WhichTable
from cardarena_services.web.shapes import Frame, Page, TableFacts, frames_page
from cardarena_services.web.site import Cursor, Id, Limit, Number, Site, saved_as

router = APIRouter(prefix="/matches", tags=["Matches"])

_WHOSE_VIEW = "Without it, all cards are up. In a season, any but your own is a spectator's view."
Seat = Annotated[int | None, Query(ge=0, description=_WHOSE_VIEW)]
Round = Annotated[int | None, Query(ge=1, description="Only this one, in a format but JSON.")]
Format = Annotated[str, Query(max_length=20, description="`json`, or one that the game writes.")]


@router.get("")
def latest_matches(
    site: Site,
    ladder: str | None = None,
    status: MatchStatus = MatchStatus.FINISHED,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Page[MatchFacts]:
    """Matches, newest first."""
    with site.database.reading() as session:
        found = ladder_named(session, ladder) if ladder else None
        return matches.latest(session, status, found, cursor, limit)


@router.get("/{match}")
def one_match(site: Site, match: Id) -> MatchFacts:
    """A match, and how each entrant did."""
    with site.database.reading() as session:
        return match_facts(session, match)


@router.get("/{match}/tables")
def tables(site: Site, match: Id, cursor: Cursor = None, limit: Limit = 50) -> Page[TableFacts]:
    """Each table's result. There are none until the whole match has ended."""
    with site.database.reading() as session:
        return matches.tables_of(session, match, cursor, limit)


@router.get("/{match}/tables/{table}/replay")
def replay_file(
    site: Site, which: WhichTable, format: Format = "json", seat: Number = None, round: Round = None
) -> Response:
    """The file that `cardarena replay` opens. In a season, it holds only a `seat` of your own."""
    with site.database.reading() as session:
        replay = matches.replay_file(session, which, seat)
    return replay_download(replay, f"{which.match}-{which.table}", format, round)


def replay_download(replay: Replay, label: str, format: str, round: int | None) -> Response:
    if format.lower() == "json":
        if round:
            raise BadInput("a replay holds a whole table: `cardarena replay --round` opens a round")
        response: Response = JSONResponse(replay.to_json())
        suffix = ".json"
    else:
        notation = notation_named(format)
        rounds = list(notation.write([record_of(replay)]))
        if round and round > len(rounds):
            raise BadInput(f"round {round} is past the end: this table has {len(rounds)}")
        text, label = (rounds[round - 1], f"{label}-{round}") if round else ("".join(rounds), label)
        suffix, response = notation.suffixes[0], PlainTextResponse(text)
    response.headers.update(saved_as(f"{usual_ladder(replay.game.name)}-{label}{suffix}"))
    return response


@router.get("/{match}/tables/{table}/frames")
def frames(
    site: Site, which: WhichTable, seat: Seat = None, cursor: Cursor = None, limit: Limit = 200
) -> Page[Frame]:
    """Each position as a scene, with its events in words."""
    with site.database.reading() as session:
        shown = matches.frames(session, which, seat)
    return frames_page(shown, cursor, limit)
