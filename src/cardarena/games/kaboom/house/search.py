"""How `house:search` and `house:expert` are set up for Kaboom."""

from cardarena.games.kaboom import terms
from cardarena.games.kaboom.house.playout import playout
from cardarena.games.kaboom.rules import KaboomState
from cardarena.house.search import Search

_WORTH_A_SEARCH = (terms.START, terms.DRAWN, terms.TAKEN)


def _candidates(state: KaboomState) -> list[int]:
    return state.legal() if state.phase in _WORTH_A_SEARCH else []


SEARCH = Search(playout, 150, candidates=_candidates)
DEEP_SEARCH = Search(playout, 3000, caution=0.5)
