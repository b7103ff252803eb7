"""Deal files: our own notation and those of other solvers, as people really save them."""

import re
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from cardarena.errors import BadInput
from cardarena.files import decode_text, read_text
from cardarena.games.shenzhen.deck import CELLS, CODES, COLUMNS, DECK
from cardarena.kit.parts import stored_facts
from cardarena.text import one_line

MAX_BYTES = 64 * 1024
_DEPTH = 5
_COPIES = Counter(CODES[card] for card in DECK)

_SPELLINGS = {code: code for code in CODES} | stored_facts(__package__)["spellings"]
# Dots, bamboo and characters: there, B is the green suit.
_TILE_SPELLINGS = {
    **{word: code for word, code in _SPELLINGS.items() if not code[1].isdigit()},
    **{f"{t}{rank}": f"{s}{rank}" for t, s in ("DR", "BG", "CB") for rank in range(1, 10)},
}
_GAP = re.compile(r"-+")
_COMMENT = re.compile(r"#|//")
_LABEL = re.compile(r"\s*(?:(cells)|(?:col(?:umn)?|row|pile)?\s*\d)\s*[:.)]", re.IGNORECASE)
_WORD = re.compile(r"""[^\s,;|\[\]()"'‘’“”\ufeff\u200b\x1a]+""")
_GLUED = re.compile(r"(?:[RGB][1-9D]|FF){2,}", re.IGNORECASE)


@dataclass(frozen=True)
class Deal:
    """Card codes. Each of the eight columns starts with its most deeply buried card."""

    columns: tuple[tuple[str, ...], ...]
    cells: tuple[str, ...] = ()

    def __str__(self) -> str:
        """As a deal file."""
        lines = [" ".join(column) or "-" for column in self.columns]
        if self.cells:
            lines.append(f"cells: {' '.join(self.cells)}")
        return "\n".join(lines) + "\n"


class _Row(NamedTuple):
    line: int
    words: list[str]
    in_cells: bool = False


def read_deal(path: str | PathLike[str], *, partial: bool = False) -> Deal:
    """`parse_deal` for a file, whose name starts any error."""
    text = read_text(Path(path), MAX_BYTES)
    try:
        return parse_deal(text, partial=partial)
    except BadInput as error:
        raise BadInput(f"{one_line(str(path))}: {error}") from None


def parse_deal(content: str | bytes, *, partial: bool = False) -> Deal:
    """Read 8 rows of 5 cards, a column each, or 5 rows of 8 as on screen.

    With `partial`, cards may be missing, columns may be of any length and cells may be in use.
    """
    size = len(content.encode(errors="replace") if isinstance(content, str) else content)
    if size > MAX_BYTES:
        raise BadInput(f"a deal may be at most {MAX_BYTES // 1024} KB, and this is larger")
    rows = _rows(content if isinstance(content, str) else decode_text(content))
    words = [word.upper() for row in rows for word in row.words]
    spellings = max(_SPELLINGS, _TILE_SPELLINGS, key=lambda known: sum(w in known for w in words))
    while rows and _is_title(rows[0], spellings, partial):
        del rows[0]
    rows = [row._replace(words=[_code(w, row.line, spellings) for w in row.words]) for row in rows]
    _check_cards(rows, partial)
    return Deal(_columns([row for row in rows if not row.in_cells], partial), _cells(rows))


def _rows(text: str) -> list[_Row]:
    rows = []
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text.lstrip("\ufeff")), 1):
        line = _COMMENT.split(whole, maxsplit=1)[0]
        fields = line.split(";")
        if len(fields) == 15 and any(_GLUED.fullmatch(field.strip()) for field in fields[7:]):
            # A board on one line: 3 cells, 4 fields of collected cards, then the columns.
            loose = [words[0] for words in map(_words, fields[:CELLS]) if len(words) == 1]
            rows.append(_Row(number, loose, in_cells=True))
            rows += [_Row(number, _words(field) or ["-"]) for field in fields[7:]]
        elif label := _LABEL.match(line):
            rows.append(_Row(number, _words(line[label.end() :]) or ["-"], bool(label[1])))
        else:
            # Lists in brackets may share a line.
            rows += [_Row(number, _words(part)) for part in line.split("]")]
    return [row for row in rows if row.words]


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in _WORD.findall(text):
        words += re.findall("..", word) if _GLUED.fullmatch(word) else [word]
    return words


