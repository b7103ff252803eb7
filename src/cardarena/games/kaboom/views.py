# Compiled with mypyc.
"""From a table to what one seat knows of it, and back."""

from typing import Final

from cardarena.games.kaboom.cards import Cards
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import DECIDE, DECK_SIZE, GIVE, NO_CARD, OVER, SLOTS, TAKEN, TAP
from cardarena.kit.chance import Chance
from cardarena.kit.game import HIDDEN
from cardarena.kit.packing import Form
from cardarena.kit.standard_deck import CARD_OF, CODES
from cardarena.kit.state import NOBODY
from cardarena.v1.games.kaboom_pb2 import KaboomView

PHASES: Final = [
    *("start", "drawn", "taken", "look_own", "look_other", "swap", "look_two"),
    *("decide", "tap", "give", "over"),
]
# By distance from the seat that acts.
HAND_NAMES: Final = ["own", "opp1", "opp2", "opp3", "opp4", "opp5"]


def picks_known_to(state: KaboomState, seat: int | None) -> list[int]:
    public = state.phase == DECIDE or state.phase == GIVE
    return state.picked if public or seat is None or seat == state.seat else []


FACES: Final = [*CODES, HIDDEN, ""]
FACE_DOWN: Final = DECK_SIZE
NO_FACE: Final = DECK_SIZE + 1
_VIEW: Final = Form(KaboomView, phase=PHASES, top=CODES, discards=CODES, held=FACES)
_HAND: Final = Form(KaboomView.Hand, cards=FACES, name=HAND_NAMES)
_PLACE: Final = Form(KaboomView.Place)


def face_for(cards: Cards, card: int, seat: int) -> int:
    """What `seat` sees of a card in a slot or a hand, as an index of FACES."""
    if card == NO_CARD:
        return NO_FACE
    return card if cards.known_by[card] >> seat & 1 else FACE_DOWN


def view_of(state: KaboomState, seat: int) -> bytes:
    cards = state.cards
    view = _VIEW.blank()
    view.number("seat", seat)
    view.number("turn_seat", state.turn_seat)
    view.word("phase", state.phase)
    if cards.discards:
        view.word("top", cards.discards[-1])
    view.words("discards", cards.discards)
    view.number("pile_size", len(cards.pile))
    view.number("round", state.round)
    view.number("rounds", state.variant.rounds)
    view.number("turns", state.turns)
    view.numbers("scores", state.totals)
    for owner in range(state.seats):
        faces = [NO_FACE] * SLOTS
        known_by = [0] * SLOTS
        for slot in range(SLOTS):
            card = cards.slots[owner * SLOTS + slot]
            if card != NO_CARD:
                known_by[slot] = cards.known_by[card]
                faces[slot] = face_for(cards, card, seat)
        hand = _HAND.blank()
        hand.words("cards", faces)
        hand.numbers("known_by", known_by)
        hand.word("name", (owner - seat) % state.seats)
        view.part("hands", hand)
    if cards.held != NO_CARD:
        view.word("held", face_for(cards, cards.held, seat))
    for place in picks_known_to(state, seat):
        picked = _PLACE.blank()
        picked.number("seat", place // SLOTS)
        picked.number("slot", place % SLOTS)
        view.part("picked", picked)
    if state.phase == GIVE:
        view.number("giver", state.seat)
    if state.caller != NOBODY:
        view.number("caller", state.caller)
    return view.packed()


def fill_from(state: KaboomState, view: KaboomView) -> None:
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
