"""A variant of hold'em with a secret and a changed payout, as MIT Pokerbots played it in 2025.

cardarena match examples/bounty.py house:steady house:caller
"""

import math

from cardarena.games.holdem.variant import Variant, VariantState
from cardarena.kit.chance import Chance

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
HANDS_A_BOUNTY = 25
SHARE, BONUS = 0.5, 10


class BountyState(VariantState):
    def after_deal(self, street):
        if street == 0 and self.round % HANDS_A_BOUNTY == 0:
            dice = Chance(self.secret, "bounty", self.round)
            self.fields["bounty"] = [RANKS[dice.below(len(RANKS))] for _ in range(2)]

    def hits(self, seat):
        cards = self.hand.holes[seat] + self.hand.board()
        return self.fields["bounty"][seat] in {self.game.cards[card].code[:-1] for card in cards}

    def after_pots(self):
        won = [self.hand.won(seat) for seat in range(2)]
        for seat, rival in ((0, 1), (1, 0)):
            if won[seat] > 0 and self.hits(seat):
                self.transfer(rival, seat, math.ceil(won[seat] * SHARE) + BONUS)
            elif won[seat] == 0 and self.hits(seat) and not self.hits(rival):
                stake = self.hand.betting.committed[rival]
                self.transfer(rival, seat, math.ceil(stake * SHARE / 2) + BONUS)


class Bounty(Variant):
    """Heads-up hold'em in which a pot pays extra if your secret rank has been dealt.

    Each seat has a rank, which is drawn afresh every 25 hands. The view's `bounty` is yours, such
    as `10` or `K`. You hit it if a card of that rank is in your hand, or on the board as far as
    that was dealt.

    A seat that wins a pot with a hit, even by a fold, is paid half its winnings again, and 10
    more. If a pot is split and only one seat hits, it is paid a quarter of what the other put
    in, and 10 more. Part of a chip is rounded up. A hand can so cost more than a stack.
    """

    name, title = "bounty", "Bounty hold'em"
    state_type = BountyState
    seat_range = range(2, 3)
    secret_fields = {"bounty": RANKS}
    fixed = {"carry_stacks": False}