def _is_title(row: _Row, spellings: dict[str, str], partial: bool) -> bool:
    if row.in_cells or (partial and row.words == ["-"]):
        return False
    cards = sum(word.upper() in spellings for word in row.words)
    # Nothing would miss the cards of a mistyped first row of a partial deal.
    if partial and (cards or all(len(word) <= 2 for word in row.words)):
        return False
    return 2 * cards < len(row.words)


def _code(word: str, line: int, spellings: dict[str, str]) -> str:
    """Empty for a gap."""
    if _GAP.fullmatch(word):
        return ""
    if word.upper() not in spellings:
        shown = word if len(word) <= 20 else f"{word[:20]}..."
        raise BadInput(
            f"line {line}: unknown card {shown!r}: cards are R1-R9, G1-G9, B1-B9, RD, GD, BD and FL"
        )
    return spellings[word.upper()]


def _check_cards(rows: list[_Row], partial: bool) -> None:
    lines: dict[str, list[int]] = {code: [] for code in CODES}
    for row in rows:
        for code in filter(None, row.words):
            lines[code].append(row.line)
    if not any(lines.values()):
        raise BadInput("no cards found: a deal is 8 lines of 5 cards, such as R5 GD B9 FL G1")
    missing = ", ".join((_COPIES - Counter({c: len(at) for c, at in lines.items()})).elements())
    for code, found in lines.items():
        allowed = _COPIES[code]
        if len(found) > allowed:
            earlier = ", ".join(map(str, sorted(set(found[:allowed]))))
            why = f"the deck has {allowed}, already on line {earlier}"
            why += f"; missing: {missing}" if missing and not partial else ""
            raise BadInput(f"line {found[allowed]}: {code} is repeated: {why}")
    if missing and not partial:
        sizes = [(row.line, sum(map(bool, row.words))) for row in rows if not row.in_cells]
        full = COLUMNS if len(sizes) == _DEPTH else _DEPTH
        short = [f"line {line} has only {size} cards: " for line, size in sizes if size < full]
        raise BadInput(f"{''.join(short[:1])}missing {missing} (--partial allows missing cards)")


def _columns(rows: list[_Row], partial: bool) -> tuple[tuple[str, ...], ...]:
    full_rows = sum(len(row.words) == COLUMNS for row in rows)
    as_on_screen = len(rows) == _DEPTH and (full_rows >= 3 or not partial)
    if as_on_screen or not partial:
        if not as_on_screen and len(rows) != COLUMNS:
            raise BadInput(f"a deal is 8 rows of 5 cards or 5 rows of 8, not {len(rows)} rows")
        width = COLUMNS if as_on_screen else _DEPTH
        for row in rows:
            size = len(row.words) if as_on_screen else sum(map(bool, row.words))
            if size != width:
                advice = "put - in each gap" if partial else "--partial allows uneven columns"
                raise BadInput(f"line {row.line} has {size} cards, not {width} ({advice})")
    elif len(rows) > COLUMNS:
        raise BadInput(f"line {rows[COLUMNS].line} is a ninth column, and there are only 8")
    columns = [row.words for row in rows]
    if as_on_screen:
        columns = [list(column) for column in zip(*columns, strict=True)]
    columns += [[]] * (COLUMNS - len(columns))
    return tuple(tuple(filter(None, column)) for column in columns)


def _cells(rows: list[_Row]) -> tuple[str, ...]:
    cells = [(row.line, code) for row in rows if row.in_cells for code in row.words if code]
    present = {code for row in rows for code in row.words}
    room = CELLS - len({"RD", "GD", "BD"} - present)
    if len(cells) > room:
        line, code = cells[room]
        why = "there are 3, less one for each colour of dragon that is missing"
        raise BadInput(f"line {line}: no cell is left for {code}: {why}")
    return tuple(code for _, code in cells)
