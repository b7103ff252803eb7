"""A Kaboom bot: trade high cards for low ones, and call once the hand is small."""

from cardarena import Turn
from cardarena.games.kaboom import KaboomView

CALL_AT = 7
AVERAGE_CARD = 6


def act(turn: Turn[KaboomView]) -> str:
    """Return one of turn.legal. The view remembers every card that we have seen."""
    view = turn.view
    # Our cards, by the action that names each: {"own:0": "9H", "own:1": "?", ...}.
    mine = {f"own:{slot}": card for slot, card in enumerate(view.hands[turn.seat].cards) if card}
    worst_first = sorted(mine, key=lambda slot: points(mine[slot]), reverse=True)
    worst = max(map(points, mine.values()), default=0)

    wishes = []
    if view.phase == "start":
        low_enough = sum(map(points, mine.values())) <= CALL_AT
        wishes = ["kaboom", "draw"] if low_enough else ["draw"]
    elif view.phase in ("drawn", "taken"):
        wishes = worst_first if points(view.held) < worst else ["discard"]
    elif view.phase == "look_own":
        wishes = [slot for slot, card in mine.items() if card == "?"]
    elif view.phase == "tap":  # Shed a card that we know to match the discard.
        wishes = [slot for slot, card in mine.items() if card != "?" and card[:-1] == view.top[:-1]]
    # To try: take a low discard, or look at other seats' cards and swap for the good ones.
    return next(action for action in [*wishes, "pass", *turn.legal] if action in turn.legal)


def points(card: str) -> int:
    """Roughly what a card counts against us."""
    if card == "?":
        return AVERAGE_CARD
    if card in ("X1", "X2", "KH", "KD"):
        return 0
    rank = card[:-1]
    return int(rank) if rank.isdigit() else {"A": 1, "J": 11, "Q": 12, "K": 13}[rank]
