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

    @property
    def allowed(self) -> str:
        if isinstance(self.values, range):
            return f"a whole number from {self.values[0]} to {self.values[-1]}"
        return " or ".join(self.values or ("off", "on"))

    def read(self, given: object) -> OptionValue:
        """Accept the value itself or its text, in any letter case."""
        text = str(given).strip().lower()
        if isinstance(self.values, range):
            if text.isdecimal() and len(text) < 10 and int(text) in self.values:
                return int(text)
        elif text in self.values:
            return text
        elif not self.values and text in _ON + _OFF:
            return text in _ON
        raise BadInput(f"option {self.name} must be {self.allowed}, not {given!r}")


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


def option_text(value: OptionValue) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
