"""An Oogaah view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.climbing.encoding import COPIES, shared_features
from cardarena.games.oogaah.views import SPELLING
from cardarena.kit.features import Features, numbered
from cardarena.v1.games.oogaah_pb2 import OogaahView

_PHASES = numbered(SPELLING.phases)
_HIGHEST_VALUE = 16


def features(view: OogaahView) -> Features:
    kinds = SPELLING.numbers
    out = shared_features(view, kinds)
    out.choice(view.phase, _PHASES)
    for cards in (view.table, view.graveyard):
        out.counts(cards, kinds, COPIES)
    out.choice(view.offered, kinds)
    out.seat(view.offered_by, view.HasField("offered_by"))
    out.amounts(view.value >= value for value in range(1, _HIGHEST_VALUE + 1))
    out.amounts(view.size == size for size in range(COPIES + 2))
    out.amounts((view.peasant_value, view.berserker_value, view.orc_value), most=_HIGHEST_VALUE)
    out.amounts((view.trap, view.lock, view.reversed, view.being_is_knight, view.turns / 1000))
    return out
