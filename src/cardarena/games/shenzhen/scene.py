"""The cards and a board, as a person sees them. Here columns count from 1."""

from typing import Literal

from cardarena.games.shenzhen import deck
from cardarena.games.shenzhen.board import BUILD, DRAGONS, PARK, RESIGN, UNPARK, Board
from cardarena.games.shenzhen.deck import CODES, COLUMNS, DRAGON, FLOWER, LOCKED, PLACE_NAMES
from cardarena.games.shenzhen.rules import ACTIONS, MAX_MOVES, ShenzhenState
from cardarena.kit.drawing import facts, move, zone
from cardarena.kit.game import Card
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_ROW, Move, Scene, SeatPanel

SUITS: tuple[Literal["red", "green", "black"], ...] = ("red", "green", "black")
_PROMPT = "Stack numbers downwards in changing colours, and free the low ones to go up."


def _face(card: int, code: str) -> Card:
    if card == FLOWER:
        return Card(code, "flower", code, "gold", "Leaves by itself as soon as it is exposed.")
    if card >= DRAGON:
        ability = "Stacks on nothing. Expose all four to collect them into a free cell."
        return Card(code, f"{SUITS[card - DRAGON]} dragon", code, SUITS[card - DRAGON], ability)
    return Card(code, f"{SUITS[card // 9]} {code[1]}", code, SUITS[card // 9])


CARDS = tuple(_face(card, code) for card, code in enumerate(CODES))


def scene_of(state: ShenzhenState, viewer: int | None) -> Scene:
    board = state.board
    cells = ["" if card == deck.EMPTY else CODES[card] for card in board.cells if card < LOCKED]
    dragons = [CODES[DRAGON + card - LOCKED] for card in board.cells if card >= LOCKED]
    built = [CODES[9 * suit + top - 1] if top else "" for suit, top in enumerate(board.foundations)]
    progress: dict[str, object] = {
        "Collected": f"{board.collected()} of {deck.DECK_SIZE}",
        "Moves": f"{state.moves} of {MAX_MOVES}",
    }
    scene = Scene(
        seats=[SeatPanel(active=not state.over, facts=facts({"Score": state.scores()[0]}))],
        zones=[
            zone("cells", "Free cells", LAYOUT_ROW, cells),
            zone("dragons", "Dragons", LAYOUT_ROW, dragons),
            zone("flower", "Flower", LAYOUT_ROW, ["" if FLOWER in board.cards() else "FL"]),
            zone("foundations", "Foundations", LAYOUT_ROW, built),
        ],
        facts=facts(progress),
    )
    for at, column in enumerate(board.columns):
        codes = [CODES[card] for card in column]
        scene.zones.append(zone(PLACE_NAMES[at], str(at + 1), LAYOUT_COLUMN, codes, row=1))
    if viewer is not None and not state.over:
        scene.prompt = _PROMPT
        scene.moves.extend(move_of(board, action) for action in state.legal())
    return scene


def move_of(board: Board, action: int) -> Move:
    """How a person makes a legal action, and what to call it."""
    name = ACTIONS[action]
    if action == RESIGN:
        return move(name, "Resign")
    if action >= DRAGONS:
        return move(name, f"Collect the four {SUITS[action - DRAGONS]} dragons")
    size = 1
    if action < PARK:
        source, size = action >> 6, (action & 7) + 1
        target, where = _column_target(board, action >> 3 & 7)
    elif action < UNPARK:
        source, target, where = action - PARK, "cells", "a free cell"
    elif action < BUILD:
        source = COLUMNS + (action - UNPARK) // 8
        target, where = _column_target(board, action & 7)
    else:
        source, target, where = action - BUILD, "foundations", "its foundation"
    if source < COLUMNS:
        column = board.columns[source]
        cards, origin = column[-size:], f"column {source + 1}"
        spots = [(PLACE_NAMES[source], at) for at in range(len(column) - size, len(column))]
    else:
        cards, origin = [board.cells[source - COLUMNS]], "its cell"
        spots = [("cells", sum(card < LOCKED for card in board.cells[: source - COLUMNS]))]
    run = f" and the {size - 1} cards on it" if size > 2 else " and the card on it" * (size - 1)
    label = f"Move the {CARDS[cards[0]].name}{run} from {origin} to {where}"
    return move(name, label, *spots, target=target)


def _column_target(board: Board, column: int) -> tuple[str, str]:
    return PLACE_NAMES[column], f"{'' if board.columns[column] else 'empty '}column {column + 1}"
