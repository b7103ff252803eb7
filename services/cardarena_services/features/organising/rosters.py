"""Takes in a roster, as changes to those that came before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlmodel import Session

from cardarena.errors import BadInput
from cardarena.text import counted
from cardarena_services.features.accounts.invites import all_invited, codes_csv, new_code, person_of
from cardarena_services.features.accounts.models import Invite
from cardarena_services.features.accounts.owners import owners_by_team
from cardarena_services.features.accounts.person import Likeness, Person, PersonIndex
from cardarena_services.features.accounts.policies import INVITE_ONLY, Choice, choose, chosen
from cardarena_services.features.accounts.roster import Roster, by_team, is_same, names_of
from cardarena_services.features.organising.organiser import Done, Organiser
from cardarena_services.features.organising.regrouping import Regrouping

_Change = tuple[str, str]
_Matched = list[tuple[Person, Invite | None]]


@dataclass
class Changes:
    new: list[Person] = field(default_factory=list)
    others: list[_Change] = field(default_factory=list)
    """Who is "renamed", "moved" or "gone", and what that does."""
    consequences: list[str] = field(default_factory=list)
    codes: str = ""
    """The CSV, of those on this roster."""


def preview(organiser: Organiser, roster: Roster) -> Changes:
    """Stores nothing. It may add to the roster's questions."""
    with organiser.database.writing() as session:
        changes = _take_in(session, roster)
        session.rollback()
    changes.codes = ""
    return changes


def invite(organiser: Organiser, roster: Roster) -> tuple[Changes, Done]:
    with organiser.database.writing() as session:
        changes = _take_in(session, roster)
        if not roster.people:
            raise BadInput("the roster has nobody on it: it needs a column of names or addresses")
        if unanswered := roster.answers.open:
            raise BadInput(f"nobody was invited, with {counted(len(unanswered), 'question')} open")
        for _, text in changes.others:
            organiser.done(session, text)
        kept = len(roster.people) - len(changes.new)
        made = f"Made {counted(len(changes.new), 'invite')}"
        made += f", and {kept:,} kept theirs." if kept else "."
        return changes, organiser.done(session, " ".join([made, *changes.consequences]))


def _take_in(session: Session, roster: Roster) -> Changes:
    changes, regrouping, answers = Changes(), Regrouping(session), roster.answers
    earlier = [each.invite for each in all_invited(session)]
    matched, gone = _match(roster, earlier)
    if roster.sheet.team is not None:
        changes.others += _rename_teams(session, matched, earlier)
        _ask_about_joining(roster, matched, earlier)
    invites, moving = [], []
    for person, known in matched:
        made = known or Invite(code=new_code(), invitee=str(person), team=person.team)
        whole = person.filled_from(was := person_of(made))
        if not known:
            changes.new.append(person)
        elif str(whole) != str(was):
            changes.others.append(("renamed", f"{was} is now {whole}."))
        made.invitee, made.student_id = str(whole), whole.student_id
        made.cells = [[at, person.cells.get(at, cell)] for at, cell in whole.cells.items()]
        session.add(made)
        invites.append(made)
        if roster.sheet.team is not None and person.team.casefold() != made.team.casefold():
            moving.append((person, made))

    def note(kind: str, otherwise: str) -> None:
        changes.others.append((kind, " ".join(regrouping.said) or otherwise))
        regrouping.said.clear()

    signed_up = [person for person, made in moving if made.owner_id]
    options = {"move": "move them", "stay": "leave them where they are"}
    text = f"These have signed up, and are now under another team: {names_of(signed_up)}."
    moves = bool(signed_up) and answers.ask(text, options) == "move"
    for person, made in moving:
        if moves or not made.owner_id:
            regrouping.move(made, person.team)
        note("moved", f"{person} is listed in {person.team or 'no team'}, but does not move.")
    options = {"keep-gone": "they stay invited", "remove-gone": "remove them"}
    text = f"These are not on this roster: {names_of([person_of(each) for each in gone])}."
    removes = bool(gone) and answers.ask(text, options, "keep-gone") == "remove-gone"
    for made in gone:
        if removes:
            regrouping.remove(made)
        note("gone", f"{made.invitee} is not on this roster, and stays invited.")
    regrouping.finish()
    changes.consequences = regrouping.said
    # It stays open only if the organiser opened it after an earlier roster.
    if (sign_up := chosen(session, Choice.SIGN_UP)) != INVITE_ONLY and not (sign_up and earlier):
        choose(session, Choice.SIGN_UP, INVITE_ONLY)
        changes.consequences.append("Signing up takes an invite from now on.")
    by_code = {each.invite.code: each for each in all_invited(session)}
    changes.codes = codes_csv([by_code[each.code] for each in invites])
    return changes


def _match(roster: Roster, earlier: list[Invite]) -> tuple[_Matched, list[Invite]]:
    """Each person with their earlier invite, and then the invites of those who are gone."""
    index, pairs = PersonIndex(), []
    for at, made in enumerate(earlier):
        index.put(at, person_of(made))
    for person in roster.people:
        for likeness, at in index.like(person):
            was = index.people[at]
            same_cells = all(was.cells.get(key, cell) == cell for key, cell in person.cells.items())
            alike = same_cells + bool(was.team and was.team.casefold() == person.team.casefold())
            pairs.append((likeness, alike, person, at))
    rivals = Counter(at for *_, at in pairs), Counter(person.line for *_, person, _ in pairs)
    # A name alone is enough only on a roster that repeats the last, not on another class's.
    repeats = 2 * len(rivals[0]) > len(earlier)
    found: dict[int, Invite | None] = {}
    free = dict(enumerate(earlier))
    pairs.sort(key=lambda each: (-each[0], -each[1], each[3]))
    for likeness, alike, person, at in pairs:
        if person.line in found or at not in free:
            continue
        sole = rivals[0][at] == rivals[1][person.line] == 1
        sure = likeness >= (Likeness.NAME if repeats and (sole or alike) else Likeness.SURE)
        who = f"{free[at].invitee} of {free[at].team or 'no team'}, who has a code"
        found[person.line] = free.pop(at) if sure or is_same(roster.answers, person, who) else None
    return [(person, found.get(person.line)) for person in roster.people], list(free.values())


def _rename_teams(session: Session, matched: _Matched, earlier: list[Invite]) -> Iterator[_Change]:
    """A team whose people all appear under one new name, with no other team's, is the same team."""
    sizes, owners = Counter(each.team.casefold() for each in earlier), owners_by_team(session)
    known = {person.line: made for person, made in matched if made}
    teams = by_team(person for person, _ in matched)
    for label, people in teams.items():
        invites = [known[each.line] for each in people if each.line in known]
        old, *others = {each.team.casefold() for each in invites} or {""}
        whole = old and not others and sizes[old] == len(invites)
        if whole and label not in (*sizes, *owners) and old not in teams:
            yield "renamed", f"The team {invites[0].team} is now {people[0].team}."
            for each in (*invites, *filter(None, [owners.get(old)])):
                each.team = people[0].team


def _ask_about_joining(roster: Roster, matched: _Matched, earlier: list[Invite]) -> None:
    """Another class's roster may well have a Team 1 too."""
    staying = {made.team.casefold() for _, made in matched if made}
    before = by_team(map(person_of, earlier))
    for label, people in by_team(person for person, made in matched if not made).items():
        if label in before and label not in staying:
            roster.answers.ask(
                f"{names_of(people)} would join {names_of(before[label])}, of an earlier roster, "
                f"in “{people[0].team}”. If these are two teams, rename one in the file.",
                {f"one-team {people[0].team}": "they are one team"},
            )
