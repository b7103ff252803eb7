"""A variant of hold'em that changes the cards, as MIT Pokerbots played it in 2022.

cardarena match examples/swap.py house:steady house:caller
"""

from cardarena.games.holdem.variant import Variant, VariantState
from cardarena.kit.chance import Chance

PERCENT_BY_STREET = {1: 10, 2: 5}


class SwapState(VariantState):
    def after_deal(self, street):
        if street not in PERCENT_BY_STREET:
            return
        dice = Chance(self.secret, f"swap {street}", self.round)
        for seat in self.live_seats():
            cards = [
                self.draw() if dice.below(100) < PERCENT_BY_STREET[street] else card
                for card in self.hand.holes[seat]
            ]
            # Even if neither has changed, or the event would tell the others of a swap.
            self.hold(seat, cards)


class Swap(Variant):
    """Hold'em in which your cards may be swapped for others as the flop and the turn are dealt.

    Each card that a seat holds is replaced by one from the deck with a chance of 10% at the
    flop, and 5% at the turn. A card that is swapped out takes no more part in the hand.

    The view's `hand` has your cards as they are now. Nobody else learns whether they changed.
    """

    name, title = "swap", "Swap hold'em"
    state_type = SwapState
    defaults = {"stack": 200}
