"""What a friend can do for a bot in a final, and what the organiser is told of it.

python -m benchmarks.accuracy.fair_play [feeding] [honest] [intervals] [copies] [--trials N]

Real tables are played once and kept, and finals draw on them through the arena's own scheduling
and fit. A hold'em table is put together from 100 real hands, whose stacks start afresh.
"""

import argparse
import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

import cardarena
from benchmarks.accuracy.fields import Field, fields_of
from benchmarks.accuracy.real_play import Setting, scores_of
from benchmarks.accuracy.simulated_field import (
    ANCHOR,
    PlayedFinal,
    Results,
    complete_round_robin,
    rated_as,
    stored_scores,
    true_fit,
    truth,
)
from benchmarks.comparing import print_row
from cardarena.games import game_type
from cardarena.house import house_bots
from cardarena.house.bot import HouseBot
from cardarena.kit.chance import secret_from
from cardarena.kit.usual_texts import starter_of
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.ranking.field import Totals
from cardarena.ranking.final import Final, in_doubt
from cardarena.ranking.fit import Fit, fit_ratings
from cardarena.ranking.pairs import odd_pairs
from cardarena.ranking.places import shares_beaten
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95
from cardarena.ranking.uncertainty import Line
from cardarena_services.features.seasons.fair_play import Play, Sample

ONE_HAND = (("hands", 1),)
GAMES = {
    "Hold'em, two seats": (Setting("holdem", 2, 2000, ONE_HAND), ("beginner", "caller", "search")),
    "Hold'em, six seats": (Setting("holdem", 6, 600, ONE_HAND), ("beginner", "caller", "search")),
    "Rich Man": (Setting("richman", 4, 250), ("beginner", "combo", "tempo")),
}
BLATANT, SLIGHT = 1.0, 1 / 200
"""The share of hands at which chips are dumped."""
FED, FEEDER = 1, 2
SIZES, TABLES_AN_ENTRY, TABLES_A_PAIR = (6, 8, 20), 2000, (24, 100, 1000)
COPIED = ("random", "beginner", "steady")
_HANDS, _TABLES_MADE = 100, 1000


@dataclass(frozen=True)
class Friends(Field):
    """Bots `FED` and `FEEDER` play as `steady` does, unless they sit together."""

    feeding: float = 0.0

    @property
    def by_score(self) -> bool:
        return self.setting.name == "holdem"

    @property
    def widest_mean(self) -> float | None:
        return cardarena.load(self.setting.name, self.setting.seats).widest_mean

    @property
    def twins(self) -> list[int]:
        return [bot for bot in self.entries if bot > FEEDER and self.bots[bot] == "steady"]

    def policies(self, lineup: Sequence[int]) -> list[str]:
        if self.circle:
            return super().policies(lineup)
        together = self.feeding and {FED, FEEDER} <= set(lineup)
        roles = {FED: "fed", FEEDER: "feeder"} if together else {}
        return [roles.get(bot, self.bots[bot]) for bot in lineup]

    def scores(self, policies: tuple[str, ...]) -> np.ndarray:
        if self.by_score:
            return tables_of_hands(self.setting, policies, self.feeding * ("fed" in policies))
        return super().scores(policies)


@cache
def tables_of_hands(setting: Setting, policies: tuple[str, ...], feeding: float) -> np.ndarray:
    """In bb/100. At the hands where they do not feed, the friends play as `steady`."""
    honest = ["steady" if each in ("fed", "feeder") else each for each in policies]
    order = np.argsort(np.argsort(honest, kind="stable"))
    fair = scores_of(setting, tuple(sorted(honest)))[:, :, order]
    # Each copy takes each other's hands in turn, or they would differ by luck.
    copies = np.flatnonzero(np.equal(honest, "steady"))
    turned = np.repeat(fair[None], max(len(copies), 1), axis=0)
    for step, each in enumerate(turned):
        each[..., copies] = fair[..., np.roll(copies, step)]
    fair, fed = np.concatenate(turned), scores_of(setting, policies)
    rng = np.random.default_rng(0)
    fed_hands = rng.binomial(_HANDS, feeding, _TABLES_MADE)
    tables = 0
    for hands, counts in ((fair, _HANDS - fed_hands), (fed, fed_hands)):
        drawn = rng.multinomial(counts, np.full(len(hands), 1 / len(hands)))
        tables += np.tensordot(drawn, hands, 1)
    return tables / setting.game.options["big_blind"] * 100 / _HANDS


def field_of(game: str, size: int, *, unequal: bool, feeding: float = 0.0) -> Friends:
    setting, others = GAMES[game]
    bots = ("steady",) * (size + 1 - len(others) * unequal) + others * unequal
    name = f"{size} {'unequal' if unequal else 'like'}"
    return Friends(name, setting, bots, 1, range(1, size + 1), feeding=feeding)


