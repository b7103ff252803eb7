# Compiled with mypyc.
"""The search's policy: a linear one. weights.toml has its numbers, in hundredths.

It reads only the public parts of a hand and the mover's own cards.

The numbers were fitted by policy gradient, on some millions of hands against the policy itself and
simpler bots, with winning the hand and its payment as the reward. They overlap, so one of
them alone says little.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any, Final

from cardarena.games.gostop import deck
from cardarena.games.gostop.deck import ANIMALS, BRIGHTS, RIBBON_SETS, RIBBONS, month_of
from cardarena.games.gostop.hand import BOMB, DECIDING, GO, PASS, SHAKE, STOP, TAKE, Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.scoring import card_score, junk_value, threshold
from cardarena.kit.masks import cards_in, count

# A card is of the last of these kinds that holds it.
_KINDS: Final = [
    *[BRIGHTS, ANIMALS, RIBBONS, deck.PLAIN_JUNK, deck.DOUBLE_JUNK],
    *[deck.BIRDS, deck.CUP, deck.RAIN_BRIGHT, *RIBBON_SETS],
]
_KIND_OF: Final = [
    max([kind for kind, pile in enumerate(_KINDS) if pile >> card & 1]) for card in range(48)
]


@dataclass
class Gains:
    """What one more card of a kind is worth to a pile, by how many it has. Junk goes in twos."""

    brights: list[int]
    # Once three brights are out of its reach.
    idle_bright: int
    animals: list[int]
    ribbons: list[int]
    junk: list[int]
    # These two are extra, while no other pile has any of the set.
    birds: list[int]
    ribbon_set: list[int]


@dataclass
class Weights:
    own: Gains
    rival: Gains
    # For playing a card, before and after a pair of its month has been captured: by how many
    # of the month are held, from 1, and then by how many lie on the table. A row weighs the
    # worth of the card, its best match, its other matches, the month's unseen cards and its
    # other held cards; then come a constant and the turns left.
    whole_month: list[list[list[int]]]
    last_pair: list[list[list[int]]]
    # In the order of the signs that `_merit_of_going` lists.
    going: list[int]
    # For a capture that scores enough to stop.
    stopping: int
    double_junk: int
    cup: int = 0
    rain_bright: int = 0
    shake: int = 0
    bomb: int = 0
    passing: int = 0


def _weights(stored: dict[str, Any]) -> Weights:
    return Weights(Gains(**stored.pop("own")), Gains(**stored.pop("rival")), **stored)


_STORED = tomllib.loads((files("cardarena.games.gostop.house") / "weights.toml").read_text())
GODORI, STANDARD, MATGO = [_weights(_STORED[way]) for way in ("godori", "standard", "matgo")]


def playout(state: GostopState, rng: Random) -> int:
    hand, legal = state.hand, state.legal()
    best = legal[0]
    if len(legal) == 1:
        return best
    weights = MATGO if hand.seats == 2 else STANDARD if hand.standard else GODORI
    taken = 0
    for pile in hand.captured:
        taken |= pile
    if hand.phase == DECIDING:
        return GO if _merit_of_going(hand, taken, weights) > 0 else STOP
    worths = _worths(hand, taken, weights)
    best_merit = -1_000_000_000
    for action in legal:
        if action < TAKE:
            merit = _play_merit(hand, action, taken, worths, weights)
        elif action < SHAKE:
            merit = 200 * worths[_KIND_OF[action - TAKE]]
            if _could_stop(hand, 1 << (action - TAKE) | 1 << hand.pending[0]):
                merit += 100 * weights.stopping
        elif action < BOMB:
            merit = _play_merit(hand, action - SHAKE, taken, worths, weights) + 100 * weights.shake
        else:
            merit = 100 * (weights.bomb if action < PASS else weights.passing)
        if merit > best_merit:
            best, best_merit = action, merit
    return best


def _worths(hand: Hand, taken: int, weights: Weights) -> list[int]:
    """By kind: what a card does for the mover, and what it would do for the others."""
    bright = animal = ribbon = junk = bird = 0
    sets = [0, 0, 0]
    for seat in range(hand.seats):
        pile = hand.captured[seat]
        lost, gains = taken & ~pile, weights.own if seat == hand.seat else weights.rival
        reachable = count(lost & BRIGHTS) <= 2
        bright += gains.brights[min(4, count(pile & BRIGHTS))] if reachable else gains.idle_bright
        animal += gains.animals[min(5, count(pile & ANIMALS))]
        ribbon += gains.ribbons[min(5, count(pile & RIBBONS))]
        junk += gains.junk[min(6, junk_value(pile, False) // 2)]
        if not lost & deck.BIRDS:
            bird += gains.birds[min(2, count(pile & deck.BIRDS))]
        if hand.standard:
            for colour in range(3):
                if not lost & RIBBON_SETS[colour]:
                    sets[colour] += gains.ribbon_set[min(2, count(pile & RIBBON_SETS[colour]))]
    cup = animal + junk + weights.cup if hand.standard else animal
    double, rain = 2 * junk + weights.double_junk, bright + weights.rain_bright
    red, grass, blue = ribbon + sets[0], ribbon + sets[1], ribbon + sets[2]
    return [bright, animal, ribbon, junk, double, animal + bird, cup, rain, red, grass, blue]


def _play_merit(hand: Hand, card: int, taken: int, worths: list[int], weights: Weights) -> int:
    held = hand.held[hand.seat]
    holding = lying = other_held = unseen = all_lying = best_lying = 0
    prize = -1
    for other in range(card & ~3, (card | 3) + 1):
        bit, worth = 1 << other, worths[_KIND_OF[other]]
        if bit & held:
            holding += 1
            if other != card:
                other_held += worth
        elif bit & hand.table:
            lying += 1
            all_lying += worth
            if prize < 0 or worth > best_lying:
                prize, best_lying = other, worth
        elif not bit & taken:
            unseen += worth
    row = (weights.last_pair if taken & month_of(card) else weights.whole_month)[holding - 1][lying]
    merit = (
        row[0] * worths[_KIND_OF[card]]
        + row[1] * best_lying
        + row[2] * (all_lying - best_lying)
        + row[3] * unseen
        + row[4] * other_held
        + row[5] * 100
        + row[6] * 25 * (hand.turns_left(hand.seat) - 4)
    )
    if lying and _could_stop(hand, month_of(card) if lying == 3 else 1 << card | 1 << prize):
        merit += 100 * weights.stopping
    return merit


def _could_stop(hand: Hand, captures: int) -> bool:
    score = card_score(hand.captured[hand.seat] | captures, hand.standard)
    return score >= threshold(hand.seats) and score > hand.go_scores[hand.seat]


def _merit_of_going(hand: Hand, taken: int, weights: Weights) -> int:
    mover, needed = hand.seat, threshold(hand.seats)
    held = hand.held[mover]
    live = cards_in((BRIGHTS | ANIMALS | RIBBONS) & ~(taken | held))
    rival_reach = rival_junk = rival_cards = matches = 0
    for seat, pile in enumerate(hand.captured):
        if seat != mover:
            rival_junk = max(rival_junk, junk_value(pile, False))
            rival_cards = max(rival_cards, count(pile))
            for card in live:
                rival_reach = max(rival_reach, card_score(pile | 1 << card, hand.standard))
    for card in cards_in(held):
        if hand.table & month_of(card):
            matches += 1
    signs = [
        4,
        4 * (min(4, hand.turns_left(mover)) - 2),
        hand.score(mover) - needed,
        2 * min(needed, rival_reach),
        2 * max(0, rival_junk - 5),
        4 * min(2, matches),
        4 if junk_value(hand.captured[mover], False) >= 9 else 0,
        rival_cards - 8,
        4 if mover in hand.go_calls else 0,
    ]
    return sum([sign * weight for sign, weight in zip(signs, weights.going, strict=True)])
