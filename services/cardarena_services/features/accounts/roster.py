"""Reads a class list as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata

from cardarena.errors import BadInput
from cardarena.text import one_line

MAX_BYTES = 1024 * 1024
_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 20
_NAME_HEADINGS = (
    ("name", "fullname", "student", "studentname", "participant"),
    ("firstname", "givenname", "forename"),
    ("lastname", "familyname", "surname"),
)
_EMAIL_HEADINGS = ("email", "emailaddress", "mail")
_KNOWN = {*_EMAIL_HEADINGS, *(word for words in _NAME_HEADINGS for word in words)}


def read_roster(text: str) -> list[str]:
    """Each person as "Name <email>", or whichever of the two is given.

    Anything above the row of headings is passed over, as are blank rows and other columns.
    """
    separator, first_line, headings = _find_headings(text.splitlines())
    body = "\n".join(text.splitlines()[first_line:])
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True, strict=True)
    people: dict[str, tuple[str, int]] = {}
    try:
        for row in reader:
            line = first_line + reader.line_num
            cells = [one_line(cell, 120) for cell in row]
            if (
                not any(cells)
                or cells[0].startswith(("#", "```"))
                or list(map(_plain, cells)) == headings
            ):
                continue
            person = _person(headings, cells, line)
            if person.casefold() in people:
                earlier = people[person.casefold()][1]
                raise BadInput(f"lines {earlier} and {line} are both {person}: tell them apart")
            people[person.casefold()] = person, line
    except csv.Error as error:
        raise BadInput(f"line {first_line + reader.line_num} is not valid CSV: {error}") from None
    if not people:
        raise BadInput("the roster has headings but nobody under them")
    return [person for person, _ in people.values()]


def _plain(heading: str) -> str:
    return re.sub("[^a-z]", "", heading.lower())


def _find_headings(lines: list[str]) -> tuple[str, int, list[str]]:
    """The separator, the number of the line of headings, and the headings."""
    for number, line in enumerate(lines[:_LINES_SEARCHED], 1):
        splits = {mark: list(map(_plain, line.split(mark))) for mark in _SEPARATORS}
        separator = max(
            splits, key=lambda mark: (len(_KNOWN & set(splits[mark])), len(splits[mark]))
        )
        if _KNOWN & set(splits[separator]):
            # With one column there is no separator, and "Doe, Jane" is one name.
            separator = separator if separator in line else "\t"
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            return separator, number, list(map(_plain, cells))
    raise BadInput("the roster needs a row of headings with a column called name or email")


def _person(headings: list[str], cells: list[str], line: int) -> str:
    if any(cells[len(headings) :]):
        raise BadInput(f"line {line} has more columns than the headings: quote any with a comma")
    by_heading = dict(zip(headings, cells, strict=False))
    whole, first, last, email = (
        next((by_heading[word] for word in words if by_heading.get(word)), "")
        for words in (*_NAME_HEADINGS, _EMAIL_HEADINGS)
    )
    name = " ".join(filter(None, [first, last or whole])) if first else whole or last
    name = unicodedata.normalize("NFC", name)
    if not (name or email):
        raise BadInput(f"line {line} has no name or email")
    return f"{name} <{email.lower()}>" if name and email else name or email.lower()
