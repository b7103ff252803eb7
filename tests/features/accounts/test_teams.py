import pytest
from sqlmodel import select

from cardarena import BadInput
from cardarena_services.features.accounts.members import authenticate, issue_token
from cardarena_services.features.accounts.models import Invite
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.accounts.roster import read_roster
from cardarena_services.features.organising import people
from cardarena_services.features.organising.models import LoggedAction
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.refusals import Taken, Unauthenticated

quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def invite(database, text):
    return people.invite(Organiser(database, "a test"), read_roster(text.encode()))[0]


def codes(database, text):
    return [each.invite.code for each in invite(database, text)]


def join(database, name, code=""):
    with database.writing() as session:
        owner, token = sign_up(session, name, code)
    return owner.name, token


def works(database, token):
    try:
        with database.reading() as session:
            return bool(authenticate(session, token))
    except Unauthenticated:
        return False


@quickly
def test_a_person_keeps_one_code_from_roster_to_roster(database):
    a, b, c = codes(database, "name,email,id\nA A,a@x.org,\nB B,,7001\nC C,,7002\n")
    later = (
        "ID,Name,Email\n7003,Respelt,A@X.org\n7001,B Married,b@x.org\n,C C,c@x.org\n,C C,d@x.org"
    )
    *same, namesake = codes(database, later)
    assert same == [a, b, c] and namesake not in same
    assert codes(database, "id,name\n1,One Person\n") != codes(database, "id,name\n1,Other Body\n")


def test_a_preview_stores_nothing(database):
    invite(database, "name,email\nA A,a@x.org\n")
    roster = read_roster(b"name,email,team\nRespelt,a@x.org,Red\nB B,b@x.org,Red\n")
    shown = people.preview_invites(Organiser(database, "a test"), roster)
    assert [(each.invite.team, each.is_new) for each in shown] == [("Red", False), ("Red", True)]
    with database.reading() as session:
        assert session.exec(select(Invite.invitee)).all() == ["A A <a@x.org>"]


def test_a_team_is_one_owner_whose_members_tokens_end_one_at_a_time(database):
    join(database, "Equipe-A")
    a, b, c = codes(database, "name,team\nA A,Équipe A!\nB B,équipe a!\nC C,7\n")
    (team, first), organiser = join(database, "a", a), Organiser(database, "a test")
    with pytest.raises(Taken, match="already has a member"):
        join(database, "A", b)
    (same, second), (other, _) = join(database, "b", b), join(database, "c", c)
    assert (team, same, other) == ("Equipe-A-2", team, "team-7")
    with database.writing() as session:
        for_pushes = issue_token(session, authenticate(session, first).member.id, submit_only=True)

    with pytest.raises(BadInput, match="name one of a, b"):
        people.revoke(organiser, team)
    assert works(database, for_pushes)
    people.revoke(organiser, team, "A")
    assert [works(database, each) for each in (first, for_pushes, second)] == [False, False, True]
    fresh = people.reset_token(organiser, team, "a").token
    assert works(database, fresh)
    with database.reading() as session:
        log = session.exec(select(LoggedAction.text)).all()
    assert "Revoked the token of a of Equipe-A-2." in log and fresh not in str(log)


@quickly
def test_a_later_roster_makes_a_team_around_one_who_has_signed_up_but_moves_nobody(database):
    a, b, c = codes(database, "name\nA A\nB B\nC C\n")
    join(database, "a", a), join(database, "b", b)
    remarks = [each.remark for each in invite(database, "name,team\nA A,Red\nB B,Red\nC C,Red\n")]
    assert remarks == ["", "B B has signed up as b, and so does not join Red.", ""]
    assert join(database, "c", c)[0] == "a"
