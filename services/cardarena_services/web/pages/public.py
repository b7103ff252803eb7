"""The pages that anyone may see."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from cardarena.errors import BadInput
from cardarena.games import game_names
from cardarena_services.features.accounts.invites import expects_codes
from cardarena_services.features.ladders.lookup import enabled_ladders, ladder_named
from cardarena_services.features.matches.models import MatchStatus
from cardarena_services.features.matches.shapes import match_facts
from cardarena_services.features.organising.front_page import front_page, outcomes
from cardarena_services.features.seasons.hiding import check_shown
from cardarena_services.web.api.contest import knockout
from cardarena_services.web.api.games import about, game_facts
from cardarena_services.web.documents import proto_files, rules_of
from cardarena_services.web.queries import ladders, matches
from cardarena_services.web.queries.bots import Profile, WhichBot
from cardarena_services.web.rendering import render
from cardarena_services.web.site import Cursor, Id, Number, Site

router = APIRouter(include_in_schema=False)

_LONG_LIST, _SHORT_LIST = 50, 10


@router.get("/")
def home(request: Request, site: Site) -> Response:
    with site.database.reading() as session:
        leaders = ladders.leaders(session)
        playing = matches.latest(session, MatchStatus.RUNNING, None, None, 5)
        contest, invited, closed = front_page(session), expects_codes(session), outcomes(session)
    contested = {each.ladder for each in contest.deadlines}
    leaders = sorted(leaders, key=lambda each: each.ladder.name not in contested)
    values = {"leaders": leaders, "playing": playing, "contest": contest, "invited": invited}
    return render(request, "home", 200, **values, outcomes=closed, about=about(site))


@router.get("/ladders/{name}")
def ladder_page(
    request: Request, site: Site, name: str, older: bool = False, cursor: Cursor = None
) -> Response:
    with site.database.reading() as session:
        ladder = ladder_named(session, name)
        values = {
            "every_ladder": [ladders.facts_of(each) for each in enabled_ladders(session)],
            "standings": ladders.standings_of(session, ladder, cursor, _LONG_LIST, older=older),
            "matrix": ladders.head_to_head(session, ladder, _SHORT_LIST),
            "seasons": ladders.seasons_of(session, ladder),
            "recent": matches.latest(session, MatchStatus.FINISHED, ladder, None, 6),
        }
    return render(request, "ladder", 200, **values, older=older, cursor=cursor)


@router.get("/ladders/{name}/matches")
def matches_page(request: Request, site: Site, name: str, cursor: Cursor = None) -> Response:
    with site.database.reading() as session:
        ladder = ladder_named(session, name)
        page = matches.latest(session, MatchStatus.FINISHED, ladder, cursor, _LONG_LIST)
    return render(request, "matches", ladder=ladders.facts_of(ladder), page=page, cursor=cursor)


@router.get("/ladders/{name}/seasons/{season}")
def season_page(request: Request, site: Site, name: str, season: str) -> Response:
    with site.database.reading() as session:
        ladder = ladder_named(session, name)
        result = ladders.season_result(session, ladder, season)
    return render(request, "season", ladder=ladders.facts_of(ladder), season=result)


@router.get("/ladders/{name}/seasons/{season}/knockout")
def knockout_page(request: Request, site: Site, name: str, season: str) -> Response:
    with site.database.reading() as session:
        ladder = ladders.facts_of(ladder_named(session, name))
    return render(request, "knockout", ladder=ladder, bracket=knockout(site, name, season))


@router.get("/ladders/{name}/watch")
def watch(
    request: Request, site: Site, name: str, match: Number = None, table: Number = None
) -> Response:
    with site.database.reading() as session:
        check_shown(session, ladder := ladder_named(session, name))
        shown = matches.next_to_watch(session, ladder, match or 0, table or 0)
    if shown is None:
        return render(request, "waiting", ladder=ladders.facts_of(ladder))
    return RedirectResponse(f"/matches/{shown.match_id}/tables/{shown.number}?watch=1")


@router.get("/ladders/{ladder}/bots/{owner}/{bot}")
def bot_page(
    request: Request,
    site: Site,
    which: WhichBot,
    opponents: Cursor = None,
    played: Cursor = None,
    faults: Cursor = None,
) -> Response:
    with site.database.reading() as session:
        profile = Profile(session, which)
        values = {
            "profile": profile.summary(),
            "opponents": profile.opponents(opponents, _SHORT_LIST),
            "played": profile.matches(played, _SHORT_LIST),
            "faults": profile.faults(faults, _SHORT_LIST),
        }
    cursors = {"opponents": opponents, "played": played, "faults": faults}
    return render(request, "bot", 200, **values, cursors=cursors)


@router.get("/matches/{match}")
def match_page(request: Request, site: Site, match: Id, cursor: Cursor = None) -> Response:
    with site.database.reading() as session:
        facts = match_facts(session, match)
        tables = matches.tables_of(session, match, cursor, _LONG_LIST)
    return render(request, "match", match=facts, tables=tables, cursor=cursor)


@router.get("/matches/{match}/tables/{table}")
def replay_page(
    request: Request,
    site: Site,
    which: matches.WhichTable,
    seat: Number = None,
    step: Number = None,
    entrant: Number = None,
    watch: bool = False,
) -> Response:
    match, table = which.match, which.table
    with site.database.reading() as session:
        seating = matches.seating_of(session, match, table)
        if entrant is not None:
            if entrant not in seating:
                raise BadInput(f"there is no entrant {entrant}: choose from 0 to {max(seating)}")
            query = f"seat={seating.index(entrant)}{'&watch=1' * watch}"
            return RedirectResponse(f"/matches/{match}/tables/{table}?{query}")
        facts = match_facts(session, match)
        viewpoint = matches.frames(session, which, seat)
    replay = viewpoint.replay
    if step is not None and step > viewpoint.last_step:
        raise BadInput(f"step {step} is past the end: this table has {viewpoint.last_step} actions")
    shown = {"table": table, "seat": seat, "step": step or 0, "watch": watch, "seating": seating}
    return render(request, "replay", 200, match=facts, replay=replay, viewpoint=viewpoint, **shown)


@router.get("/rules")
def first_rules() -> Response:
    return RedirectResponse(f"/rules/{game_names()[0]}")


@router.get("/rules/{name}")
def rules_page(request: Request, name: str) -> Response:
    game = game_facts(name)
    return render(request, "rules", game=game, rules=rules_of(game.name), games=game_names())


@router.get("/data")
def data_page(request: Request, site: Site) -> Response:
    with site.database.reading() as session:
        every_ladder = [ladders.facts_of(each) for each in enabled_ladders(session)]
    routes = request.app.openapi()["paths"]
    values = {"routes": routes, "ladders": every_ladder, "protos": proto_files()}
    return render(request, "data", 200, about=about(site), **values)
