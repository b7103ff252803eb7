"""Pineapple, a variant of hold'em: each seat is dealt three cards, and discards one before betting.

cardarena match examples/pineapple.py house:steady house:caller
"""

from cardarena.games.holdem import Holdem, HoldemState, equity
from cardarena.kit.state import Happening

DISCARD = len(Holdem.actions)  # The id of the first action that we add.


def discarding(name):
    def act(turn):
        from cardarena.house import house_bot  # Late, as a ladder may withhold it from bots.

        hand = turn.view.hand
        if len(hand) == 2:
            return house_bot("holdem", name).act(turn)
        return max(hand, key=lambda card: equity([c for c in hand if c != card], samples=100))

    act.__doc__ = f"Keeps its best two cards, and then plays as hold'em's house:{name}."
    return act


class PineappleState(HoldemState):
    def next_to_act(self):
        undecided = (seat for seat, hole in enumerate(self.hand.holes) if len(hole) == 3)
        return next(undecided, super().next_to_act())

    def find_legal(self):
        hole = self.hand.holes[self.seat]
        return sorted(DISCARD + card for card in hole) if len(hole) == 3 else super().find_legal()

    def amounts(self):
        return {} if len(self.hand.holes[self.seat]) == 3 else super().amounts()

    def play(self, action):
        hole, card = self.hand.holes[self.seat], action - DISCARD
        if len(hole) == 2:
            return super().play(action)
        self.hand.holes[self.seat] = [kept for kept in hole if kept != card]
        self.log.append(Happening("discard", self.seat, [card], seen_by=1 << self.seat))
        return self.carry_on()


class Pineapple(Holdem):
    name, title, summary = "pineapple", "Pineapple", __doc__.splitlines()[0]
    hole_cards, state_type = 3, PineappleState
    actions = (*Holdem.actions, *(card.code for card in Holdem.cards))
    phrases = Holdem.phrases | {"discard": "{seat} discards {cards}."}
    parts = Holdem.parts._replace(house=None, tutorial=None, starter=None, notation=None)
    bots = {name: discarding(name) for name in ("caller", "beginner", "steady", "search")}  # noqa: RUF012
