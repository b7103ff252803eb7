"""Kaboom's static facts, the checks on its tables, and the wiring of its parts."""

from collections.abc import Sequence
from typing import ClassVar

from cardarena.games.kaboom import terms
from cardarena.games.kaboom.cards import Cards
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.scene import NTH, journeys_of, prompt, scene_of
from cardarena.games.kaboom.terms import DECK_SIZE, DRAWN, NO_CARD, SLOTS, TAKEN, TAP, Variant
from cardarena.games.kaboom.views import HAND_NAMES, fill_from, picks_known_to, view_of
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import cards_in
from cardarena.kit.parts import Parts, stored_facts, stored_options
from cardarena.kit.standard_deck import with_abilities
from cardarena.v1.event_pb2 import Event
from cardarena.v1.games.kaboom_pb2 import KaboomView

_DECK = list(range(DECK_SIZE))
_REACHING_OUT = (terms.LOOK_OTHER, terms.SWAP, terms.LOOK_TWO, terms.TAP)


class Kaboom(Game[KaboomState, KaboomView]):
    name = "kaboom"
    title = "Kaboom"
    summary = "Remember your face-down cards, trade them for lower ones, and call when you lead."
    seat_range = range(2, 7)
    ladder_seats = 4
    low_score_wins = True
    tests_memory = True
    view_type = KaboomView
    parts = Parts(__package__, art="cardarena.kit.standard_art", tutorial="tutorial.toml")
    scene = staticmethod(scene_of)
    journeys = staticmethod(journeys_of)
    packed_view = staticmethod(view_of)
    cards = with_abilities(stored_facts(__package__)["abilities"])
    actions = (
        *(f"{hand}:{slot}" for hand in HAND_NAMES for slot in range(SLOTS)),
        *("draw", "take", "kaboom", "discard", "pass", "exchange"),
    )
    declared_options = stored_options(__package__)
    phrases: ClassVar[dict[str, str]] = stored_facts(__package__)["phrases"]

    def configure(self) -> None:
        self.options.setdefault("rounds", self.seats)
        self.variant = Variant(self.options)

    @property
    def max_actions(self) -> int:
        # A draw, a discard and a King's three steps; then, as a rank has four cards, at
        # most three gifts and four windows. A call on the last turn adds one lap.
        longest_turn = 5 + 3 + 4 * self.seats
        return self.variant.rounds * (terms.TURNS_PER_SEAT + 1) * self.seats * longest_turn

    def deal(self, secret: bytes) -> KaboomState:
        state = KaboomState(self, secret, self.variant, Cards(self.seats))
        state.deal()
        return state

    def imagine(self, view: KaboomView, secret: bytes) -> KaboomState:
        state = KaboomState(self, secret, self.variant, Cards(self.seats))
        fill_from(state, view)
        return state

    def narrate(self, event: Event, names: Sequence[str]) -> str:
        """Events count slots from 0, and people from 1."""
        if "{nth}" not in (phrase := self.phrases[event.kind]):
            return super().narrate(event, names)
        return phrase.format(
            seat=names[event.seat],
            target=names[event.target],
            whose="their" if event.target == event.seat else f"{names[event.target]}'s",
            nth=NTH[int(event.detail)],
            source=NTH[event.amount],
            cards=self._card_words(event.cards),
        )

    def is_timed(self, state: KaboomState) -> bool:
        return state.phase == terms.TAP

    def broken_rule(self, state: KaboomState, action: int) -> str:
        if action == terms.KABOOM:
            if state.phase == terms.START:
                return "Kaboom cannot be called once a seat has called or has no cards"
            return "Kaboom takes a whole turn, so it is called only at the start of one"
        if action == terms.DISCARD and state.phase == terms.TAKEN:
            return "a card taken from the discards must replace one of yours"
        if action < terms.DRAW:
            if action // SLOTS >= self.seats:
                return f"this table has only {self.seats} seats"
            place = state.place_of(action)
            if state.cards.slots[place] == NO_CARD:
                return "that slot is empty"
            if state.phase in _REACHING_OUT and state.locked(place // SLOTS):
                return "the caller's cards are locked"
            if place in state.picked and state.phase == terms.LOOK_TWO:
                return "you have already picked that card"
        return f"{self.actions[action]} is not legal now. {prompt(state)}"

    def audit(self, state: KaboomState) -> list[str]:
        cards = state.cards
        hands = [cards.hand(seat) for seat in range(state.seats)]
        held = [] if cards.held == NO_CARD else [cards.held]
        places = [place for place, card in enumerate(cards.slots) if card != NO_CARD]
        everything = held + cards.pile + cards.discards + [card for hand in hands for card in hand]
        invariants = {
            "a card is lost or doubled": sorted(everything) == _DECK,
            "a hand is miscounted": cards.counts == list(map(len, hands)),
            "a gap is mislaid": cards_in(cards.filled) == places,
            "a card in the pile is known": not any(map(cards.known_by.__getitem__, cards.pile)),
            "the held card does not fit the phase": bool(held) == (state.phase in (DRAWN, TAKEN)),
            "a tap outlived its window": state.phase == TAP or not (state.claims or state.unasked),
        }
        return [fault for fault, holds in invariants.items() if not holds]

    def disguise(self, state: KaboomState, seat: int, chance: Chance) -> KaboomState:
        twin = state.copy()
        real, cards = state.cards, twin.cards
        hidden = [card for card in _DECK if not real.known_by[card] >> seat & 1]
        swapped = chance.swapping(hidden)
        cards.slots, cards.pile = swapped(real.slots), swapped(real.pile)
        (cards.held,) = swapped([real.held])
        for card, other in zip(hidden, swapped(hidden), strict=True):
            cards.known_by[other] = real.known_by[card]
        cards.glimpsed = [mask if other == seat else 0 for other, mask in enumerate(real.glimpsed)]
        for index, line in enumerate(twin.log):
            private = line.kind in ("deal", "draw", "look") and line.seat != seat
            if line.cards and (private or line.kind == "penalty"):
                twin.log[index] = line.with_cards(swapped(line.cards))

        twin.picked = picks_known_to(twin, seat)
        if twin.phase == TAP:
            places = cards_in(cards.filled)
            answered = (each for each in twin.tappers() if each not in (twin.seat, *twin.unasked))
            claiming = (other for other in answered if chance.below(2))
            twin.claims = {other: places[chance.below(len(places))] for other in claiming}
        return twin
