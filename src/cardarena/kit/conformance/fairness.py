"""Checks that a deal favours no seat and no card, and that luck favours no way of playing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import hypot
from random import Random
from string import digits
from typing import TypeVar

from cardarena.kit.amounts import FIRST_AMOUNT_ID
from cardarena.kit.conformance.rule import AnyGame, require
from cardarena.kit.conformance.tables import naming_failures

KeyT = TypeVar("KeyT")

SUSPICIOUS = 5.0
"""Standard deviations. Fair luck gets there about once in three million."""
_ROUNDS_A_TABLE = 500
_WAYS: dict[str, Callable[[Random, list[int]], int]] = {
    "meekly": lambda _, legal: max([legal[0], *(a for a in legal if a < FIRST_AMOUNT_ID)]),
    "boldly": lambda _, legal: legal[-1],
    "at random": Random.choice,
}
"""Where there are bets, the first calls them all and the second goes all in."""


def check_deal(game: AnyGame, *, deals: int = 600, seed: int = 0) -> None:
    """Each card must be as likely as any other to be dealt to each hand.

    The hands are the fullest set of zones whose ids differ only by a closing number,
    such as "hand-0" and "hand-1", or a patience's columns.
    """
    zones: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for deal in range(deals):
        for zone in game.new(seed + deal).scene(None).zones:
            zones[zone.id].update(filter(None, zone.cards))
    families: defaultdict[str, list[Counter[str]]] = defaultdict(list)
    for zone_id, counts in zones.items():
        families[zone_id.rstrip(digits)].append(counts)
    hands = max(families.values(), key=lambda like: (len(like) > 1, _merged(like).total()))
    # A patience may move chosen cards out of its columns as it deals.
    elsewhere = Counter[str]() if game.solo else _merged(list(zones.values())) - _merged(hands)
    excess = dependence([*hands, elsewhere])
    detail = f"in {deals} deals of {game}, where cards land is {excess:.1f} deviations from even"
    require(excess < SUSPICIOUS, "the deal is uniform", detail)


def check_luck(game: AnyGame, *, tables: int, seed: int = 0) -> str:
    """`reckon`'s luck must average 0 however seat 0 plays. Says how small a bias would pass."""
    rng, unseen = Random(seed), 0.0
    for way, choose in _WAYS.items():
        rounds: list[Sequence[float]] = []
        for table in range(seed, seed + tables * _ROUNDS_A_TABLE):
            with naming_failures(game, table, actions := list[int]()) as watch:
                state = game.new(table)
                while (legal := state.legal()) and len(actions) < game.max_actions:
                    actions.append((_WAYS["meekly"] if state.seat else choose)(rng, legal))
                    state.apply(actions[-1])
                    watch.progress += 1
                reckoned = game.reckon(state.secret, actions) if state.over else ()
                rounds += (each.luck for each in reckoned)
            if len(rounds) >= tables * _ROUNDS_A_TABLE:
                break
        for seat, luck in enumerate(zip(*rounds, strict=True)):
            mean, limit = sum(luck) / len(luck), SUSPICIOUS * hypot(1e-6, *luck) / len(luck)
            unseen = max(unseen, limit)
            detail = f"with seat 0 playing {way}, seat {seat}'s is {mean:+.3g} a {game.round_name}"
            require(abs(mean) <= limit, "luck averages 0", f"{detail}, over {len(luck):,} of them")
    return f"a bias in luck of up to {unseen:.2g} a {game.round_name}: more --tables find less"


def dependence(rows: Sequence[Counter[KeyT]]) -> float:
    """How unlike the rows' proportions are: Pearson's chi-square as a normal deviate."""
    rows = [row for row in rows if row.total()]
    totals = _merged(rows)
    freedom = (len(rows) - 1) * (len(totals) - 1)
    require(freedom > 0, "the deal is uniform", "the open scene shows no hands to compare")
    chi_square = 0.0
    for row in rows:
        share = row.total() / totals.total()
        chi_square += sum((row[key] - n * share) ** 2 / (n * share) for key, n in totals.items())
    # The cube root of a chi-square is close to normal (Wilson and Hilferty).
    variance = 2 / (9 * freedom)
    return float(((chi_square / freedom) ** (1 / 3) - 1 + variance) / variance**0.5)


def _merged(rows: Sequence[Counter[KeyT]]) -> Counter[KeyT]:
    return sum(rows, Counter[KeyT]())
