"""What every route is given: the arena's parts, and who is calling."""

from contextlib import suppress
from copy import copy
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Form, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from itsdangerous import BadData, URLSafeTimedSerializer

from cardarena_services.db.database import Database
from cardarena_services.features.accounts.logins import Logins
from cardarena_services.features.accounts.members import Login
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.policies import is_members_only
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots.submissions import Submissions
from cardarena_services.features.matches.replays import NoteReader
from cardarena_services.features.organising.models import SignIn
from cardarena_services.features.refusals import Forbidden, OverLimit, Unauthenticated
from cardarena_services.features.seasons.hiding import public_side
from cardarena_services.runtime.serving import client_address
from cardarena_services.runtime.settings import Settings
from cardarena_services.web import cookies

MOST_ROWS = 500


class Arena:
    """Open a session inside a route, not in a dependency, which would hold it across threads."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.quotas = Quotas(settings, database)
        self.logins = Logins(settings, database, self.quotas)
        self.submissions = Submissions(settings, database, self.quotas)
        self.organiser_seal = URLSafeTimedSerializer(settings.organiser_password, salt="organiser")
        self.public = copy(self)
        self.public.database, self.public.public = public_side(database), self.public

    def sign_in_key(self, request: Request) -> str:
        """From an organiser's cookie, or nothing. A new password signs them all out."""
        if self.settings.organiser_password and (sealed := request.cookies.get(cookies.ORGANISER)):
            with suppress(BadData):
                return str(self.organiser_seal.loads(sealed, max_age=cookies.ORGANISER_SECONDS))
        return ""

    def organiser_of(self, request: Request) -> str:
        """The name that they signed in with, or nothing. It is known once a route has its Site."""
        return getattr(request.state, "organiser", "")

    def address_of(self, request: Request) -> str:
        peer = request.client.host if request.client else ""
        return client_address(self.settings, peer, request.headers.getlist("x-forwarded-for"))

    def login_of(self, request: Request, token: str, *, submitting: bool = False) -> Login:
        return self.logins.authenticate(self.address_of(request), token, submitting=submitting)

    def to_new_token(self, back: str, about: str, token: str) -> Response:
        """On a page of its own, so that a reload shows it again, and makes no other."""
        page, told = cookies.NEW_TOKEN_PAGE, quote(f"{token}\n{back}\n{about}", "")
        response = RedirectResponse(page, 303)
        self.set_cookie(response, cookies.NEW_TOKEN, told, cookies.UNSAVED_SECONDS, page)
        return response

    def set_cookie(
        self, response: Response, name: str, secret: str, seconds: int, path: str = "/"
    ) -> None:
        """One that no script can read. Only that of the whole site follows a link from another."""
        secure = self.settings.public_url.lower().startswith("https:")
        guards: dict[str, Any] = {"httponly": True, "samesite": "lax" if path == "/" else "strict"}
        response.set_cookie(name, secret, seconds, path=path, secure=secure, **guards)


async def _arena(request: Request) -> Arena:
    """Only the organiser's finds what is hidden."""
    arena: Arena = request.app.state.arena

    def name_under(key: str) -> str:
        with arena.database.reading() as session:
            found = session.get(SignIn, key)
        return found.organiser if found else ""

    if key := arena.sign_in_key(request):
        request.state.organiser = await run_in_threadpool(name_under, key)
    return arena if arena.organiser_of(request) else arena.public


Site = Annotated[Arena, Depends(_arena)]


async def _token(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    return bearer.credentials if bearer else request.cookies.get(cookies.TOKEN, "")


Token = Annotated[str, Depends(_token)]


def _login(request: Request, site: Site, token: Token) -> Login:
    return site.login_of(request, token)


SignedIn = Annotated[Login, Depends(_login)]


async def _caller(login: SignedIn) -> Owner:
    return login.owner


def _submitter(request: Request, site: Site, token: Token) -> Owner:
    return site.login_of(request, token, submitting=True).owner


Caller = Annotated[Owner, Depends(_caller)]
Submitter = Annotated[Owner, Depends(_submitter)]


def _reader(request: Request, site: Site, token: Token) -> NoteReader:
    """A replay is public, so a token that does not work only keeps its owner's notes out of it."""
    owner_id = None
    with suppress(Unauthenticated, Forbidden, OverLimit):
        owner_id = site.login_of(request, token).owner.id if token else None
    return NoteReader(owner_id, organiser=bool(site.organiser_of(request)))


Reader = Annotated[NoteReader, Depends(_reader)]


def admit_visitor(request: Request, site: Site, token: Token) -> None:
    """For every route that anyone may see, unless the arena is kept to its members."""
    with request.app.state.arena.database.reading() as session:
        members_only = is_members_only(session)
    if members_only and not site.organiser_of(request):
        if not token:
            advice = "sign in, or sign up with your invite"
            raise Unauthenticated(f"this arena is for its members: {advice}")
        site.login_of(request, token)


def saved_as(name: str) -> dict[str, str]:
    """The headers of a response that a browser should save."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


Field = Annotated[str, Form()]
Whole = Annotated[int, Form()]
Id = Annotated[int, Path(ge=0, lt=2**63)]
Number = Annotated[int | None, Query(ge=0, lt=2**31)]
Cursor = Annotated[int | None, Query(ge=0, lt=2**31, description="The last page's `next_cursor`.")]
Limit = Annotated[int, Query(ge=1, le=MOST_ROWS, description="The most rows to give.")]
