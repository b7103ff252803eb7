"""How `house:search` is set up for Go-Stop."""

from cardarena.games.gostop.house.playout import playout
from cardarena.games.gostop.rules import GostopState
from cardarena.house.search import Search, Standing
from cardarena.kit.state import NOBODY

# By seats and whether the rules are standard, whose stakes are higher: what a lead in chips is
# worth, and winning the hand besides. A winner deals next, and wins are steadier than payments.
_WORTHS = {
    (3, False): (Standing(12, 3), 0.03),
    (3, True): (Standing(40, 10), 0.06),
    (2, True): (Standing(80, 20), 0.5),
}


def _value(state: GostopState, seat: int) -> float:
    hand = state.hand
    standing, win = _WORTHS[hand.seats, hand.standard]
    worth = standing(state, seat)
    # Unless the match is over, `hand` is already the next one.
    winner = hand.winner if state.over else NOBODY if state.draws else hand.dealer
    if winner == NOBODY:
        return worth
    return worth + (win if winner == seat else -win / (hand.seats - 1))


SEARCH = Search(playout, 1000, value=_value, caution=0.8)
