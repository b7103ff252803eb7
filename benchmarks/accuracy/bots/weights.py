"""A Rich Man bot that makes the play of least cost, by four weights."""

RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "X"]

HEIGHT = 0.3
BROKEN_SET = 0.5
CARD_SHED = 0.5
PASSING = 5.0


def act(turn):
    return min(turn.legal, key=lambda action: cost(action, turn.view.hand))


def cost(action, hand):
    if action == "pass":
        return PASSING
    cards = action.removeprefix("give:").split("-")
    left_behind = sum(card in cards for card in hand) - len(cards)
    height = max(map(RANKS.index, cards))
    return HEIGHT * height + BROKEN_SET * left_behind - CARD_SHED * len(cards)
