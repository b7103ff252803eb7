# Compiled with mypyc.
"""What a seat knows at a table of Oogaah, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.climbing.views import Spelling, common_fields, imagine_common
from cardarena.games.oogaah.rules import OogaahState
from cardarena.games.oogaah.squads import CODES, PHASES
from cardarena.games.state import NOBODY
from cardarena.v1.games.oogaah_pb2 import OogaahView

SPELLING: Final = Spelling(CODES, PHASES)


def view_of(state: OogaahState, seat: int) -> OogaahView:
    fields = common_fields(state, seat, SPELLING)
    fields["table"] = SPELLING.write(state.table)
    fields["graveyard"] = SPELLING.write_counts(state.graveyard)
    fields["value"] = state.value
    fields["size"] = state.size
    fields["peasant_value"] = state.peasant_value()
    fields["berserker_value"] = state.berserker_value
    fields["orc_value"] = state.orc_value
    fields["turns"] = state.turns
    # Each field that is set takes time, and these are mostly at their defaults.
    if state.trap or state.lock or state.reversed:
        fields.update(trap=state.trap, lock=state.lock, reversed=state.reversed)
    if state.being_is_knight:
        fields["being_is_knight"] = True
    if state.offered != NO_CARD:
        fields["offered"] = CODES[state.offered]
    if state.offered_by != NOBODY:
        fields["offered_by"] = state.offered_by
    return OogaahView(**fields)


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
