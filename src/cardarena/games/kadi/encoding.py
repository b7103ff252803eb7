"""A Kadi view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.kadi.game import Kadi
from cardarena.games.kadi.rules import MAX_TURNS
from cardarena.games.kadi.views import PHASES
from cardarena.kit.features import Features, numbered
from cardarena.kit.standard_deck import CODES, SUITS
from cardarena.v1.games.kadi_pb2 import KadiView

_CARDS = numbered(CODES)
_SUITS = numbered(SUITS)
_RANKS = numbered(dict.fromkeys(code[:-1] for code in CODES))
_PHASES = numbered(PHASES)


def features(view: KadiView) -> Features:
    seats = len(view.hand_sizes)
    out = Features(view.seat, seats, Kadi.seat_range[-1])
    for cards in (view.hand, view.laying, view.discards):
        out.counts(cards, _CARDS)
    out.counts((card[:-1] for card in view.hand), _RANKS, copies=4)
    out.counts((card[-1] for card in view.hand), _SUITS, copies=8)
    for card in (view.top, view.laying[-1] if view.laying else ""):
        out.choice(card[:-1], _RANKS)
        out.choice(card[-1:], _SUITS)
    out.choice(view.named_suit, _SUITS)
    out.choice(view.phase, _PHASES)
    out.seats(range(seats))
    out.seat(view.to_act)
    out.seat(view.next_seat, view.HasField("next_seat"))
    out.seat(view.winner, view.HasField("winner"))
    out.amounts(out.around(view.hand_sizes, 0), most=20)
    out.amounts(size == 1 for size in out.around(view.hand_sizes, 0))
    out.amounts(out.around(view.announced, False))
    for suit in out.around(view.drew_on, ""):
        out.choice(suit, _SUITS)
    out.amounts((view.direction > 0, view.feed > 0, view.feed / 20, view.pile_size / len(CODES)))
    out.amounts((view.turns / MAX_TURNS, view.idle_turns / seats))
    return out
