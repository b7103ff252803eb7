"""What a contest says of itself, and its knockouts."""

from fastapi import APIRouter

from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.organising.front_page import FrontPage, front_page
from cardarena_services.features.seasons.knockout import bracket_of
from cardarena_services.features.seasons.lifecycle import season_named
from cardarena_services.features.seasons.shapes import Bracket
from cardarena_services.web.site import Site

router = APIRouter(tags=["Contest"])


@router.get("/contest")
def contest(site: Site) -> FrontPage:
    """The organiser's title, text and announcements, and the deadlines."""
    with site.database.reading() as session:
        return front_page(session)


@router.get("/ladders/{ladder}/seasons/{season}/knockout")
def knockout(site: Site, ladder: str, season: str) -> Bracket:
    """A season's knockout, as far as it has been revealed."""
    # Even for the organiser, whose screen is the one that the room watches.
    with site.public.database.reading() as session:
        return bracket_of(session, season_named(session, ladder_named(session, ladder), season))
