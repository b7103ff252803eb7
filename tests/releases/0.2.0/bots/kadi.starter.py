"""A Kadi bot: lay a card whenever one fits, and save the plain ones to go out on."""

from collections import Counter

from cardarena import Turn
from cardarena.games.kadi import KadiView

# Only a move that ends on one of these ranks can win.
PLAIN_RANKS = {"4", "5", "6", "7", "9", "10"}


def act(turn: Turn[KadiView]) -> str:
    """Return one of turn.legal. A move of several cards is one turn for each card."""
    return max(turn.legal, key=lambda action: merit(action, turn.view))


def merit(action: str, view: KadiView) -> float:
    suits_held = Counter(card[-1] for card in view.hand)
    if action in view.hand:  # A card, such as "10H": its rank, then its suit.
        rank, suit = action[:-1], action[-1]
        return (10 if rank in PLAIN_RANKS else 20) + suits_held[suit]
    if action.startswith("suit:"):  # After an Ace, ask for our longest suit.
        return suits_held[action[-1]]
    # To try: keep a 2 or 3 to pass on view.feed, or to feed a seat low in view.hand_sizes.
    return 1 if action == "announce" else 0
