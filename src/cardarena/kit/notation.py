"""A format in which other programs keep a game's tables. A game has one as NOTATION in a part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cardarena.kit.game import Game


class Record(NamedTuple):
    """`game.new(secret)` deals it, and `players` goes by seat. One that is read may stop early."""

    game: Game[Any, Any]
    secret: bytes
    actions: Sequence[int]
    players: Sequence[str]


Reader = Callable[[], Record]
"""Reads one of a file's tables, or raises BadInput, which need not spoil the others."""


class Notation(NamedTuple):
    name: str
    """For `cardarena export --format`."""
    suffixes: tuple[str, ...]
    """Of the files that it reads. What it writes takes the first."""
    read: Callable[[str], Sequence[Reader]]
    write: Callable[[Iterable[Record]], Iterator[str]]
    """The pieces of one file: one for each round, which is a file by itself too."""
