"""The parameters that `tune` searches, from `NAME=LOW:HIGH`."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from cardarena.errors import BadInput
from cardarena.sdk.bot.constants import constants_of
from cardarena.sdk.bot.source import BotSource, PythonSource, with_params

_MOST_PARAMETERS = 100
_STEPS_IN_A_RANGE = 1000


@dataclass(frozen=True)
class Range:
    """A search moves from 0 to 1 along it."""

    name: str
    low: float
    high: float
    whole: bool
    usual: float | None
    """The bot's own value, where that can be read."""

    def value_at(self, share: float) -> float:
        if self.whole:  # Each number gets an equal part, the ends too.
            return int(min(self.low + share * (self.high - self.low + 1) // 1, self.high))
        width = self.high - self.low
        digits = math.ceil(math.log10(_STEPS_IN_A_RANGE / width))
        return min(max(round(self.low + share * width, digits), self.low), self.high) + 0.0

    @property
    def start(self) -> float:
        if self.usual is None or not self.low <= self.usual <= self.high:
            return 0.5
        return (self.usual - self.low + self.whole / 2) / (self.high - self.low + self.whole)


def ranges_of(bot: BotSource, texts: Sequence[str]) -> list[Range]:
    if not 0 < len(texts) <= _MOST_PARAMETERS:
        raise BadInput(f"give --param NAME=LOW:HIGH from 1 to {_MOST_PARAMETERS} times")
    constants = constants_of(bot.file) if isinstance(bot, PythonSource) else {}
    # As with any parameter, capitals win where a file has a name in both cases.
    own = {name.lower(): constants[name] for name in sorted(constants, key=str.isupper)}
    ranges: dict[str, Range] = {}
    for text in texts:
        name, low, high = _parts(text)
        if name.lower() in ranges:
            raise BadInput(f"--param names {name} twice")
        constant = own.get(name.lower())
        given = _number(dict(bot.params).get(name.lower(), ""))
        usual = constant if given is None and isinstance(constant, int | float) else given
        whole = not any(isinstance(each, float) for each in (low, high, constant, usual))
        ranges[name.lower()] = each = Range(name, low, high, whole, usual)
        with_params(bot, {name: each.value_at(0.5)})  # Refuses a name that the bot lacks.
    return list(ranges.values())


def _parts(text: str) -> tuple[str, float, float]:
    name, _, bounds = text.partition("=")
    low, high = map(_number, bounds.partition(":")[::2])
    if low is None or high is None:
        raise BadInput(f"--param takes NAME=LOW:HIGH, as in greed=0:1.5, not {text!r}")
    if not 1e-100 < high - low < 1e100:
        raise BadInput(f"in --param {text}, LOW must be below HIGH")
    return name.strip(), low, high


def _number(text: str) -> float | None:
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := kind(text)):
                return number
    return None
