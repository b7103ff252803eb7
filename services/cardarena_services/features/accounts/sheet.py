"""A roster's rows, and what each column holds, judged by its cells before its heading."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from cardarena.errors import BadInput, unknown
from cardarena.text import one_line
from cardarena_services.features.accounts.answers import Answers

_SEPARATORS = ",;\t|"
_LINES_SEARCHED, _MOST_COLUMNS = 20, 1000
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
_NOT_A_TEAM = _words(r"mate|member|size|lead|role|prefer|wish")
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
    """A column has the part that the organiser gives it, or else the one that it seems to have."""

    def __init__(self, text: str, answers: Answers) -> None:
        rows, self._answers = _rows(unicodedata.normalize("NFC", text)), answers
        at = _heading_row(rows)
        for line in answers.of("heading-line"):
            lines = [str(row.line) for row in rows]
            if line not in (*lines, "0"):
                raise BadInput(f"line {one_line(line, 20)} of the roster has no headings")
            at = lines.index(line) if line in lines else None
        self.titles = [] if at is None else rows[:at]
        self.headings = Row(0, []) if at is None else rows[at]
        body = rows if at is None else rows[at + 1 :]
        self.rows = [row for row in body if row.cells != self.headings.cells]
        width = max([0, *(at + 1 for row in rows for at, cell in enumerate(row.cells) if cell)])
        if width > _MOST_COLUMNS:
            raise BadInput(f"the roster has over {_MOST_COLUMNS} columns")
        self.labels: list[str] = []
        """The headings, with none blank and no two alike."""
        for at in range(width):
            label = self.headings[at] or f"column {at + 1}"
            self.labels.append(f"{label} ({at + 1})" if label in self.labels else label)
        addresses = [at for at in range(width) if self._share(at, ADDRESS.fullmatch) >= 0.5]
        # Not a column that gives everyone their teacher's.
        addresses.sort(key=lambda at: -len(set(self._cells(at))))
        self.address = next(iter(self._said("email", addresses)), None)
        self.team = next(iter(self._said("team", self._teams(addresses))), None)
        self.section = next(iter(self._said("section", [])), None)
        others = [at for at in range(width) if at not in (*addresses, self.team, self.section)]
        self.ids = self._said("id", [at for at in others if self._holds_ids(at)])
        self.names = self._said("name", self._names([at for at in others if at not in self.ids]))

    @property
    def has_sure_headings(self) -> bool:
        """Otherwise their line may be a person who is merely unlike the rest."""
        known = _NAME, _TEAM, _ID, _words("mail")
        headed = any(fits(cell) for cell in self.headings.cells for fits in known)
        return headed or bool(self._answers.of("heading-line")) or bool(self.headings[self.address])

    @property
    def possible_teams(self) -> list[str]:
        """Headings of groups, which may be teams or whole classes."""
        groups = [each for at, each in enumerate(self.labels) if _GROUP(each) and self._cells(at)]
        return groups if self.team is None and not self._answers.of("team-column") else []

    def _said(self, part: str, guessed: list[int]) -> list[int]:
        labels = [each.casefold() for each in self.labels]
        said = self._answers.of(f"{part}-column")
        for each in said:
            if each.casefold() not in (*labels, "none"):
                raise unknown("column", each, self.labels)
        found = [labels.index(each.casefold()) for each in said if each.casefold() in labels]
        return found if said else guessed

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if row[column]]

    def _share(self, column: int, fits: Callable[[str], object]) -> float:
        cells = self._cells(column)
        return sum(bool(fits(cell)) for cell in cells) / (len(cells) or 1)

    def _varies(self, column: int) -> bool:
        cells = self._cells(column)
        return 2 * len(set(cells)) > len(cells) >= len(self.rows) / 3

    def _teams(self, addresses: list[int]) -> list[int]:
        labels = {at: each for at, each in enumerate(self.labels) if at not in addresses}
        teams = {at: each for at, each in labels.items() if _TEAM(each) and not _NOT_A_TEAM(each)}
        if len(teams) > 1 and not self._answers.of("team-column"):
            options = {f"team-column {each}": f"“{each}” does" for each in teams.values()}
            self._answers.ask("More than one column may hold the teams.", options)
        return list(teams)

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
        rows = [Row(reader.line_num, [one_line(cell, 1000) for cell in row]) for row in reader]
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
