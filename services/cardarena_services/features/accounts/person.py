"""Someone on a roster, and how sure it is that two rows are one person."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Self

from cardarena_services.features.accounts.sheet import ADDRESS

_MOST_COMPARED = 20
"""Of those who share a key, so that a file of namesakes is still read at once."""


class Likeness(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    """They share an address or an ID, under unlike names."""
    NAME = 2
    SURE = 3


@dataclass(frozen=True)
class Person:
    name: str = ""
    address: str = ""
    student_id: str = ""
    team: str = ""
    line: int = 0
    cells: dict[str, str] = field(default_factory=dict)
    """Their whole row, by heading."""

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
        cells = {at: cell or earlier.cells.get(at, "") for at, cell in self.cells.items()}
        cells |= {at: cell for at, cell in earlier.cells.items() if at not in cells}
        given = {key: value for key, value in vars(self).items() if value}
        return replace(replace(earlier, **given), cells=cells)

    def has_other_id_than(self, other: "Person") -> bool:
        ids = self.student_id, other.student_id
        return all(map(is_sure_id, ids)) and not self._shares_id_with(other)

    def _shares_id_with(self, other: "Person") -> bool:
        """A roster may have several columns of IDs, and the next one in another order."""
        mine, theirs = ((each.student_id, *each.cells.values()) for each in (self, other))
        return bool(mine[0] and theirs[0]) and mine[0] in theirs and theirs[0] in mine

    def likeness(self, other: "Person") -> Likeness:
        words, others = (set(re.findall(r"\w+", each.name.casefold())) for each in (self, other))
        same_address = bool(self.address) and self.address == other.address
        same_id = self._shares_id_with(other)
        same_id &= is_sure_id(self.student_id) or words == others or bool(words & others)
        names_fit = words <= others or others <= words
        if (same_address and same_id) or ((same_address or same_id) and names_fit):
            return Likeness.SURE
        if self.has_other_id_than(other):
            return Likeness.NONE
        if same_address or same_id:
            return Likeness.DOUBTFUL
        by_name = words and words == others and not (self.address and other.address)
        return Likeness.NAME if by_name else Likeness.NONE


def is_sure_id(student_id: str) -> bool:
    """A shorter one may only number the rows of its own file."""
    return len(student_id) >= 4


class PersonIndex:
    def __init__(self) -> None:
        self.people: dict[int, Person] = {}
        self._by_key: dict[str, list[int]] = defaultdict(list)

    def put(self, at: int, person: Person) -> None:
        self.people[at] = person
        for key in self._keys(person):
            self._by_key[key].append(at)

    def like(self, person: Person) -> list[tuple[Likeness, int]]:
        """Those who may be the same person, the likeliest first."""
        near = {at for key in self._keys(person) for at in self._by_key[key][-_MOST_COMPARED:]}
        judged = ((person.likeness(self.people[at]), at) for at in near)
        return sorted((each for each in judged if each[0]), reverse=True)

    @staticmethod
    def _keys(person: Person) -> list[str]:
        name = " ".join(sorted(re.findall(r"\w+", person.name.casefold())))
        return list(filter(None, (person.address, person.student_id, name)))
