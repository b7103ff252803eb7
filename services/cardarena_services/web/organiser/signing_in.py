"""The organiser's own sign-in, which no owner's token or cookie takes the place of."""

import secrets
from datetime import timedelta

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from sqlmodel import col, delete

from cardarena.text import one_line
from cardarena_services.db.database import now
from cardarena_services.features.organising.models import SignIn
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.refusals import OverLimit, Unauthenticated
from cardarena_services.web import cookies
from cardarena_services.web.errors import status_of
from cardarena_services.web.rendering import render
from cardarena_services.web.site import Field, Site

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, site: Site) -> Response:
    return _page(request, site, 200)


@router.post("/sign-in")
def sign_in(request: Request, site: Site, name: Field = "", password: Field = "") -> Response:
    try:
        site.logins.check_organiser(site.address_of(request), password.strip())
    except (Unauthenticated, OverLimit) as error:
        return _page(request, site, status_of(error), str(error), name)
    name, key = one_line(name, 40) or "an organiser", secrets.token_hex(16)
    with site.database.writing() as session:
        lapsed = col(SignIn.made_at) < now() - timedelta(seconds=cookies.ORGANISER_SECONDS)
        session.exec(delete(SignIn).where(lapsed))
        session.add(SignIn(key=key, organiser=name))
        Organiser(site.database, name).done(session, "Signed in.")
    response = RedirectResponse("/organiser", 303)
    sealed = site.organiser_seal.dumps(key)
    site.set_cookie(response, cookies.ORGANISER, sealed, cookies.ORGANISER_SECONDS)
    return response


@router.post("/sign-out")
def sign_out(request: Request, site: Site) -> Response:
    if key := site.sign_in_key(request):
        with site.database.writing() as session:
            session.exec(delete(SignIn).where(col(SignIn.key) == key))
    response = RedirectResponse("/", 303)
    response.delete_cookie(cookies.ORGANISER)
    return response


def _page(request: Request, site: Site, status: int, problem: str = "", name: str = "") -> Response:
    enabled = bool(site.settings.organiser_password)
    return render(request, "organiser/sign_in", status, problem=problem, name=name, enabled=enabled)