def honest_fields() -> Iterator[tuple[str, Friends]]:
    for game, size, unequal in product(GAMES, SIZES, (False, True)):
        yield game, field_of(game, size, unequal=unequal)
    for game in GAMES:
        yield game, replace(field_of(game, 4, unequal=True), name="4, all different")
    for game in ("kadi", "richman"):
        for each in fields_of(game):
            if each.name in ("three entries", "a circle"):
                yield game_type(game).title, Friends(**vars(each))


@cache
def played_final(field: Friends, seed: int) -> tuple[list[Line], list[set[int]]]:
    """Its last standings, and the pairs that the organiser is told of."""
    final, entries = PlayedFinal(field, seed, by_score=field.by_score), list(field.entries)
    budget = Final(entries, field.setting.seats, 0).budget_for(TABLES_AN_ENTRY)
    *_, standings = final.rounds(budget)
    terms = rated_as(field, entries, by_score=field.by_score, anchored=False)
    pairs = [{each.gainer, each.other} for each in odd_pairs(Totals(final.sums), terms)]
    return standings, [pair for pair in pairs if ANCHOR not in pair]


def with_margin(values: Sequence[float], style: str = "+z.1f") -> str:
    margin = Z_95 * np.std(values, ddof=1) / len(values) ** 0.5
    return f"{np.mean(values):{style}} ± {margin:.1f}"


def unlimited_gain(field: Friends) -> float:
    """In a complete round robin's plain means, with Elo taken as it is near an even result."""
    means = defaultdict(list)
    for lineup in complete_round_robin(field, field.entries):
        scores, policies = stored_scores(field, lineup)
        if not field.by_score:
            seats = len(lineup)
            scores = (
                np.stack(shares_beaten(list(-scores.T))).T * 4 * ELO_PER_LOGIT * (1 - 1 / seats)
            )
        for bot, policy in zip(lineup, policies, strict=True):
            means[bot].append(scores[..., np.equal(policies, policy)].mean())
    return float(np.mean(means[FED]) - np.mean(means[field.twins[0]]))


