"""One deal as a person plays it: piles, moves between them, undo and hints. No screen here."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from cardarena.errors import IllegalAction
from cardarena.games.shenzhen import Shenzhen, ShenzhenState
from cardarena.games.shenzhen.board import BUILD, DRAGONS, PARK, RESIGN, UNPARK, run_length
from cardarena.games.shenzhen.deck import CELLS, COLUMNS, DRAGON, EMPTY, FLOWER, LOCKED, PLACE_NAMES
from cardarena.games.shenzhen.house import solver
from cardarena.games.shenzhen.scene import move_of
from cardarena.kit.state import Happening
from cardarena.match.person import why_not

# Places are the columns, the cells, the flower's, and the foundations by suit.
CELL_PLACES = range(COLUMNS, COLUMNS + CELLS)
FLOWER_PLACE = CELL_PLACES.stop
FOUNDATIONS = range(FLOWER_PLACE + 1, FLOWER_PLACE + 4)
PLACES = range(FOUNDATIONS.stop)
_LONGEST_RUN = 8
_QUICK_BUDGET = 100_000

Piles = list[list[int]]
"""The cards at each place, lowest first."""


class Run(NamedTuple):
    """The last `size` cards at a place."""

    place: int
    size: int


class Transfer(NamedTuple):
    run: Run
    target: int


class Hint(NamedTuple):
    words: str
    transfer: Transfer | None = None


def deals(seed: int, *, winnable: bool) -> Iterator[tuple[str, ShenzhenState]]:
    """Each with its name. A winnable deal is one that the solver has won."""
    for number in count(seed):
        state = Shenzhen().new(number)
        if not winnable or solver.solve(state, _QUICK_BUDGET, shortening=0).solvable:
            yield f"Deal {number}", state


def hint_for(state: ShenzhenState) -> Hint:
    """It can take a second or two."""
    verdict = solver.solve(state, _QUICK_BUDGET, shortening=0).solvable
    action = state.game.action_ids[solver.hint(state)]
    if verdict is False or action == RESIGN:
        finding = "No win is left" if verdict is False else "No win was found"
        return Hint(f"{finding} from here. Undo, or start a new game.")
    after = state.copy()
    after.apply(action)
    first = _transfers(after.log[len(state.log)])[0] if action < DRAGONS else None
    doubt = "" if verdict else " No win is in sight."
    return Hint(f"Hint: {move_of(state.board, action).label}.{doubt}", first)


class Patience:
    def __init__(self, state: ShenzhenState) -> None:
        self.state = state
        self._earlier: list[ShenzhenState] = []

    def opening(self) -> tuple[Piles, list[Transfer]]:
        """The cards as they were dealt, and those that then left by themselves."""
        piles: Piles = [[] for _ in PLACES]
        for happening in self.state.log:
            if happening.kind == "deal":
                piles[PLACE_NAMES.index(happening.detail)] = list(happening.cards or ())
        return piles, self._transfers_since(0)

    def piles(self) -> Piles:
        board = self.state.board
        cells = [
            [DRAGON + card - LOCKED] * 4 if card >= LOCKED else [card] * (card != EMPTY)
            for card in board.cells
        ]
        flower = [FLOWER] * (FLOWER not in board.cards())
        built = [[*range(9 * suit, 9 * suit + top)] for suit, top in enumerate(board.foundations)]
        return [*map(list, board.columns), *cells, flower, *built]

    def movable(self, place: int) -> int:
        """How many cards can be lifted together from a place."""
        if place < COLUMNS:
            return run_length(self.state.board.columns[place])
        return int(place in CELL_PLACES and self.state.board.cells[place - COLUMNS] < EMPTY)

    def targets(self, run: Run) -> list[int]:
        """The places where a run may be put."""
        piles, legal = self.piles(), self.state.legal()
        home = _home(piles[run.place][-1])
        places = [*range(COLUMNS), *(cell for cell in CELL_PLACES if not piles[cell]), home]
        return [place for place in places if _action(run, place) in legal]

    def can_collect(self, suit: int) -> bool:
        return DRAGONS + suit in self.state.legal()

    def move(self, run: Run, target: int) -> list[Transfer]:
        """What moved, in order. Raises IllegalAction, with the rule, and changes nothing."""
        action = _action(run, target)
        if action is None:
            raise IllegalAction(_misfit(run, target))
        return self._apply(action)

    def collect(self, suit: int) -> list[Transfer]:
        return self._apply(DRAGONS + suit)

    def undo(self) -> bool:
        if not self._earlier:
            return False
        self.state = self._earlier.pop()
        return True

    def _apply(self, action: int) -> list[Transfer]:
        if action not in self.state.legal():
            raise IllegalAction(why_not(self.state, action))
        # A hint may still be reading the old state.
        self._earlier.append(self.state)
        self.state = self.state.copy()
        self.state.apply(action)
        return self._transfers_since(len(self._earlier[-1].log))

    def _transfers_since(self, line: int) -> list[Transfer]:
        return [each for happening in self.state.log[line:] for each in _transfers(happening)]


def _action(run: Run, target: int) -> int | None:
    source, size = run
    if size > _LONGEST_RUN or target == FLOWER_PLACE:
        return None
    if target < COLUMNS:
        if source < COLUMNS:
            return 64 * source + 8 * target + size - 1
        return UNPARK + 8 * (source - COLUMNS) + target
    if size > 1:
        return None
    if target in FOUNDATIONS:
        return BUILD + source
    return PARK + source if source < COLUMNS else None


def _misfit(run: Run, target: int) -> str:
    if target == FLOWER_PLACE:
        return "That place is the flower's, which goes there by itself."
    if run.size == 1:
        return "That card is already in a cell."
    if target < COLUMNS:
        return f"At most {_LONGEST_RUN} cards move together."
    return "Cells and foundations take one card at a time."


def _home(card: int) -> int:
    return FOUNDATIONS[card // 9] if card < DRAGON else FLOWER_PLACE


def _transfers(happening: Happening) -> list[Transfer]:
    cards = happening.cards
    if not cards or happening.kind == "deal":
        return []
    *sources, last = map(PLACE_NAMES.index, happening.detail.split())
    if not sources:
        return [Transfer(Run(last, 1), _home(cards[0]))]
    size = len(cards) // len(sources)
    return [Transfer(Run(source, size), last) for source in sources if source != last]
