"""Errors whose text is written for the person who meets them: one line, naming the cause."""

from collections.abc import Iterable


class CardarenaError(Exception):
    """Something could not be done. The command line prints it and exits with 1."""


class BadInput(CardarenaError, ValueError):
    """What the user gave is wrong. The command line prints it and exits with 2."""


class IllegalAction(BadInput):
    """The action is not open to the seat to act. The state is unchanged."""


class GameFault(CardarenaError):
    """A game's own code broke its contract. No bot is to blame."""


def unknown(what: str, given: object, allowed: Iterable[object]) -> BadInput:
    choices = ", ".join(map(str, allowed))
    advice = f"choose from {choices}" if choices else "there are none"
    return BadInput(f"unknown {what} {given!r}: {advice}")
