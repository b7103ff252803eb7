"""Shenzhen Solitaire's static facts, the checks on its tables, and the wiring of its parts."""

from collections import Counter
from collections.abc import Sequence

from cardarena.games.shenzhen import deck
from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deals import Deal
from cardarena.games.shenzhen.refusals import broken_rule, misfit
from cardarena.games.shenzhen.rules import ACTIONS, MAX_MOVES, ShenzhenState, dealt
from cardarena.games.shenzhen.scene import CARDS, scene_of
from cardarena.games.shenzhen.views import board_of, view_of
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.parts import Parts, stored_facts
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView


def _lay_out(deal: Deal) -> Board:
    """Cards that a partial deal lacks count as collected."""
    columns = [[deck.CARD_IDS[code] for code in column] for column in deal.columns]
    cells = [deck.CARD_IDS[code] for code in deal.cells]
    present = set(cells).union(*columns)
    cells += [deck.LOCKED + suit for suit in range(3) if deck.DRAGON + suit not in present]
    foundations = [
        next((rank for rank in range(9) if 9 * suit + rank in present), 9) for suit in range(3)
    ]
    return Board(columns, cells + [deck.EMPTY] * (deck.CELLS - len(cells)), foundations)


class Shenzhen(Game[ShenzhenState, ShenzhenView]):
    name = "shenzhen"
    title = "Shenzhen Solitaire"
    summary = "Clear eight open columns of numbers and dragons, with three free cells."
    seat_range = range(1, 2)
    ladder_seats = 1
    forfeit_score = 0
    score_range = (0, 1000 * deck.DECK_SIZE + MAX_MOVES)
    max_actions = MAX_MOVES
    actions = tuple(ACTIONS)
    cards = CARDS
    phrases = stored_facts(__package__)["phrases"]
    about_score = "1,000 for each of the 40 cards collected, plus 300, less the moves made."
    view_type = ShenzhenView
    parts = Parts(__package__, tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    packed_view = staticmethod(view_of)

    def deal(self, secret: bytes) -> ShenzhenState:
        return dealt(self, secret)

    def start(self, deal: Deal) -> ShenzhenState:
        """A table with these cards, such as `read_deal` or `parse_deal` gives."""
        state = ShenzhenState(self, b"", _lay_out(deal), str(deal))
        state.begin()
        return state

    def imagine(self, view: ShenzhenView, secret: bytes) -> ShenzhenState:
        state = ShenzhenState(self, secret, board_of(view), view.deal)
        state.moves = view.moves
        state.history = view.history
        state.over = view.history.endswith("resign")
        state.end_if_finished()
        state.log.clear()
        return state

    def disguise(self, state: ShenzhenState, seat: int, chance: Chance) -> ShenzhenState:
        return state.copy()

    def broken_rule(self, state: ShenzhenState, action: int) -> str:
        return f"{self.actions[action]} is not legal now: {broken_rule(state.board, action)}"

    def pick_refusal(self, state: ShenzhenState, codes: Sequence[str], target: str) -> str | None:
        return misfit(state.board, [deck.CARD_IDS[code] for code in codes], target)

    def audit(self, state: ShenzhenState) -> list[str]:
        """For whole deals: a partial one may lack cards from the start."""
        board = state.board
        found = Counter(board.cards())
        for suit, height in enumerate(board.foundations):
            found.update(range(9 * suit, 9 * suit + height))
            found[deck.DRAGON + suit] += 4 * board.cells.count(deck.LOCKED + suit)
        found[deck.FLOWER] = found[deck.FLOWER] or 1
        faults = [
            f"there are {found[card]} of {deck.CODES[card]}, not {copies}"
            for card, copies in Counter(deck.DECK).items()
            if found[card] != copies
        ]
        due = (card for card in board.exposed() if deck.leaves_unasked(card, board.foundations))
        faults += [f"{deck.CODES[card]} should have been collected" for card in due]
        if state.moves > MAX_MOVES:
            faults.append(f"{state.moves} moves were made")
        return faults
