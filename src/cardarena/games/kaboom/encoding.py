"""A Kaboom view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.kaboom.game import Kaboom
from cardarena.games.kaboom.terms import SLOTS, TURNS_PER_SEAT
from cardarena.games.kaboom.views import PHASES
from cardarena.kit.features import Features, numbered
from cardarena.kit.game import HIDDEN
from cardarena.kit.standard_deck import CODES
from cardarena.v1.games.kaboom_pb2 import KaboomView

# Suits do not matter, but for a King's colour.
_FACE_OF = {code: code[:-1] for code in CODES} | {"KH": "red K", "KD": "red K", HIDDEN: HIDDEN}
_FACES = numbered(dict.fromkeys(_FACE_OF.values()))
_PHASES = numbered(PHASES)
_NO_HAND = KaboomView.Hand(cards=[""] * SLOTS, known_by=[0] * SLOTS)
_WIDEST_LEAD = 100


def features(view: KaboomView) -> Features:
    seats = len(view.hands)
    out = Features(view.seat, seats, Kaboom.seat_range[-1])
    picked = {((place.seat - view.seat) % seats, place.slot) for place in view.picked}
    # Hands and slots come in the order of the actions that name them.
    for offset, hand in enumerate(out.around(view.hands, _NO_HAND)):
        for slot, (card, known_by) in enumerate(zip(hand.cards, hand.known_by, strict=True)):
            out.choice(_FACE_OF.get(card, ""), _FACES)
            out.seats(seat for seat in range(seats) if known_by >> seat & 1)
            matches_top = card not in ("", HIDDEN) and card[:-1] == view.top[:-1]
            out.amounts((matches_top, (offset, slot) in picked))
    for card in (view.held, view.top):
        out.choice(_FACE_OF.get(card, ""), _FACES)
    out.counts((_FACE_OF[card] for card in view.discards), _FACES, copies=4)
    out.choice(view.phase, _PHASES)
    out.seats(range(seats))
    out.seat(view.turn_seat)
    out.seat(view.giver, view.HasField("giver"))
    out.seat(view.caller, view.HasField("caller"))
    behind_leader = [score - min(view.scores) for score in view.scores]
    out.amounts(out.around(behind_leader, 0), most=_WIDEST_LEAD)
    out.amounts((view.pile_size / len(CODES), view.turns / (TURNS_PER_SEAT * seats)))
    out.amounts((view.round / view.rounds, view.round + 1 >= view.rounds))
    return out
