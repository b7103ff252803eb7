# Compiled with mypyc.
"""What a seat knows at a table of Rich Man, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import PASS, SEATS
from cardarena.games.climbing.views import CommonFields, Spelling, imagine_common
from cardarena.games.richman.plays import ACTION_IDS, ACTIONS, CODES
from cardarena.games.richman.rules import RichManState
from cardarena.v1.games.richman_pb2 import RichManView

SPELLING: Final = Spelling(CODES, ["play", "swap"])
_COMMON: Final = CommonFields(RichManView, SPELLING, to_beat=["", *ACTIONS[1:]], history=ACTIONS)


def view_of(state: RichManState, seat: int) -> bytes:
    view = _COMMON.written(state, seat)
    view.word("to_beat", state.to_beat)
    view.numbers("passed", [other for other in range(SEATS) if state.barred >> other & 1])
    view.words("history", state.history)
    view.numbers("history_seats", state.history_seats)
    view.flag("revolution", state.revolution)
    return view.packed()


def fill_from(state: RichManState, view: RichManView) -> None:
    imagine_common(state, view, SPELLING)
    state.to_beat = ACTION_IDS.get(view.to_beat, PASS)
    for seat in view.passed:
        state.barred |= 1 << seat
    state.revolution = view.revolution
    state.history = [ACTION_IDS[name] for name in view.history[:]]
    state.history_seats = view.history_seats[:]
