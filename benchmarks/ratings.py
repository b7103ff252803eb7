"""How right the ratings are, on simulated bots of known strength, beside OpenSkill and choix.

python -m benchmarks.ratings [coverage] [order] [matchmaking] [agreement] [--trials N]
"""

import argparse
from itertools import combinations
from random import Random

import choix
import numpy as np
from openskill.models import PlackettLuce

from benchmarks.simulated_field import (
    ANCHOR,
    BOTS,
    MATCH_TABLES,
    Match,
    SimulatedField,
    column,
    totals_of,
)
from cardarena.ranking.evidence import match_evidence
from cardarena.ranking.fit import PRIOR_PRECISION
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95
from cardarena_services.features.ratings.refit import rate
from cardarena_services.features.ratings.totals import Totals

SEATS = (2, 3, 4)
SIZES = (4000, 16000)


def fitted(matches: list[Match], name: str = "rating") -> np.ndarray:
    return column(rate(totals_of(matches), ANCHOR, ()), name)


def share_covered(field: SimulatedField, matches: list[Match]) -> float:
    rows = rate(totals_of(matches), ANCHOR, ())
    errors = np.abs(column(rows, "rating") - field.truth)
    return float(np.delete(errors <= Z_95 * column(rows, "deviation"), ANCHOR).mean())


def with_margin(values: list[float]) -> str:
    return f"{np.mean(values):.1%} ± {Z_95 * np.std(values, ddof=1) / len(values) ** 0.5:.1%}"


def coverage(seeds: range) -> None:
    print("95% intervals that hold the truth, after 4,000 tables")
    for seats in SEATS:
        cells = []
        for how in ("rotated", "fresh deals"):
            fields = (SimulatedField(seats, seed) for seed in seeds)
            shares = [
                share_covered(field, list(field.random_matches(4000, rotate=how == "rotated")))
                for field in fields
            ]
            cells.append(f"{how} {with_margin(shares)}")
        print(f"  {seats} seats: {', '.join(cells)}", flush=True)


def openskill_means(matches: list[Match], rng: Random) -> np.ndarray:
    """Given the tables shuffled, which suits an online system better than match by match."""
    model = PlackettLuce()
    players = [model.rating() for _ in range(BOTS)]
    tables = [(lineup, each.places) for lineup, placings in matches for each in placings]
    rng.shuffle(tables)
    for lineup, places in tables:
        rated = model.rate([[players[bot]] for bot in lineup], ranks=list(places))
        for bot, (player,) in zip(lineup, rated, strict=True):
            players[bot] = player
    return np.array([player.mu for player in players])


def order(seeds: range) -> None:
    print("Misordered pairs, on the same results")
    for seats in SEATS:
        for tables in SIZES:
            ours, theirs = [], []
            for seed in seeds:
                field = SimulatedField(seats, seed)
                matches = list(field.random_matches(tables))
                ours.append(field.misordered(fitted(matches)))
                theirs.append(field.misordered(openskill_means(matches, Random(seed))))
            print(
                f"  {seats} seats, {tables} tables: ours {with_margin(ours)}, OpenSkill "
                f"{with_margin(theirs)}, ratio {np.mean(ours) / np.mean(theirs):.2f}",
                flush=True,
            )


def error_curve(field: SimulatedField, matches: list[Match]) -> list[float]:
    """Misordered pairs after every fourth match."""
    totals, curve = Totals(), []
    for played, match in enumerate(matches, 1):
        totals.add(match_evidence(*match))
        if played % 4 == 0:
            curve.append(field.misordered(column(rate(totals, ANCHOR, ()), "rating")))
    return curve


def matchmaking(seeds: range, tables: int = 16000) -> None:
    print(f"Tables that Matchmaking needs to misorder as few pairs as {tables} random ones")
    for seats in SEATS:
        by_chance, chosen, covered = [], [], []
        for seed in seeds:
            field = SimulatedField(seats, seed)
            by_chance.append(error_curve(field, list(field.random_matches(tables))))
            matches = list(field.chosen_matches(tables))
            chosen.append(error_curve(field, matches))
            covered.append(share_covered(field, matches))
        target, curve = np.mean(by_chance, axis=0)[-1], np.mean(chosen, axis=0)
        # The point after which it is never again worse.
        needed = (np.flatnonzero(curve > target)[-1] + 2) * 4 * MATCH_TABLES
        print(
            f"  {seats} seats: {needed} tables, {needed / tables:.0%}; at {tables}, misordered "
            f"{curve[-1]:.2%} against {target:.2%}, intervals holding {with_margin(covered)}",
            flush=True,
        )


def gap_to_choix(matches: list[Match]) -> float:
    """The largest difference in Elo, on the same pairs and the same prior."""
    wins = [
        (lineup[a], lineup[b]) if each.places[a] < each.places[b] else (lineup[b], lineup[a])
        for lineup, placings in matches
        for each in placings
        for a, b in combinations(range(len(lineup)), 2)
    ]
    strengths = choix.opt_pairwise(BOTS, wins, alpha=PRIOR_PRECISION / 2, tol=1e-8)
    theirs = 1500 + ELO_PER_LOGIT * (strengths - strengths[ANCHOR])
    return float(np.abs(fitted(matches) - theirs).max())


def agreement(seeds: range) -> None:
    print("Largest difference in Elo, after 4,000 tables")
    for seats in SEATS:
        matches = list(SimulatedField(seats, seeds[0]).random_matches(4000))
        shuffled = Random(0).sample(matches, len(matches))
        reordered = max(
            np.abs(fitted(matches, name) - fitted(shuffled, name)).max()
            for name in ("rating", "deviation")
        )
        print(f"  {seats} seats: from choix {gap_to_choix(matches):.1e}, reordered {reordered:.1e}")


def main() -> None:
    parts = {coverage: 400, order: 10, matchmaking: 50, agreement: 1}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--trials", type=int)
    parser.add_argument(
        "--first-seed", type=int, default=1000, help="Tuning used seeds below 1000."
    )
    arguments = parser.parse_args()
    for part, trials in parts.items():
        if not arguments.parts or part.__name__ in arguments.parts:
            part(range(arguments.first_seed, arguments.first_seed + (arguments.trials or trials)))


if __name__ == "__main__":
    main()
