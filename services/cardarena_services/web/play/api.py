"""A person's table. All but its replay needs the cookie that opening it sets."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Cookie, Depends, Path, Query, Request, Response

from cardarena.match.person import why_not_cards
from cardarena.match.persons_table import Reasons
from cardarena.viewer.frames import ReplayFrames
from cardarena_services.features.accounts.members import token_hash
from cardarena_services.features.people import tables
from cardarena_services.features.refusals import Forbidden, NotFound, NotNow
from cardarena_services.web.api.matches import Format, Round, Seat, replay_download
from cardarena_services.web.play import shapes
from cardarena_services.web.play.opponents import ArenaOpponents
from cardarena_services.web.play.seating import lay_table, order_of
from cardarena_services.web.play.stored_table import StoredTable
from cardarena_services.web.shapes import Frame, Page, frames_page
from cardarena_services.web.site import Cursor, Limit, Site

router = APIRouter(prefix="/play/tables", tags=["Play"])

KEY_COOKIE = "cardarena_table"
_KEY_SECONDS = 7 * 24 * 3600

TableId = Annotated[str, Path(pattern="^[0-9a-f]{24}$")]
Step = Annotated[int, Query(ge=0, lt=2**31)]


def _stored(site: Site, table: TableId) -> StoredTable:
    with site.database.reading() as session:
        row = tables.find_table(session, table)
    return StoredTable(site.database, row)


Anyones = Annotated[StoredTable, Depends(_stored)]


def _own(stored: Anyones, key: Annotated[str, Cookie(alias=KEY_COOKIE)] = "") -> StoredTable:
    if not secrets.compare_digest(token_hash(key), stored.row.key_hash):
        raise Forbidden("this table belongs to another browser")
    return stored


Own = Annotated[StoredTable, Depends(_own)]


def _opponents(request: Request, site: Site, stored: Own) -> ArenaOpponents:
    return ArenaOpponents(site, request.app.state.thinkers, stored.game.name, stored.row.players)


Opponents = Annotated[ArenaOpponents, Depends(_opponents)]


@router.post("", status_code=201)
def open_table(
    request: Request, response: Response, site: Site, order: shapes.Order
) -> shapes.Opened:
    """Sets up an unrated table, and gives its key in a cookie."""
    key = secrets.token_urlsafe(24)
    with site.database.writing() as session:
        row = lay_table(session, order, key, site.address_of(request))
        tables.make_room(session, site.settings, site.address_of(request))
        session.add(row)
    site.set_cookie(response, KEY_COOKIE, key, _KEY_SECONDS, f"/api/v1/play/tables/{row.id}")
    return shapes.Opened(id=row.id)


@router.get("/{table}")
def table_view(stored: Own, first: Step = 0) -> shapes.TableView:
    """Who is playing, and your seat's frames from step `first` on."""
    return shapes.TableView(
        **dict(stored.progress(first)),
        order=order_of(stored.row),
        players=[shapes.Someone.model_construct(**each) for each in stored.row.players],
        low_score_wins=stored.game.low_score_wins,
        score_scale=stored.game.score_scale,
    )


@router.delete("/{table}", status_code=204)
def leave(site: Site, stored: Own) -> None:
    """Frees a table that is not over."""
    with site.database.writing() as session:
        tables.free_table(session, stored.row.id)


@router.post("/{table}/moves")
def move(stored: Own, choice: shapes.Choice) -> shapes.Progress:
    """Makes your move, if `step` is the newest frame."""
    stored.check_turn(choice.step)
    stored.move(choice.action)
    stored.save()
    return stored.progress(choice.step + 1)


@router.post("/{table}/undo")
def undo(request: Request, site: Site, stored: Own, since: shapes.Since) -> shapes.Progress:
    """In a game of one seat, takes your last move back. Gives the frame that is now the newest."""
    if not stored.can_undo:
        raise NotNow("there is no move to take back")
    if since.step != stored.step:
        raise NotNow("the table has moved on")
    if stored.ended:
        stored.row.address = site.address_of(request)
        with site.database.writing() as session:
            tables.make_room(session, site.settings, stored.row.address)
    stored.undo()
    stored.save()
    return stored.progress(stored.step)


@router.post("/{table}/advance")
def advance(stored: Own, opponents: Opponents, since: shapes.Since) -> shapes.Progress:
    """Lets the bots play, if it is their turn."""
    if not stored.ended and not stored.persons_turn:
        stored.let_bots_play(opponents)
        stored.save()
    return stored.progress(since.step + 1)


@router.post("/{table}/stand-in")
def stand_in(stored: Own, since: shapes.Since) -> shapes.Progress:
    """Gives the seat of an absent bot to the house."""
    stored.stand_in()
    stored.save()
    return stored.progress(since.step + 1)


@router.get("/{table}/hint")
def hint(stored: Own, opponents: Opponents, step: Step) -> shapes.Advice:
    """What house:search would do with your view, or in a game without it, steady or random."""
    stored.check_turn(step)
    return shapes.Advice(action=stored.hint(opponents))


@router.get("/{table}/why-not")
def refusal(
    stored: Own, step: Step, card: Annotated[list[str], Query(max_length=60)], onto: str = ""
) -> shapes.Verdict:
    """Why these cards of your hand make no move, or none to the zone `onto`."""
    stored.check_turn(step)
    return shapes.Verdict(reason=why_not_cards(stored.state, card, onto))


@router.get("/{table}/why")
def reasons(stored: Own, opponents: Opponents, step: Step, peek: bool = False) -> Reasons:
    """Why a house bot moved. It shows its cards, so in the same round needs `peek`."""
    with opponents.thinking():
        found = stored.reasons(step)
    if found is None:
        raise NotFound(f"no bot that gives reasons moved at step {step}")
    if not (peek or stored.round_is_over(step)):
        raise NotNow("the reasons show cards that are still hidden")
    return found


@router.get("/{table}/replay")
def table_replay(stored: Anyones, format: Format = "json", round: Round = None) -> Response:
    """Once the table is over, the file that `cardarena replay` opens."""
    return replay_download(stored.replay(), stored.row.id[:8], format, round)


@router.get("/{table}/frames")
def table_frames(
    stored: Anyones, seat: Seat = None, cursor: Cursor = None, limit: Limit = 200
) -> Page[Frame]:
    """Once the table is over, each position as a scene."""
    return frames_page(ReplayFrames(stored.replay(), seat), cursor, limit)
