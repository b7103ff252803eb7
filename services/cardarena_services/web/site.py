"""What every route is given: the arena's parts, and who is calling."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cardarena_services.db.database import Database
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Doorkeeper
from cardarena_services.runtime.settings import Settings

TOKEN_COOKIE = "cardarena_token"
MOST_ROWS = 500


@dataclass(frozen=True)
class Arena:
    """Open a session inside a route, not in a dependency, which would hold it across threads."""

    settings: Settings
    database: Database
    door: Doorkeeper

    def address_of(self, request: Request) -> str:
        forwarded_for = ",".join(request.headers.getlist("x-forwarded-for"))
        return self.door.client_address(
            request.client.host if request.client else "", forwarded_for
        )

    def owner_of(self, request: Request, token: str) -> Owner:
        with self.database.reading() as session:
            return self.door.authenticate(session, self.address_of(request), token)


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
