"""Hold'em's house bots heads-up: their strength, the luck taken out, and the intervals.

python -m benchmarks.accuracy.holdem_play [--hands N] [--trials N] [--seed S]

Each pair plays so many hands, or with `expert` a fifth as many, under the referee, every deal from
both seats. These bots remember nothing, so each table is counted as ten short ones, which measures
the variance more closely.
"""

import argparse
from itertools import combinations, product

import numpy as np

import cardarena
from benchmarks.comparing import print_row
from cardarena.house import house_bots
from cardarena.house.bot import HouseBot
from cardarena.kit.chance import secret_from
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import derived_secret, in_one_leg, plan_match
from cardarena.ranking.evidence import lineup_sums
from cardarena.ranking.field import Field, Totals
from cardarena.ranking.fit import fit_ratings
from cardarena.ranking.scale import Z_95
from cardarena.ranking.uncertainty import Newcomers, allow_for, lines_of

LADDER = ["search", "steady", "beginner", "caller", "random"]
SHORT_HANDS, SHORT_TO_A_TABLE = 10, 10
_DEALS_AT_ONCE = 50


def all_in(turn):
    return turn.legal[-1]


BOTS = house_bots("holdem") | {"all-in": HouseBot(all_in, "Bets all its chips at once.")}


def played(names, hands, seed):
    """The first bot's bb/100, raw and corrected, by deal and rotation."""
    game = cardarena.load("holdem", len(names), hands=SHORT_HANDS * SHORT_TO_A_TABLE)
    deals = hands // game.options["hands"] // game.seats
    results = np.zeros((2, deals, game.options["hands"], game.seats))
    for first in range(0, deals, _DEALS_AT_ONCE):
        secret = derived_secret(secret_from(seed), f"{names} {first}")
        tables = game.seats * min(_DEALS_AT_ONCE, deals - first)
        (leg,) = in_one_leg(plan_match(game, game.seats, tables, secret, rotate=True))
        players = [HousePlayer(BOTS[name]) for name in names]
        outcome = play_leg(MatchTerms("benchmark", game, None, secret), leg, players)
        assert len(outcome.tables) == tables and not any(t.forfeits for t in outcome.tables)
        for table in outcome.tables:
            seat = table.plan.seating[:].index(0)
            played = table.plan.secret, table.boards[0].actions[:]
            won = np.array([hand.won(seat) for hand in game.hands_played(*played)])
            luck = [each.luck[seat] for each in game.reckon(*played)]
            results[:, first + table.plan.deal, :, seat] = won, won - luck
    short = results.reshape(2, -1, SHORT_HANDS, game.seats).mean(axis=2)
    return short * 100 / game.options["big_blind"]


def mean_of(by_deal):
    means = by_deal.mean(axis=1)
    return f"{means.mean():+z.0f} ± {Z_95 * means.std(ddof=1) / len(means) ** 0.5:.0f}"


def hands_needed(raw, corrected):
    """For the same interval as raw chips on fresh deals: when connected, and when hosted."""
    fresh = raw.var(axis=0).mean()
    rotated = corrected.mean(axis=1).var() * raw.shape[1]
    return f"{corrected.var(axis=0).mean() / fresh:.2f}", f"{rotated / fresh:.2f}"


