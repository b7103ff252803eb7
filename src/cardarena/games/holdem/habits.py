# Compiled with mypyc.
"""What poker players look at in a bot: how loose and how aggressive it is, and where it wins."""

import math
from collections.abc import Mapping, Sequence
from typing import Final

from cardarena.games.holdem.betting import PREFLOP, Betting
from cardarena.games.holdem.hand import CALL, FOLD, RAISE, Hand
from cardarena.kit.parts import stored_facts
from cardarena.kit.reckoning import Statistic

_POSITIONS: Final = ["Button", "Cutoff", "Hijack", "Lojack", "Early", "Small blind", "Big blind"]
_KEYS: Final = {
    position: [f"{position}: {name}" for name in ("hands", "raw", "won", "squares")]
    for position in _POSITIONS
}
_EVERYWHERE = "All hands"


def counts_in(hand: Hand, luck: Sequence[float]) -> list[dict[str, float]]:
    """By seat. Winnings are in big blinds."""
    betting, raises = hand.betting, 0
    counts: list[dict[str, float]] = [{} for _ in luck]
    for play in hand.plays:
        own, kind = counts[play.seat], play.kind
        if play.street == PREFLOP:
            own["asked"] = 1.0
            if raises == 1:
                own["faced_raise"], own["three_bet"] = 1.0, float(kind == RAISE)
            if kind in (CALL, RAISE):
                own["entered"] = 1.0
            if kind == RAISE:
                own["raised"], raises = 1.0, raises + 1
        elif kind in (FOLD, CALL, RAISE):
            own["late_choices"] = own.get("late_choices", 0.0) + 1
            own["late_raises"] = own.get("late_raises", 0.0) + float(kind == RAISE)
    for seat, position in _positions(betting, hand).items():
        own, big_blind = counts[seat], betting.stakes.big_blind
        if hand.stages and hand.stages[0].betting.live >> seat & 1:
            own["flops"] = 1.0
        if hand.shown >> seat & 1:
            own["showdowns"], own["showdowns_won"] = 1.0, float(hand.taken[seat] > 0)
        won = (hand.won(seat) - luck[seat]) / big_blind
        keys = _KEYS[position]
        own[keys[0]], own[keys[1]] = 1.0, hand.won(seat) / big_blind
        own[keys[2]], own[keys[3]] = won, won * won
    return counts


def _positions(betting: Betting, hand: Hand) -> dict[int, str]:
    """Heads-up, the small blind is the button."""
    named: dict[int, str] = {}
    for step in range(betting.seats):
        if hand.dealt[seat := (betting.button - step) % betting.seats]:
            named[seat] = _POSITIONS[min(len(named), 4)]
    named[betting.small_seat], named[betting.big_seat] = "Small blind", "Big blind"
    named[betting.button] = "Button"
    return named


def statistics(counts: Mapping[str, float]) -> list[Statistic]:
    found: list[Statistic] = []
    for rate in stored_facts("cardarena.games.holdem")["rates"]:
        if whole := counts.get(rate["whole"]):
            percent = 100 * counts.get(rate["part"], 0) / whole
            found.append(Statistic("How it plays", rate["label"], percent, "%", rate["about"]))
    groups = {_EVERYWHERE: _POSITIONS} | {each: [each] for each in _POSITIONS}
    for label, positions in groups.items():
        hands, raw, won, squares = (
            sum(counts.get(_KEYS[position][at], 0.0) for position in positions) for at in range(4)
        )
        if hands:
            margin = 196 * math.sqrt(max(squares - won * won / hands, 0)) / hands
            figures = 100 * won / hands, "bb/100", f"{hands:,.0f} hands", margin, 100 * raw / hands
            found.append(Statistic("Winnings by position", label, *figures))
    return found
