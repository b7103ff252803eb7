"""Which of a roster's people are one team. Equal text in the column of teams is not enough."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from statistics import median_low

from cardarena.text import one_line
from cardarena_services.features.accounts.answers import Answers
from cardarena_services.features.accounts.person import Person
from cardarena_services.features.accounts.sheet import Sheet

_NO_TEAM = re.compile(
    r"\W*(0|n\W?a|no|none|null|nil|nan|tb[acd]|solo|alone|individual|unknown|unassigned|undecided"
    r"|(no|not|without|kein|keine|ohne|sans|sin|sem|geen)\b.*\b(team|gr(ou|u|oe)p\w*|[eé]quip\w*"
    r"|assigned|yet)|keine?s?|aucune?|ningun[oa]|nessuno|brak|нет|无|無|なし|없음)?\W*",
    re.IGNORECASE,
).fullmatch
_SECTION = re.compile(
    r"sec[tc]i|class|cohort|course|\blab\b|tutori|gr(ou|u|oe)p|kurs|klas|turma|班", re.IGNORECASE
).search


def with_teams(people: list[Person], sheet: Sheet, answers: Answers) -> list[Person]:
    """Where teams are counted within sections, each is named after its section too."""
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
