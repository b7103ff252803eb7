# Compiled with mypyc.
"""Writes a view straight to protobuf's bytes, several times faster than setting its fields.

Messages joined end to end are merged when parsed. So protobuf itself serialises each value
of each field once, and a view is those pieces in a row.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, Final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr

from cardarena.kit.masks import cards_in

_SMALL: Final = 256
_MOST_COPIES: Final = 16
_MOST_KEPT: Final = 20_000
# As descriptors number them: the whole numbers of no fixed width, bool and enum.
_VARINT_TYPES: Final = (3, 4, 5, 8, 13, 14, 17, 18)


class FieldPieces:
    """The pieces of one field, each made when it is first wanted."""

    def __init__(self, message_type: Any, name: str, words: Sequence[str]) -> None:
        self._type, self._name = message_type, name
        field = message_type.DESCRIPTOR.fields_by_name[name]
        self._tag = _varint(field.number << 3 | 2)
        self.small_is_a_byte: bool = field.is_packed and field.type in _VARINT_TYPES
        self.words = [self._piece(word) for word in words]
        self._small_numbers: list[bytes | None] = [None] * _SMALL
        self._numbers: dict[int, bytes] = {}
        self._headers: list[bytes | None] = [None] * _SMALL
        self._eights: list[bytes | None] = [None] * (32 * len(words) + _SMALL)
        self._runs: list[bytes | None] = [None] * (_MOST_COPIES * len(words))

    def number(self, value: int) -> bytes:
        if 0 <= value < _SMALL:
            return self._small_number(value)
        piece = self._numbers.get(value)
        if piece is None:
            piece = self._piece(value)
            if len(self._numbers) < _MOST_KEPT:
                self._numbers[value] = piece
        return piece

    def eight(self, first: i64, mask: i64) -> bytes:
        """The words that `mask` picks from the eight that begin at `first`."""
        piece = self._eights[32 * first + mask]
        if piece is None:
            piece = b"".join([self.words[first + index] for index in cards_in(mask)])
            self._eights[32 * first + mask] = piece
        return piece

    def run(self, index: i64, copies: i64) -> bytes:
        piece = self._runs[len(self.words) * (copies - 1) + index]
        if piece is None:
            piece = self.words[index] * copies
            self._runs[len(self.words) * (copies - 1) + index] = piece
        return piece

    def header(self, length: i64) -> bytes:
        """What comes before a text or a message of this many bytes."""
        piece = self._headers[length] if length < _SMALL else None
        if piece is None:
            piece = self._tag + _varint(length)
            if length < _SMALL:
                self._headers[length] = piece
        return piece

    def _small_number(self, value: i64) -> bytes:
        piece = self._small_numbers[value]
        if piece is None:
            piece = self._small_numbers[value] = self._piece(value)
        return piece

    def _piece(self, value: object) -> bytes:
        repeated = self._type.DESCRIPTOR.fields_by_name[self._name].is_repeated
        message = self._type(**{self._name: [value] if repeated else value})
        packed: bytes = message.SerializeToString()
        return packed


class Form:
    """A message type. Each keyword names a text field, and lists the words that it can hold."""

    def __init__(self, message_type: Any, **vocabularies: Sequence[str]) -> None:
        self.fields = {
            sys.intern(name): FieldPieces(message_type, name, vocabularies.get(name, ()))
            for name in message_type.DESCRIPTOR.fields_by_name
        }

    def blank(self) -> Sheet:
        return Sheet(self)


@mypyc_attr(acyclic=True)
class Sheet:
    """One message being written. To write a repeated field again is to add to it."""

    def __init__(self, form: Form) -> None:
        self._fields = form.fields
        self._out = BytesWriter()

    def word(self, name: str, index: i64) -> None:
        self._out.write(self._fields[name].words[index])

    def words(self, name: str, indexes: list[int]) -> None:
        words = self._fields[name].words
        index: i64
        for index in indexes:
            self._out.write(words[index])

    def masked(self, name: str, mask: int) -> None:
        """The words whose bits are set."""
        field, first = self._fields[name], 0
        while mask:
            if mask & 255:
                self._out.write(field.eight(first, mask & 255))
            mask >>= 8
            first += 8

    def counted(self, name: str, counts: list[int]) -> None:
        """Each word, as many times as its count."""
        field = self._fields[name]
        for index in range(len(counts)):
            if copies := counts[index]:
                self._out.write(field.run(index, copies))

    def number(self, name: str, value: int) -> None:
        self._out.write(self._fields[name].number(value))

    def numbers(self, name: str, values: list[int]) -> None:
        field = self._fields[name]
        if not (values and field.small_is_a_byte and all(0 <= value < 64 for value in values)):
            for value in values:
                self._out.write(field.number(value))
            return
        # Each is then one byte, and under one header they are far quicker to parse.
        self._out.write(field.header(len(values)))
        for value in values:
            self._out.append(field.number(value)[-1])

    def flag(self, name: str, value: bool) -> None:
        self.number(name, 1 if value else 0)

    def text(self, name: str, value: str) -> None:
        self.message(name, value.encode())

    def part(self, name: str, inner: Sheet) -> None:
        self.message(name, inner.packed())

    def message(self, name: str, body: bytes) -> None:
        """A part that is packed already."""
        self._out.write(self._fields[name].header(len(body)))
        self._out.write(body)

    def packed(self) -> bytes:
        return self._out.getvalue()


def _varint(number: int) -> bytes:
    digits = [number & 127]
    while number > 127:
        digits[-1] |= 128
        number >>= 7
        digits.append(number & 127)
    return bytes(digits)
