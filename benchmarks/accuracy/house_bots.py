"""How strong and how quick the house bots are, under the real referee.

    python -m benchmarks.accuracy.house_bots [PART ...] [--only BOT] [--scale 1] [--seed 0]

A part is a game, or `matgo` for two-player Go-Stop against `house:greedy`. One bot plays among
copies of another, in every seat of each deal. Intervals are 95%, with the deal as the sample.
"""

import argparse
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from typing import Any

import cardarena
from cardarena.compiled import is_compiled
from cardarena.house import house_bot, house_bots, house_search
from cardarena.kit.chance import secret_from
from cardarena.kit.game import Game
from cardarena.match.plan import derived_secret
from cardarena.match.replay import Replay
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95
from cardarena.sdk.bot.source import find_bot
from cardarena.turn import Turn
from cardarena.v1.engine_pb2 import TableResult
from cardarena.workbench.match import play_match
from cardarena.workbench.planner import Planner

# For each part: the deals that `search` plays, and those that each quick bot plays.
DEALS = {
    "kadi": (400, 1000),
    "kaboom": (40, 100),
    "gostop": (100, 150),
    "richman": (25, 60),
    "oogaah": (12, 60),
    "shenzhen": (40, 200),
    "matgo": (42, 100),
}
POLICY_TABLES = {"kadi": 30_000, "gostop": 3_000}
_WINS_A_HAND = ("stop", "chongtong", "third_ppeok")


@dataclass(frozen=True)
class Trial:
    """The tables that entrant 0 played against the others, and its CPU time."""

    game: Game[Any, Any]
    tables: list[TableResult]
    seconds: float

    @classmethod
    def play(cls, game: Game[Any, Any], bot: str, rival: str, deals: int, seed: int) -> "Trial":
        bots = [find_bot(f"house:{name}") for name in [bot] + [rival] * max(1, game.seats - 1)]
        secret = derived_secret(secret_from(seed), f"{game} {bot} {rival}")
        outcomes = list(play_match(Planner(game, secret, None), bots, deals * game.seats, jobs=1))
        tables = [table for outcome in outcomes for table in outcome.tables]
        if any(table.forfeits for table in tables):
            raise SystemExit(f"a house bot forfeited at {game}")
        return cls(game, tables, sum(outcome.spent_seconds[0] for outcome in outcomes))

    def elo(self) -> str:
        """From the share of rivals that it finished ahead of, a tie counting half."""
        by_deal: dict[int, list[float]] = defaultdict(list)
        for table in self.tables:
            by_deal[table.plan.deal] += _beaten(table.places[:], _position(table))
        # One even deal keeps a clean sweep finite.
        return _elo([0.5, *map(statistics.fmean, by_deal.values())])

    def hands_won(self) -> str:
        won: Counter[int] = Counter()
        decided: Counter[int] = Counter()
        for table in self.tables:
            *_, end = self._replay(table).positions()
            winners = [line.seat for line in end.log if line.kind in _WINS_A_HAND]
            won[table.plan.deal] += winners.count(_position(table))
            decided[table.plan.deal] += len(winners)
        deals, hands = len(decided), decided.total()
        share = won.total() / hands
        squares = sum((won[deal] - share * decided[deal]) ** 2 for deal in decided)
        error = math.sqrt(squares * deals / (deals - 1)) / hands
        return f"{share:.1%} ± {Z_95 * error:.1%} of {hands} decided hands"

    def pace(self) -> str:
        """A forced move is no decision, though its time counts."""
        decisions = 0
        for table in self.tables:
            board, seat = (_position(table), 0) if self.game.solo else (0, _position(table))
            positions = self._replay(table).positions(board)
            decisions += sum(state.seat == seat and len(state.legal()) > 1 for state in positions)
        return f"{1000 * self.seconds / decisions:.2g} ms a decision"

    def _replay(self, table: TableResult) -> Replay:
        return Replay.of(self.game, table, [""] * len(table.plan.seating))


def _beaten(places: list[int], position: int) -> list[float]:
    own = places.pop(position)
    return [(own < place) + (own == place) / 2 for place in places]


def _elo(shares: list[float]) -> str:
    share = statistics.fmean(shares)
    error = statistics.stdev(shares) / math.sqrt(len(shares)) / (share * (1 - share))
    elo = ELO_PER_LOGIT * math.log(share / (1 - share))
    return f"{elo:+.0f} ± {Z_95 * ELO_PER_LOGIT * error:.0f} Elo"


def _position(table: TableResult) -> int:
    return table.plan.seating[:].index(0)


def policy_alone(part: str, seed: int) -> str:
    """The search's policy with no playouts, which is quick enough to measure closely."""
    game, rng, shares = cardarena.load(part), Random(seed), []
    policy, steady = house_search(part).policy, house_bot(part, "steady")
    for table in range(POLICY_TABLES[part]):
        state, seat = game.new(rng.randbytes(16)), table % game.seats
        while not state.over:
            own = state.seat == seat
            state.apply(
                policy(state, rng) if own else game.action_ids[steady.act(Turn.at(state, rng))]
            )
        shares.append(statistics.fmean(_beaten(state.places(), seat)))
    return _elo(shares)


def report(part: str, only: str | None, scale: float, seed: int) -> None:
    search_deals, quick_deals = (max(2, round(scale * deals)) for deals in DEALS[part])
    if part == "matgo":
        game = cardarena.load("gostop", seats=2, rules="standard")
        pairs = [("steady", "greedy"), ("search", "greedy")]
    else:
        game = cardarena.load(part)
        pairs = [("random", "steady"), ("beginner", "steady"), ("search", "steady")]
    pairs += [("learned", pairs[0][1]), ("expert", "search")]
    for bot, rival in pairs:
        if only not in (None, bot) or bot not in house_bots(game.name):
            continue
        deals = search_deals if house_bots(game.name)[bot].searches else quick_deals
        deals *= 3 if bot == "learned" else 1
        trial = Trial.play(game, bot, rival, deals, seed)
        figures = [trial.elo()]
        if part == "matgo":
            figures.append(trial.hands_won())
        if bot in ("search", "learned", "expert"):
            figures.append(trial.pace())
        print(f"{part}: {bot} against {rival}, {deals} deals: {', '.join(figures)}", flush=True)
    if part in POLICY_TABLES and scale >= 1 and not only:
        print(f"{part}: the search's policy alone: {policy_alone(part, seed)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the house bots.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(DEALS))
    parser.add_argument("--only", metavar="BOT", help="measure no other")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of deals")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if strangers := set(arguments.parts) - set(DEALS):
        parser.error(f"no such part: {', '.join(sorted(strangers))}")
    print("compiled" if is_compiled() else "plain Python")
    for part in arguments.parts or DEALS:
        report(part, arguments.only, arguments.scale, arguments.seed)


if __name__ == "__main__":
    main()
