"""The types of a game's view, from its message or some tables, and each language's spelling."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any, Literal

from google.protobuf.descriptor import FieldDescriptor

Kind = Literal["text", "whole", "number", "truth", "list", "record", "any"]

_PLAIN_KINDS: dict[type, Kind] = {str: "text", int: "whole", float: "number", bool: "truth"}
_PROTOBUF_KINDS: dict[int, Kind] = {
    FieldDescriptor.CPPTYPE_INT32: "whole",
    FieldDescriptor.CPPTYPE_UINT32: "whole",
    FieldDescriptor.CPPTYPE_FLOAT: "number",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_BOOL: "truth",
}
"""In JSON the rest are text, 64-bit numbers and enums among them."""
_FIELD_NAME = re.compile(r"[a-z]([A-Za-z0-9_]*[A-Za-z0-9])?")


@dataclass(frozen=True)
class Shape:
    kind: Kind
    optional: bool = False
    item: "Shape | None" = None
    """Of a list."""
    name: str = ""
    fields: tuple[tuple[str, "Shape"], ...] = ()
    """These two are a record's."""


def shape_of_message(message: Any, name: str = "View", within: tuple[Any, ...] = ()) -> Shape:
    """From its descriptor."""
    unusual = message.GetOptions().map_entry or message.full_name.startswith("google.")
    if within and (unusual or message in within):
        return Shape("any")

    def shape(field: Any) -> Shape:
        if inner := field.message_type:
            one = shape_of_message(inner, inner.name, (*within, message))
        else:
            one = Shape(_PROTOBUF_KINDS.get(field.cpp_type, "text"))
        if one.kind == "any":
            return one
        if field.is_repeated:
            return Shape("list", item=one)
        return replace(one, optional=field.has_presence)

    fields = ((each.name, shape(each)) for each in message.fields if _is_name(each.name))
    return Shape("record", name=name, fields=tuple(fields))


def shape_of_views(views: Sequence[dict[str, Any]]) -> Shape:
    """A record of the fields that a language can name."""
    named = [{key: value for key, value in view.items() if _is_name(key)} for view in views]
    return _shape_of(named, "View") if any(named) else Shape("record", name="View")


def _shape_of(values: Sequence[Any], name: str) -> Shape:
    """What fits them all. A dict is a record unless its keys look like data, such as cards."""
    present = [value for value in values if value is not None]
    optional = len(present) < len(values)
    types = {dict if isinstance(value, dict) else type(value) for value in present}
    if types == {list}:
        items = [item for value in present for item in value]
        return Shape("list", optional, _shape_of(items, name))
    keys = dict.fromkeys(key for value in present for key in value) if types == {dict} else {}
    if keys and all(map(_is_name, keys)):
        fields = (
            (key, _shape_of([value.get(key) for value in present], name + _capitalised(key)))
            for key in keys
        )
        return Shape("record", optional, name=name, fields=tuple(fields))
    types = {float} if types == {int, float} else types
    kind = _PLAIN_KINDS.get(types.pop()) if len(types) == 1 else None
    return Shape(kind, optional) if kind else Shape("any")


def records_in(shape: Shape) -> dict[str, Shape]:
    """By name, each after those that it holds."""
    found: dict[str, Shape] = {}
    for inner in [shape.item] if shape.item else dict(shape.fields).values():
        found |= records_in(inner)
    return found | {shape.name: shape} if shape.kind == "record" else found


def _is_name(key: str) -> bool:
    return bool(_FIELD_NAME.fullmatch(key))


def _capitalised(key: str) -> str:
    return key.title().replace("_", "")


@dataclass(frozen=True)
class Language:
    title: str
    main: str
    """The file that an author edits."""
    needs: str = ""
    types: Mapping[str, str] = field(default_factory=dict)
    """By kind. Those for "list" and "optional" have a place for another."""
    boxed: Mapping[str, str] = field(default_factory=dict)
    """What stands for a type inside one of those two."""
    reserved: str = ""
    """Words that cannot name a field."""

    def type_of(self, shape: Shape) -> str:
        if shape.item:
            spelt = self._around("list", self.type_of(shape.item))
        else:
            spelt = self.record_name(shape) if shape.kind == "record" else self.types[shape.kind]
        return self._around("optional", spelt) if shape.optional else spelt

    def record_name(self, shape: Shape) -> str:
        return f"{shape.name}View" if shape.name in _TAKEN_TYPES else shape.name

    def field_name(self, key: str) -> str:
        return f"{key}_" if key in self.reserved.split() else key

    def _around(self, outer: str, inner: str) -> str:
        return self.types[outer].format(self.boxed.get(inner, inner))


_STARTERS_TYPES = ("Arena", "Bot", "Ending", "Json", "Range", "Turn")
_TAKEN_TYPES = (*_STARTERS_TYPES, "List", "Map", "Object", "Option", "String")
_STORED = tomllib.loads(files("cardarena.starters").joinpath("languages.toml").read_text())
LANGUAGES = {name: Language(**fields) for name, fields in _STORED.items()}
OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "rs": "rust"}
