"""A Go-Stop bot: make the richest capture on offer, and stop as soon as it may."""

from cardarena import Turn
from cardarena.games.gostop import GostopView

# A card is its month and its kind: "08B" is August's bright.
WORTH = {"B": 6, "A": 3, "R": 4, "D": 4, "J": 2, "K": 2}


def act(turn: Turn[GostopView]) -> str:
    """Return one of turn.legal."""
    if "stop" in turn.legal:
        # To try: say "go" while the other seats in turn.view.players are far from scoring.
        return "stop"
    return max(turn.legal, key=lambda action: gain(action, turn.view))


def gain(action: str, view: GostopView) -> int:
    if action == "pass":
        return 0
    if action.startswith("bomb:"):
        return 20
    card = action[-3:]  # Of "08B", "take:08B" or "shake:08B".
    worth = WORTH[card[-1]]
    if action.startswith("take:"):
        return worth
    matches = [WORTH[other[-1]] for other in view.table if other[:2] == card[:2]]
    # A card that captures nothing is left for the others, so give up the cheapest.
    return worth + max(matches) if matches else -worth
