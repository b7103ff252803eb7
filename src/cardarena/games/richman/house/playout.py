# Compiled with mypyc.
"""The quick Rich Man heuristic of `house:steady` and of playouts.

A hand is worth the sum of its ranks' worths. A rank is a burden while many unseen
cards outrank it, and an asset once few do.
"""

from random import Random
from typing import Final

from cardarena.games.climbing.rules import NO_CARD, PASS
from cardarena.games.richman.plays import FIRST_GIFT, JOKER, PLAYS, STRAIGHT
from cardarena.games.richman.rules import RichManState

# Worths, on a scale where a lone card that every unseen card outranks costs 100 more.
_ANY_RANK: Final = -10
_TOP_CARD: Final = 50
_JOKER_WORTH: Final = 30
# What following gains over passing: a chance of the lead, which matters more as cards run out.
_TEMPO: Final = 100
_TEMPO_PER_UNSEEN: Final = 2
# What a lead gains for each card that it sheds.
_LEAD_PER_CARD: Final = 10
_WINNING: Final = 10_000


def playout(state: RichManState, rng: Random) -> int:
    legal = state.legal()
    if len(legal) == 1:
        return legal[0]
    seat = state.seat
    return choose(legal, state.hands[seat], state.unseen(seat), state.revolution, state.set_aside)


def choose(
    legal: list[int], hand: list[int], unseen: list[int], revolution: bool, set_aside: int
) -> int:
    if legal[0] >= FIRST_GIFT:
        return _gift(legal, hand, set_aside)
    ranks_held = len(hand) - hand.count(0) - hand[JOKER]
    # By rank: how many unseen cards outrank it, and the largest set that they could make.
    above = [0] * len(hand)
    largest = [0] * len(hand)
    total = most = 0
    for step in range(JOKER):
        rank = step if revolution else JOKER - 1 - step
        above[rank] = total + unseen[JOKER]
        largest[rank] = most + unseen[JOKER]
        total += unseen[rank]
        most = max(most, unseen[rank])
    total += unseen[JOKER]

    best, best_gain = legal[0], -_WINNING
    for action in legal:
        if action == PASS:
            best_gain = _TEMPO_PER_UNSEEN * total - _TEMPO
            continue
        play = PLAYS[action]
        gain = 0 if legal[0] == PASS else _LEAD_PER_CARD * len(play.cards)
        ranks_left = ranks_held
        laid = 1 if play.shape == STRAIGHT else play.shape - play.cards.count(JOKER)
        previous = NO_CARD
        for card in play.cards:
            if card == JOKER:
                gain -= _JOKER_WORTH
            elif card != previous:
                share = 100 * above[card] // total
                gain += _worth(hand[card] - laid, share) - _worth(hand[card], share)
                if hand[card] == laid:
                    ranks_left -= 1
            previous = card
        if ranks_left == 0 and (not hand[JOKER] or JOKER in play.cards):
            return action
        if ranks_left <= 1 and play.shape != STRAIGHT and largest[play.rank] < play.shape:
            gain += _WINNING
        if gain > best_gain:
            best, best_gain = action, gain
    return best


def _worth(copies: int, outranked_percent: int) -> int:
    if copies == 0:
        return 0
    control = _TOP_CARD * max(0, 25 - outranked_percent) // 25
    return _ANY_RANK - outranked_percent + control * copies


def _gift(legal: list[int], hand: list[int], set_aside: int) -> int:
    """A low card, and a lone one unless that is much higher."""
    best, least = legal[0], _WINNING
    for action in legal:
        card = action - FIRST_GIFT
        copies = hand[card] - (1 if card == set_aside else 0)
        cost = card + 4 * (copies - 1)
        if cost < least:
            best, least = action, cost
    return best
