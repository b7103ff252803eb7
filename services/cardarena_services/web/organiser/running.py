"""The arena's queues and health, and the log of what organisers have done."""

from functools import partial

from fastapi import APIRouter, Response
from sqlmodel import col, select

from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.matches.game_failures import latest_failures
from cardarena_services.features.matches.models import Queue
from cardarena_services.features.matches.queueing import open_matches, worker_slots
from cardarena_services.features.matches.shapes import match_facts
from cardarena_services.features.organising import play
from cardarena_services.features.organising.models import LoggedAction
from cardarena_services.web.health import check_parts
from cardarena_services.web.organiser.acting import Visiting
from cardarena_services.web.shapes import Page
from cardarena_services.web.site import Cursor, Id, Site

router = APIRouter()

_MATCHES_SHOWN, _ACTIONS_SHOWN, _FAILURES_SHOWN = 100, 100, 3


@router.get("/queues")
def queues(visit: Visiting, site: Site) -> Response:
    parts = check_parts(site.settings, site.database)
    with visit.database.reading() as session:
        under_way, slots = [each.match for each in open_matches(session)], worker_slots(session)
        matches = [match_facts(session, each.id) for each in under_way[:_MATCHES_SHOWN]]
        failures = [
            (ladder.name, each)
            for ladder in enabled_ladders(session)
            for each in latest_failures(session, ladder, most=_FAILURES_SHOWN)
        ]
    statuses = {queue: [m.status for m in under_way if m.queue == queue] for queue in Queue}
    values = {"parts": parts, "slots": slots, "statuses": statuses, "failures": failures}
    return visit.page("organiser/queues", **values, matches=matches)


@router.post("/matches/{match}/cancel")
def cancel(visit: Visiting, match: Id) -> Response:
    with visit.database.reading() as session:
        facts = match_facts(session, match)
    bots = ", ".join(f"{each.owner}/{each.bot}".removeprefix("house/") for each in facts.entrants)
    question = (
        f"Cancel {facts.purpose} match {match} on {facts.ladder}, of {bots}? "
        "None of its tables count, and nobody is blamed."
    )
    return visit.act("/organiser/queues", partial(play.cancel, visit.organiser, match), question)


@router.get("/log")
def log(visit: Visiting, cursor: Cursor = None) -> Response:
    latest = select(LoggedAction).order_by(col(LoggedAction.id).desc()).limit(_ACTIONS_SHOWN + 1)
    with visit.database.reading() as session:
        actions = session.exec(latest.where(LoggedAction.id < cursor) if cursor else latest).all()
    page = Page[LoggedAction].of(actions, _ACTIONS_SHOWN, lambda logged: logged.id)
    return visit.page("organiser/log", page=page, cursor=cursor)
