# Compiled with mypyc.
"""What a seat knows at a table of Oogaah, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.climbing.views import CommonFields, Spelling, imagine_common
from cardarena.games.oogaah.rules import OogaahState
from cardarena.games.oogaah.squads import CODES, PHASES
from cardarena.kit.state import NOBODY
from cardarena.v1.games.oogaah_pb2 import OogaahView

SPELLING: Final = Spelling(CODES, PHASES)
_COMMON: Final = CommonFields(OogaahView, SPELLING, table=CODES, graveyard=CODES, offered=CODES)


def view_of(state: OogaahState, seat: int) -> bytes:
    view = _COMMON.written(state, seat)
    view.words("table", state.table)
    view.counted("graveyard", state.graveyard)
    view.number("value", state.value)
    view.number("size", state.size)
    view.number("peasant_value", state.peasant_value())
    view.number("berserker_value", state.berserker_value)
    view.number("orc_value", state.orc_value)
    view.number("turns", state.turns)
    view.flag("trap", state.trap)
    view.flag("lock", state.lock)
    view.flag("reversed", state.reversed)
    view.flag("being_is_knight", state.being_is_knight)
    if state.offered != NO_CARD:
        view.word("offered", state.offered)
    if state.offered_by != NOBODY:
        view.number("offered_by", state.offered_by)
    return view.packed()


def fill_from(state: OogaahState, view: OogaahView) -> None:
    imagine_common(state, view, SPELLING)
    state.table = SPELLING.read(view.table)
    state.graveyard = SPELLING.read_counts(view.graveyard)
    state.value = view.value
    state.size = view.size
    state.trap = view.trap
    state.lock = view.lock
    state.reversed = view.reversed
    state.berserker_value = view.berserker_value
    state.orc_value = view.orc_value
    state.being_is_knight = view.being_is_knight
    state.offered = SPELLING.numbers.get(view.offered, NO_CARD)
    state.offered_by = view.offered_by if view.HasField("offered_by") else NOBODY
    state.turns = view.turns
