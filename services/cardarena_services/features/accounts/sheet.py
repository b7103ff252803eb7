"""A roster's rows, and what each column holds, judged by its cells before its heading."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from cardarena.errors import BadInput, unknown
from cardarena.text import one_line

_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 20
ADDRESS = re.compile(r"(?:(?P<name>[^<>@]*)<)?(?:mailto:)?(?P<address>[^\s<>@,;]+@[^\s<>@,;]+)>?")


def _words(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.IGNORECASE).search


# Cells cannot tell a team from a section, or a surname from a given name. Headings only help.
_NAME = _words(
    r"names?(\b|_)|\b(pr[eé])?noms?\b|\b(nombre|apellido|(cog|sobre)?nome\b|imię|nazwisko)"
    r"|na(am|vn|mn)\b|^(имя|фамилия|фио|student|participant|姓名?|名字?|氏名|名前|이름|성명)$"
)
_NOT_OF_A_PERSON = _words(
    r"user|benutzer|login|nick|group|grupp|section|course|class|bot|file|teacher|instructor|tutor"
)
_GIVEN = _words(r"first|given|fore|vorn|voorn|f[oö]rn|pr[eé]nom|^nom(br)?e$|imię|имя")
_TEAM = _words(r"team|[eé]quip[eo]|squadra|mannschaft|drużyna|zespół|команда|[队隊팀]|チーム")
_GROUP = _words(r"gr(ou|u|oe)p")
_ID = _words(r"(\b|_|student|user)id\b|number|\bn[or]\b|nummer|matri|login|username|学号|학번")
_NOT_AN_ID = _words(r"phone|telefon|group|grupp|section|course|class|seat|room")
_LONG_NUMBER = re.compile(r"[A-Za-z]{0,3}\d{5,}").fullmatch
_NUMBER = re.compile(r"[\d.,:/ -]+").fullmatch


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def __str__(self) -> str:
        return one_line(", ".join(filter(None, self.cells)), 60)


class Sheet:
    def __init__(self, text: str, team_heading: str = "") -> None:
        rows = _rows(unicodedata.normalize("NFC", text))
        at = _heading_row(rows)
        self.titles = [] if at is None else rows[:at]
        self.headings = Row(0, []) if at is None else rows[at]
        body = rows if at is None else rows[at + 1 :]
        self.rows = [row for row in body if row.cells != self.headings.cells]
        self._columns = range(max((len(row.cells) for row in rows), default=0))
        addresses = [at for at in self._columns if self._share(at, ADDRESS.fullmatch) >= 0.5]
        # Not a column that gives everyone their teacher's.
        self.address = max(addresses, key=lambda at: len(set(self._cells(at))), default=None)
        self.team = self._team(team_heading, addresses)
        others = [at for at in self._columns if at not in (*addresses, self.team)]
        self.ids = [at for at in others if self._holds_ids(at)]
        self.names = self._names([at for at in others if at not in self.ids])

    @property
    def possible_teams(self) -> list[str]:
        """Headings of groups, which may be teams or whole classes."""
        return [
            heading
            for at, heading in enumerate(self.headings.cells)
            if self.team is None and _GROUP(heading) and self._cells(at)
        ]

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if row[column]]

    def _share(self, column: int, fits: Callable[[str], object]) -> float:
        cells = self._cells(column)
        return sum(bool(fits(cell)) for cell in cells) / (len(cells) or 1)

    def _varies(self, column: int) -> bool:
        cells = self._cells(column)
        return 2 * len(set(cells)) > len(cells) >= len(self.rows) / 3

    def _team(self, wanted: str, addresses: list[int]) -> int | None:
        headings = [heading.casefold() for heading in self.headings.cells]
        if wanted:
            if wanted.strip().casefold() not in headings:
                raise unknown("column", wanted, filter(None, self.headings.cells))
            return headings.index(wanted.strip().casefold())
        teams = [at for at, each in enumerate(headings) if _TEAM(each) and at not in addresses]
        teams = [at for at in teams if not _words(r"mate|member|size|lead|role")(headings[at])]
        return max(teams, key=lambda at: bool(_NAME(headings[at])), default=None)

    def _holds_ids(self, column: int) -> bool:
        heading = self.headings[column]
        shaped = _ID(heading) or self._share(column, _LONG_NUMBER) == 1
        spaced = self._share(column, lambda cell: " " in cell) > 0.5
        return bool(shaped and self._varies(column) and not spaced and not _NOT_AN_ID(heading))

    def _names(self, columns: list[int]) -> list[int]:
        """The given name's comes first."""
        headings = self.headings
        named = [at for at in columns if _is_name_heading(headings[at]) and self._cells(at)]
        if given := [at for at in named if _GIVEN(headings[at])][:1]:
            rest = (at for at in named if not _GIVEN(headings[at]))
            return given + sorted(rest, key=lambda at: self._share(at, _has_space) > 0.5)[:1]
        if named:
            return named[:1] if self._share(named[0], _has_space) > 0.5 else named[:2]
        wordy = [at for at in columns if self._share(at, is_wordy) > 0.7]
        first = next((at for at in wordy if self._varies(at)), None)
        if first is None or self._share(first, _has_space) > 0.5:
            return [] if first is None else [first]
        return [first, first + 1] if first + 1 in wordy and self._varies(first + 1) else [first]


