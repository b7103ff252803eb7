"""Checks that a deal favours no seat and no card."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from string import digits
from typing import TypeVar

from cardarena.kit.conformance.rule import AnyGame, require

KeyT = TypeVar("KeyT")

SUSPICIOUS = 5.0
"""Standard deviations of `dependence`. Fair luck gets there about once in three million."""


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
    require(
        excess < SUSPICIOUS,
        "the deal is uniform",
        f"in {deals} deals of {game}, where cards land is {excess:.1f} deviations from even",
    )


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
