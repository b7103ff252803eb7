"""The part of a view that the climbing games share, as numbers."""

from collections.abc import Mapping

from cardarena.kit.features import Features
from cardarena.v1.games.oogaah_pb2 import OogaahView
from cardarena.v1.games.richman_pb2 import RichManView

COPIES = 4
_SEATS = 4


def shared_features(view: OogaahView | RichManView, kinds: Mapping[str, int]) -> Features:
    out = Features(view.seat, _SEATS, _SEATS)
    known: list[list[str]] = [[] for _ in range(_SEATS)]
    for placed in view.known:
        known[placed.seat] += placed.cards
    for cards in (view.hand, view.unseen, view.gave, view.received, *out.around(known, [])[1:]):
        out.counts(cards, kinds, COPIES)
    # A set's size decides what it can beat, so each size has a number of its own.
    hand = list(view.hand)
    out.amounts(hand.count(kind) >= size for size in range(1, COPIES + 1) for kind in kinds)
    out.choice(view.set_aside, kinds)
    out.seat(view.to_act)
    out.seat(view.leader)
    out.seat(view.last_player, view.HasField("last_player"))
    for order in (view.finished, view.previous_order):
        for place in range(_SEATS):
            out.seats(order[place : place + 1])
    out.amounts(out.around(view.hand_sizes, 0), most=20)
    out.amounts(out.around([max(view.points) - each for each in view.points], 0), most=20)
    out.amounts((view.round,), most=10)
    return out