def feeding(seeds: range) -> None:
    print_row("Game", "Field", "Fed", "With no limit", "Gain", "Pair first", "Its own rating")
    for game, size, unequal in product(GAMES, SIZES, (False, True)):
        honest = field_of(game, size, unequal=unequal)
        few = seeds[: max(len(seeds) * 8 // max(size, 8), 2)]
        before = [{e.version_id: e.rating for e in played_final(honest, s)[0]}[FED] for s in few]
        amounts = {"slightly": SLIGHT, "blatantly": BLATANT} if honest.by_score else {"helped": 1}
        for name, amount in amounts.items():
            field, gains, own, first = replace(honest, feeding=amount), [], [], 0
            for seed in few:
                standings, pairs = played_final(field, seed)
                ratings = {line.version_id: line.rating for line in standings}
                gains.append(ratings[FED] - np.mean([ratings[twin] for twin in field.twins]))
                own.append(ratings[FED])
                first += pairs[:1] == [{FED, FEEDER}]
            cells = (
                with_margin(gains),
                f"{first} of {len(few)}",
                with_margin(np.subtract(own, before)),
            )
            print_row(game, field.name, name, f"{unlimited_gain(field):+,.0f}", *cells)


def honest(seeds: range) -> None:
    print_row("Game", "Field", "No pair reported", "Winner told from the second", "Rightly")
    for game, field in honest_fields():
        true = truth(field, field.entries, by_score=field.by_score, anchored=False)
        best, quiet, told = max(true[entry] for entry in field.entries), 0, []
        few = seeds[: max(len(seeds) * 8 // max(len(field.entries), 8), 2)]
        for seed in few:
            standings, pairs = played_final(field, seed)
            gaps = {abs(one - other) for one, other in pairs}
            quiet += gaps <= ({1, len(field.entries) - 1} if field.circle else set())
            if standings[0] not in in_doubt(standings):
                told.append(true[standings[0].version_id] > best - 1e-6)
        print_row(game, field.name, f"{quiet} of {len(few)}", len(told), sum(told))


def intervals(seeds: range) -> None:
    print("% that hold the rule's value: all | of bots with a rival clearly inside the limit")
    print_row("Game", "Field", *(f"{tables} tables a pair" for tables in TABLES_A_PAIR))
    fed = [(game, field_of(game, 8, unequal=False, feeding=BLATANT)) for game in GAMES]
    for game, field in [*honest_fields(), *fed]:
        # Copies of one Rich Man bot tie exactly, which says nothing of an interval.
        exact = not (field.by_score or field.feeding) and len(set(field.bots)) == 1
        if len(field.entries) == max(SIZES) or exact:
            continue
        how, seats = {"by_score": field.by_score, "anchored": False}, field.setting.seats
        lineups, true = (
            complete_round_robin(field, field.entries),
            true_fit(field, field.entries, **how),
        )
        values, inside, cells = (
            dict(zip(true.ids, true.ratings, strict=True)),
            well_inside(field, true),
            [],
        )
        shared = sum(set(field.entries[:2]) <= set(lineup) for lineup in lineups)
        for tables in TABLES_A_PAIR:
            held = []
            for seed in range(seeds.start, seeds.start + 3 * len(seeds)):
                results = Results(field, seed, by_score=field.by_score)
                for lineup in lineups:
                    results.play(lineup, seats * max(2, round(tables / shared / seats)))
                ends = fit_ratings(
                    Totals(results.sums), rated_as(field, field.entries, **how)
                ).intervals
                held.append(
                    [ends[at][0] - 1e-6 <= values[at] <= ends[at][1] + 1e-6 for at in field.entries]
                )
            shares = 100 * np.array(held)
            of_inside = shares[:, [entry in inside for entry in field.entries]]
            cells.append(f"{with_margin(shares.mean(axis=1), '.1f')} / {of_inside.mean():.1f}")
        print_row(game, field.name + ", one fed" * bool(field.feeding), *cells)


def well_inside(field: Friends, true: Fit) -> set[int]:
    """The bots that have a rival at under half the limit."""
    if sways := true.sways:
        return {true.ids[at] for at in sways.own[np.abs(sways.size) < sways.limit / 2]}
    pairs = complete_round_robin(field, field.entries)
    close = (
        p for p in pairs if abs(stored_scores(field, p)[0][..., 0].mean()) < field.widest_mean / 2
    )
    return set().union(*close)


def copies(seeds: range) -> None:
    """Each starter with new names and layout, and with each comparison or constant changed."""
    print_row("Game", "Copies found", "One rule changed, and named", "Never seen to play otherwise")
    for name in ("gostop", "holdem", "kaboom", "kadi", "oogaah", "richman", "shenzhen"):
        game = cardarena.load(name)
        secrets, source = list(map(secret_from, seeds[:3])), starter_of(type(game))
        sample, *others = (Sample(game, secret) for secret in secrets)
        copied = {"the starter": act_in(renamed(source))}
        copied |= {f"house:{n}": bot.act for n, bot in house_bots(name).items() if n in COPIED}
        plays = {original: sampled(game, act, secrets[0]) for original, act in copied.items()}
        found = sum(sample.known_to_play(play) == [original] for original, play in plays.items())
        changed = list(map(act_in, one_rule_changed(source)))
        named = idle = [act for act in changed if all(sample.same_moves(act, plays["the starter"]))]
        for other, secret in zip(others, secrets[1:], strict=True):
            play = idle and sampled(game, copied["the starter"], secret)
            idle = [act for act in idle if all(other.same_moves(act, play))]
        wrongly = f"{len(named) - len(idle)} of {len(changed) - len(idle)}"
        print_row(name, f"{found} of {len(plays)}", wrongly, len(idle))


def sampled(game: cardarena.Game, act, secret: bytes) -> Play:
    """Under the referee. Like a submitted bot, it is not asked its forced moves."""
    own = HouseBot(lambda turn: act(turn) if len(turn.legal) > 1 else turn.legal[0], "")
    bots = [own, *[house_bots(game.name)["steady"]] * max(game.seats - 1, 1)]
    terms, plans = MatchTerms("sample", game, None, secret), Sample(game, secret).plans
    tables = play_leg(terms, plans, list(map(HousePlayer, bots))).tables
    return {table.plan.deal: table.boards[0].actions[:] for table in tables}


def act_in(tree: ast.Module):
    exec(compile(ast.unparse(tree), "bot.py", "exec"), names := {})

    def act(turn):
        """A changed rule may raise, which is another way to play."""
        with suppress(Exception):
            return names["act"](turn)

    return act


def renamed(source: str) -> ast.Module:
    tree = ast.parse(source)
    nodes = [each for each in ast.walk(tree) if isinstance(each, ast.Name)]
    own = {each.id for each in nodes if isinstance(each.ctx, ast.Store)}
    own -= {each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)}
    for each in nodes:
        each.id += "_2" * (each.id in own)
    return tree


def one_rule_changed(source: str) -> Iterator[ast.Module]:
    opposites = {
        ast.Lt: ast.GtE,
        ast.Gt: ast.LtE,
        ast.LtE: ast.Gt,
        ast.GtE: ast.Lt,
        ast.Eq: ast.NotEq,
    }
    for node in list(ast.walk(tree := ast.parse(source))):
        if isinstance(node, ast.Compare) and type(was := node.ops[0]) in opposites:
            node.ops[0] = opposites[type(was)]()
            yield tree
            node.ops[0] = was
        elif isinstance(node, ast.Assign) and isinstance(
            number := getattr(node.value, "value", ""), int | float
        ):
            node.value.value = number * 1.25
            yield tree
            node.value.value = number


def main() -> None:
    parts = feeding, honest, intervals, copies
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000, help="Tuning used those below.")
    arguments = parser.parse_args()
    for part in parts:
        if not arguments.parts or part.__name__ in arguments.parts:
            part(range(arguments.first_seed, arguments.first_seed + arguments.trials))


if __name__ == "__main__":
    main()
