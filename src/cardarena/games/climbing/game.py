"""What climbing games' classes have in common."""

from collections import Counter
from collections.abc import Sequence

from cardarena.games.climbing.rules import MAX_ROUNDS, SEATS
from cardarena.kit.options import Option

SEAT_RANGE = range(SEATS, SEATS + 1)
ROUNDS = Option("rounds", "How many rounds make a table.", range(1, MAX_ROUNDS + 1), 4)
PHRASES = {
    "round": "Round {amount} begins, with {seat} to lead.",
    "deal": "{seat} is dealt {cards}.",
    "tribute": "{seat} must hand {cards} to {target}.",
    "gift": "{seat} gives {cards} back to {target}.",
    "pass": "{seat} passes.",
    "place": "{seat} takes place {amount} in this round.",
}


def plays_with(picked: list[int], hand: list[int], plays: Sequence[list[int]]) -> list[int]:
    """The ids of the plays, legal now or not, that the hand could make with the picked cards."""
    held = Counter(dict(enumerate(hand)))
    return [at for at, cards in enumerate(plays) if Counter(picked) <= Counter(cards) <= held]