def is_wordy(cell: str) -> bool:
    return all(unicodedata.category(mark)[0] in "LM" or mark in " .,'’-()·・" for mark in cell)


def _has_space(cell: str) -> bool:
    return " " in cell


def _is_name_heading(cell: str) -> bool:
    return bool(_NAME(cell)) and not _NOT_OF_A_PERSON(cell)


def _rows(text: str) -> list[Row]:
    """Those that hold anything."""
    lines = ["" if line.startswith(("```", "sep=", "# ")) else line for line in text.split("\n")]
    # Given back their ends, so that a cell of two lines does not run them together.
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=_separator(lines), skipinitialspace=True, strict=True)
    try:
        rows = [Row(reader.line_num, [one_line(cell, 120) for cell in row]) for row in reader]
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num} is not valid CSV: {error}") from None
    return [row for row in rows if any(cell.strip("-: ") for cell in row.cells)]


def _separator(lines: list[str]) -> str:
    """The one that gives the most lines the same number of cells."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()][:200]

    def agreement(mark: str) -> tuple[int, int]:
        counts = Counter(line.count(mark) for line in sample if mark in line)
        return max(((lines, marks) for marks, lines in counts.items()), default=(0, 0))

    headed = [line for line in sample[:_LINES_SEARCHED] if _NAME(line) and "@" not in line]
    marks = [mark for mark in _SEPARATORS if any(mark in line for line in headed)]
    if headed and not marks and not any("@" in line for line in sample):
        return "\t"  # Under one heading, "Doe, Jane" is one name.
    return max(marks or _SEPARATORS, key=agreement)


def _heading_row(rows: list[Row]) -> int | None:
    top = rows[:_LINES_SEARCHED]
    addressed = [any(map(ADDRESS.fullmatch, row.cells)) for row in rows]
    filled = [sum(map(bool, row.cells)) for row in top]
    free = [at for at, row in enumerate(top) if not (addressed[at] or any(map(_NUMBER, row.cells)))]
    if named := [at for at in free if any(map(_is_name_heading, top[at].cells))]:
        return max(named, key=filled.__getitem__)
    if any(addressed):
        above = [at for at in free if sum(addressed[:at]) <= sum(addressed) // 4]
        return max(above, key=lambda at: (filled[at], at), default=None)
    if not free or len(rows) < 2:
        return None
    # With nothing else to go by, a heading is unlike what stands under it.
    at = max(free, key=filled.__getitem__)
    shapes = [[(is_wordy(cell), _has_space(cell)) for cell in row.cells] for row in rows]
    return at if at == 0 and shapes[at] not in shapes[at + 1 :] else None
