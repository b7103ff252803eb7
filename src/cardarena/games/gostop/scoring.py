# Compiled with mypyc.
"""What a pile of captured cards scores, and who pays a hand's winner what.

`standard` is false under the godori rules. Lists are by seat, and one point is one chip.
"""

from typing import Final

from cardarena.games.gostop import deck
from cardarena.kit.masks import count

_BRIGHT_POINTS: Final[list[int]] = [0, 0, 0, 3, 4, 15]


def card_score(pile: int, standard: bool) -> int:
    """With the sake cup read whichever way scores more, where the rules allow a choice."""
    as_animal = score_reading(pile, standard, False)
    if standard and pile & deck.CUP:
        return max(as_animal, score_reading(pile, standard, True))
    return as_animal


def score_reading(pile: int, standard: bool, cup_as_junk: bool) -> int:
    return (
        _bright_points(pile, standard)
        + max(0, animal_count(pile, cup_as_junk) - 4)
        + (5 if pile & deck.BIRDS == deck.BIRDS else 0)
        + _ribbon_points(pile, standard)
        + max(0, junk_value(pile, cup_as_junk) - 9)
    )


def animal_count(pile: int, cup_as_junk: bool) -> int:
    return count(pile & deck.ANIMALS & ~deck.CUP if cup_as_junk else pile & deck.ANIMALS)


def junk_value(pile: int, cup_as_junk: bool) -> int:
    doubles = deck.DOUBLE_JUNK | deck.CUP if cup_as_junk else deck.DOUBLE_JUNK
    return count(pile & deck.PLAIN_JUNK) + 2 * count(pile & doubles)


def _bright_points(pile: int, standard: bool) -> int:
    brights = count(pile & deck.BRIGHTS)
    if standard and brights == 3 and pile & deck.RAIN_BRIGHT:
        return 2
    return _BRIGHT_POINTS[brights]


def _ribbon_points(pile: int, standard: bool) -> int:
    points = max(0, count(pile & deck.RIBBONS) - 4)
    if standard:
        for colour in deck.RIBBON_SETS:
            if pile & colour == colour:
                points += 3
    return points


def threshold(seats: int) -> int:
    """The card score that may stop a hand, and the price of a flat win."""
    return 7 if seats == 2 else 3


def draw_multiplier(draws: int) -> int:
    return 1 << min(draws, 3)


def flat_dues(seats: int, winner: int, amount: int) -> list[int]:
    return [0 if seat == winner else amount for seat in range(seats)]


def dues(
    captured: list[int],
    winner: int,
    standard: bool,
    go_calls: list[int],
    shakes_and_bombs: int,
    draws: int,
) -> list[int]:
    """What each seat owes after a Stop, however few chips it has."""
    if not standard:
        return flat_dues(len(captured), winner, score_reading(captured[winner], False, False))
    multiplier = draw_multiplier(draws) << shakes_and_bombs
    as_animal = _shares(captured, winner, go_calls.count(winner), multiplier, False)
    as_junk = _shares(captured, winner, go_calls.count(winner), multiplier, True)
    return _with_go_bak(as_junk if sum(as_junk) > sum(as_animal) else as_animal, winner, go_calls)


def chip_changes(owed: list[int], winner: int, chips: list[int]) -> list[int]:
    """Nobody pays more than they hold. The rest is forgiven."""
    changes = [-min(owed[seat], chips[seat]) for seat in range(len(owed))]
    changes[winner] = -sum(changes)
    return changes


def _shares(
    captured: list[int], winner: int, goes: int, multiplier: int, cup_as_junk: bool
) -> list[int]:
    pile = captured[winner]
    share = (score_reading(pile, True, cup_as_junk) + goes) * multiplier << max(0, goes - 2)
    if animal_count(pile, cup_as_junk) >= 7:
        share *= 2
    shares = flat_dues(len(captured), winner, share)
    for seat, losing in enumerate(captured):
        if count(pile & deck.BRIGHTS) >= 3 and not losing & deck.BRIGHTS:
            shares[seat] *= 2
        if junk_value(pile, cup_as_junk) >= 10 and _short_of_junk(losing, len(captured)):
            shares[seat] *= 2
    return shares


def _short_of_junk(pile: int, seats: int) -> bool:
    """Pi-bak, which a loser escapes if either reading of the cup does."""
    return junk_value(pile, False) >= 1 and junk_value(pile, True) <= (7 if seats == 2 else 5)


def _with_go_bak(shares: list[int], winner: int, go_calls: list[int]) -> list[int]:
    overtaken = [seat for seat in go_calls if seat != winner]
    if not overtaken:
        return shares
    owed = [0] * len(shares)
    owed[overtaken[-1]] = sum(shares) * (2 if len(shares) == 2 else 1)
    return owed
