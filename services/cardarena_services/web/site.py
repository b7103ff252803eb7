"""What every route is given: the arena's parts, and who is calling."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cardarena_services.db.database import Database
from cardarena_services.features.accounts.logins import Logins
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots.submissions import Submissions
from cardarena_services.runtime.serving import client_address
from cardarena_services.runtime.settings import Settings

TOKEN_COOKIE = "cardarena_token"
MOST_ROWS = 500


class Arena:
    """Open a session inside a route, not in a dependency, which would hold it across threads."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.quotas = Quotas(settings, database)
        self.logins = Logins(settings, database, self.quotas)
        self.submissions = Submissions(settings, database, self.quotas)

    def address_of(self, request: Request) -> str:
        peer = request.client.host if request.client else ""
        return client_address(self.settings, peer, request.headers.getlist("x-forwarded-for"))

    def owner_of(self, request: Request, token: str) -> Owner:
        return self.logins.authenticate(self.address_of(request), token)

    def set_cookie(
        self, response: Response, name: str, secret: str, seconds: int, path: str = "/"
    ) -> None:
        """One that no script can read. Only that of the whole site follows a link from another."""
        secure = self.settings.public_url.lower().startswith("https:")
        response.set_cookie(
            name,
            secret,
            seconds,
            path=path,
            secure=secure,
            httponly=True,
            samesite="lax" if path == "/" else "strict",
        )


async def _arena(request: Request) -> Arena:
    arena: Arena = request.app.state.arena
    return arena


Site = Annotated[Arena, Depends(_arena)]


def _caller(
    request: Request,
    site: Site,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Owner:
    token = bearer.credentials if bearer else request.cookies.get(TOKEN_COOKIE, "")
    return site.owner_of(request, token)


Caller = Annotated[Owner, Depends(_caller)]

Id = Annotated[int, Path(ge=0, lt=2**63)]
Number = Annotated[int | None, Query(ge=0, lt=2**31)]
Cursor = Annotated[int | None, Query(ge=0, lt=2**31, description="The last page's `next_cursor`.")]
Limit = Annotated[int, Query(ge=1, le=MOST_ROWS, description="The most rows to give.")]
