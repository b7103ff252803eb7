"""Finds the people on a class list, as a spreadsheet, a form or a course system saves it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Generic, Self, TypeVar

from cardarena.errors import BadInput
from cardarena.files import decode_text, encoding_of
from cardarena.text import one_line
from cardarena_services.features.accounts.encodings import (
    Reading,
    doubtful_names,
    is_unicode,
    readings_of,
)
from cardarena_services.features.accounts.sheet import ADDRESS, Row, Sheet, is_wordy

T = TypeVar("T")

MAX_BYTES = 1024 * 1024
_SHORTEST_SURE_ID = 4
"""A shorter one may only number the rows of its own file."""
_SUMS_UP = re.compile(r"\b((sub)?totals?|average|count|summe|gesamt|exported)\b|:", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    name: str = ""
    address: str = ""
    student_id: str = ""
    team: str = ""

    @classmethod
    def parse(cls, text: str, student_id: str = "") -> Self:
        """The reverse of `str`."""
        if found := ADDRESS.fullmatch(text):
            return cls((found["name"] or "").strip(' "'), found["address"].lower(), student_id)
        return cls("" if text == student_id else text, "", student_id)

    def __str__(self) -> str:
        if self.name and self.address:
            return f"{self.name} <{self.address}>"
        return self.name or self.address or self.student_id

    def filled_from(self, earlier: "Person") -> "Person":
        return replace(earlier, **{key: value for key, value in vars(self).items() if value})

    def is_same_as(self, other: "Person") -> bool:
        """By address if both have one, else by ID, else by name."""
        if self.address and other.address:
            return self.address == other.address
        words, others = (set(re.findall(r"\w+", each.name.casefold())) for each in (self, other))
        if self.student_id and other.student_id:
            sure = len(self.student_id) >= _SHORTEST_SURE_ID or not words.isdisjoint(others)
            return self.student_id == other.student_id and (sure or words == others)
        return bool(self.name) and self.name.casefold() == other.name.casefold()


class PersonIndex(Generic[T]):
    def __init__(self) -> None:
        self._kept: dict[int, tuple[Person, T]] = {}
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._added = 0

    def add(self, person: Person, value: T) -> None:
        self._added += 1
        self._kept[self._added] = person, value
        for key in self._keys(person):
            self._by_key[key].append(self._added)

    def take(self, person: Person) -> T | None:
        """Removes and gives what was added for the same person."""
        for key in self._keys(person):
            # Only the latest namesakes, so that a file of them is still read at once.
            for at in self._by_key[key][-20:]:
                if at in self._kept and person.is_same_as(self._kept[at][0]):
                    return self._kept.pop(at)[1]
        return None

    @staticmethod
    def _keys(person: Person) -> list[str]:
        return list(filter(None, (person.address, person.student_id, person.name.casefold())))


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What was assumed, and each row that was passed over."""
    headings: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    """To choose from, if it was not read as Unicode."""


def read_roster(data: bytes, encoding: str = "", team_column: str = "") -> Roster:
    if len(data) > MAX_BYTES:
        raise BadInput(f"the roster is over the limit of {MAX_BYTES // 1024:,} KB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("the roster is a workbook: save it as CSV")
    roster = Roster()
    sheet = Sheet(_text(data, encoding, roster), team_column)
    roster.headings = list(filter(None, sheet.headings.cells))
    roster.remarks += [_passed_over(row, "it is above the headings") for row in sheet.titles]
    _find_people(sheet, roster)
    if not roster.people:
        raise BadInput("the roster has nobody on it: it needs a column of names or addresses")
    roster.remarks += [
        f"The column {heading!r} was not taken for teams. --team-column names one that is."
        for heading in sheet.possible_teams
    ]
    return roster


def _text(data: bytes, encoding: str, roster: Roster) -> str:
    advice = "--encoding names the right one, such as cp1250, cp1251, gbk or mac-roman"
    try:
        used = encoding or encoding_of(data)
        text = decode_text(data, used)
    except LookupError:
        raise BadInput(f"there is no encoding {one_line(encoding, 40)!r}: {advice}") from None
    except BadInput:
        tried = f" in {one_line(encoding, 40)}" * bool(encoding)
        raise BadInput(f"the roster is not text{tried}: {advice}") from None
    if not is_unicode(used) and (names := doubtful_names(text)):
        roster.readings = readings_of(data)
        if not encoding:
            roster.remarks.append(
                f"The roster is not Unicode. It was read as {used}, a guess, which gives: {names}. "
                "If that is wrong, --encoding names another."
            )
    return text


def _find_people(sheet: Sheet, roster: Roster) -> None:
    found = [(row, _person(sheet, row)) for row in sheet.rows]
    known = [person for _, person in found if person.address or person.student_id]
    usual_words = median_low([len(each.name.split()) for each in known] or [0])
    seen: PersonIndex[tuple[int, int]] = PersonIndex()
    for row, person in found:
        reason = _why_nobody(sheet, row, person, usual_words)
        overflow = row.cells[len(sheet.headings.cells) :] if sheet.headings.cells else []
        if any(overflow) and (not reason or any(map(ADDRESS.fullmatch, overflow))):
            raise BadInput(
                f"line {row.line} has more columns than the headings: quote any with a comma"
            )
        if reason:
            roster.remarks.append(_passed_over(row, reason))
            continue
        if earlier := seen.take(person):
            # A later answer to a form corrects an earlier one.
            at, line = earlier
            roster.people[at] = person.filled_from(roster.people[at])
            roster.remarks.append(f"Line {row.line} ({row}) is the same person as line {line}.")
        else:
            at, line = len(roster.people), row.line
            roster.people.append(person)
        seen.add(roster.people[at], (at, line))


def _person(sheet: Sheet, row: Row) -> Person:
    written = Person.parse(row[sheet.address])
    parts = [row[at] for at in sheet.names if row[at]]
    # The second may be the whole name.
    if len(parts) == 2 and " " in parts[1] and parts[0] in parts[1].split():
        del parts[0]
    return Person(
        name=" ".join(parts) or (written.name if written.address else ""),
        address=written.address,
        student_id=max((row[at] for at in sheet.ids), key=_sureness, default=""),
        team=row[sheet.team] if re.search(r"\w", row[sheet.team]) else "",
    )


def _sureness(student_id: str) -> bool:
    return len(student_id) >= _SHORTEST_SURE_ID


def _why_nobody(sheet: Sheet, row: Row, person: Person, usual_words: int) -> str:
    """Empty if the row is a person."""
    if person.address:
        return ""
    if not person.name and not (person.student_id and not sheet.names):
        return "it has no name or address"
    words = re.findall(r"\w+", person.name.casefold())
    has_every_id = sheet.ids and all(row[at] for at in sheet.ids)
    if sorted(words) in (["student", "test"], ["teststudent"]) and not has_every_id:
        return "it is the course system's test student"
    if person.student_id:
        return ""
    if sheet.ids and sheet.address is None:
        return "it has no ID, as the others do"
    unlike = usual_words > 1 and (len(words) < 2 or not is_wordy(person.name))
    return "it is not a person" if unlike or _SUMS_UP.search(person.name) else ""


def _passed_over(row: Row, reason: str) -> str:
    return f"Passed over line {row.line} ({row}): {reason}."
