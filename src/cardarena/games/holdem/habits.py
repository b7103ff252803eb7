"""What poker players look at in a bot: how loose and how aggressive it is, and where it wins."""

import math
from collections.abc import Mapping, Sequence

from cardarena.games.holdem.betting import PREFLOP, Betting
from cardarena.games.holdem.hand import CALL, FOLD, RAISE, Hand
from cardarena.kit.reckoning import Statistic

_POSITIONS = ("Button", "Cutoff", "Hijack", "Lojack", "Early", "Small blind", "Big blind")
_EVERYWHERE = "All hands"
_RATES = (
    ("Enters the pot", "entered", "asked", "VPIP: calls or raises before the flop, when it acts"),
    ("Raises first round", "raised", "asked", "PFR: raises before the flop, when it acts"),
    ("Re-raises", "three_bet", "faced_raise", "3-bet: raises the first raise before the flop"),
    (
        "Aggression",
        "late_raises",
        "late_choices",
        "AFq: bets and raises after the flop, bar checks",
    ),
    ("Reaches showdown", "showdowns", "flops", "WTSD: of the flops that it sees"),
    ("Wins showdown", "showdowns_won", "showdowns", "W$SD: takes all or part of a pot there"),
)


def counts_in(hand: Hand, luck: Sequence[float]) -> list[dict[str, float]]:
    """By seat. Winnings are in big blinds."""
    betting, raises = hand.betting, 0
    counts: list[dict[str, float]] = [{} for _ in luck]
    for play in hand.plays:
        own, kind = counts[play.seat], play.kind
        if play.street == PREFLOP:
            own["asked"] = 1
            if raises == 1:
                own["faced_raise"], own["three_bet"] = 1, kind == RAISE
            if kind in (CALL, RAISE):
                own["entered"] = 1
            if kind == RAISE:
                own["raised"], raises = 1, raises + 1
        elif kind in (FOLD, CALL, RAISE):
            own["late_choices"] = own.get("late_choices", 0) + 1
            own["late_raises"] = own.get("late_raises", 0) + (kind == RAISE)
    for seat, position in _positions(betting, hand).items():
        own, big_blind = counts[seat], betting.stakes.big_blind
        if hand.stages and hand.stages[0].live >> seat & 1:
            own["flops"] = 1
        if hand.shown >> seat & 1:
            own["showdowns"], own["showdowns_won"] = 1, hand.taken[seat] > 0
        won = (hand.won(seat) - luck[seat]) / big_blind
        own[f"{position}: hands"], own[f"{position}: raw"] = 1, hand.won(seat) / big_blind
        own[f"{position}: won"], own[f"{position}: squares"] = won, won * won
    return counts


def _positions(betting: Betting, hand: Hand) -> dict[int, str]:
    """Heads-up, the small blind is the button."""
    backwards = ((betting.button - step) % betting.seats for step in range(betting.seats))
    dealt_in = (seat for seat in backwards if hand.dealt[seat])
    named = {seat: _POSITIONS[min(before, 4)] for before, seat in enumerate(dealt_in)}
    blinds = {betting.small_seat: "Small blind", betting.big_seat: "Big blind"}
    return named | blinds | {betting.button: "Button"}


def statistics(counts: Mapping[str, float]) -> list[Statistic]:
    found = [
        Statistic("How it plays", label, 100 * counts.get(part, 0) / counts[whole], "%", about)
        for label, part, whole, about in _RATES
        if counts.get(whole)
    ]
    for label, positions in ({_EVERYWHERE: _POSITIONS} | {p: (p,) for p in _POSITIONS}).items():
        hands, raw, won, squares = (
            sum(counts.get(f"{position}: {name}", 0) for position in positions)
            for name in ("hands", "raw", "won", "squares")
        )
        if hands:
            margin = 196 * math.sqrt(max(squares - won * won / hands, 0)) / hands
            figures = 100 * won / hands, "bb/100", f"{hands:,.0f} hands", margin, 100 * raw / hands
            found.append(Statistic("Winnings by position", label, *figures))
    return found
