# Compiled with mypyc.
"""What a seat knows at a table of Rich Man, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import PASS, SEATS
from cardarena.games.climbing.views import CommonFields, Field, Spelling, imagine_common
from cardarena.games.richman.plays import ACTION_IDS, ACTIONS, CODES
from cardarena.games.richman.rules import RichManState
from cardarena.v1.games.richman_pb2 import RichManView

SPELLING: Final = Spelling(CODES, ["play", "swap"])
_COMMON: Final = CommonFields(RichManView, SPELLING)
_TO_BEAT: Final = Field(RichManView, "to_beat", ["", *ACTIONS[1:]])
_PASSED: Final = Field(RichManView, "passed", range(SEATS))
_HISTORY: Final = Field(RichManView, "history", ACTIONS)
_HISTORY_SEATS: Final = Field(RichManView, "history_seats", range(SEATS))


def view_of(state: RichManState, seat: int) -> RichManView:
    parts = _COMMON.parts(state, seat)
    _TO_BEAT.put(parts, state.to_beat)
    _PASSED.put_each(parts, [other for other in range(SEATS) if state.barred >> other & 1])
    _HISTORY.put_each(parts, state.history)
    _HISTORY_SEATS.put_each(parts, state.history_seats)
    view = RichManView.FromString(b"".join(parts))
    _COMMON.add_known(view, state, seat)
    view.revolution = state.revolution
    return view


def fill_from(state: RichManState, view: RichManView) -> None:
    imagine_common(state, view, SPELLING)
    state.to_beat = ACTION_IDS.get(view.to_beat, PASS)
    for seat in view.passed:
        state.barred |= 1 << seat
    state.revolution = view.revolution
    state.history = [ACTION_IDS[name] for name in view.history[:]]
    state.history_seats = view.history_seats[:]
