# Compiled with mypyc.
"""From a table to what one seat knows of it, and back."""

from typing import Final

from cardarena.games.chance import Chance
from cardarena.games.game import HIDDEN
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import DECIDE, DECK_SIZE, GIVE, NO_CARD, OVER, SLOTS, TAKEN, TAP
from cardarena.games.standard_deck import CARD_OF, CODES
from cardarena.games.state import NOBODY
from cardarena.v1.games.kaboom_pb2 import KaboomView

PHASES: Final = (
    "start",
    "drawn",
    "taken",
    "look_own",
    "look_other",
    "swap",
    "look_two",
    "decide",
    "tap",
    "give",
    "over",
)
# By distance from the seat that acts.
HAND_NAMES: Final = ["own", "opp1", "opp2", "opp3", "opp4", "opp5"]


def picks_known_to(state: KaboomState, seat: int | None) -> list[int]:
    public = state.phase == DECIDE or state.phase == GIVE
    return state.picked if public or seat is None or seat == state.seat else []


def view_of(state: KaboomState, seat: int) -> KaboomView:
    cards = state.cards
    view = KaboomView(
        seat=seat,
        turn_seat=state.turn_seat,
        phase=PHASES[state.phase],
        top=CODES[cards.discards[-1]] if cards.discards else "",
        discards=[CODES[card] for card in cards.discards],
        pile_size=len(cards.pile),
        round=state.round,
        rounds=state.variant.rounds,
        turns=state.turns,
        scores=state.totals,
    )
    add_hand = view.hands.add
    for owner in range(state.seats):
        faces = [""] * SLOTS
        known_by = [0] * SLOTS
        for slot in range(SLOTS):
            card = cards.slots[owner * SLOTS + slot]
            if card != NO_CARD:
                known_by[slot] = cards.known_by[card]
                faces[slot] = CODES[card] if known_by[slot] >> seat & 1 else HIDDEN
        add_hand(cards=faces, known_by=known_by, name=HAND_NAMES[(owner - seat) % state.seats])
    if cards.held != NO_CARD:
        view.held = CODES[cards.held] if cards.known_by[cards.held] >> seat & 1 else HIDDEN
    for place in picks_known_to(state, seat):
        view.picked.add(seat=place // SLOTS, slot=place % SLOTS)
    if state.phase == GIVE:
        view.giver = state.seat
    if state.caller != NOBODY:
        view.caller = state.caller
    return view


def fill_from(view: KaboomView, state: KaboomState) -> None:
    """Make an undealt table look like `view`, which is the seat to act's."""
    state.seat = view.seat
    state.turn_seat = view.turn_seat
    state.phase = PHASES.index(view.phase)
    state.over = state.phase == OVER
    state.round = view.round
    state.turns = view.turns
    state.totals = list(view.scores)
    state.caller = view.caller if view.HasField("caller") else NOBODY
    state.picked = [place.seat * SLOTS + place.slot for place in view.picked]

    cards = state.cards
    faces = [code for hand in view.hands for code in hand.cards]
    known_by = [mask for hand in view.hands for mask in hand.known_by]
    seen = {view.held, *faces, *view.discards}
    cards.pile = [card for card in range(DECK_SIZE) if CODES[card] not in seen]
    Chance(state.secret, "sample").shuffle(cards.pile)
    for code in view.discards:
        cards.discard(CARD_OF[code])
    for place, code in enumerate(faces):
        if code:
            card = cards.pile.pop() if code == HIDDEN else CARD_OF[code]
            cards.put(place, card)
            cards.known_by[card] = known_by[place]
    if view.held:
        cards.held = cards.pile.pop() if view.held == HIDDEN else CARD_OF[view.held]
        cards.known_by[cards.held] = (
            cards.all_seats if state.phase == TAKEN else 1 << view.turn_seat
        )
    if state.phase == TAP:
        # Answers are simultaneous, so those already given are simply asked for again.
        state.unasked = [seat for seat in state.tappers() if seat != view.seat]
