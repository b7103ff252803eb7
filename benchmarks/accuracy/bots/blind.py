"""A hold'em bot that never looks at its cards, for `tune` to turn against another bot."""

# What it raises by on each street, in pots. Below a fifth it does not raise there.
PREFLOP = 3.0
FLOP = 3.0
TURN = 3.0
RIVER = 3.0
RAISES_A_HAND = 1
LARGEST_POT = 30
"""In a larger one it makes no raise."""
PRICE = 0.0
"""It calls if that is no more than this share of the pot."""


def act(turn):
    view = turn.view
    size = {"preflop": PREFLOP, "flop": FLOP, "turn": TURN, "river": RIVER}[view.street]
    raises = sum(each.seat == view.seat and each.kind == "raise" for each in view.actions)
    called = view.pot + view.to_call
    if view.max_raise and size >= 0.2 and raises < RAISES_A_HAND and view.pot <= LARGEST_POT:
        amount = max(view.bets) + int(called * size)
        return f"raise:{min(max(amount, view.min_raise), view.max_raise)}"
    if not view.to_call:
        return "check"
    return "call" if view.to_call <= PRICE * called else "fold"
