"""A variant of hold'em with a third card, and a further decision.

cardarena match examples/pineapple.py house:steady house:caller
"""

from cardarena.games.holdem import equity
from cardarena.games.holdem.variant import Variant, VariantState


class PineappleState(VariantState):
    def after_deal(self, street):
        if street == 0:
            self.ask("discard")

    def choices(self, decision, seat):
        return [self.game.cards[card].code for card in self.hand.holes[seat]]

    def decided(self, decision, choices):
        for seat, code in choices.items():
            hole = self.hand.holes[seat]
            self.hold(seat, [card for card in hole if self.game.cards[card].code != code])


class Pineapple(Variant):
    """Hold'em in which each seat is dealt three cards, and discards one before any betting.

    While the view's `decision` is `discard`, answer with one of your cards, such as `10H`.
    Nobody else sees it.
    """

    name, title = "pineapple", "Pineapple"
    state_type = PineappleState
    hole_cards = 3
    actions = (*Variant.actions, *(card.code for card in Variant.cards))
    decisions = {"discard": "Choose a card to give up."}

    @staticmethod
    def house_choice(turn):
        hand = turn.view.hand
        return max(hand, key=lambda card: equity([c for c in hand if c != card], samples=100))
