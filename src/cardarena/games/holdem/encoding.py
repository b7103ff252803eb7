"""A hold'em view as numbers, for `cardarena.rl.encode`."""

import math

from cardarena.games.holdem.betting import STREETS
from cardarena.games.holdem.game import Holdem
from cardarena.kit.features import Features, numbered
from cardarena.v1.games.holdem_pb2 import HoldemView

_CARDS = numbered(card.code for card in Holdem.cards)
_RANKS = numbered(dict.fromkeys(code[:-1] for code in _CARDS))
_SUITS = numbered("CDHS")
_STREETS = numbered(STREETS)
_MOST_DOUBLINGS = 12


def features(view: HoldemView) -> Features:
    seats = len(view.stacks)
    out = Features(view.seat, seats, Holdem.seat_range[-1])
    for cards, copies in ((view.hand, 2), (view.board, 5)):
        out.counts(cards, _CARDS)
        out.counts((card[:-1] for card in cards), _RANKS, min(copies, 4))
        out.counts((card[-1] for card in cards), _SUITS, copies)
    out.choice(view.street, _STREETS)
    out.seats(range(seats))
    out.seat(view.to_act)
    out.seat(view.button)
    out.amounts(out.around([not folded for folded in view.folded], False))
    chips = [view.pot, view.to_call, view.min_raise, view.max_raise]
    for by_seat in (view.stacks, view.bets, view.committed):
        chips += out.around(by_seat, 0)
    out.amounts((math.log2(1 + each / view.big_blind) for each in chips), _MOST_DOUBLINGS)
    out.amounts([view.to_call / (view.pot + view.to_call), view.hand_number / view.hands])
    for street in STREETS[:-1]:
        raisers = [a.seat for a in view.actions if a.street == street and a.kind == "raise"]
        out.amounts(out.around([raisers.count(seat) for seat in range(seats)], 0), most=3)
        out.seats(raisers[-1:])
    return out
