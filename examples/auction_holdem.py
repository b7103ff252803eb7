"""A variant of hold'em with sealed bids, as MIT Pokerbots played it in 2024.

cardarena match examples/auction_holdem.py house:steady house:caller
"""

from cardarena.games.holdem.variant import Variant, VariantState
from cardarena.kit.state import Happening


class AuctionState(VariantState):
    def after_deal(self, street):
        if street == 0:
            self.fields["bids"] = []
        elif street == 1:
            self.ask("bid")

    def choices(self, decision, seat):
        return range(self.hand.betting.stacks[seat] + 1)

    def decided(self, decision, choices):
        bids = self.fields["bids"] = [choices[0], choices[1]]
        for seat, bid in choices.items():
            self.log.append(Happening("bid", seat, amount=bid))
        for seat, bid in choices.items():
            if bid == max(bids):
                self.pay(seat, min(bids))
                self.hold(seat, [*self.hand.holes[seat], self.draw()])


class AuctionHoldem(Variant):
    """Heads-up hold'em in which both seats bid in secret for a third card, after the flop.

    The auction comes before the flop's betting. While the view's `decision` is `bid`, answer
    `bid:AMOUNT`, from 0 to your stack.

    The higher bidder pays the lower bid into the pot, and is dealt a card that only it sees.
    If the bids are equal, both pay and both get a card. What is paid is no bet, so the other
    seat need not match it. The view's `bids` then has both, by seat.
    """

    name, title = "auction_holdem", "Auction hold'em"
    state_type = AuctionState
    seat_range = range(2, 3)
    actions = (*Variant.actions, "bid:AMOUNT")
    decisions = {"bid": "Bid for a third card. The higher bidder pays the lower bid."}
    public_fields = {"bids": int}
    phrases = Variant.phrases | {"bid": "{seat} bid {amount:,}."}

    @staticmethod
    def house_choice(turn):
        return f"bid:{min(turn.view.pot, turn.amounts['bid'][-1])}"
