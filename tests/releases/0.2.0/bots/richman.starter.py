"""A Rich Man bot: shed the lowest cards first, and keep sets together."""

from cardarena import Turn
from cardarena.games.richman import RichManView

RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "X"]


def act(turn: Turn[RichManView]) -> str:
    """Return one of turn.legal: a play such as "9-9", a gift such as "give:3", or "pass"."""
    plays = [action for action in turn.legal if action != "pass"]
    # To try: pass rather than spend a high card early, or count cards with turn.view.unseen.
    return min(plays, key=lambda play: cost(play, turn.view), default="pass")


def cost(play: str, view: RichManView) -> float:
    cards = play.removeprefix("give:").split("-")
    height = max(RANKS.index(card) for card in cards)
    if view.revolution and "X" not in cards:
        height = RANKS.index("2") - height
    left_behind = sum(card in cards for card in view.hand) - len(cards)
    return height + 4 * left_behind - len(cards)
