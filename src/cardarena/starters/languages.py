"""The languages that have a starter, and how each spells a view's types."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files

from cardarena.starters.shapes import Shape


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


_STARTERS_TYPES = ("Arena", "Bot", "Json", "Range", "Turn")
_TAKEN_TYPES = (*_STARTERS_TYPES, "List", "Map", "Object", "Option", "String")
_STORED = tomllib.loads(files("cardarena.starters").joinpath("languages.toml").read_text())
LANGUAGES = {name: Language(**fields) for name, fields in _STORED.items()}
OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "rs": "rust"}
