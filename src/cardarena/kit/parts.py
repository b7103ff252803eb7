"""What a game has beside its rules. Parts are named, and loaded only by those who use them."""

import tomllib
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from cardarena.errors import BadInput
from cardarena.kit.options import Option


class Parts(NamedTuple):
    """Modules and files of `package`. A part that the game lacks is None."""

    package: str
    house: str | None = ".house"
    """A package with BOTS, and perhaps BEHAVIOURS and SEARCH. A ladder may withhold all of it."""
    art: str | None = ".art"
    """A module with `face(card, bold)`."""
    encoding: str | None = ".encoding"
    """A module with `features(view)`."""
    tutorial: str | None = ".tutorial"
    """A module with TUTORIAL, or a .toml file of its fields."""
    starter: str | None = "starter.py"
    rules_page: str | None = "rules.md"
    notation: str | None = None
    """A module with NOTATION. Few games have one, so it has no usual name."""

    def module(
        self, part: Literal["house", "art", "encoding", "tutorial", "notation"]
    ) -> ModuleType:
        return import_module(self._declared(part), self.package)

    def text(self, part: Literal["starter", "rules_page", "tutorial"]) -> str:
        file = self._declared(part)
        return (folder_of(self.package) / file).read_text(encoding="utf-8")

    def _declared(self, part: str) -> str:
        if not (name := getattr(self, part)):
            raise BadInput(f"this game declares no {part!r} among its parts")
        return str(name)


NO_PARTS = Parts("", None, None, None, None, None, None)


def folder_of(package: str) -> Path:
    return Path(import_module(package).__path__[0])


@cache
def stored_facts(package: str) -> dict[str, Any]:
    """A package's facts.toml: its `phrases`, its `options` and any other plain tables."""
    return tomllib.loads((folder_of(package) / "facts.toml").read_text(encoding="utf-8"))


def stored_options(package: str) -> tuple[Option, ...]:
    """Each has `help`, and unless it is a switch, `values` or else `least` and `most`."""
    options = []
    for name, fields in stored_facts(package)["options"].items():
        words = tuple(fields.get("values", ()))
        values = range(fields["least"], fields["most"] + 1) if "most" in fields else words
        default = fields.get("default", None if values else False)
        added = fields.get("added", False)
        options.append(Option(name, fields["help"], values, default, added=added))
    return tuple(options)


def parts_found_in(package: str) -> Parts:
    """Those that a package has under their usual names. A lone file, given as "", has none."""
    if not package:
        return NO_PARTS
    folder = folder_of(package)

    def exists(name: str) -> bool:
        return bool(find_spec(name, package)) if name[0] == "." else (folder / name).is_file()

    usual = {part: name for part, name in Parts._field_defaults.items() if name}
    return Parts(package, **{part: name if exists(name) else None for part, name in usual.items()})
