"""What the conformance suite needs to know about Kaboom."""

from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import DECK_SIZE, DRAWN, NO_CARD, TAKEN, TAP
from cardarena.games.kaboom.views import picks_known_to
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in
from cardarena.kit.state import Happening

_DECK = list(range(DECK_SIZE))


def audit(state: KaboomState) -> list[str]:
    cards = state.cards
    hands = [cards.hand(seat) for seat in range(state.seats)]
    held = [] if cards.held == NO_CARD else [cards.held]
    places = [place for place, card in enumerate(cards.slots) if card != NO_CARD]
    everything = held + cards.pile + cards.discards
    for hand in hands:
        everything += hand
    invariants = {
        "a card is lost or doubled": sorted(everything) == _DECK,
        "a hand is miscounted": cards.counts == list(map(len, hands)),
        "a gap is mislaid": cards_in(cards.filled) == places,
        "a card in the pile is known": not any(map(cards.known_by.__getitem__, cards.pile)),
        "the held card does not fit the phase": bool(held) == (state.phase in (DRAWN, TAKEN)),
        "a tap outlived its window": state.phase == TAP or not (state.claims or state.unasked),
    }
    return [fault for fault, holds in invariants.items() if not holds]


def disguised(state: KaboomState, seat: int, chance: Chance) -> KaboomState:
    twin = state.copy()
    real, cards = state.cards, twin.cards
    hidden = [card for card in _DECK if not real.known_by[card] >> seat & 1]
    shuffled = hidden.copy()
    chance.shuffle(shuffled)
    stand_in = dict(zip(hidden, shuffled, strict=True))

    def swapped(originals: list[int]) -> list[int]:
        return [stand_in.get(card, card) for card in originals]

    cards.slots, cards.pile = swapped(real.slots), swapped(real.pile)
    cards.held = stand_in.get(real.held, real.held)
    for card, other in stand_in.items():
        cards.known_by[other] = real.known_by[card]
    cards.glimpsed = [mask if other == seat else 0 for other, mask in enumerate(real.glimpsed)]
    for index, line in enumerate(twin.log):
        private = line.kind in ("deal", "draw", "look") and line.seat != seat
        if line.cards and (private or line.kind == "penalty"):
            faces = swapped(line.cards)
            twin.log[index] = Happening(
                line.kind, line.seat, faces, line.target, line.amount, line.detail, line.seen_by
            )

    twin.picked = picks_known_to(twin, seat)
    if twin.phase == TAP:
        places = cards_in(cards.filled)
        answered = [other for other in twin.tappers() if other not in (twin.seat, *twin.unasked)]
        twin.claims = {
            other: places[chance.below(len(places))] for other in answered if chance.below(2)
        }
    return twin
