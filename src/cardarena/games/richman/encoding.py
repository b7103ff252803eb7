"""A Rich Man view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.climbing.encoding import COPIES, shared_features
from cardarena.games.richman.plays import CODES, JOKER
from cardarena.games.richman.views import SPELLING
from cardarena.kit.features import Features, numbered
from cardarena.v1.games.richman_pb2 import RichManView

_PHASES = numbered(SPELLING.phases)


def features(view: RichManView) -> Features:
    ranks = SPELLING.numbers
    out = shared_features(view, ranks)
    out.choice(view.phase, _PHASES)
    to_beat = view.to_beat.split("-") if view.to_beat else []
    out.counts(to_beat, ranks, COPIES)
    out.amounts(len(to_beat) == size for size in range(COPIES + 1))
    # The cards do not tell X-5-6-7 from 5-6-7-X.
    out.amounts((to_beat[:1] == [CODES[JOKER]],))
    played: list[list[str]] = [[] for _ in view.hand_sizes]
    for seat, action in zip(view.history_seats, view.history, strict=True):
        played[seat] += action.split("-")
    for cards in out.around(played, []):
        out.counts(cards, ranks, COPIES)
    out.seats(view.passed)
    out.amounts((view.revolution,))
    return out
