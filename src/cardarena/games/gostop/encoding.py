"""A Go-Stop view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.gostop.deck import CODES
from cardarena.games.gostop.game import Gostop
from cardarena.games.gostop.views import PHASES
from cardarena.kit.features import Features, numbered
from cardarena.v1.games.gostop_pb2 import GostopView

_CARDS = numbered(CODES)
_MONTHS = numbered(f"{month:02}" for month in range(1, 13))
_KINDS = numbered("BARJKD")
_PHASES = numbered(PHASES)


def features(view: GostopView) -> Features:
    seats = len(view.players)
    out = Features(view.seat, seats, Gostop.seat_range[-1])
    for cards in (view.hand, view.table, view.pending[:1], view.pending[1:]):
        out.counts(cards, _CARDS)
        out.counts((card[:2] for card in cards), _MONTHS, copies=4)
    all_chips = max(1, sum(player.chips for player in view.players))
    for offset, player in enumerate(out.around(view.players, GostopView.Player())):
        seat = (view.seat + offset) % seats if offset < seats else None
        out.counts(player.captured, _CARDS)
        out.counts((card[-1] for card in player.captured), _KINDS, copies=12)
        out.counts(player.shown, _CARDS)
        out.counts((f"{each.month:02}" for each in view.ppeoks if each.maker == seat), _MONTHS)
        out.amounts((seat is not None, player.chips / all_chips, player.hand_size / 10))
        out.amounts((player.score, player.go_score), most=20)
        goes = sum(caller == seat for caller in view.go_calls)
        out.amounts((goes, player.passes, player.shakes, player.bombs, player.ppeoks), most=6)
    out.choice(view.phase, _PHASES)
    out.seat(view.to_act)
    out.seat(view.dealer)
    out.seats(view.go_calls[-1:])
    out.amounts((view.steals / 4, view.stock_size / 24, view.round / 12, view.draws / 4))
    return out
