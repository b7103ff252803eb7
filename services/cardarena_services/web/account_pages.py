"""My bots: signing up, in and out, and an owner's own pages."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from cardarena.errors import BadInput
from cardarena_services.features.accounts.invites import is_invite_only
from cardarena_services.features.bots.own_bots import account_of
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.refusals import Forbidden, Unauthenticated
from cardarena_services.web.api import account
from cardarena_services.web.errors import status_of
from cardarena_services.web.rendering import render
from cardarena_services.web.site import TOKEN_COOKIE, Arena, Caller, Number, Site
from cardarena_services.web.views.ladders import facts_of

router = APIRouter(prefix="/me", include_in_schema=False)

Field = Annotated[str, Form()]
_SIGNED_IN_SECONDS = 30 * 86400


@router.get("")
def my_bots(request: Request, site: Site) -> Response:
    token = request.cookies.get(TOKEN_COOKIE, "")
    try:
        owner = site.owner_of(request, token)
    except (Unauthenticated, Forbidden) as error:
        return _sign_in_page(request, site, 200, str(error) if token else "")
    with site.database.reading() as session:
        mine = account_of(session, owner)
        ladders = [facts_of(each) for each in enabled_ladders(session)]
    return render(request, "me", account=mine, ladders=ladders, most_mb=site.settings.upload_mb)


@router.post("/sign-up")
def sign_up(request: Request, site: Site, name: Field = "", invite: Field = "") -> Response:
    try:
        made = account.sign_up(request, site, name.strip(), invite)
    except (BadInput, Forbidden) as error:
        return _sign_in_page(request, site, status_of(error), str(error), name)
    welcome = render(request, "welcome", made=made, server=site.settings.public_server)
    return _signed_in(site, welcome, made.token)


@router.post("/sign-in")
def sign_in(request: Request, site: Site, token: Field = "") -> Response:
    try:
        site.owner_of(request, token.strip())
    except (Unauthenticated, Forbidden) as error:
        return _sign_in_page(request, site, status_of(error), str(error))
    return _signed_in(site, RedirectResponse("/me", 303), token.strip())


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/me", 303)
    response.delete_cookie(TOKEN_COOKIE)
    return response


@router.post("/bots/{ladder}/{bot}/retire")
def retire(site: Site, caller: Caller, ladder: str, bot: str) -> Response:
    account.retire(site, caller, ladder, bot)
    return RedirectResponse("/me", 303)


@router.get("/bots/{ladder}/{bot}/logs")
def logs(
    request: Request, site: Site, caller: Caller, ladder: str, bot: str, version: Number = None
) -> Response:
    notes = account.logs(site, caller, ladder, bot, version).rows
    return render(request, "logs", bot=bot, notes=notes)


def _sign_in_page(
    request: Request, site: Arena, status: int, problem: str, name: str = ""
) -> Response:
    with site.database.reading() as session:
        invite_only = is_invite_only(session)
    return render(request, "sign_in", status, problem=problem, name=name, invite_only=invite_only)


def _signed_in(site: Arena, response: Response, token: str) -> Response:
    secure = site.settings.public_url.lower().startswith("https:")
    response.set_cookie(
        TOKEN_COOKIE, token, _SIGNED_IN_SECONDS, secure=secure, httponly=True, samesite="lax"
    )
    return response
