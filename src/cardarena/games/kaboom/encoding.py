# Compiled with mypyc.
"""What a seat knows in Kaboom, as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import DECK_SIZE, GIVE, NO_CARD, RANK, SLOTS, TURNS_PER_SEAT
from cardarena.games.kaboom.views import FACE_DOWN, FACES, NO_FACE, PHASES, face_for, picks_known_to
from cardarena.kit.features import NONE, Features, pack_tally
from cardarena.kit.standard_deck import CODES
from cardarena.v1.games.kaboom_pb2 import KaboomView

_MOST_SEATS: Final = 6
_WIDEST_LEAD: Final = 100
_FACE_OF: Final = {code: face for face, code in enumerate(FACES)}
# By face. Suits do not matter, but for a King's colour: 13 is a red King, 14 a Joker, 15 unknown.
_KIND: Final = [
    *[13 if CODES[card] in ("KD", "KH") else card % 13 for card in range(52)],
    *[14, 14, 15, NONE],
]
_KINDS: Final = 16
_SLOT_SIZE: Final = _KINDS + _MOST_SEATS + 2


def features(view: KaboomView) -> Features:
    out = Features()
    out.seen_from(view.seat, len(view.hands), _MOST_SEATS)
    top = _FACE_OF[view.top]
    picked: list[int] = [place.seat * SLOTS + place.slot for place in view.picked]
    for offset in range(len(view.hands)):
        owner = int(out.seat_at(offset))
        hand = view.hands[owner]
        for slot in range(SLOTS):
            face, known_by = _FACE_OF[hand.cards[slot]], hand.known_by[slot]
            _lay_out_slot(out, face, known_by, top, owner * SLOTS + slot in picked)
    _lay_out_rest(
        out,
        held=_FACE_OF[view.held],
        top=top,
        discards=[_FACE_OF[code] for code in view.discards],
        phase=PHASES.index(view.phase),
        turn_seat=view.turn_seat,
        giver=view.giver if view.HasField("giver") else NONE,
        caller=view.caller if view.HasField("caller") else NONE,
        scores=list(view.scores),
        pile_size=view.pile_size,
        turns=view.turns,
        round=view.round,
        rounds=view.rounds,
    )
    return out


def observe(state: KaboomState, seat: int, out: Features) -> None:
    cards = state.cards
    out.seen_from(seat, state.seats, _MOST_SEATS)
    top = cards.discards[-1] if cards.discards else NO_FACE
    picked = picks_known_to(state, seat)
    for offset in range(state.seats):
        first = int(out.seat_at(offset)) * SLOTS
        for place in range(first, first + SLOTS):
            card, chosen = cards.slots[place], bool(picked) and place in picked
            if card != NO_CARD or chosen:
                known_by = 0 if card == NO_CARD else cards.known_by[card]
                _lay_out_slot(out, face_for(cards, card, seat), known_by, top, chosen)
            else:
                out.skip(_SLOT_SIZE)
    _lay_out_rest(
        out,
        held=face_for(cards, cards.held, seat),
        top=top,
        discards=cards.discards,
        phase=state.phase,
        turn_seat=state.turn_seat,
        giver=state.seat if state.phase == GIVE else NONE,
        caller=state.caller,
        scores=state.totals,
        pile_size=len(cards.pile),
        turns=state.turns,
        round=state.round,
        rounds=state.variant.rounds,
    )


def _lay_out_slot(out: Features, face: int, known_by: int, top: int, picked: bool) -> None:
    """Hands and slots come in the order of the actions that name them."""
    out.one_of(_KIND[face], _KINDS)
    out.seat_bits(known_by)
    out.flag(face < FACE_DOWN and top < FACE_DOWN and RANK[face] == RANK[top])
    out.flag(picked)


def _lay_out_rest(
    out: Features,
    held: int,
    top: int,
    discards: list[int],
    phase: int,
    turn_seat: int,
    giver: int,
    caller: int,
    scores: list[int],
    pile_size: int,
    turns: int,
    round: int,
    rounds: int,
) -> None:
    seats = len(scores)
    out.skip((_MOST_SEATS - seats) * SLOTS * _SLOT_SIZE)
    out.one_of(_KIND[held], _KINDS)
    out.one_of(_KIND[top], _KINDS)
    out.tally(pack_tally([_KIND[card] for card in discards]), _KINDS, 4)
    out.one_of(phase, len(PHASES))
    out.seat_bits((1 << seats) - 1)
    out.seat(turn_seat)
    out.seat(giver)
    out.seat(caller)
    best = scores[0]
    for score in scores:
        best = min(best, score)
    out.amounts_around([score - best for score in scores], _WIDEST_LEAD)
    out.amount(pile_size, DECK_SIZE)
    out.amount(turns, TURNS_PER_SEAT * seats)
    out.amount(round, rounds)
    out.flag(round + 1 >= rounds)
