"""Choosing a game, setting up a table, playing at it and watching it again."""

from fastapi import APIRouter, Request, Response

from cardarena.games import game_names, game_type, tutorial_of
from cardarena.house import PREFIX, anchor_of, house_behaviours, house_bots
from cardarena.match.spec import game_of, spec_of
from cardarena.viewer.frames import ReplayFrames
from cardarena_services.features.people.tables import willing_bots
from cardarena_services.web.api.games import known_game
from cardarena_services.web.play.api import Anyones
from cardarena_services.web.play.shapes import AVATARS, LONGEST_NAME
from cardarena_services.web.rendering import render
from cardarena_services.web.site import Number, Site

router = APIRouter(prefix="/play", include_in_schema=False)


@router.get("")
def lobby(request: Request) -> Response:
    games = [game_type(name) for name in game_names()]
    return render(request, "play/lobby", games=games, tutorial_of=tutorial_of)


@router.get("/{name}")
def setup_page(request: Request, site: Site, name: str) -> Response:
    kind = known_game(name)
    with site.database.reading() as session:
        willing = willing_bots(session, kind.name)
    owners_bots = [
        {
            "bot": f"{ladder.name}/{owner.name}/{bot.name}",
            "name": bot.name[:LONGEST_NAME],
            "label": f"{owner.name}/{bot.name} ({version.kind}, {ladder.name})",
            "seats": ladder.seats,
            "options": dict(spec_of(game_of(ladder.spec())).options),
        }
        for ladder, owner, bot, version in willing
    ]
    return render(
        request,
        "play/setup",
        game=kind,
        has_tutorial=tutorial_of(kind.name) is not None,
        house_bots={PREFIX + name: bot for name, bot in house_bots(kind.name).items()},
        usual_bot=PREFIX + anchor_of(kind.name),
        behaviours=house_behaviours(kind.name),
        owners_bots=owners_bots,
        avatars=AVATARS,
        longest_name=LONGEST_NAME,
    )


@router.get("/tables/{table}")
def table_page(request: Request, stored: Anyones) -> Response:
    shown = {"table": stored.row.id, "tutorial": stored.row.tutorial}
    return render(request, "play/table", 200, game=stored.game, **shown)


@router.get("/tables/{table}/replay")
def replay_page(
    request: Request, stored: Anyones, seat: Number = None, step: Number = None
) -> Response:
    replay = stored.replay()
    shown = {"table": stored.row.id, "seat": seat, "step": step or 0, "watch": False}
    viewpoint = ReplayFrames(replay, seat)
    return render(request, "replay", 200, match=None, replay=replay, viewpoint=viewpoint, **shown)
