"""Solves any position: a win, a proof that there is none, or word that the budget ran out."""

from dataclasses import dataclass
from functools import lru_cache

from cardarena.errors import BadInput
from cardarena.games.shenzhen import Shenzhen, ShenzhenState, parse_deal
from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import CODES, DRAGON
from cardarena.games.shenzhen.house.positions import position_of
from cardarena.games.shenzhen.house.search import BestFirst
from cardarena.games.shenzhen.rules import ACTIONS, MAX_MOVES

DEFAULT_BUDGET = 2_000_000
"""In positions, each of which takes about 200 bytes."""
_HINT_BUDGET = 100_000
_HINT_SHORTENING = 20_000
_REPLAN_EVERY = 8
_GAME = Shenzhen()


@dataclass(frozen=True)
class Solution:
    solvable: bool | None
    """False is proven. None means only that the budget ran out."""
    moves: tuple[str, ...]
    """A win if `solvable`, and otherwise the line found that collects the most cards."""
    positions: int
    """How many were examined."""


def solve(state: ShenzhenState, budget: int = DEFAULT_BUDGET, shortening: int = 3_000) -> Solution:
    """Look for a win within the moves that `state` has left, among at most `budget` positions.

    Once there is a win, up to `shortening` of them go on looking for a shorter one.
    """
    if budget < 1:
        raise BadInput(f"the budget must be at least 1 position, not {budget}")
    if state.over or stranded(state):
        return Solution(state.won, (), 1)
    start = position_of(state.board)
    moves_left = MAX_MOVES - state.moves
    verdict, route, spent = _search(BestFirst(start, moves_left, 4, 1), budget)
    if verdict is None and spent < budget:
        # Some line ran into the move limit, and a shorter one to the same place might not.
        verdict, other, more = _search(BestFirst(start, moves_left, 1, 0), budget - spent)
        route, spent = other if verdict else route, spent + more
    elif verdict and spent < budget:
        allowance = min(shortening, budget - spent)
        shorter, other, more = _search(BestFirst(start, len(route) - 1, 10, 1), allowance)
        route, spent = other if shorter else route, spent + more
    return Solution(verdict, _actions(state.board, route), spent)


def stranded(state: ShenzhenState) -> list[str]:
    """The cards of a partial deal that can never be collected, for want of a missing one."""
    cards, tops = state.board.cards(), state.board.foundations
    numbers = {c for c in cards if c < DRAGON and c % 9 > tops[c // 9] and c - 1 not in cards}
    dragons = {card for card in range(DRAGON, DRAGON + 3) if 0 < cards.count(card) < 4}
    return [CODES[card] for card in sorted(numbers | dragons)]


def hint(state: ShenzhenState) -> str:
    """The next action of the best line found: "resign" once it can collect no more.

    Solving afresh at every move could go round in circles, as each answer may undo the last.
    So this follows the earliest plan that the history has kept to, among those made at every
    eighth move and at each move since. It depends on nothing but the table.
    """
    history = state.history.split()
    latest = len(history) - len(history) % _REPLAN_EVERY
    for made_at in (*range(0, latest, _REPLAN_EVERY), *range(latest, len(history))):
        plan = _plan(state.deal, " ".join(history[:made_at]))
        since = tuple(history[made_at:])
        if plan[: len(since)] == since and len(plan) > len(since):
            return plan[len(since)]
    return _plan(state.deal, state.history)[0]


@lru_cache(maxsize=8192)
def _plan(deal: str, history: str) -> tuple[str, ...]:
    state = _GAME.start(parse_deal(deal, partial=True))
    for name in history.split():
        state.apply(_GAME.action_ids[name])
    return (*solve(state, _HINT_BUDGET, _HINT_SHORTENING).moves, "resign")


def _search(search: BestFirst, budget: int) -> tuple[bool | None, list[bytes], int]:
    """The verdict, the best route and the positions spent, which are all of them if it gave up."""
    search.run(budget)
    if search.fewest_cards == 0:
        return True, search.route(), len(search.positions)
    if search.queue:
        return None, search.route(), budget
    proven = not search.cut_short or search.greed == 0
    return False if proven else None, search.route(), len(search.positions)


def _actions(board: Board, route: list[bytes]) -> tuple[str, ...]:
    """The route as moves on the real board, so that the rules vouch for each."""
    names = []
    for position in route:
        for action in board.moves():
            after = board.copy()
            after.make(action, [])
            if position_of(after) == position:
                break
        else:
            raise AssertionError("the solver made a move that the rules do not allow")
        names.append(ACTIONS[action])
        board = after
    return tuple(names)
