# Compiled with mypyc.
"""The quick Oogaah heuristic of `house:steady` and of playouts.

It gives each holding of a kind a worth, and takes the action that leaves the best hand.
"""

from random import Random
from typing import Final

from cardarena.games.climbing.rules import NO_CARD, PASS, PLAY, SWAP
from cardarena.games.oogaah import squads
from cardarena.games.oogaah.rules import OogaahState

# By card: the worth of holding one, and of each further copy. Below zero is a burden.
_FIRST: Final = [-110, -90, -50, -70, -50, -50, -30, -10, 0, -10, -10, 20, 60]
_FURTHER: Final = [10, 0, 0, 0, 0, 0, 5, 15, 20, 15, 15, 40, 0]
# What following gains over passing: a chance of the lead.
_TEMPO: Final = 40
_WORST: Final = -10_000


def playout(state: OogaahState, rng: Random) -> int:
    legal = state.legal()
    if len(legal) == 1:
        return legal[0]
    return choose(legal, state.phase, state.hands[state.seat], state.offered, state.set_aside)


def choose(legal: list[int], phase: int, hand: list[int], offered: int, set_aside: int) -> int:
    if phase == PLAY:
        return _squad(legal, hand)
    if phase == SWAP:
        kept = hand.copy()
        if set_aside != NO_CARD:
            kept[set_aside] -= 1
        return squads.PICK + _worst_card(kept, NO_CARD)
    if phase == squads.ASK_MAGE:
        card = _worst_card(hand, NO_CARD)
        return squads.PICK + card if _gain(hand, card, -1) > -_TEMPO or sum(hand) == 1 else PASS
    if phase == squads.ASK_TRADE:
        card = _worst_card(hand, offered)
        better = card != NO_CARD and _gain(hand, card, -1) + _gain(hand, offered, 1) > 0
        return squads.PICK + card if better else PASS
    if phase == squads.ASK_SHAMAN:
        return squads.REVERSE if hand[squads.HORDE] or hand[squads.OVERSEER] else PASS
    if phase == squads.ASK_PALADIN:
        return squads.PICK + squads.BEING if squads.PICK + squads.BEING in legal else PASS
    if phase == squads.ASK_TECHNICIAN:
        # The graveyard fills with weak cards, while rivals keep their strong ones.
        return legal[1] if legal[1] != squads.TARGET_GRAVEYARD else PASS
    return legal[-1]


def _squad(legal: list[int], hand: list[int]) -> int:
    held = sum(hand)
    best, best_gain = legal[0], _WORST
    for action in legal:
        if action == PASS:
            best_gain = -_TEMPO
            continue
        squad = squads.SQUADS[action]
        left = held - squad.size
        gain = _gain(hand, squad.card, -squad.copies)
        if squad.with_being:
            gain += _gain(hand, squads.BEING, -1)
        if squad.card == squads.OVERSEER:
            left -= hand[squads.HORDE]
            gain += _gain(hand, squads.HORDE, -hand[squads.HORDE])
        if left == 0 or (left == 1 and squad.card == squads.MAGE):
            return action
        if gain > best_gain:
            best, best_gain = action, gain
    return best


def _worst_card(hand: list[int], except_for: int) -> int:
    worst, most = NO_CARD, _WORST
    for card in range(len(hand)):
        if hand[card] and card != except_for and _gain(hand, card, -1) > most:
            worst, most = card, _gain(hand, card, -1)
    return worst


def _gain(hand: list[int], card: int, change: int) -> int:
    return _worth(card, hand[card] + change) - _worth(card, hand[card])


def _worth(card: int, copies: int) -> int:
    return _FIRST[card] + _FURTHER[card] * (copies - 1) if copies else 0
