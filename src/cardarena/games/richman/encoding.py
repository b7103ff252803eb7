# Compiled with mypyc.
"""What a seat knows in Rich Man, as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.climbing.encoding import COPIES, observe_shared, shared_features
from cardarena.games.climbing.rules import PASS, SEATS
from cardarena.games.richman.plays import ACTION_IDS, JOKER, PLAYS
from cardarena.games.richman.rules import RichManState
from cardarena.games.richman.views import SPELLING
from cardarena.kit.marks import Marks
from cardarena.kit.masks import mask_of
from cardarena.v1.games.richman_pb2 import RichManView

_RANKS: Final = JOKER + 1


def features(view: RichManView) -> Marks:
    out = shared_features(view, SPELLING)
    _lay_out(
        out,
        to_beat=ACTION_IDS.get(view.to_beat, PASS),
        history=[ACTION_IDS[name] for name in view.history[:]],
        history_seats=view.history_seats[:],
        passed=mask_of(view.passed[:]),
        revolution=view.revolution,
    )
    return out


def observe(state: RichManState, seat: int, out: Marks) -> None:
    observe_shared(state, seat, out, SPELLING)
    _lay_out(out, state.to_beat, state.history, state.history_seats, state.barred, state.revolution)


def _lay_out(
    out: Marks,
    to_beat: int,
    history: list[int],
    history_seats: list[int],
    passed: int,
    revolution: bool,
) -> None:
    cards = PLAYS[to_beat].cards
    out.tally(cards, _RANKS, COPIES)
    out.choice(len(cards), COPIES + 1)
    # The cards do not tell X-5-6-7 from 5-6-7-X.
    out.flag(bool(cards) and cards[0] == JOKER)
    played = [0] * (SEATS * _RANKS)
    viewer = int(out.seat_at(0))
    for at in range(len(history)):
        if action := history[at]:
            first = _RANKS * ((history_seats[at] - viewer) & (SEATS - 1))
            for card in PLAYS[action].cards:
                played[first + card] += 1
    out.amounts(played, COPIES)
    out.seats(passed)
    out.flag(revolution)
