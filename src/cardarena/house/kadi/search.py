"""How `house:search` is set up for Kadi."""

from cardarena.games.kadi.rules import ANNOUNCE, KadiState
from cardarena.house.kadi.playout import playout
from cardarena.house.search import Search, Standing


def _candidates(state: KadiState) -> list[int]:
    legal = state.legal()
    return [] if ANNOUNCE in legal else legal


SEARCH = Search(playout, 1200, candidates=_candidates, value=Standing(1.0, 1.0))
