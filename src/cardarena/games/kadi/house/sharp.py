# Compiled with mypyc.
"""A keener Kadi policy than steady's: it tries every whole move, and values what each leaves.

Kadi's luck drowns small gains in a playout, so the search needs a good favourite to start from.
"""

from random import Random
from typing import Any, Final

from cardarena.games.kadi.cards import ACE, MATCHING, OF_RANK, OF_SUIT, PLAIN, QUESTIONS, RANK, SUIT
from cardarena.games.kadi.house.move_features import features_of
from cardarena.games.kadi.rules import ANNOUNCE, DRAW, END, NAME_SUIT, KadiState
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.parts import folder_of

_LINES: Final = (folder_of("cardarena.games.kadi.house") / "weights.txt").read_text().splitlines()
_ROWS: Final = [[int(word) for word in line.split()] for line in _LINES if not line.startswith("#")]
_OUTPUT: Final = _ROWS.pop()
# Each input's weights lie in 16-bit lanes of one number, so one addition serves every unit.
_LANES: Final[list[object]] = [
    sum([weight << 16 * lane for lane, weight in enumerate(row)]) for row in _ROWS
]
_ZERO: Final = 1 << 15
_ALL_ZERO: Final[object] = sum([_ZERO << 16 * lane for lane in range(len(_OUTPUT))])
_WIN: Final = 1_000_000_000


def worth_of(features: list[int]) -> int:
    """By a small network. Its sums are of whole numbers, so it plays alike on every machine."""
    total: Any = _ALL_ZERO
    for feature in features:
        total += _LANES[feature]
    lanes: bytes = total.to_bytes(2 * len(_OUTPUT), "little")
    worth = 0
    for lane in range(len(_OUTPUT)):
        unit = (lanes[2 * lane] | lanes[2 * lane + 1] << 8) - _ZERO
        if unit > 0 or lane == 0:
            worth += unit * _OUTPUT[lane]
    return worth


def sharp(state: KadiState, rng: Random) -> int:
    """An action for the seat to act, from only what it could know."""
    legal = state.legal()
    best, best_worth = legal[0], -2 * _WIN
    if len(legal) == 1 or best == ANNOUNCE:
        return best
    laid = mask_of(state.laying)
    for action in legal:
        if action < DRAW:
            worth = _best_ending(state, laid | 1 << action, action)
        elif action == DRAW:
            worth = worth_of(features_of(state, 0, state.discards[-1], state.suit_to_follow()))
        else:
            last = state.laying[-1]
            suit = SUIT[last] if action == END else action - NAME_SUIT
            worth = _move_worth(state, laid, last, suit)
        if worth > best_worth:
            best, best_worth = action, worth
    return best


def _best_ending(state: KadiState, move: int, last: int) -> int:
    """The worth of the best way to finish a move that has reached `last`."""
    if QUESTIONS >> last & 1:
        best, following = -_WIN, MATCHING[last] & QUESTIONS | OF_SUIT[SUIT[last]] & PLAIN
    else:
        best, following = _move_worth(state, move, last, SUIT[last]), OF_RANK[RANK[last]]
        if RANK[last] == ACE and not state.feed:
            for suit in range(4):
                if suit != SUIT[last]:
                    best = max(best, _move_worth(state, move, last, suit))
    for card in cards_in(state.hands[state.seat] & ~move & following):
        best = max(best, _best_ending(state, move | 1 << card, card))
    return best


def _move_worth(state: KadiState, move: int, last: int, suit: int) -> int:
    if not state.hands[state.seat] & ~move and state.would_win(move):
        return _WIN
    if RANK[last] == ACE and state.feed:
        suit = SUIT[state.discards[-1]]
    return worth_of(features_of(state, move, last, suit))
