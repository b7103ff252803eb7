"""Rosters, members and sanctions."""

import base64
import zlib
from functools import partial
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, File, Form, Response

from cardarena.errors import BadInput
from cardarena_services.features.accounts import policies
from cardarena_services.features.accounts.invites import Invited, all_invited, codes_csv
from cardarena_services.features.accounts.members import members_of
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.accounts.roster import MAX_BYTES, Roster, read_roster
from cardarena_services.features.bots.own_bots import account_of
from cardarena_services.features.organising import people, play
from cardarena_services.features.organising.entrants import progress_of_all
from cardarena_services.web.organiser.acting import Visiting, csv_download
from cardarena_services.web.site import Field

router = APIRouter()

_PEOPLE = "/organiser/people"


@router.get("/people")
def everyone(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        values = {
            "everyone": progress_of_all(session),
            "invite_only": policies.is_invite_only(session),
            "members_only": policies.is_members_only(session),
        }
    return visit.page("organiser/people", **values)


@router.post("/sign-up")
def sign_up(visit: Visiting, invite_only: Annotated[bool, Form()]) -> Response:
    return visit.act(_PEOPLE, partial(people.set_sign_up, visit.organiser, invite_only=invite_only))


@router.post("/audience")
def audience(visit: Visiting, members_only: Annotated[bool, Form()]) -> Response:
    return visit.act(
        _PEOPLE, partial(people.set_audience, visit.organiser, members_only=members_only)
    )


@router.post("/roster")
def roster(
    visit: Visiting,
    file: Annotated[bytes, File()] = b"",
    packed: Field = "",
    encoding: Field = "",
    team_column: Field = "",
    invite: Annotated[bool, Form()] = False,
) -> Response:
    """The preview carries the file back, `packed`, to be read again or invited."""
    data, problem = file or _unpacked(packed), ""
    found, invited = Roster(), list[Invited]()
    try:
        found = read_roster(data, encoding.strip(), team_column)
    except BadInput as error:
        problem = str(error)
    else:
        if invite:
            return visit.act(_PEOPLE, lambda: people.invite(visit.organiser, found)[1])
        invited = people.preview_invites(visit.organiser, found)
    remarks = [*found.remarks, *(each.remark for each in invited if each.remark)]
    return visit.page(
        "organiser/roster",
        packed=base64.b64encode(zlib.compress(data[: MAX_BYTES + 1])).decode(),
        encoding=encoding,
        team_column=team_column,
        readings=found.readings,
        headings=found.headings,
        invited=invited,
        remarks=list(map(_in_page_words, remarks)),
        problem=_in_page_words(problem),
    )


@router.get("/invites.csv")
def codes(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        return csv_download(codes_csv(all_invited(session)), "invites.csv")


@router.get("/owners/{owner}")
def owner_page(visit: Visiting, owner: str) -> Response:
    with visit.database.reading() as session:
        found = owner_named(session, owner)
        values = {"members": members_of(session, found), "account": account_of(session, found)}
    return visit.page("organiser/owner", **values, owner=found)


@router.post("/owners/{owner}/ban")
def ban(visit: Visiting, owner: str) -> Response:
    question = f"Ban {owner}? Their matches are cancelled, and their bots retired."
    return visit.act(_page_of(owner), partial(people.ban, visit.organiser, owner), question)


@router.post("/owners/{owner}/unban")
def unban(visit: Visiting, owner: str) -> Response:
    return visit.act(_page_of(owner), partial(people.unban, visit.organiser, owner))


@router.post("/owners/{owner}/members/{member}/revoke")
def revoke(visit: Visiting, owner: str, member: str) -> Response:
    question = f"Revoke the token of {member}? Any teammates keep theirs."
    return visit.act(
        _page_of(owner), partial(people.revoke, visit.organiser, owner, member), question
    )


@router.post("/owners/{owner}/members/{member}/reset")
def reset(visit: Visiting, owner: str, member: str) -> Response:
    resetting = partial(people.reset_token, visit.organiser, owner, member)
    return visit.act(_page_of(owner), resetting, f"Give {member} a new token, and end the old one?")


@router.get("/owners/{owner}/bots/{ladder}/{bot}/logs")
def logs(visit: Visiting, owner: str, ladder: str, bot: str) -> Response:
    notes = play.read_logs(visit.organiser, ladder, owner, bot)
    return visit.page("logs", bot=bot, notes=notes, back=(_page_of(owner), owner))


@router.post("/owners/{owner}/bots/{ladder}/{bot}/disqualify")
def disqualify(visit: Visiting, owner: str, ladder: str, bot: str, reason: Field = "") -> Response:
    question = f"Disqualify {owner}/{bot}? Its matches stop counting, and it can never come back."
    removing = partial(play.disqualify, visit.organiser, ladder, f"{owner}/{bot}", reason)
    return visit.act(_page_of(owner), removing, question)


def _page_of(owner: str) -> str:
    return f"/organiser/owners/{quote(owner, '')}"


def _unpacked(packed: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.b64decode(packed), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise BadInput("the roster did not come back whole: choose the file again") from None


def _in_page_words(text: str) -> str:
    return text.replace("--encoding", "“Encoding”").replace("--team-column", "“Team column”")
