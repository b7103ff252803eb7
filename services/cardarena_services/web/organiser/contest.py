"""Seasons, ladders and the front page."""

import tempfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import StreamingResponse
from sqlmodel import select

from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.ladders.lookup import enabled_ladders, ladder_named
from cardarena_services.features.organising import front_page, play, seasons
from cardarena_services.features.organising.organiser import Done, Organiser
from cardarena_services.features.seasons.export import export_season, marks_csv, unclaimed_warning
from cardarena_services.features.seasons.fair_play import findings
from cardarena_services.features.seasons.freezing import extensions_of
from cardarena_services.features.seasons.hiding import hidden_seasons
from cardarena_services.features.seasons.knockout import MOST_SEEDS, rounds_in, ties_of
from cardarena_services.features.seasons.lifecycle import season_named, seasons_of
from cardarena_services.features.seasons.results import season_result
from cardarena_services.web.organiser.acting import Switch, Visiting, csv_download
from cardarena_services.web.queries.ladders import facts_of
from cardarena_services.web.site import Field, Id, Whole, saved_as

router = APIRouter()

Tables = Annotated[int, Form(ge=1, le=10**9)]
Hours = Annotated[float | None, Form(ge=0, le=10**4)]
_HOME, _FRONT = "/organiser", "/organiser/front-page"
_SEASON = "/ladders/{ladder}/seasons/{season}"


