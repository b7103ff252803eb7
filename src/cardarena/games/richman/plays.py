# Compiled with mypyc.
"""Rich Man's cards and action ids. Card 0 is the 3, card 12 the 2."""

from typing import Final

from mypy_extensions import mypyc_attr

CODES: Final = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "X"]
EIGHT: Final = 5
JOKER: Final = 13
DECK: Final = [4] * JOKER + [1]

# A set's shape is its size.
QUAD: Final = 4
STRAIGHT: Final = 5
STRAIGHT_BOTTOMS: Final = 10

LONE_JOKER: Final = 92
FIRST_STRAIGHT: Final = 93
FIRST_GIFT: Final = 143


@mypyc_attr(serializable=True)
class Play:
    def __init__(self, shape: int, rank: int, cards: list[int]) -> None:
        self.shape = shape
        # For a straight, that of its bottom card.
        self.rank = rank
        self.cards = cards
        self.name = "-".join([CODES[card] for card in cards]) or "pass"


def _every_play() -> list[Play]:
    plays = [Play(0, 0, [])]
    for rank in range(JOKER):
        plays += [Play(size, rank, [rank] * size) for size in range(1, 5)]
    for rank in range(JOKER):
        plays += [Play(size, rank, [rank] * (size - 1) + [JOKER]) for size in range(2, 5)]
    plays.append(Play(1, JOKER, [JOKER]))
    for bottom in range(STRAIGHT_BOTTOMS):
        for wild in range(-1, 4):
            cards = [JOKER if step == wild else bottom + step for step in range(4)]
            plays.append(Play(STRAIGHT, bottom, cards))
    return plays


PLAYS: Final = _every_play()
"""By action id, with the pass as an empty play."""
ACTIONS: Final = [play.name for play in PLAYS] + ["give:" + code for code in CODES]
ACTION_IDS: Final = {name: action for action, name in enumerate(ACTIONS)}


def strength(rank: int, revolution: bool) -> int:
    """Higher beats lower. A revolution leaves the lone Joker on top."""
    return JOKER - 1 - rank if revolution and rank != JOKER else rank


def leads(hand: list[int]) -> list[int]:
    actions: list[int] = []
    for rank in range(JOKER):
        for size in range(1, hand[rank] + 1):
            actions.append(4 * rank + size)
    if hand[JOKER]:
        for rank in range(JOKER):
            for size in range(2, min(hand[rank] + 1, QUAD) + 1):
                actions.append(51 + 3 * rank + size)
        actions.append(LONE_JOKER)
    _add_straights(actions, hand, 0, STRAIGHT_BOTTOMS)
    return actions


def answers(hand: list[int], to_beat: Play, revolution: bool) -> list[int]:
    """The pass, then each play that beats `to_beat`."""
    actions = [0]
    if to_beat.rank == JOKER:
        return actions
    shape = to_beat.shape
    low = 0 if revolution else to_beat.rank + 1
    high = to_beat.rank if revolution else JOKER
    if shape == STRAIGHT:
        _add_straights(actions, hand, low, min(high, STRAIGHT_BOTTOMS))
        return actions
    for rank in range(low, high):
        if hand[rank] >= shape:
            actions.append(4 * rank + shape)
    if hand[JOKER] and shape == 1:
        actions.append(LONE_JOKER)
    elif hand[JOKER]:
        for rank in range(low, high):
            if hand[rank] >= shape - 1:
                actions.append(51 + 3 * rank + shape)
    return actions


def _add_straights(actions: list[int], hand: list[int], low: int, high: int) -> None:
    jokers = hand[JOKER]
    for bottom in range(low, high):
        gaps = 0
        gap = 0
        for step in range(4):
            if not hand[bottom + step]:
                gaps += 1
                gap = step
        natural = FIRST_STRAIGHT + 5 * bottom
        if gaps == 0:
            for wild in range(5 if jokers else 1):
                actions.append(natural + wild)
        elif gaps == 1 and jokers:
            actions.append(natural + 1 + gap)
