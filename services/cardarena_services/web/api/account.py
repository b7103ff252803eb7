"""What an owner does with their own bots."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request
from starlette.requests import ClientDisconnect

from cardarena.errors import BadInput
from cardarena_services.features.accounts.members import issue_token
from cardarena_services.features.bots import own_bots
from cardarena_services.features.bots.shapes import Account, Deadline, Note
from cardarena_services.features.shapes import Shape
from cardarena_services.web.shapes import Page
from cardarena_services.web.site import Caller, Number, SignedIn, Site, Submitter

router = APIRouter(tags=["Your bots"])

Text = Annotated[str, Body()]
VersionNumber = Annotated[int, Body(ge=0)]
Filename = Annotated[str, Query(description="If it ends in .py, the body is that file.")]
FewRows = Annotated[int, Query(ge=1, le=20)]
_TAKES_A_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


class SignedUp(Shape):
    owner: str
    token: str
    """Shown only this once."""


class Uploaded(Shape):
    ladder: str
    bot: str
    version: int
    new_version: bool


@router.post("/owners", status_code=201)
def sign_up(request: Request, site: Site, owner: Text, invite: Text = "") -> SignedUp:
    """Take a name, and get its token. An invite-only arena also needs a code."""
    made, token = site.logins.sign_up(site.address_of(request), owner, invite)
    return SignedUp(owner=made.name, token=token)


@router.post("/me/token")
def replace_token(site: Site, login: SignedIn) -> SignedUp:
    """Get a new token. The old one stops working."""
    with site.database.writing() as session:
        return SignedUp(owner=login.owner.name, token=issue_token(session, login.member.id))


@router.post("/me/submit-token")
def submit_token(site: Site, login: SignedIn) -> SignedUp:
    """Get a second token, which can only submit, in place of your last such one."""
    with site.database.writing() as session:
        token = issue_token(session, login.member.id, submit_only=True)
    return SignedUp(owner=login.owner.name, token=token)


@router.put("/me/entries/{ladder}")
def choose_entry(
    site: Site, caller: Caller, ladder: str, bot: Text = "", version: VersionNumber = 0
) -> Deadline:
    """Choose your entry in the ladder's season. With no bot, your best-rated one enters."""
    with site.database.writing() as session:
        return own_bots.enter(session, caller, ladder, bot, version)


@router.get("/me")
def account(site: Site, caller: Caller) -> Account:
    """Your bots, with each version's verdict."""
    with site.database.reading() as session:
        return own_bots.account_of(session, caller)


@router.put("/me/bots/{ladder}/{bot}", openapi_extra=_TAKES_A_FILE)
async def upload(
    request: Request, site: Site, caller: Submitter, ladder: str, bot: str, filename: Filename = ""
) -> Uploaded:
    """Submit a zip, or one Python file, as the body. It then plays its trial."""
    try:
        taken = await site.submissions.take(caller, ladder, bot, request.stream(), filename)
    except ClientDisconnect:
        raise BadInput("the upload was cut short") from None
    ladder, bot = taken.ladder.name, taken.bot.name
    return Uploaded(ladder=ladder, bot=bot, version=taken.version.number, new_version=taken.is_new)


@router.delete("/me/bots/{ladder}/{bot}", status_code=204)
def retire(site: Site, caller: Caller, ladder: str, bot: str) -> None:
    """Take a bot off its ladder. Submitting or connecting it again brings it back."""
    with site.database.writing() as session:
        own_bots.retire(session, own_bots.own_bot(session, caller, bot, ladder)[1])


@router.get("/me/bots/{ladder}/{bot}/logs")
def logs(
    site: Site, caller: Caller, ladder: str, bot: str, version: Number = None, limit: FewRows = 10
) -> Page[Note]:
    """What a bot wrote, and why it forfeited, in its latest matches."""
    with site.database.reading() as session:
        _, found = own_bots.own_bot(session, caller, bot, ladder)
        return Page(rows=own_bots.match_notes(session, found, limit, version or 0))
