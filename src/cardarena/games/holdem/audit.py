"""What the conformance suite needs to know about hold'em."""

from copy import copy

from cardarena.games.holdem.hand import Hand
from cardarena.games.holdem.rules import HoldemState
from cardarena.games.holdem.strength import DECK_SIZE
from cardarena.kit.chance import Chance


def audit(state: HoldemState) -> list[str]:
    hand, terms = state.hand, state.terms
    betting = hand.betting
    cards = hand.runout + [card for hole in hand.holes for card in hole]
    pots = betting.pots(betting.committed)
    invariants = {
        "a card is doubled": len(set(cards)) == len(cards),
        "a chip is lost or minted": sum(betting.stacks) + betting.pot == sum(terms.stacks),
        "a seat has bet more than it had": min(betting.stacks) >= 0,
        "the pots do not add up": sum(pot.amount for pot in pots) == betting.pot,
        "nobody can win a pot": all(pot.seats for pot in pots),
        "the scores do not add up to 0": sum(state.totals) == 0,
    }
    return [fault for fault, holds in invariants.items() if not holds]


def disguised(state: HoldemState, seat: int, chance: Chance) -> HoldemState:
    twin = state.copy()
    twin.hand = _disguised(state.hand, seat, chance)
    if state.last is not None:
        twin.last = twin.hand if state.over else _disguised(state.last, seat, chance)
        twin.last_packed = b""
    return twin


def _disguised(hand: Hand, seat: int, chance: Chance) -> Hand:
    shown = [hole for at, hole in enumerate(hand.holes) if at == seat or hand.shown >> at & 1]
    seen = {*hand.board(), *hand.dealt[seat], *(card for hole in shown for card in hole)}
    swapped = chance.swapping([card for card in range(DECK_SIZE) if card not in seen])
    twin = copy(hand.copy())
    twin.runout = swapped(hand.runout)
    twin.dealt, twin.holes = [*map(swapped, hand.dealt)], [*map(swapped, hand.holes)]
    return twin