@router.get("")
def overview(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        ladders = [facts_of(each) for each in enabled_ladders(session)]
        every_season = [
            (facts_of(ladder), season, season_result(session, season), ties_of(session, season))
            for ladder in enabled_ladders(session)
            for season in seasons_of(session, ladder.id)
        ]
        shown = [season for _, season, *_ in every_season]
        values = {
            "extensions": {each.id: extensions_of(session, each) for each in shown},
            "unclaimed": {at.id: unclaimed_warning(session, at) for at in shown if at.closed_at},
            "owners": sorted(set(session.exec(select(Owner.name).join(Member)))),
        }
    every_season.sort(key=lambda each: -each[1].id)
    values |= {"ladders": ladders, "seasons": every_season}
    return visit.page("organiser/contest", **values, most_seeds=MOST_SEEDS, rounds_in=rounds_in)


@router.post("/ladders/{ladder}/pause")
def pause(visit: Visiting, ladder: str, paused: Switch) -> Response:
    return visit.act(_HOME, partial(play.set_paused, visit.organiser, ladder, paused=paused))


@router.post("/seasons")
def open_season(
    visit: Visiting,
    budget: Tables,
    ladder: Field = "",
    name: Field = "",
    closes: Field = "",
    offset: Field = "Z",
    connected: Switch = False,
    house_code: Switch = False,
) -> Response:
    def opening() -> Done:
        terms = ladder, name.strip(), _deadline(closes, offset) if closes else None, budget
        return seasons.open_season(
            visit.organiser, *terms, connected=connected, house_code=house_code
        )

    return visit.act(_HOME, opening)


@router.post("/ladders/{ladder}/house-code")
def set_house_code(visit: Visiting, ladder: str, allowed: Switch) -> Response:
    question = "" if allowed else f"Set aside every bot on {ladder} that imports a house bot?"
    ruling = partial(seasons.set_house_code, visit.organiser, ladder, allowed=allowed)
    return visit.act(_HOME, ruling, question)


@router.post("/ladders/{ladder}/deadline")
def deadline(visit: Visiting, ladder: str, closes: Field = "", offset: Field = "Z") -> Response:
    return visit.act(
        _HOME, lambda: seasons.move_deadline(visit.organiser, ladder, _deadline(closes, offset))
    )


@router.post("/ladders/{ladder}/extend")
def extend(
    visit: Visiting, ladder: str, owner: Field = "", closes: Field = "", offset: Field = "Z"
) -> Response:
    def extending(organiser: Organiser) -> Done:
        return seasons.extend(organiser, ladder, owner.strip(), _deadline(closes, offset))

    return visit.act_foreseen(_HOME, extending, "Give this extension?")


@router.post("/ladders/{ladder}/budget")
def budget(visit: Visiting, ladder: str, budget: Tables) -> Response:
    return visit.act(_HOME, partial(seasons.set_budget, visit.organiser, ladder, budget))


@router.post("/ladders/{ladder}/hide")
def hide(visit: Visiting, ladder: str, hours: Hours = None) -> Response:
    return visit.act(_HOME, partial(seasons.hide, visit.organiser, ladder, hours))


@router.post("/ladders/{ladder}/unhide")
def unhide(visit: Visiting, ladder: str) -> Response:
    with visit.database.reading() as session:
        found = ladder_named(session, ladder)
        hidden = any(each.ladder_id == found.id for each in hidden_seasons(session))
    question = f"Show everyone the standings of {ladder}, and of its final?" * hidden
    return visit.act(_HOME, partial(seasons.unhide, visit.organiser, ladder), question)


@router.post("/ladders/{ladder}/freeze")
def freeze(visit: Visiting, ladder: str) -> Response:
    question = f"Freeze the entries on {ladder} now, end any extension, and start the final?"
    return visit.act(_HOME, partial(seasons.freeze, visit.organiser, ladder), question)


@router.post("/ladders/{ladder}/stop")
def stop(visit: Visiting, ladder: str, unranked: Switch = False) -> Response:
    question = f"End the final of {ladder} on the whole rounds that it has played?"
    stopping = partial(seasons.stop_final, visit.organiser, ladder, even_unranked=unranked)
    return visit.act(_HOME, stopping, question)


@router.post(f"{_SEASON}/knockout")
def knockout(visit: Visiting, ladder: str, season: str, top: Whole, budget: Tables) -> Response:
    question = f"Play a knockout among the top {top} of {season}? A season has only one."
    begin = partial(seasons.begin_knockout, visit.organiser, ladder, season, top, budget)
    return visit.act(_HOME, begin, question)


@router.post(f"{_SEASON}/reveal")
def reveal(visit: Visiting, ladder: str, season: str, round: Whole) -> Response:
    with visit.database.reading() as session:
        found = season_named(session, home := ladder_named(session, ladder), season)
    bracket = f"/ladders/{home.name}/seasons/{found.name}/knockout"
    revealing = partial(seasons.reveal, visit.organiser, ladder, season, round)
    return visit.act(bracket, revealing, f"Reveal round {round} to everyone?")


@router.get("/ladders/{ladder}/fair-play")
def fair_play(visit: Visiting, ladder: str, season: str = "") -> Response:
    with visit.database.reading() as session:
        home = ladder_named(session, ladder)
        final = season_named(session, home, season) if season else None
        found = findings(session, home, final)
    return visit.page("organiser/fair_play", ladder=home, season=final, findings=found)


@router.get(f"{_SEASON}/marks.csv")
def marks(visit: Visiting, ladder: str, season: str) -> Response:
    with visit.database.reading() as session:
        found = season_named(session, ladder_named(session, ladder), season)
        return csv_download(marks_csv(session, found), f"{found.name}-marks.csv")


@router.get(f"{_SEASON}/results.zip")
def results(visit: Visiting, ladder: str, season: str) -> Response:
    with visit.database.reading() as session:
        found = season_named(session, ladder_named(session, ladder), season)

    def chunks() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as bundle:
            export_season(visit.database, found, bundle)
            yield b""
            bundle.seek(0)
            yield from iter(partial(bundle.read, 2**20), b"")

    # Begun here, so that a refusal comes before the response does.
    next(made := chunks())
    headers = saved_as(f"{found.name}.zip")
    return StreamingResponse(made, headers=headers, media_type="application/zip")


@router.get("/front-page")
def front(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        contest = front_page.front_page(session)
    return visit.page("organiser/front_page", contest=contest, limits=front_page)


@router.post("/front-page")
def set_front(visit: Visiting, title: Field = "", text: Field = "") -> Response:
    return visit.act(_FRONT, partial(front_page.set_front_page, visit.organiser, title, text))


@router.post("/announcements")
def announce(visit: Visiting, text: Field = "") -> Response:
    return visit.act(_FRONT, partial(front_page.announce, visit.organiser, text))


@router.post("/announcements/{number}/retract")
def retract(visit: Visiting, number: Id) -> Response:
    retracting = partial(front_page.retract, visit.organiser, number)
    return visit.act(_FRONT, retracting, "Take that announcement down?")


def _deadline(closes: str, offset: str) -> datetime:
    return seasons.future_time(closes + offset, "the deadline")
