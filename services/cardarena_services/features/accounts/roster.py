"""Finds the people and teams on a class list, as a spreadsheet, form or course system saves it."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from statistics import median_low

from cardarena.errors import BadInput
from cardarena.files import decode_text, encoding_of
from cardarena.text import one_line
from cardarena_services.features.accounts.answers import Answers, Reading, readings_of, unsure_names
from cardarena_services.features.accounts.person import Likeness, Person, PersonIndex, is_sure_id
from cardarena_services.features.accounts.sheet import ADDRESS, Row, Sheet, is_wordy

MAX_BYTES = 1024 * 1024
_SUMS_UP = re.compile(
    r"^((sub)?totals?|average|count|summe|gesamt|exported|points possible)\b|:", re.IGNORECASE
)
_NO_TEAM = re.compile(
    r"\W*(0|n\W?a|no|none|null|nil|nan|tb[acd]|solo|alone|individual|unknown|unassigned|undecided"
    r"|(no|not|without|kein|keine|ohne|sans|sin|sem|geen)\b.*\b(team|gr(ou|u|oe)p\w*|[eé]quip\w*"
    r"|assigned|yet)|keine?s?|aucune?|ningun[oa]|nessuno|brak|нет|无|無|なし|없음)?\W*",
    re.IGNORECASE,
).fullmatch
_SECTION = re.compile(
    r"sec[tc]i|class|cohort|course|\blab\b|tutori|gr(ou|u|oe)p|kurs|klas|turma|班", re.IGNORECASE
).search


@dataclass
class Roster:
    sheet: Sheet
    answers: Answers
    people: list[Person] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    """To choose from, if it was not read as Unicode."""


def read_roster(data: bytes, encoding: str = "", answered: Iterable[str] = ()) -> Roster:
    """Until a question is answered, it keeps people apart and leaves nobody out."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"the roster is over the limit of {MAX_BYTES // 1024:,} KB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("the roster is a workbook: save it as CSV")
    text, answers = _text(data, encoding), Answers(answered)
    roster = Roster(sheet := Sheet(text, answers), answers)
    used = encoding or encoding_of(data)
    is_unicode = codecs.lookup(used).name.startswith(("ascii", "utf-8", "utf-16", "utf-32"))
    if not is_unicode and (names := unsure_names(text)):
        roster.readings = readings_of(data)
        if not encoding:
            roster.remarks.append(
                f"The roster is not Unicode. It was read as {used}, a guess, which gives: {names}. "
                "If that is wrong, choose another encoding (`--encoding`)."
            )
    roster.remarks += [_passed_over(row, "it is above the headings") for row in sheet.titles]
    if sheet.headings.cells and not sheet.has_sure_headings:
        line = sheet.headings.line
        options = {f"heading-line {line}": "it has the headings", "heading-line 0": "a person"}
        answers.ask(f"Line {line} ({sheet.headings}) may be the headings.", options)
    roster.people = with_teams(_people(roster), sheet, answers)
    roster.remarks += [
        f"The column “{heading}” makes no teams unless you say so (`--team-column`)."
        for heading in sheet.possible_teams
    ]
    return roster


def is_same(answers: Answers, person: Person, other: str, usual: str = "") -> bool:
    line = person.line
    options = {f"same {line}": "the same person", f"keep {line}": "two people"}
    text = f"Line {line} ({person}) is like {other}."
    return answers.ask(text, options, usual and f"{usual} {line}") == "same"


def _text(data: bytes, encoding: str) -> str:
    advice = "name the right one, such as cp1250, cp1251, gbk or mac-roman (`--encoding`)"
    try:
        return decode_text(data, encoding or encoding_of(data))
    except LookupError:
        raise BadInput(f"there is no encoding {one_line(encoding, 40)!r}: {advice}") from None
    except BadInput:
        tried = f" in {one_line(encoding, 40)}" * bool(encoding)
        raise BadInput(f"the roster is not text{tried}: {advice}") from None


def _people(roster: Roster) -> list[Person]:
    sheet, answers, seen = roster.sheet, roster.answers, PersonIndex()
    found = [(row, _person(sheet, row)) for row in sheet.rows]
    known = [person for _, person in found if person.address or person.student_id]
    usual_words = median_low([len(each.name.split()) for each in known] or [0])
    for row, person in found:
        reason, sure = _why_nobody(sheet, row, person, usual_words)
        overflow = row.cells[len(sheet.headings.cells) :] if sheet.headings.cells else []
        if any(overflow) and (not reason or any(map(ADDRESS.fullmatch, overflow))):
            raise BadInput(
                f"line {row.line} has more columns than the headings: quote any with a comma"
            )
        if not str(person):
            roster.remarks.append(_passed_over(row, "it has no name, address or ID"))
            continue
        if reason or str(row.line) in answers.of("skip"):
            options = {f"skip {row.line}": "not a person", f"keep {row.line}": "a person"}
            text = f"Line {row.line} ({row}) {reason or 'may be left out'}."
            if answers.ask(text, options, f"skip {row.line}" * sure) == "skip":
                continue
        at = len(seen.people)
        for likeness, other in seen.like(person)[:1]:
            earlier = seen.people[other]
            usual = _usual_answer(person, earlier, likeness)
            if is_same(answers, person, f"line {earlier.line} ({earlier})", usual):
                # A later answer to a form corrects an earlier one.
                at, person = other, person.filled_from(earlier)
        seen.put(at, person)
    return list(seen.people.values())


def _usual_answer(person: Person, earlier: Person, likeness: Likeness) -> str:
    if likeness == Likeness.SURE:
        return "" if person.has_other_id_than(earlier) else "same"
    teams = {person.team.casefold(), earlier.team.casefold()} - {""}
    ids = {person.student_id, earlier.student_id} - {""}
    return "keep" * (likeness == Likeness.NAME and (len(teams) > 1 or len(ids) > 1))


def _person(sheet: Sheet, row: Row) -> Person:
    written = Person.parse(row[sheet.address])
    parts = [row[at] for at in sheet.names if row[at]]
    # The second may be the whole name.
    if len(parts) == 2 and " " in parts[1] and parts[0] in parts[1].split():
        del parts[0]
    return Person(
        name=one_line(" ".join(parts) or (written.name if written.address else ""), 240),
        address=written.address,
        student_id=max((row[at] for at in sheet.ids), key=is_sure_id, default=""),
        team=one_line(row[sheet.team], 120),
        line=row.line,
        cells={label: row[at] for at, label in enumerate(sheet.labels)},
    )


def _why_nobody(sheet: Sheet, row: Row, person: Person, usual_words: int) -> tuple[str, bool]:
    """Empty if the row is a person. Comes with whether that is sure."""
    if person.address:
        return "", False
    if not person.name and sheet.names:
        return "has no name or address", not is_sure_id(person.student_id)
    words = re.findall(r"\w+", person.name.casefold())
    has_every_id = sheet.ids and all(row[at] for at in sheet.ids)
    if sorted(words) in (["student", "test"], ["teststudent"]) and not has_every_id:
        return "is the course system’s test student", True
    if person.student_id:
        return "", False
    if _SUMS_UP.search(person.name):
        return "sums up the others", True
    if sheet.ids and sheet.address is None:
        return "has no ID, as the others do", False
    unlike = usual_words > 1 and (len(words) < 2 or not is_wordy(person.name))
    return "does not look like the others" * unlike, False


def _passed_over(row: Row, reason: str) -> str:
    return f"Passed over line {row.line} ({row}): {reason}."


def with_teams(people: list[Person], sheet: Sheet, answers: Answers) -> list[Person]:
    """Equal text is not enough. Teams that are counted within sections are named after those."""
    teams = by_team(people)
    usual_size = median_low([len(each) for at, each in teams.items() if not _NO_TEAM(at)] or [0])
    for label, members in list(teams.items()):
        large = len(members) > max(4, 2 * usual_size)
        if _NO_TEAM(label) or large or label in map(str.casefold, answers.of("no-team")):
            team = members[0].team
            options = {f"no-team {team}": "each is alone", f"one-team {team}": "they are one team"}
            usual = f"no-team {team}" if _NO_TEAM(label) else ""
            if answers.ask(f"Under “{team}”: {names_of(members)}.", options, usual) != "one-team":
                del teams[label]
    if not answers.of("section-column"):
        _ask_about_sections(list(teams.values()), sheet, answers)

    def team_of(person: Person) -> str:
        section = "" if sheet.section is None else person.cells[sheet.labels[sheet.section]]
        return f"{section} {person.team}".strip() if person.team.casefold() in teams else ""

    return [replace(each, team=team_of(each)) for each in people]


def by_team(people: Iterable[Person]) -> dict[str, list[Person]]:
    teams = defaultdict(list)
    for person in people:
        if person.team:
            teams[person.team.casefold()].append(person)
    return dict(teams)


def names_of(people: list[Person]) -> str:
    return one_line("; ".join(each.name or str(each) for each in people), 200)


def _ask_about_sections(teams: list[list[Person]], sheet: Sheet, answers: Answers) -> None:
    """A column may hold sections if it is headed so, or if it cuts a team into sizeable parts."""
    options, split = {}, ""
    for at, heading in enumerate(sheet.labels):
        for members in teams if at not in (sheet.team, sheet.address, *sheet.names) else ():
            cells = [each.cells[heading] for each in members if each.cells[heading]]
            parts = [cells.count(each) for each in set(cells)]
            if len(parts) > 1 and (_SECTION(heading) or min(parts) > 1):
                options[f"section-column {heading}"] = f"each {heading} has teams of its own"
                split = split or f"“{members[0].team}” has people of more than one {heading}"
                break
    if options:
        answers.ask(f"The team {split}.", options | {"section-column none": "teams may be mixed"})
