"""A game's options: how they are declared, checked and written as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardarena.errors import BadInput, unknown

OptionValue = bool | int | str

_ON = ("on", "true", "yes", "1")
_OFF = ("off", "false", "no", "0")


@dataclass(frozen=True)
class Option:
    """A switch if `values` is empty, a number if it is a range, otherwise one of some words."""

    name: str
    help: str
    values: tuple[str, ...] | range = ()
    default: OptionValue | None = False
    """None where the game works it out from its seats and other options."""
    fixed: bool = False
    """Whether it takes only its default, as when a variant refuses an option that it inherits."""
    added: bool = False
    """Newer than its game. At its default it is not sent or stored, so older copies can play."""

    @property
    def allowed(self) -> str:
        if self.fixed:
            return option_text(self.default)
        if isinstance(self.values, range):
            return f"a whole number from {self.values[0]} to {self.values[-1]}"
        return " or ".join(self.values or ("off", "on"))

    def read(self, given: object) -> OptionValue:
        """Accept the value itself or its text, in any letter case."""
        text = str(given).strip().lower()
        value: OptionValue | None = None
        if isinstance(self.values, range):
            if text.isdecimal() and len(text) < 10 and int(text) in self.values:
                value = int(text)
        elif text in (self.values or _ON + _OFF):
            value = text if self.values else text in _ON
        if value is None or (self.fixed and value != self.default):
            raise BadInput(f"option {self.name} must be {self.allowed}, not {given!r}")
        return value


def read_options(
    game: str, declared: Sequence[Option], given: Mapping[str, object]
) -> dict[str, OptionValue]:
    """The given options checked, with fixed defaults filled in."""
    by_name = {option.name: option for option in declared}
    chosen = {option.name: option.default for option in declared if option.default is not None}
    for name, value in given.items():
        option = by_name.get(name.strip().lower())
        if option is None:
            raise unknown(f"{game} option", name, by_name)
        chosen[option.name] = option.read(value)
    return chosen


def option_text(value: OptionValue | None) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
