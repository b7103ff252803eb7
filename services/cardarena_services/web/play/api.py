"""A person's table. All but its replay needs the cookie that opening it sets."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Cookie, Depends, Path, Query, Request, Response
from fastapi.responses import JSONResponse

from cardarena.match.person import why_not
from cardarena_services.features.accounts.owners import token_hash
from cardarena_services.features.people import tables as sittings
from cardarena_services.features.refusals import Forbidden, NotNow
from cardarena_services.web.api.matches import Seat, replay_download
from cardarena_services.web.frames import Reel
from cardarena_services.web.play import shapes
from cardarena_services.web.play.dealer import Dealer
from cardarena_services.web.play.seating import lay_table, order_of
from cardarena_services.web.play.story import Story
from cardarena_services.web.shapes import Frame, Page
from cardarena_services.web.site import Cursor, Limit, Site

router = APIRouter(prefix="/play/tables", tags=["Play"])

KEY_COOKIE = "cardarena_table"
_KEY_SECONDS = 7 * 24 * 3600

TableId = Annotated[str, Path(pattern="^[0-9a-f]{24}$")]
Step = Annotated[int, Query(ge=0, lt=2**31)]


def _story(site: Site, table: TableId) -> Story:
    with site.database.reading() as session:
        sitting = sittings.find_sitting(session, table)
    return Story(sitting)


Anyones = Annotated[Story, Depends(_story)]


def _own_story(story: Anyones, key: Annotated[str, Cookie(alias=KEY_COOKIE)] = "") -> Story:
    if not secrets.compare_digest(token_hash(key), story.sitting.key_hash):
        raise Forbidden("this table belongs to another browser")
    return story


Own = Annotated[Story, Depends(_own_story)]


def _dealer(request: Request, site: Site, story: Own) -> Dealer:
    return Dealer(site, request.app.state.thinkers, story)


Dealing = Annotated[Dealer, Depends(_dealer)]


@router.post("", status_code=201)
def open_table(
    request: Request, response: Response, site: Site, order: shapes.Order
) -> shapes.Opened:
    """Sets up an unrated table, and gives its key in a cookie."""
    key = secrets.token_urlsafe(24)
    with site.database.writing() as session:
        sitting = lay_table(session, order, key, site.address_of(request))
        sittings.open_sitting(session, site.settings, sitting)
    response.set_cookie(
        KEY_COOKIE,
        key,
        max_age=_KEY_SECONDS,
        path=f"/api/v1/play/tables/{sitting.id}",
        secure=site.settings.public_url.lower().startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return shapes.Opened(id=sitting.id)


@router.get("/{table}")
def table_view(story: Own, first: Step = 0) -> shapes.TableView:
    """Who is playing, and your seat's frames from step `first` on."""
    return shapes.TableView(
        **dict(story.progress(first)),
        order=order_of(story.sitting),
        players=[shapes.Someone.model_construct(**each) for each in story.sitting.players],
        low_score_wins=story.game.low_score_wins,
    )


@router.delete("/{table}", status_code=204)
def leave(site: Site, story: Own) -> None:
    """Frees a table that is not over."""
    with site.database.writing() as session:
        sittings.free_sitting(session, story.sitting.id)


@router.post("/{table}/moves")
def move(story: Own, dealer: Dealing, choice: shapes.Choice) -> shapes.Progress:
    """Makes your move, if `step` is the newest frame."""
    story.check_turn(choice.step)
    return dealer.move(choice.action).progress(choice.step + 1)


@router.post("/{table}/advance")
def advance(story: Own, dealer: Dealing, since: shapes.Since) -> shapes.Progress:
    """Lets the bots play, if it is their turn."""
    due = not story.ended and not story.persons_turn
    return (dealer.advance() if due else story).progress(since.step + 1)


@router.post("/{table}/stand-in")
def stand_in(story: Own, dealer: Dealing, since: shapes.Since) -> shapes.Progress:
    """Gives the seat of an absent bot to the house."""
    if story.ended:
        raise NotNow("the table is over")
    return dealer.stand_in().progress(since.step + 1)


@router.get("/{table}/hint")
def hint(story: Own, dealer: Dealing, step: Step) -> shapes.Advice:
    """What the strongest house bot would do with your view."""
    story.check_turn(step)
    return shapes.Advice(action=dealer.hint())


@router.get("/{table}/why-not")
def refusal(
    story: Own, step: Step, card: Annotated[list[str], Query(max_length=60)]
) -> shapes.Verdict:
    """Why these cards of your hand make no move."""
    story.check_turn(step)
    action = story.game.action_playing(card)
    if action is None or action in story.state.legal():
        return shapes.Verdict(reason=f"No move takes {'those cards' if card[1:] else 'that card'}.")
    return shapes.Verdict(reason=why_not(story.state, action))


@router.get("/{table}/why")
def reasons(dealer: Dealing, step: Step, peek: bool = False) -> shapes.Reasons:
    """Why a bot made of behaviours moved. It shows its cards, so in the same round needs `peek`."""
    return dealer.reasons(step, peek=peek)


@router.get("/{table}/replay")
def table_replay(story: Anyones) -> JSONResponse:
    """Once the table is over, the file that `cardarena replay` opens."""
    return replay_download(story.replay(), story.sitting.id[:8])


@router.get("/{table}/frames")
def table_frames(
    story: Anyones, seat: Seat = None, cursor: Cursor = None, limit: Limit = 200
) -> Page[Frame]:
    """Once the table is over, each position as a scene."""
    return Reel(story.replay(), seat).frames(cursor, limit)
