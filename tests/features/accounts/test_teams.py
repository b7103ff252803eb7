import csv

import pytest
from sqlmodel import select

from cardarena import BadInput
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.accounts.members import authenticate, issue_token
from cardarena_services.features.accounts.models import Invite
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.accounts.roster import read_roster
from cardarena_services.features.organising import people, rosters
from cardarena_services.features.organising.models import LoggedAction
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.refusals import Forbidden, Taken, Unauthenticated
from tests.releases.recorded import HERE, read

quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def invite(database, text, *answers):
    return rosters.invite(Organiser(database, "a test"), read_roster(text.encode(), "", answers))[0]


def codes(database, text, *answers):
    return [
        row["code"] for row in csv.DictReader(invite(database, text, *answers).codes.splitlines())
    ]


def preview(database, text, *answers):
    roster = read_roster(text.encode(), "", answers)
    return rosters.preview(Organiser(database, "a test"), roster), roster.answers.open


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
    with pytest.raises(BadInput, match="1 question open"):
        codes(database, later.replace(",C C,d@x.org", ""))
    *same, namesake = codes(database, later, "same 2", "same 4")
    assert same == [a, b, c] and namesake not in same
    assert codes(database, "id,name\n1,One Person\n") != codes(database, "id,name\n1,Other Body\n")


@quickly
def test_the_order_of_a_rosters_columns_of_ids_changes_no_code(database):
    first = codes(database, "name,id,login\nA A,7001,aaaa\nB B,7002,bbbb\n")
    assert codes(database, "login,name,id\naaaa,A A,7001\nbbbb,B B,7002\n") == first


def test_a_preview_stores_nothing(database):
    invite(database, "name,email\nA A,a@x.org\n")
    roster = read_roster(b"name,email,team\nA B A,a@x.org,Red\nB B,b@x.org,Red\n")
    shown = rosters.preview(Organiser(database, "a test"), roster)
    assert [kind for kind, _ in shown.others] == ["renamed", "moved"] and len(shown.new) == 1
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
    with pytest.raises(Forbidden, match="ask the organiser for a new one"):
        join(database, "again", a)
    with database.reading() as session:
        log = session.exec(select(LoggedAction.text)).all()
    assert "Revoked the token of a of Equipe-A-2 (A A)." in log and fresh not in str(log)


@quickly
def test_a_roster_shuts_sign_up_until_the_organiser_opens_it(database):
    people.set_sign_up(organiser := Organiser(database, "a test"), invite_only=False)
    invite(database, "name\nA A\n")
    with pytest.raises(Forbidden, match="invite-only"):
        join(database, "stranger")
    people.set_sign_up(organiser, invite_only=False)
    invite(database, "name\nA A\nB B\n")
    assert join(database, "stranger")


FIRST = "name,email,team\nA A,a@x,Red\nB B,b@x,Red\nC C,c@x,Blue\nD D,d@x,Blue\nE E,e@x,Gold\n"


def test_a_later_roster_is_shown_as_changes_and_moves_or_removes_only_when_told(database):
    a, b, c, _, e = codes(database, FIRST)
    tokens = {
        name: join(database, name, code)[1] for name, code in zip("abce", (a, b, c, e), strict=True)
    }
    later = "name,email,team\nA Z A,a@x,Red\nB B,b@x,Blue\nD D,d@x,Blue\nE E,e@x,Sun\nF F,f@x,Red\n"

    def owners():
        with database.reading() as session:
            return [authenticate(session, tokens[each]).owner.name for each in "abe"]

    (question,) = preview(database, later)[1]
    assert "B B" in question.text and "--move" in str(question)
    changes = invite(database, later, "stay")
    assert list(map(str, changes.new)) == ["F F <f@x>"]
    assert changes.others == [
        ("renamed", "The team Gold is now Sun."),
        ("renamed", "A A <a@x> is now A Z A <a@x>."),
        ("moved", "B B <b@x> is listed in Blue, but does not move."),
        ("gone", "C C <c@x> is not on this roster, and stays invited."),
    ]
    assert owners() == ["Red", "Red", "Gold"] and works(database, tokens["c"])
    invite(database, later, "move", "remove-gone")
    assert owners() == ["Red", "Blue", "Gold"] and not works(database, tokens["c"])
    assert preview(database, later)[0].others == []


@quickly
def test_another_classs_roster_joins_nobody_to_its_namesakes_or_their_teams_unasked(database):
    first = codes(database, roster := "name,team\nW W,1\nB B,1\nW W,2\nC C,2\n")
    assert codes(database, "name,team\nW W,2\nC C,2\nW W,1\nB B,1\n") == first[2:] + first[:2]
    (question,) = preview(database, "name,team\nX X,1\nY Y,1\n")[1]
    assert "would join W W; B B" in question.text
    (question,) = preview(database, "name,team\nB B,7\nY Y,7\n")[1]
    assert list(question.options) == ["same 2", "keep 2"]
    assert codes(database, roster) == first
    with pytest.raises(BadInput, match="is 2 people: give"):
        people.remove(Organiser(database, "a test"), "w w")
    with pytest.raises(BadInput, match="nobody on it"):
        codes(database, "name,email\n", "remove-gone")


def test_a_team_that_an_earlier_release_stored_takes_in_a_newcomer(tmp_path):
    (tmp_path / "arena.db").write_bytes(read(HERE / "0.2.0/sqlite.db.gz"))
    migrate(database := Database(f"sqlite:///{tmp_path / 'arena.db'}"))
    people.move(Organiser(database, "a test"), "e@example.org", "Aces")
    (code,) = codes(database, "name,email\nStudent E,e@example.org\n")
    assert join(database, "e", code)[0] == "Aces"
    database.engine.dispose()
