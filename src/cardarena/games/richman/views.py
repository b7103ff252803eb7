# Compiled with mypyc.
"""What a seat knows at a table of Rich Man, and a table that fits it."""

from typing import Final

from cardarena.games.climbing.rules import PASS, SEATS
from cardarena.games.climbing.views import Spelling, common_fields, imagine_common
from cardarena.games.richman.plays import ACTION_IDS, ACTIONS, CODES
from cardarena.games.richman.rules import RichManState
from cardarena.v1.games.richman_pb2 import RichManView

SPELLING: Final = Spelling(CODES, ["play", "swap"])


def view_of(state: RichManState, seat: int) -> RichManView:
    fields = common_fields(state, seat, SPELLING)
    if state.to_beat != PASS:
        fields["to_beat"] = ACTIONS[state.to_beat]
    if state.barred:
        fields["passed"] = [other for other in range(SEATS) if state.barred >> other & 1]
    if state.revolution:
        fields["revolution"] = True
    fields["history"] = [ACTIONS[action] for action in state.history]
    fields["history_seats"] = state.history_seats
    return RichManView(**fields)


def fill_from(state: RichManState, view: RichManView) -> None:
    imagine_common(state, view, SPELLING)
    state.to_beat = ACTION_IDS.get(view.to_beat, PASS)
    for seat in view.passed:
        state.barred |= 1 << seat
    state.revolution = view.revolution
    state.history = [ACTION_IDS[name] for name in view.history[:]]
    state.history_seats = view.history_seats[:]
