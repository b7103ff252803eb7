"""A variant of hold'em with further streets, as MIT Pokerbots played it in 2023.

cardarena match examples/river_of_blood.py house:steady house:caller
"""

from cardarena.games.holdem.variant import Variant, VariantState

RED_SUITS = ("D", "H")


class RiverOfBloodState(VariantState):
    def another_street(self):
        return self.game.cards[self.hand.board()[-1]].code.endswith(RED_SUITS)


class RiverOfBlood(Variant):
    """Hold'em in which shared cards keep coming after the river, until one is black.

    If the river is a heart or a diamond, its round of betting is followed by one more shared
    card and one more round. That goes on until the round after a club or a spade. A hand is the
    best five of a seat's cards and the whole board.

    The view's `street` is `run1` for the first such card, `run2` for the next, and so on.
    """

    name, title = "river_of_blood", "River of Blood"
    state_type = RiverOfBloodState
