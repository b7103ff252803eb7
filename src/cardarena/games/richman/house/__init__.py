"""Rich Man's house bots."""

from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.richman import RichManView
from cardarena.games.richman.house.behaviours import BEHAVIOURS
from cardarena.games.richman.house.playout import choose, playout
from cardarena.games.richman.plays import ACTION_IDS, ACTIONS
from cardarena.games.richman.views import SPELLING
from cardarena.house.behaviours import each_alone
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import expert, learned
from cardarena.house.search import Search
from cardarena.turn import Turn

__all__ = ["BEHAVIOURS", "BOTS", "SEARCH"]


def _steady(turn: Turn[RichManView]) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    view = turn.view
    action = choose(
        [ACTION_IDS[name] for name in turn.legal],
        SPELLING.read_counts(view.hand),
        SPELLING.read_counts(view.unseen),
        view.revolution,
        SPELLING.numbers.get(view.set_aside, NO_CARD),
    )
    return ACTIONS[action]


SEARCH = Search(playout, 150)

BOTS = {
    "random": RANDOM,
    **each_alone(BEHAVIOURS),
    "steady": HouseBot(_steady, "Counts cards, sheds its burdens and saves its winners."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
    "expert": expert(version=1, playouts=288),
}
