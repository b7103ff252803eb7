# Compiled with mypyc.
"""Sound, quick play. It reads only the public parts of a hand and the mover's own cards."""

from typing import Final

from cardarena.games.gostop import deck
from cardarena.games.gostop.hand import BOMB, DECIDING, GO, PASS, SHAKE, STOP, TAKE, TAKING, Hand
from cardarena.games.gostop.scoring import card_score, threshold
from cardarena.kit.masks import cards_in, count

# What a card of a set of three gains when one pile has 0, 1 or 2 of the set and no other has any.
_SET_BONUS: Final[list[int]] = [6, 16, 50, 0]
_BRIGHT_BONUS: Final[list[int]] = [0, 12, 45, 20, 100, 0]
_JUNK: Final[int] = deck.PLAIN_JUNK | deck.DOUBLE_JUNK


def best_action(hand: Hand, legal: list[int]) -> int:
    if hand.phase == DECIDING:
        return GO if _safe_to_go(hand) else STOP
    best = legal[0]
    if len(legal) == 1:
        return best
    taken = 0
    for pile in hand.captured:
        taken |= pile
    best_merit = -1_000_000
    for action in legal:
        if hand.phase == TAKING:
            merit = _worth(hand, action - TAKE, taken)
        elif action < TAKE:
            merit = _play_merit(hand, action, taken)
        elif action < BOMB:
            merit = _play_merit(hand, action - SHAKE, taken) + 20
        else:
            merit = 150 if action < PASS else 0
        if merit > best_merit:
            best, best_merit = action, merit
    return best


def _play_merit(hand: Hand, card: int, taken: int) -> int:
    month = deck.month_of(card)
    lying = hand.table & month
    unseen = month & ~(taken | lying | hand.held[hand.seat])
    if not unseen:
        # Nobody else can touch this month, so it keeps for a turn with nothing better.
        return 25 if hand.standard and count(lying) == 3 else 6 if lying else 2
    own = _worth(hand, card, taken)
    if lying:
        prize = own + 2 * _best_worth(hand, lying, taken)
        # With a pair gone, whoever captures first leaves the other's card stranded.
        return prize + (own if taken & month else 0)
    risk = own + _best_worth(hand, unseen, taken) // 2
    return -risk // 2 if count(hand.held[hand.seat] & month) > 1 else -risk


def _best_worth(hand: Hand, pile: int, taken: int) -> int:
    best = 0
    for card in cards_in(pile):
        best = max(best, _worth(hand, card, taken))
    return best


def _worth(hand: Hand, card: int, taken: int) -> int:
    """What the card does for the mover, and half of what it would do for the others."""
    bit = 1 << card
    if bit & _JUNK:
        each = 9 + count(hand.captured[hand.seat] & _JUNK)
        return 2 * each if bit & deck.DOUBLE_JUNK else each
    doubled = 0
    for seat in range(hand.seats):
        progress = _progress(bit, hand.captured[seat], taken, hand.standard)
        doubled += 2 * progress if seat == hand.seat else progress
    base = 22 if bit & deck.BRIGHTS or (hand.standard and bit & deck.CUP) else 6
    return base + doubled // 2


def _progress(bit: int, pile: int, taken: int, standard: bool) -> int:
    if bit & deck.BRIGHTS:
        within_reach = count(deck.BRIGHTS & taken & ~pile) <= 2
        return _BRIGHT_BONUS[count(pile & deck.BRIGHTS)] if within_reach else 0
    progress = 2 * count(pile & (deck.ANIMALS if bit & deck.ANIMALS else deck.RIBBONS))
    if bit & deck.BIRDS and not deck.BIRDS & taken & ~pile:
        progress += _SET_BONUS[count(pile & deck.BIRDS)] * 4 // 3
    elif standard:
        for colour in deck.RIBBON_SETS:
            if bit & colour and not colour & taken & ~pile:
                progress += _SET_BONUS[count(pile & colour)]
    return progress


def _safe_to_go(hand: Hand) -> bool:
    """Go only with turns in hand, while no opponent is one card from stopping."""
    if hand.turns_left(hand.seat) < (2 if hand.standard else 3):
        return False
    gone = hand.held[hand.seat]
    for pile in hand.captured:
        gone |= pile
    live = cards_in((deck.BRIGHTS | deck.ANIMALS | deck.RIBBONS) & ~gone)
    for seat in range(hand.seats):
        if seat == hand.seat:
            continue
        pile = hand.captured[seat]
        if count(pile & _JUNK) >= 4 + threshold(hand.seats):
            return False
        for card in live:
            if card_score(pile | 1 << card, hand.standard) >= min(5, threshold(hand.seats)):
                return False
    return True
