"""How right ladders and finals are, on tables that real bots played.

python -m benchmarks.accuracy.ratings [ladders] [finals] [versions] [order] [duels] [--game GAME]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

import numpy as np
from openskill.models import PlackettLuce

from benchmarks.accuracy.fields import SETTINGS, Field, fields_of
from benchmarks.accuracy.simulated_field import ANCHOR, Ladder, PlayedFinal, stored_scores, truth
from cardarena.ranking.final import in_doubt
from cardarena.ranking.scale import Z_95
from cardarena.ranking.uncertainty import Line
from cardarena.workbench.sequential import ScoreTest

MATCHES_A_BOT = (4, 8, 24)
"""Trials take these in turn: the longer, the more misfit matters beside luck."""
BUDGET_AN_ENTRY = 1500
VERSIONS = 50


def cases(games: Sequence[str]) -> Iterator[tuple[str, Field, bool]]:
    for game in games:
        for by_score in (False, True) if game == "gostop" else (False,):
            for field in fields_of(game):
                yield f"{game}{' by score' * by_score}, {field.name}", field, by_score


def share_held(lines: Sequence[Line], true: dict[int, float]) -> float:
    """A rating that is fixed has no interval."""
    rated = [line for line in lines if line.deviation > 1e-9]
    return float(np.mean([abs(e.rating - true[e.version_id]) <= Z_95 * e.deviation for e in rated]))


def with_margin(values: Sequence[float]) -> str:
    margin = Z_95 * np.std(values, ddof=1) / len(values) ** 0.5
    return f"{100 * np.mean(values):.1f} ± {100 * margin:.1f}"


def played_ladder(field: Field, seed: int, order: Sequence[int] | None, by_score: bool) -> Ladder:
    """With an `order`, each bot has its matches before the next one comes."""
    ladder, bots = Ladder(field, seed, by_score=by_score), range(field.house, len(field.bots))
    matches = MATCHES_A_BOT[seed % len(MATCHES_A_BOT)]
    for bot in order or bots:
        ladder.enter(bot)
        ladder.play_on(matches if order else 0)
    ladder.play_on(0 if order else matches * len(bots))
    return ladder


def ladders(games: Sequence[str], seeds: range) -> None:
    print("Ladders: % of intervals that hold the truth, as bots come")
    print("together | strongest first | weakest first")
    for name, field, by_score in cases(games):
        true = truth(field, range(len(field.bots)), by_score=by_score, anchored=True)
        rising = sorted(range(field.house, len(field.bots)), key=true.__getitem__)
        cells = []
        for arrivals in (None, rising[::-1], rising):
            played = (played_ladder(field, seed, arrivals, by_score) for seed in seeds)
            cells.append(with_margin([share_held(list(e.lines.values()), true) for e in played]))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def finals(games: Sequence[str], seeds: range) -> None:
    print("Finals: % of intervals that hold the truth when stopped at a random round | at the end")
    print("| right winners of those settled | of all whose winner was told from the second")
    widest, errors = 0.0, defaultdict(list)
    for name, field, by_score in cases(games):
        true = truth(field, field.entries, by_score=by_score, anchored=False)
        best = max(true[entry] for entry in field.entries)
        stopped, ended, settled, told = [], [], [], []
        for seed in seeds:
            final, rounds = PlayedFinal(field, seed, by_score=by_score), []
            for standings in final.rounds(BUDGET_AN_ENTRY * len(field.entries)):
                rounds.append(standings)
                even = final.even_tables.values()
                widest = max(widest, max(even) / min(even) - 1)
            stopped.append(share_held(Random(seed).choice(rounds), true))
            ended.append(share_held(last := rounds[-1], true))
            doubted, right = in_doubt(last), true[last[0].version_id] > best - 1e-6
            settled += [right] * (not doubted)
            told += [right] * (last[0] not in doubted)
            for line in last:
                had_more = line.tables > final.even_tables[line.version_id]
                errors[had_more].append((line.rating - true[line.version_id]) / line.deviation)
        winners = (f"{sum(each)} of {len(each)}" for each in (settled, told))
        print(
            f"| {name} | {with_margin(stopped)} | {with_margin(ended)} | {' | '.join(winners)} |",
            flush=True,
        )
    print(f"After any round, entries' tables differed by at most {widest:.0%}, tie-breaks aside.")
    print(f"Mean error in deviations: {np.mean(errors[True]):+.2f} with tie-breaks, ", end="")
    print(f"{np.mean(errors[False]):+.2f} without.")


def versions(games: Sequence[str], seeds: range) -> None:
    print(f"An owner adds {VERSIONS} versions of `random`, each playing two matches.")
    print(
        "Others' moves in halves of their intervals, mean and % over 1: from before the owner came"
    )
    print("| from after its first version | the same, with as many matches and no new version")
    for name, field, by_score in cases(games):
        if field.circle or len(field.bots) > 8:
            continue
        moves = defaultdict(list)
        for seed in seeds:
            for adding in (True, False):
                ladder = played_ladder(field, seed, None, by_score)
                alone, version = ladder.lines, ladder.enter(1, owner=1000)
                ladder.play_on(12)
                with_one = ladder.lines
                for _ in range(VERSIONS):
                    if adding:
                        ladder.retire(version)
                        version = ladder.enter(1, owner=1000)
                    ladder.play_on(2)
                ladder.play_on(12)
                for since, before in enumerate((alone, with_one)):
                    moves[adding, since] += [
                        abs(ladder.lines[at].rating - before[at].rating)
                        / Z_95
                        / before[at].deviation
                        for at in alone
                        if by_score or at != ANCHOR
                    ]
        shown = (np.array(moves[key]) for key in ((True, 0), (True, 1), (False, 1)))
        cells = (f"{each.mean():.2f}, {np.mean(each > 1):.0%}" for each in shown)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def openskill_means(ladder: Ladder) -> dict[int, float]:
    """Given the tables shuffled, which suits an online system better than match by match."""
    model = PlackettLuce()
    players = {version: model.rating() for version in ladder.pool}
    tables = [(lineup, each.places) for lineup, placings in ladder.matches for each in placings]
    Random(ladder.seed).shuffle(tables)
    for lineup, places in tables:
        rated = model.rate([[players[bot]] for bot in lineup], ranks=list(places))
        players.update((bot, player) for bot, (player,) in zip(lineup, rated, strict=True))
    return {version: player.mu for version, player in players.items()}


def order(games: Sequence[str], seeds: range) -> None:
    print("% of pairs misordered among eight varied bots: ours | OpenSkill's, on the same tables")
    for game in games:
        field, wrong = fields_of(game)[1], ([], [])
        true = truth(field, range(len(field.bots)), by_score=False, anchored=True)
        for seed in seeds:
            ladder = played_ladder(field, seed, None, by_score=False)
            ours = {version: line.rating for version, line in ladder.lines.items()}
            for shares, rated in zip(wrong, (ours, openskill_means(ladder)), strict=True):
                pairs = combinations(true, 2)
                shares.append(
                    np.mean([(rated[a] < rated[b]) != (true[a] < true[b]) for a, b in pairs])
                )
        print(f"| {game} | {' | '.join(map(with_margin, wrong))} |", flush=True)


def duels(games: Sequence[str], seeds: range) -> None:
    """On real leads, moved so that their mean is 0, or the gain sought."""
    stored, _ = stored_scores(fields_of("gostop")[-1], [1, 2])
    leads = (stored[..., 0] - stored[..., 1]).mean(axis=1)
    leads, gain = leads - leads.mean(), leads.std() / 10
    for true, wrong in ((0, "better"), (gain, "not better")):
        verdicts = []
        for seed in seeds:
            test, rng = ScoreTest(gain), np.random.default_rng(seed)
            while test.verdict == "undecided":
                for lead in (true + rng.choice(leads, 24)).tolist():
                    test.add(lead)
            verdicts.append(test.verdict == wrong)
        print(f"A duel by chips, with a true lead of {true:.1f}: {with_margin(verdicts)}% {wrong}")


def main() -> None:
    parts = {ladders: 60, finals: 80, versions: 6, order: 12, duels: 2000}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--trials", type=int)
    parser.add_argument("--game", action="append", choices=SETTINGS)
    parser.add_argument("--first-seed", type=int, default=2000, help="Tuning used those below.")
    arguments = parser.parse_args()
    for part, trials in parts.items():
        if not arguments.parts or part.__name__ in arguments.parts:
            seeds = range(arguments.first_seed, arguments.first_seed + (arguments.trials or trials))
            part(arguments.game or list(SETTINGS), seeds)


if __name__ == "__main__":
    main()
