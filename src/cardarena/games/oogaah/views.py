# Compiled with mypyc.
"""What a seat knows at a table of Oogaah, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.climbing.views import (
    SMALL_NUMBERS,
    CommonFields,
    Field,
    Spelling,
    imagine_common,
)
from cardarena.games.oogaah.rules import OogaahState
from cardarena.games.oogaah.squads import CODES, PHASES
from cardarena.games.state import NOBODY
from cardarena.v1.games.oogaah_pb2 import OogaahView

SPELLING: Final = Spelling(CODES, PHASES)
_COMMON: Final = CommonFields(OogaahView, SPELLING)
_TABLE: Final = Field(OogaahView, "table", CODES)
_GRAVEYARD: Final = Field(OogaahView, "graveyard", CODES)
_VALUE: Final = Field(OogaahView, "value", range(SMALL_NUMBERS))
_SIZE: Final = Field(OogaahView, "size", range(SMALL_NUMBERS))
_PEASANT_VALUE: Final = Field(OogaahView, "peasant_value", range(SMALL_NUMBERS))
_BERSERKER_VALUE: Final = Field(OogaahView, "berserker_value", range(SMALL_NUMBERS))
_ORC_VALUE: Final = Field(OogaahView, "orc_value", range(SMALL_NUMBERS))


def view_of(state: OogaahState, seat: int) -> OogaahView:
    parts = _COMMON.parts(state, seat)
    _TABLE.put_each(parts, state.table)
    _GRAVEYARD.put_counts(parts, state.graveyard)
    _VALUE.put(parts, state.value)
    _SIZE.put(parts, state.size)
    _PEASANT_VALUE.put(parts, state.peasant_value())
    _BERSERKER_VALUE.put(parts, state.berserker_value)
    _ORC_VALUE.put(parts, state.orc_value)
    view = OogaahView.FromString(b"".join(parts))
    _COMMON.add_known(view, state, seat)
    view.turns = state.turns
    view.trap = state.trap
    view.lock = state.lock
    view.reversed = state.reversed
    view.being_is_knight = state.being_is_knight
    if state.offered != NO_CARD:
        view.offered = CODES[state.offered]
    if state.offered_by != NOBODY:
        view.offered_by = state.offered_by
    return view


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
