"""What the organiser is asked about a roster, its encoding included, and has answered.

An answer is a flag of `admin invite` with its value, such as "keep 5". The pages post the same.
"""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

from cardarena.text import one_line, quoted

_REGIONS = tomllib.loads((files(__package__) / "encodings.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Question:
    text: str
    options: dict[str, str]
    """Each answer, with what it means."""
    usual: str
    """The answer that stands unless another is given. Without one, nobody is invited yet."""
    chosen: str

    def __str__(self) -> str:
        if self.chosen:
            return f"{self.text} Taken as: {self.options[self.chosen]}."
        parts = ((*answer.partition(" "), words) for answer, words in self.options.items())
        ways = (
            f"--{flag}{gap}{gap and quoted(value)} ({words})" for flag, gap, value, words in parts
        )
        return f"{self.text} Give {' or '.join(ways)}."


class Answers:
    def __init__(self, given: Iterable[str] = ()) -> None:
        self._given = {each.casefold(): each for each in map(str.strip, given)}
        self.questions: dict[str, Question] = {}

    def of(self, flag: str) -> list[str]:
        given = (each.partition(" ") for each in self._given.values())
        return [value.strip() for name, _, value in given if name == flag]

    def ask(self, text: str, options: dict[str, str], usual: str = "") -> str:
        """Gives the flag of the answer, or nothing while the question is open."""
        chosen = next((each for each in options if each.casefold() in self._given), usual)
        self.questions[text] = Question(text, options, usual, chosen)
        return chosen.partition(" ")[0]

    @property
    def open(self) -> list[Question]:
        return [each for each in self.questions.values() if not each.chosen]


class Reading(NamedTuple):
    encoding: str
    region: str
    names: str


def unsure_names(text: str) -> str:
    """A few cells that depend on the encoding: the last, as the first may be headings."""
    cells = [cell for cell in re.split(r'[,;\t"\r\n]', text) if not cell.isascii()]
    return ", ".join(one_line(cell, 40) for cell in list(dict.fromkeys(cells))[-3:])


def readings_of(data: bytes) -> list[Reading]:
    """One for each usual encoding that fits."""
    found = []
    for encoding, region in _REGIONS.items():
        with suppress(UnicodeError):
            found.append(Reading(encoding, region, unsure_names(data.decode(encoding))))
    return found
