# Compiled with mypyc.
"""Kaboom's numbers: actions, phases, card values and the scoring of a round.

A place is 8 × seat + slot. An action below DRAW names a place, with its seat
counted from the actor's.
"""

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.kit.state import NOBODY

DECK_SIZE: Final = 54
SLOTS: Final = 8
DEALT: Final = 4
SEEN_AT_DEAL: Final = 2
TURNS_PER_SEAT: Final = 30
NO_CARD: Final = -1

DRAW: Final = 48
TAKE: Final = 49
KABOOM: Final = 50
DISCARD: Final = 51
PASS: Final = 52
EXCHANGE: Final = 53

START: Final = 0
DRAWN: Final = 1
TAKEN: Final = 2
LOOK_OWN: Final = 3
LOOK_OTHER: Final = 4
SWAP: Final = 5
LOOK_TWO: Final = 6
DECIDE: Final = 7
TAP: Final = 8
GIVE: Final = 9
OVER: Final = 10

QUEEN: Final = 12
KING: Final = 13
# By card: 0 for a Joker, then 1 for an Ace up to 13 for a King.
RANK: Final = [card % 13 + 1 for card in range(52)] + [0, 0]
# By rank: the phase that follows when a card just drawn is discarded.
POWER: Final = [TAP] * 7 + [LOOK_OWN] * 2 + [LOOK_OTHER] * 2 + [SWAP] * 2 + [LOOK_TWO]
_RED_KINGS: Final = (25, 38)

CALL_LIMIT: Final = 5
_GOOD_CALL: Final = -5
_BAD_CALL_PENALTY: Final = 5


@mypyc_attr(serializable=True)
class Variant:
    """The options, as the rules read them."""

    def __init__(self, options: dict[str, bool | int | str]) -> None:
        self.rounds = int(options["rounds"])
        self.caller_locked = bool(options["caller_locked"])
        self.tap_chain = bool(options["tap_chain"])
        self.seeded_taps = options["tap_priority"] == "seeded"
        self.king_takes_any = options["king_pair"] == "any"
        highest = 10 if options["court_values"] == "10" else KING
        # By card.
        self.values = [min(rank, highest) for rank in RANK]
        for card in _RED_KINGS:
            self.values[card] = -1


def round_points(sums: list[int], caller: int) -> list[int]:
    """Each seat's points, from the sum of its cards."""
    points = sums.copy()
    if caller != NOBODY:
        own = sums[caller]
        good = own <= CALL_LIMIT and own == min(sums) and sums.count(own) == 1
        points[caller] = _GOOD_CALL if good else own + _BAD_CALL_PENALTY
    return points
