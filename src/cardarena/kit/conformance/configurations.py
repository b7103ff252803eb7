"""The choices of seats and options on which a game is tried."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from random import Random

from cardarena.errors import BadInput
from cardarena.kit.conformance.rule import AnyGame, Nonconformance
from cardarena.kit.options import Option, OptionValue

_LONG_RANGE = 5
_MIXTURES = 3
_TRIES = 200


def configurations(game_type: type[AnyGame]) -> list[AnyGame]:
    """Every seat count, every option value, and a few mixtures of them.

    A long range of numbers is tried at its two lowest values and its highest.
    """
    rng = Random(0)
    games = [game_type()]
    games += [_allowing(game_type, [seats], {}, rng) for seats in game_type.seat_range]
    seat_counts = [game_type.ladder_seats, *game_type.seat_range]
    for option in game_type.declared_options:
        for value in _values(option):
            games.append(_allowing(game_type, seat_counts, {option.name: value}, rng))
    games += [random_configuration(game_type, rng) for _ in range(_MIXTURES)]
    return list({(game.seats, *sorted(game.options.items())): game for game in games}.values())


def random_configuration(game_type: type[AnyGame], rng: Random) -> AnyGame:
    for _ in range(_TRIES):
        with suppress(BadInput):
            return game_type(rng.choice(game_type.seat_range), _some_options(game_type, rng))
    return game_type()


def _values(option: Option) -> Sequence[OptionValue]:
    if option.fixed and option.default is not None:
        return [option.default]
    if isinstance(option.values, range) and len(option.values) > _LONG_RANGE:
        return [*option.values[:2], option.values[-1]]
    return option.values or (False, True)


def _some_options(game_type: type[AnyGame], rng: Random) -> dict[str, OptionValue]:
    # Low numbers only, since a high one can make a table hundreds of times longer.
    return {
        option.name: rng.choice(option.values[:_LONG_RANGE] or (False, True))
        for option in game_type.declared_options
        if rng.random() < 0.7 and not option.fixed
    }


def _allowing(
    game_type: type[AnyGame], seat_counts: list[int], wanted: dict[str, OptionValue], rng: Random
) -> AnyGame:
    """A game with the `wanted` options, changing others only if it must."""
    mixtures = (_some_options(game_type, rng) if attempt else {} for attempt in range(_TRIES))
    # The highest value of one option may need that of another.
    highest = ({option.name: _values(option)[-1]} for option in game_type.declared_options)
    for others in chain(mixtures, highest):
        for seats in seat_counts:
            with suppress(BadInput):
                return game_type(seats, others | wanted)
    raise Nonconformance(
        "every seat count and option value can be played",
        f"{game_type.name} always refuses {wanted or f'{seat_counts[0]} seats'}",
    )
