# Compiled with mypyc.
"""Writes a view straight to protobuf's bytes, several times faster than setting its fields.

Messages joined end to end are merged when parsed. So protobuf itself serialises each value
of each field once, and a view is those pieces in a row.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Form:
    """A message type. Each keyword names a text field, and lists the words that it can hold."""

    def __init__(self, message_type: Any, **vocabularies: Sequence[str]) -> None:
        self._type = message_type
        self.words = {
            name: [self.piece(name, word) for word in words] for name, words in vocabularies.items()
        }
        # These fill up as they are used.
        self.numbers: dict[str, dict[int, bytes]] = {
            name: {} for name in message_type.DESCRIPTOR.fields_by_name
        }
        self.headers: dict[str, dict[int, bytes]] = {name: {} for name in self.numbers}

    def blank(self) -> Sheet:
        return Sheet(self)

    def piece(self, name: str, value: object) -> bytes:
        repeated = self._type.DESCRIPTOR.fields_by_name[name].is_repeated
        packed: bytes = self._type(**{name: [value] if repeated else value}).SerializeToString()
        return packed

    def header(self, name: str, length: int) -> bytes:
        """What comes before a text or a message of this many bytes."""
        tag: int = self._type.DESCRIPTOR.fields_by_name[name].number << 3 | 2
        return _varint(tag) + _varint(length)


class Sheet:
    """One message being written. To write a repeated field again is to add to it."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._pieces: list[bytes] = []

    def word(self, name: str, index: int) -> None:
        self._pieces.append(self._form.words[name][index])

    def words(self, name: str, indexes: list[int]) -> None:
        words = self._form.words[name]
        for index in indexes:
            self._pieces.append(words[index])

    def number(self, name: str, value: int) -> None:
        self._add_number(self._form.numbers[name], name, value)

    def numbers(self, name: str, values: list[int]) -> None:
        known = self._form.numbers[name]
        for value in values:
            self._add_number(known, name, value)

    def flag(self, name: str, value: bool) -> None:
        self.number(name, 1 if value else 0)

    def text(self, name: str, value: str) -> None:
        self._add_sized(name, value.encode())

    def part(self, name: str, inner: Sheet) -> None:
        self._add_sized(name, inner.packed())

    def packed(self) -> bytes:
        return b"".join(self._pieces)

    def _add_number(self, known: dict[int, bytes], name: str, value: int) -> None:
        piece = known.get(value)
        if piece is None:
            piece = self._form.piece(name, value)
            known[value] = piece
        self._pieces.append(piece)

    def _add_sized(self, name: str, body: bytes) -> None:
        known = self._form.headers[name]
        header = known.get(len(body))
        if header is None:
            header = self._form.header(name, len(body))
            known[len(body)] = header
        self._pieces.append(header)
        self._pieces.append(body)


def _varint(number: int) -> bytes:
    digits = [number & 127]
    while number > 127:
        digits[-1] |= 128
        number >>= 7
        digits.append(number & 127)
    return bytes(digits)
