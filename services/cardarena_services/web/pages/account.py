"""My bots: signing up, in and out, and an owner's own pages."""

from contextlib import suppress
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from cardarena.errors import BadInput
from cardarena_services.features.accounts.policies import is_invite_only
from cardarena_services.features.bots.own_bots import NotInPlay, account_of
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.organising.front_page import outcomes
from cardarena_services.features.refusals import Forbidden, Unauthenticated
from cardarena_services.web import cookies
from cardarena_services.web.api import account
from cardarena_services.web.errors import status_of
from cardarena_services.web.queries.ladders import facts_of
from cardarena_services.web.rendering import render
from cardarena_services.web.site import Arena, Caller, Field, Number, SignedIn, Site, Whole

router = APIRouter(prefix="/me", include_in_schema=False)

_SIGNED_IN_SECONDS = 30 * 86400
_WELCOME = "/me/welcome"
_UNSAVED_COOKIE = "cardarena_unsaved_token"


@router.get("")
def my_bots(request: Request, site: Site) -> Response:
    token = request.cookies.get(cookies.TOKEN, "")
    try:
        login = site.login_of(request, token)
    except (Unauthenticated, Forbidden) as error:
        return _sign_in_page(request, site, 200, str(error) if token else "")
    with site.database.reading() as session:
        mine = account_of(session, login.owner)
        ladders = [facts_of(each) for each in enabled_ladders(session)]
        closed = outcomes(session)
    contested = {each.ladder for each in mine.deadlines}
    ladders.sort(key=lambda each: each.name not in contested)
    values = {"account": mine, "outcomes": closed, "member": login.member.name, "ladders": ladders}
    return render(request, "me", 200, **values, most_mb=site.settings.upload_mb)


@router.post("/sign-up")
def sign_up(request: Request, site: Site, name: Field = "", invite: Field = "") -> Response:
    try:
        made = account.sign_up(request, site, name.strip(), invite)
    except (BadInput, Forbidden) as error:
        return _sign_in_page(request, site, status_of(error), str(error), name, invite)
    return _with_new_token(site, made.token)


@router.post("/replace-token")
def replace_token(site: Site, login: SignedIn) -> Response:
    return _with_new_token(site, account.replace_token(site, login).token)


@router.post("/submit-token")
def submit_token(site: Site, login: SignedIn) -> Response:
    about = "It can only submit, so it is the one to give a build server."
    return site.to_new_token("/me", about, account.submit_token(site, login).token)


@router.get("/new-token")
def new_token(request: Request, saved: bool = False) -> Response:
    token, back, about = unquote(request.cookies.get(cookies.NEW_TOKEN, "%0A/me%0A")).split("\n", 2)
    if token and not saved:
        return render(request, "token", about=about, token=token)
    response = RedirectResponse(back, 303)
    response.delete_cookie(cookies.NEW_TOKEN, cookies.NEW_TOKEN_PAGE)
    return response


@router.post("/entries/{ladder}")
def choose_entry(
    site: Site, caller: Caller, ladder: str, bot: Field = "", version: Whole = 0
) -> Response:
    account.choose_entry(site, caller, ladder, bot, version)
    return RedirectResponse("/me", 303)


@router.get("/welcome")
def welcome(request: Request, site: Site, caller: Caller, saved: bool = False) -> Response:
    token = request.cookies.get(_UNSAVED_COOKIE)
    if token and token == request.cookies.get(cookies.TOKEN) and not saved:
        server = site.settings.public_server
        return render(request, "welcome", owner=caller.name, token=token, server=server)
    response = RedirectResponse("/me", 303)
    response.delete_cookie(_UNSAVED_COOKIE, _WELCOME)
    return response


@router.post("/sign-in")
def sign_in(request: Request, site: Site, token: Field = "") -> Response:
    try:
        site.login_of(request, token.strip())
    except (Unauthenticated, Forbidden) as error:
        return _sign_in_page(request, site, status_of(error), str(error))
    return _signed_in(site, "/me", token.strip())


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/me", 303)
    response.delete_cookie(cookies.TOKEN)
    response.delete_cookie(cookies.NEW_TOKEN, cookies.NEW_TOKEN_PAGE)
    response.delete_cookie(_UNSAVED_COOKIE, _WELCOME)
    return response


@router.post("/bots/{ladder}/{bot}/retire")
def retire(site: Site, caller: Caller, ladder: str, bot: str) -> Response:
    # If it is already out of play, as after a second press, its owner has what they asked for.
    with suppress(NotInPlay):
        account.retire(site, caller, ladder, bot)
    return RedirectResponse("/me", 303)


@router.get("/bots/{ladder}/{bot}/logs")
def logs(
    request: Request, site: Site, caller: Caller, ladder: str, bot: str, version: Number = None
) -> Response:
    notes = account.logs(site, caller, ladder, bot, version).rows
    return render(request, "logs", bot=bot, notes=notes, back=("/me", "My bots"))


def _sign_in_page(
    request: Request, site: Arena, status: int, problem: str, name: str = "", invite: str = ""
) -> Response:
    with site.database.reading() as session:
        invite_only = is_invite_only(session)
    typed = {"name": name, "invite": invite}
    return render(request, "sign_in", status, **typed, problem=problem, invite_only=invite_only)


def _signed_in(site: Arena, address: str, token: str) -> Response:
    response = RedirectResponse(address, 303)
    site.set_cookie(response, cookies.TOKEN, token, _SIGNED_IN_SECONDS)
    return response


def _with_new_token(site: Arena, token: str) -> Response:
    """The welcome page shows it, through any reload, until it is saved or a while has passed."""
    response = _signed_in(site, _WELCOME, token)
    site.set_cookie(response, _UNSAVED_COOKIE, token, cookies.UNSAVED_SECONDS, _WELCOME)
    return response
