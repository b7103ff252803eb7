"""Shenzhen Solitaire's house bots, and its solver."""

from cardarena.games.shenzhen import ShenzhenView
from cardarena.games.shenzhen.board import RESIGN
from cardarena.games.shenzhen.house.solver import Solution, hint, solve
from cardarena.games.shenzhen.house.steady import best_move, useful_moves
from cardarena.games.shenzhen.rules import ACTIONS
from cardarena.games.shenzhen.views import board_of
from cardarena.house.bot import HouseBot
from cardarena.turn import Turn

__all__ = ["BOTS", "Solution", "hint", "solve"]

_LAPSE_RATE = 0.4


def _legal_ids(turn: Turn[ShenzhenView]) -> list[int]:
    return [turn.game.action_ids[name] for name in turn.legal]


def _random(turn: Turn[ShenzhenView]) -> str:
    return turn.rng.choice([name for name in turn.legal if name != "resign"])


def _beginner(turn: Turn[ShenzhenView]) -> str:
    if turn.rng.random() >= _LAPSE_RATE:
        return _steady(turn)
    useful = useful_moves(board_of(turn.view), _legal_ids(turn))
    return ACTIONS[turn.rng.choice(useful or [RESIGN])]


def _steady(turn: Turn[ShenzhenView]) -> str:
    return ACTIONS[best_move(board_of(turn.view), _legal_ids(turn))]


def _search(turn: Turn[ShenzhenView]) -> str:
    return hint(turn.game.sample(turn.view, b""))


BOTS = {
    "random": HouseBot(_random, "Picks any legal move, and never resigns."),
    "beginner": HouseBot(_beginner, "Often makes the first move it sees, and fills the cells."),
    "steady": HouseBot(_steady, "Digs for the cards needed next, without looking ahead."),
    "search": HouseBot(_search, "Solves the deal and plays the solution.", searches=True),
}
