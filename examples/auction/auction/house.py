"""The house bots. They lie apart from the rules, so a ladder can withhold them."""

from auction import worth


def steady(turn):
    """Bids two thirds of what the lot is worth to it."""
    wanted = worth(turn.view.lot, turn.view.card) * 2 // 3
    return f"bid:{min(wanted, turn.amounts['bid'][-1])}"


BOTS = {"steady": steady}
