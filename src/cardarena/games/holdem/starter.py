"""A hold'em bot: bet when it is probably ahead, and call when the pot pays enough."""

from cardarena import Turn
from cardarena.games.holdem import HoldemView, equity

# How far above an even share of the pot a hand must be, from 0 to 1, to bet and to raise a bet.
BET_EDGE = 0.2
RAISE_EDGE = 0.7
# Whoever bets tends to hold more than a random hand, so a call needs this much to spare.
CAUTION = 0.15


def act(turn: Turn[HoldemView]) -> str:
    """Return one of turn.legal, or "raise:N" for any N from view.min_raise to view.max_raise."""
    view = turn.view
    if "check" not in turn.legal and "call" not in turn.legal:
        return turn.legal[0]  # A variant has asked something else, such as for a bid.
    rivals = list(view.folded).count(False) - 1
    share = equity(view.hand[:2], view.board[:5], rivals, samples=100)
    edge = (share * (rivals + 1) - 1) / rivals
    raised = max(view.bets) > (view.big_blind if view.street == "preflop" else 0)

    if view.max_raise and edge > (RAISE_EDGE if raised else BET_EDGE):
        # N is your whole bet in this round: here a call, and then two thirds of the pot more.
        amount = max(view.bets) + (view.pot + view.to_call) * 2 // 3
        return f"raise:{min(max(amount, view.min_raise), view.max_raise)}"
    if not view.to_call:
        return "check"
    # To try: bluff, play more hands on the button, or learn from view.last_hand.
    # A short stack cannot win the part of a bet that it cannot match.
    unmatched = sum(max(bet - view.bets[view.seat] - view.to_call, 0) for bet in view.bets)
    price = view.to_call / (view.pot - unmatched + view.to_call)
    return "call" if share > price + CAUTION * raised else "fold"
