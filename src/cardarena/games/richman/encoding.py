# Compiled with mypyc.
"""What a seat knows in Rich Man, as numbers: from its view, or straight from the table."""

from typing import Final

from mypy_extensions import i64

from cardarena.games.climbing.encoding import COPIES, observe_shared, shared_features
from cardarena.games.climbing.rules import PASS, SEATS
from cardarena.games.richman.plays import ACTION_IDS, JOKER, PLAYS
from cardarena.games.richman.rules import RichManState
from cardarena.games.richman.views import SPELLING
from cardarena.kit.features import Features, pack_tally
from cardarena.kit.masks import mask_of
from cardarena.v1.games.richman_pb2 import RichManView

_RANKS: Final = JOKER + 1
_TALLIES: Final[list[int]] = [pack_tally(play.cards) for play in PLAYS]


def features(view: RichManView) -> Features:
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


def observe(state: RichManState, seat: int, out: Features) -> None:
    observe_shared(state, seat, out, SPELLING)
    _lay_out(out, state.to_beat, state.history, state.history_seats, state.barred, state.revolution)


def _lay_out(
    out: Features,
    to_beat: int,
    history: list[int],
    history_seats: list[int],
    passed: int,
    revolution: bool,
) -> None:
    cards = PLAYS[to_beat].cards
    out.tally(_TALLIES[to_beat], _RANKS, COPIES)
    out.one_of(len(cards), COPIES + 1)
    # The cards do not tell X-5-6-7 from 5-6-7-X.
    out.flag(bool(cards) and cards[0] == JOKER)
    _played(out, history, history_seats)
    out.seat_bits(passed)
    out.flag(revolution)


def _played(out: Features, history: list[int], history_seats: list[int]) -> None:
    """Each seat's cards of this round. Summing them in a list would make an object of each sum."""
    viewer = out.seat_at(0)
    own: i64 = 0
    left: i64 = 0
    across: i64 = 0
    right: i64 = 0
    for action, seat in zip(history, history_seats):  # noqa: B905 (`strict` is not compiled)
        cards, offset = i64(_TALLIES[action]), (i64(seat) - viewer) & (SEATS - 1)
        own += cards * i64(offset == 0)
        left += cards * i64(offset == 1)
        across += cards * i64(offset == 2)
        right += cards * i64(offset == 3)
    out.tally(own, _RANKS, COPIES)
    out.tally(left, _RANKS, COPIES)
    out.tally(across, _RANKS, COPIES)
    out.tally(right, _RANKS, COPIES)