def drawn_match(corrected, tables, rng, *, hosted):
    """The sums of a match of whole tables, as a ladder would keep them."""
    deals = tables // 2 if hosted else tables
    drawn = corrected[rng.integers(len(corrected), size=(deals, SHORT_TO_A_TABLE))].mean(axis=1)
    totals = drawn.sum(axis=1) if hosted else drawn[np.arange(deals), np.arange(deals) % 2]
    return lineup_sums(np.column_stack([totals, -totals]), np.full(deals, tables // deals))


def round_robin(pairs, widest):
    """Each bot's rating from all the hands played."""
    bots = sorted({bot for pair in pairs for bot in pair})
    truth = dict.fromkeys(bots, 0.0)
    for (first, second), corrected in pairs.items():
        mean = np.clip(corrected.mean(), -(widest or np.inf), widest or np.inf) / (len(bots) - 1)
        truth[first], truth[second] = truth[first] + mean, truth[second] - mean
    return truth


def coverage(pairs, widest, tables, trials, rng, *, hosted):
    """The share of the fit's 95% intervals that hold the round robin of all the hands played."""
    truth = round_robin(pairs, widest)
    field, held = Field({bot: bot for bot in truth}, by_score=True, widest_mean=widest), []
    for _ in range(trials):
        sums = {pair: drawn_match(each, tables, rng, hosted=hosted) for pair, each in pairs.items()}
        intervals = fit_ratings(Totals(sums), field).intervals
        held += [holds(*ends, truth[bot]) for bot, ends in intervals.items()]
    return float(np.mean(held))


def holds(low, high, value):
    return low - 1e-6 <= value <= high + 1e-6


def young_coverage(pairs, widest, rivals_met, trials, rng):
    """Each bot in turn is new, with 12 tables against some of the rest, who have 480 a pair.

    Gives the shares of their intervals and of their ranks that hold what they will be once it has
    joined: as they stand, and then allowing for it.
    """
    truth, held = round_robin(pairs, widest), ([], [])
    for new, _ in product(truth, range(trials)):
        others = [bot for bot in truth if bot != new]
        met = {new, *rng.permutation(others)[:rivals_met].tolist()}
        sizes = {pair: 12 if new in pair else 480 for pair in pairs}
        sizes = {pair: size for pair, size in sizes.items() if new not in pair or met >= set(pair)}
        totals = Totals({p: drawn_match(pairs[p], n, rng, hosted=True) for p, n in sizes.items()})
        tables = {bot: sum(size for pair, size in sizes.items() if bot in pair) for bot in truth}
        guests = {new: new} if rivals_met else {}
        field = Field({bot: bot for bot in others}, guests, by_score=True, widest_mean=widest)
        lines = lines_of(fit_ratings(totals, field), tables, truth)
        for results, newcomers in zip(held, ([], [new]), strict=True):
            allow_for(Newcomers(newcomers, {bot: bot for bot in truth}), lines, totals, field)
            for line in (line for line in lines if line.version_id != new):
                true = truth[line.version_id]
                rank = 1 + sum(other > true for other in truth.values())
                ranks = line.best_rank, line.worst_rank
                results.append((holds(line.low, line.high, true), holds(*ranks, rank)))
    return np.mean(held, axis=1).ravel()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=30_000)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    pairs = {}
    print_row("Bot", "Against", "Corrected", "Raw", "Luck", "Connected", "Hosted")
    six = [("steady", *["beginner"] * 5)]
    slow = [("expert", rival) for rival in LADDER]
    for names in [*combinations(LADDER, 2), ("search", "all-in"), *six, *slow]:
        raw, corrected = played(
            names, arguments.hands // (5 if names in slow else 1), arguments.seed
        )
        means = map(mean_of, (corrected, raw, raw - corrected))
        rivals = names[1] if len(names) == 2 else f"{len(names) - 1} of {names[1]}"
        print_row(names[0], rivals, *means, *hands_needed(raw, corrected))
        if len(names) == 2 and set(names) <= set(LADDER):
            pairs[tuple(map(LADDER.index, names))] = corrected
    rng, widest = np.random.default_rng(arguments.seed), cardarena.load("holdem").widest_mean
    print_row("Tables a pair", "Entered", "A pair alone", "The ladder, clipped")
    for tables in (24, 100, 480):
        for hosted in (True, False):
            rest = tables, arguments.trials, rng
            alone = [coverage({p: each}, None, *rest, hosted=hosted) for p, each in pairs.items()]
            ladder = coverage(pairs, widest, tables, 5 * arguments.trials, rng, hosted=hosted)
            entered = "hosted" if hosted else "connected"
            print_row(tables, entered, f"{np.mean(alone):.1%}", f"{ladder:.1%}")
    print_row("Rivals a newcomer has met", "Intervals", "Ranks", "Widened", "Ranks, widened")
    for met in (0, 1, len(LADDER) - 1):
        shares = young_coverage(pairs, widest, met, arguments.trials // 2, rng)
        print_row(met, *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()
