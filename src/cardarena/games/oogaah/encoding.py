# Compiled with mypyc.
"""What a seat knows in Oogaah, as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.climbing.encoding import COPIES, observe_shared, shared_features
from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.oogaah.rules import TURN_CAP, OogaahState
from cardarena.games.oogaah.views import SPELLING
from cardarena.kit.features import NONE, Features, pack_counts, pack_tally
from cardarena.v1.games.oogaah_pb2 import OogaahView

_HIGHEST_VALUE: Final = 16


def features(view: OogaahView) -> Features:
    out = shared_features(view, SPELLING)
    _lay_out(
        out,
        table=SPELLING.read(view.table),
        graveyard=SPELLING.read_counts(view.graveyard),
        offered=SPELLING.numbers.get(view.offered, NO_CARD),
        offered_by=view.offered_by if view.HasField("offered_by") else NONE,
        value=view.value,
        size=view.size,
        changing_values=[view.peasant_value, view.berserker_value, view.orc_value],
        flags=[view.trap, view.lock, view.reversed, view.being_is_knight],
        turns=view.turns,
    )
    return out


def observe(state: OogaahState, seat: int, out: Features) -> None:
    observe_shared(state, seat, out, SPELLING)
    _lay_out(
        out,
        table=state.table,
        graveyard=state.graveyard,
        offered=state.offered,
        offered_by=state.offered_by,
        value=state.value,
        size=state.size,
        changing_values=[state.peasant_value(), state.berserker_value, state.orc_value],
        flags=[state.trap, state.lock, state.reversed, state.being_is_knight],
        turns=state.turns,
    )


def _lay_out(
    out: Features,
    table: list[int],
    graveyard: list[int],
    offered: int,
    offered_by: int,
    value: int,
    size: int,
    changing_values: list[int],
    flags: list[bool],
    turns: int,
) -> None:
    kinds = len(graveyard)
    out.tally(pack_tally(table), kinds, COPIES)
    out.tally(pack_counts(graveyard), kinds, COPIES)
    out.one_of(offered, kinds)
    out.seat(offered_by)
    out.bits((1 << min(value, _HIGHEST_VALUE)) - 1, _HIGHEST_VALUE)
    out.one_of(size, COPIES + 2)
    for each in changing_values:
        out.amount(each, _HIGHEST_VALUE)
    for flag in flags:
        out.flag(flag)
    out.amount(turns, TURN_CAP)
