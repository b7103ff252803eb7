"""The arena itself, and its games."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter

from cardarena.errors import BadInput
from cardarena.games import game_names, game_type
from cardarena.kit.art import STYLES
from cardarena.kit.game import Card, Game
from cardarena.kit.views import as_json
from cardarena_services.features.bots.submissions import published_runtime
from cardarena_services.features.refusals import NotFound
from cardarena_services.features.shapes import Shape
from cardarena_services.web.documents import offered_wheel, proto_files, rules_of
from cardarena_services.web.site import Site

router = APIRouter(tags=["Arena"])


class About(Shape):
    version: str
    url: str
    server: str
    """What bots connect to."""
    wheel_url: str | None
    proto_urls: list[str]
    games: list[str]


class HostedRuntime(Shape):
    system: str
    processor: str
    programs: dict[str, str]
    """What a bot's command may begin with, and its version."""
    packages: dict[str, str]
    modules: list[str]
    """The names by which the packages are imported."""
    limits: dict[str, int]


class GameFacts(Shape):
    name: str
    title: str
    summary: str
    about_score: str
    cards: list[Card]
    card_styles: list[str]
    """A face is at /cards/GAME/STYLE/CODE.svg."""
    rules: str
    """In Markdown."""


def known_game(name: str) -> type[Game[Any, Any]]:
    try:
        return game_type(name)
    except BadInput as error:
        raise NotFound(str(error)) from None


@router.get("/arena")
def about(site: Site) -> About:
    """Where bots connect, and what to install."""
    wheel = offered_wheel(site.settings)
    return About(
        version=version("cardarena"),
        url=site.settings.public_url,
        server=site.settings.public_server,
        wheel_url=f"{site.settings.public_url}/wheels/{wheel.name}" if wheel else None,
        proto_urls=[f"{site.settings.public_url}/proto/{name}" for name in proto_files()],
        games=game_names(),
    )


@router.get("/runtime")
def runtime(site: Site) -> HostedRuntime:
    """The programs, packages and limits that a submitted bot has here."""
    return HostedRuntime(**as_json(published_runtime(site.settings)))


@router.get("/games/{game}")
def game_facts(game: str) -> GameFacts:
    """A game's cards and rules."""
    kind = known_game(game)
    return GameFacts(
        name=kind.name,
        title=kind.title,
        summary=kind.summary,
        about_score=kind.about_score,
        cards=list({card.code: card for card in kind.cards}.values()),
        card_styles=list(STYLES),
        rules=rules_of(kind.name).markdown,
    )
