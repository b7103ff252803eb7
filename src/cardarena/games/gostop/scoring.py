# Compiled with mypyc.
"""What a pile of captured cards scores. `standard` is false under the godori rules."""

from typing import Final

from cardarena.games.gostop.deck import (
    ANIMALS,
    BIRDS,
    BRIGHTS,
    CUP,
    DOUBLE_JUNK,
    PLAIN_JUNK,
    RAIN_BRIGHT,
    RIBBON_SETS,
    RIBBONS,
)
from cardarena.kit.masks import count

_BRIGHT_POINTS: Final[list[int]] = [0, 0, 0, 3, 4, 15]


def card_score(pile: int, standard: bool) -> int:
    """With the sake cup read whichever way scores more, where the rules allow a choice."""
    as_animal = score_reading(pile, standard, False)
    if standard and pile & CUP:
        return max(as_animal, score_reading(pile, standard, True))
    return as_animal


def score_reading(pile: int, standard: bool, cup_as_junk: bool) -> int:
    return (
        _bright_points(pile, standard)
        + max(0, animal_count(pile, cup_as_junk) - 4)
        + (5 if pile & BIRDS == BIRDS else 0)
        + _ribbon_points(pile, standard)
        + max(0, junk_value(pile, cup_as_junk) - 9)
    )


def animal_count(pile: int, cup_as_junk: bool) -> int:
    return count(pile & ANIMALS & ~CUP if cup_as_junk else pile & ANIMALS)


def junk_value(pile: int, cup_as_junk: bool) -> int:
    doubles = DOUBLE_JUNK | CUP if cup_as_junk else DOUBLE_JUNK
    return count(pile & PLAIN_JUNK) + 2 * count(pile & doubles)


def _bright_points(pile: int, standard: bool) -> int:
    brights = count(pile & BRIGHTS)
    if standard and brights == 3 and pile & RAIN_BRIGHT:
        return 2
    return _BRIGHT_POINTS[brights]


def _ribbon_points(pile: int, standard: bool) -> int:
    points = max(0, count(pile & RIBBONS) - 4)
    if standard:
        for colour in RIBBON_SETS:
            if pile & colour == colour:
                points += 3
    return points
