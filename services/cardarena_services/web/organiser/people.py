"""Rosters, members and sanctions."""

from functools import partial
from urllib.parse import quote

from fastapi import APIRouter, Response
from sqlmodel import select

from cardarena_services.features.accounts import policies
from cardarena_services.features.accounts.invites import all_invited, codes_csv, invited_called
from cardarena_services.features.accounts.members import member_named, members_of
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots.own_bots import account_of
from cardarena_services.features.organising import people, play
from cardarena_services.features.organising.entrants import progress_of_all
from cardarena_services.web.organiser.acting import Switch, Visit, Visiting, csv_download
from cardarena_services.web.site import Field

router = APIRouter()

_PEOPLE = "/organiser/people"


@router.get("/people")
def everyone(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        values = {"everyone": progress_of_all(session)}
        invited, private = policies.is_invite_only(session), policies.is_members_only(session)
    return visit.page("organiser/people", **values, invite_only=invited, members_only=private)


@router.post("/sign-up")
def sign_up(visit: Visiting, invite_only: Switch) -> Response:
    return visit.act(_PEOPLE, partial(people.set_sign_up, visit.organiser, invite_only=invite_only))


@router.post("/audience")
def audience(visit: Visiting, members_only: Switch) -> Response:
    setting = partial(people.set_audience, visit.organiser, members_only=members_only)
    return visit.act(_PEOPLE, setting)


@router.get("/people/{person}")
def person_page(visit: Visiting, person: str) -> Response:
    with visit.database.reading() as session:
        found, everyone = invited_called(session, person), all_invited(session)
        linked = {each.invite.member_id for each in everyone}
        members = session.exec(select(Owner, Member).join(Member).order_by(Owner.name_key))
        unlinked = [(at, each) for at, each in members if each.id not in linked]
    teams = sorted({each.invite.team for each in everyone} - {""})
    return visit.page("organiser/person", **vars(found), unlinked=unlinked, teams=teams)


@router.post("/people/{person}/move")
def move(visit: Visiting, person: str, team: Field = "", correcting: Switch = False) -> Response:
    moving = partial(people.move, person=person, team=team, correcting=correcting)
    return visit.act_foreseen(_row_of(person), moving, "Move this person?")


@router.post("/people/{person}/link")
def link(visit: Visiting, person: str, account: Field = "") -> Response:
    owner, _, member = account.partition("/")
    linking = partial(people.link, person=person, owner=owner, member=member)
    return visit.act_foreseen(_row_of(person), linking, "Link this person to that token?")


@router.post("/people/{person}/cancel-code")
def cancel_code(visit: Visiting, person: str) -> Response:
    cancelling = partial(people.cancel_code, person=person)
    return visit.act_foreseen(_row_of(person), cancelling, "Cancel this code?", _PEOPLE)


@router.post("/people/{person}/remove")
def remove(visit: Visiting, person: str) -> Response:
    removing = partial(people.remove, person=person)
    return visit.act_foreseen(_row_of(person), removing, "Remove this person?", _PEOPLE)


@router.get("/invites.csv")
def codes(visit: Visiting) -> Response:
    with visit.database.reading() as session:
        return csv_download(codes_csv(all_invited(session)), "invites.csv")


@router.get("/owners/{owner}")
def owner_page(visit: Visiting, owner: str) -> Response:
    with visit.database.reading() as session:
        found = owner_named(session, owner)
        values = {"members": members_of(session, found), "account": account_of(session, found)}
        invites = [each.invite for each in all_invited(session) if each.invite.owner_id == found.id]
    return visit.page("organiser/owner", **values, owner=found, invites=invites)


@router.post("/owners/{owner}/rename")
def rename(visit: Visiting, owner: str, name: Field = "") -> Response:
    renaming = partial(people.rename, owner=owner, name=name)
    return visit.act_foreseen(_page_of(owner), renaming, "Rename them?", _page_of(name.strip()))


@router.post("/owners/{owner}/ban")
def ban(visit: Visiting, owner: str) -> Response:
    question = f"Ban {owner}? Their matches are cancelled, and their bots retired."
    return visit.act(_page_of(owner), partial(people.ban, visit.organiser, owner), question)


@router.post("/owners/{owner}/unban")
def unban(visit: Visiting, owner: str) -> Response:
    return visit.act(_page_of(owner), partial(people.unban, visit.organiser, owner))


@router.post("/owners/{owner}/members/{member}/revoke")
def revoke(visit: Visiting, owner: str, member: str) -> Response:
    question = f"Revoke the token of {_holder(visit, owner, member)}? Any teammates keep theirs."
    revoking = partial(people.revoke, visit.organiser, owner, member)
    return visit.act(_page_of(owner), revoking, question)


@router.post("/owners/{owner}/members/{member}/reset")
def reset(visit: Visiting, owner: str, member: str) -> Response:
    resetting = partial(people.reset_token, visit.organiser, owner, member)
    question = f"Give {_holder(visit, owner, member)} a new token, and end the old one?"
    return visit.act(_page_of(owner), resetting, question)


@router.get("/owners/{owner}/bots/{ladder}/{bot}/logs")
def logs(visit: Visiting, owner: str, ladder: str, bot: str) -> Response:
    notes = play.read_logs(visit.organiser, ladder, owner, bot)
    return visit.page("logs", bot=bot, notes=notes, back=(_page_of(owner), owner))


@router.post("/owners/{owner}/bots/{ladder}/{bot}/disqualify")
def disqualify(visit: Visiting, owner: str, ladder: str, bot: str, reason: Field = "") -> Response:
    question = f"Disqualify {owner}/{bot}? Its matches stop counting, and it can never come back."
    removing = partial(play.disqualify, visit.organiser, ladder, f"{owner}/{bot}", reason)
    return visit.act(_page_of(owner), removing, question)


def _holder(visit: Visit, owner: str, member: str) -> str:
    with visit.database.reading() as session:
        found = owner_named(session, owner)
        return people.title_of(session, found, member_named(session, found, member))


def _page_of(owner: str) -> str:
    return f"/organiser/owners/{quote(owner, '')}"


def _row_of(person: str) -> str:
    return f"{_PEOPLE}/{quote(person, '')}"
