"""A Shenzhen Solitaire bot: try each move on a copy of the board, and keep the best."""

from cardarena import Turn
from cardarena.games.shenzhen import ShenzhenView


def act(turn: Turn[ShenzhenView]) -> str:
    """Return one of turn.legal. It resigns when no move improves the board."""
    now = turn.game.sample(turn.view, seed=0)  # A table of our own, to try moves on.
    best, best_merit = "resign", merit(turn.view)
    for action in turn.legal:
        after = now.copy()
        after.apply(turn.game.action_ids[action])
        # To try: look two or three moves ahead.
        if (found := merit(after.view(0))) > best_merit:
            best, best_merit = action, found
    return best


def merit(view: ShenzhenView) -> float:
    """Collected cards are good. Cards out of order, and full cells, are bad."""
    out_of_order = sum(
        not follows(card, under)
        for column in view.columns
        for under, card in zip(["", *column.cards], column.cards, strict=False)
    )
    return 3 * view.collected - 2 * out_of_order - sum(map(bool, view.cells))


def follows(card: str, under: str) -> bool:
    """Whether `card` lies on the next rank up in another colour, as "R4" on "G5"."""
    if not (card[1:].isdigit() and under[1:].isdigit()):
        return False
    return card[0] != under[0] and int(card[1]) + 1 == int(under[1])
